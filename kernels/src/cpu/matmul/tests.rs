//! Checks products against ndarray, on random shapes, strides and machines.

use super::machine::Machine;
use super::split::Finished;
use super::{Operand, Real, run_on};
use fastrand::Rng;
use ndarray::{Array3, ArrayView3, Axis, s};
use std::sync::Mutex;

pub trait Sample: Real + From<f32> + Into<f64> {}

impl Sample for f32 {}
impl Sample for f64 {}

/// Small integers, whose sums are exact in any order, with a NaN or an infinity in some of the cases.
pub fn values<T: Sample>(rng: &mut Rng, length: usize) -> Vec<T> {
    let mut values: Vec<T> = (0..length).map(|_| T::from(rng.i8(-4..=4))).collect();
    if length > 0 && rng.u8(..4) == 0 {
        values[rng.usize(..length)] = T::from(if rng.bool() { f32::NAN } else { f32::INFINITY });
    }
    values
}

/// Asserts that `compute` reports each element once, with the expected value, and never writes it again,
/// nor anything around the result.
pub fn assert_computes<T: Sample>(
    expected: &[f64],
    tolerance: f64,
    case: &str,
    compute: impl FnOnce(*mut T, Finished),
) {
    const MARGIN: usize = 32;
    let mark = T::from(0.5f32);
    let mut out = vec![mark; expected.len() + 2 * MARGIN];
    let start = out[MARGIN..].as_mut_ptr();
    let address = start.expose_provenance();
    let seen = Mutex::new(vec![None; expected.len()]);
    compute(start, &|range| {
        let mut seen = seen.lock().unwrap();
        for index in range {
            assert!(seen[index].is_none(), "{case}: element {index} was reported twice");
            // SAFETY: the element lies in `out`, and has just been handed over.
            seen[index] = Some(unsafe { std::ptr::with_exposed_provenance_mut::<T>(address).add(index).replace(mark) });
        }
    });
    assert!(out.iter().all(|&value| value == mark), "{case}: a stray write");
    for (index, (seen, &expected)) in seen.into_inner().unwrap().into_iter().zip(expected).enumerate() {
        let seen: f64 = seen.unwrap_or_else(|| panic!("{case}: element {index} was not reported")).into();
        let agrees = seen == expected || (seen - expected).abs() <= tolerance || (seen.is_nan() && expected.is_nan());
        assert!(agrees, "{case}: {seen} at {index}, not {expected}");
    }
}

/// Calls `check` on a view of `shape` that may be transposed, stepped, reversed or broadcast, among NaNs.
fn with_view<T: Sample>(rng: &mut Rng, shape: [usize; 3], check: impl FnOnce(&mut Rng, ArrayView3<T>)) {
    let [batch, rows, columns] = shape.map(|length| if rng.u8(..10) == 0 { length.min(1) } else { length });
    let transposed = rng.bool();
    let stored = if transposed { [batch, columns, rows] } else { [batch, rows, columns] };
    let [down, across] = [0; 2].map(|_| rng.choice([1, 1, 1, 1, 1, -1, 2isize]).unwrap());
    let [height, width] = [stored[1] * down.unsigned_abs(), stored[2] * across.unsigned_abs()];
    let mut storage = Array3::from_elem([batch, height, width + rng.usize(..2) * 3], T::from(f32::NAN));
    let mut view = storage.slice_mut(s![.., ..;down, ..width;across]);
    view.assign(&Array3::from_shape_vec(stored, values(rng, batch * rows * columns)).unwrap());
    if transposed {
        view.swap_axes(1, 2);
    }
    check(rng, view.broadcast(shape).unwrap());
}

fn check_random_products<T: Sample>(cases: u64) {
    for seed in 0..cases {
        let rng = &mut Rng::with_seed(seed);
        let machine = Machine::<T>::random(rng);
        let [m, k, n] = [130, 700, 300].map(|most| match rng.u8(..40) {
            0 => 0,
            1..6 => 1,
            6..16 => rng.usize(2..10),
            16..28 => rng.usize(10..70),
            _ => rng.usize(70..most),
        });
        let batch = if m * k * n < 100_000 { rng.usize(1..8) } else { 1 };
        with_view::<T>(rng, [batch, m, k], |rng, a| {
            with_view::<T>(rng, [batch, k, n], |_, b| {
                let wide = |view: &ArrayView3<T>, index| view.index_axis(Axis(0), index).mapv(Into::<f64>::into);
                let expected: Vec<f64> = (0..batch).flat_map(|index| wide(&a, index).dot(&wide(&b, index))).collect();
                let [a, b] = [a.view(), b.view()]
                    .map(|view| Operand { start: view.as_ptr(), strides: view.strides().try_into().unwrap() });
                let case = format!("seed {seed}, {:?}, strides {:?} and {:?}", [batch, m, k, n], a.strides, b.strides);
                // SAFETY: the operands are live views, and `out` is as long as `expected`.
                assert_computes(&expected, 0.0, &case, |out, finished| unsafe {
                    run_on(&machine, [batch, m, k, n], a, b, out, finished)
                });
            });
        });
    }
}

#[test]
fn single_precision_matches_ndarray() {
    check_random_products::<f32>(1000);
}

#[test]
fn double_precision_matches_ndarray() {
    check_random_products::<f64>(300);
}

#[test]
fn long_sums_do_not_stall() {
    // One running f32 sum of ones stops growing at 2^24.
    let k = (1 << 24) + (1 << 20);
    let ones = Operand { start: &1f32, strides: [0; 3] };
    // SAFETY: every element of the operands is the same constant, and `out` has two elements.
    assert_computes(&[k as f64; 2], 0.0, "ones", |out, finished| unsafe {
        run_on(&Machine { threads: 1, ..Machine::current() }, [1, 1, k, 2], ones, ones, out, finished)
    });
}
