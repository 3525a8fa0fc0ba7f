//! What the planner fuses, caches and reuses, by the engine's counters.

use crate::{CPU, differentiate, elements, grad, tensor, variable, wave};
use gradbook_core::array::Index;
use gradbook_core::stats::{self, Stats};
use gradbook_core::{Array, DType, Tensor, ops, random, runtime};

/// The counters' growth while `work` is recorded and run.
fn counted<T>(work: impl FnOnce() -> T) -> (T, Stats) {
    runtime::flush().unwrap();
    let before = stats::snapshot();
    let result = work();
    runtime::flush().unwrap();
    let after = stats::snapshot();
    let growth = Stats {
        flushes: after.flushes - before.flushes,
        plans_compiled: after.plans_compiled - before.plans_compiled,
        kernels_run: after.kernels_run - before.kernels_run,
        buffers_allocated: after.buffers_allocated - before.buffers_allocated,
        ..after
    };
    (result, growth)
}

#[test]
fn dropped_work_is_never_done() {
    let x = wave(&[100], 0.0);
    assert_eq!(counted(|| drop(x.exp().unwrap().add(1.0))).1.kernels_run, 0);
}

#[test]
fn a_chain_and_its_reduction_are_one_kernel() {
    let x = wave(&[10, 100], 0.0);
    let (_, counts) = counted(|| ops::sum(&ops::reshape(&x.exp()?.mul(&x)?, &[100, 10])?.add(1.0)?, Some(&[0]), false));
    assert_eq!((counts.kernels_run, counts.buffers_allocated), (1, 1));
}

#[test]
fn reductions_of_one_array_share_a_pass() {
    let x = tensor(&[1.0, 5.0, 3.0, -2.0, 0.0, 4.0], &[2, 3]);
    let (results, counts) = counted(|| {
        let (doubled, rows) = (x.mul(2.0).unwrap(), Some(&[1][..]));
        [ops::max(&doubled, rows, false), ops::sum(&doubled.add(1.0).unwrap(), rows, false)]
    });
    assert_eq!((counts.kernels_run, counts.buffers_allocated), (1, 2));
    assert_eq!(results.map(|result| result.unwrap().to_vec::<f32>().unwrap()), [[10.0, 8.0], [21.0, 7.0]]);
}

#[test]
fn bias_and_activation_fold_into_their_product_or_convolution() {
    let (x, bias) = (wave(&[4, 2, 6, 6], 0.0), wave(&[3], 1.0));
    let (weight, filters) = (wave(&[3, 72], 2.0), wave(&[3, 2, 3, 3], 3.0));
    let (_, counts) = counted(|| ops::relu(&ops::dense(&x, &weight, Some(&bias), true)?));
    assert_eq!((counts.kernels_run, counts.buffers_allocated), (1, 1));
    let (_, counts) =
        counted(|| ops::sigmoid(&ops::convolution(&x, &filters, Some(&bias), &[1, 1], &[0, 0], &[1, 1], 1)?));
    assert_eq!((counts.kernels_run, counts.buffers_allocated), (1, 1));
}

#[test]
fn kernels_are_timed_only_while_there_is_a_clock() {
    use gradbook_core::timing;
    use std::time::Duration;
    let x = wave(&[3, 3], 0.0);
    let work = || counted(|| ops::tanh(&ops::dot(&x, &x)?));
    timing::set_clock(Some(|| Duration::ZERO));
    drop(work());
    timing::set_clock(None);
    drop(work());
    assert_eq!(Vec::from_iter(timing::take().into_iter().map(|timed| timed.name)), ["matmul+tanh"]);
}

#[test]
fn scalars_offsets_and_draws_do_not_change_the_plan() {
    let table = Array::new(wave(&[50, 8], 0.0));
    let (zero, one) = (tensor(&[0.0], &[]), tensor(&[1.0], &[]));
    let (_, counts) = counted(|| {
        for row in 0..50 {
            let noise = ops::uniform(&zero, &one, &[8], DType::F32).unwrap();
            let scaled = table.get(&[Index::At(row)]).unwrap().tensor().unwrap().mul(row as f64).unwrap();
            scaled.add(noise).unwrap().wait().unwrap();
        }
    });
    assert_eq!((counts.flushes, counts.plans_compiled), (50, 1));
}

#[test]
fn updates_happen_in_place() {
    let array = Array::new(wave(&[300, 300], 0.0));
    let (_, counts) = counted(|| array.assign(&array.tensor()?.mul(2.0)?));
    assert_eq!((counts.kernels_run, counts.buffers_allocated), (1, 0));
    let (_, counts) = counted(|| {
        let corner = array.get(&[Index::At(0), Index::At(0)])?;
        corner.assign(&corner.tensor()?.add(5.0)?)
    });
    assert_eq!(elements(&array)[..2], [5.0, 2.0 * 1.7f32.sin()]);
    assert!(counts.bytes_in_use + counts.bytes_pooled < 2 * 4 * 300 * 300);
}

#[test]
fn a_value_that_is_still_held_is_not_overwritten() {
    let array = Array::new(tensor(&[1.0, 2.0], &[2]));
    let held = array.tensor().unwrap();
    array.assign(&held.mul(2.0).unwrap()).unwrap();
    assert_eq!((elements(&array), held.to_vec::<f32>().unwrap()), (vec![2.0, 4.0], vec![1.0, 2.0]));
}

#[test]
fn a_loop_that_never_reads_repeats_one_plan_in_flat_memory() {
    let (x, weight) = (wave(&[16, 8], 0.0), variable(wave(&[4, 8], 1.0)));
    let train = |steps: usize| {
        for _ in 0..steps {
            differentiate(|| ops::mean(&ops::dense(&x, &weight.tensor()?, None, true)?.square()?, None, false));
            weight
                .assign(&weight.tensor().unwrap().sub(grad(&weight).tensor().unwrap().mul(0.01).unwrap()).unwrap())
                .unwrap();
        }
    };
    let (_, warm) = counted(|| train(2));
    let (_, counts) = counted(|| train(10_000));
    assert_eq!((counts.flushes, counts.plans_compiled, counts.buffers_allocated), (10_000, 0, 0));
    assert_eq!((counts.bytes_in_use, counts.bytes_pooled), (warm.bytes_in_use, warm.bytes_pooled));
}

#[test]
fn one_seed_gives_the_same_draws_however_they_are_run() {
    let draws = |read_each: bool| {
        random::seed(7);
        let scalar = |value| Tensor::full(gradbook_core::Scalar::Float(value), DType::F32, &[], CPU).unwrap();
        let draw = |_| {
            let draw = ops::normal(&scalar(1.0), &scalar(2.0), &[50_000], DType::F32).unwrap();
            read_each.then(|| draw.wait());
            draw
        };
        let [a, b] = [0, 1].map(draw);
        a.sub(b).unwrap()
    };
    let (lazy, eager) = (draws(false), draws(true));
    assert_eq!(lazy.to_vec::<f32>().unwrap(), eager.to_vec::<f32>().unwrap());
    let variance = ops::variance(&lazy, None, 0.0, false).unwrap().item().unwrap().to_f64();
    assert!((variance - 8.0).abs() < 0.2, "{variance}");
}
