//! Work too large for one dimension of a dispatch, or for one thread's loop.

use super::rig::{adapted_gpu, elementwise, gpu, routine, run, upload, view};
use gradbook_kernels::DType::{F32, I32, U8};
use gradbook_kernels::ir::{
    Instr, Kernel, PoolGeometry, PoolKind, Reduce, ReduceOp, Reduction, Routine, ScatterMode, View,
};
use gradbook_kernels::webgpu::WebGpu;

fn reduction(op: ReduceOp, [outer, extent, inner]: [usize; 3], body: Vec<Instr>) -> Kernel {
    let reduce = Reduce { outer, extent, inner, results: vec![Reduction { op, value: body.len() - 1, slot: 0 }] };
    Kernel { len: outer * extent * inner, body, reduce: Some(reduce), ..Kernel::default() }
}

#[test]
fn more_workgroups_than_one_dimension_holds() {
    let len = 65_536 * 256 + 1001;
    let bytes: Vec<u8> = run(&gpu(), elementwise(len, vec![Instr::Index, Instr::Cast(0, U8)]), &[]);
    assert_eq!(bytes.iter().enumerate().find(|&(i, &byte)| byte != i as u8), None);
}

#[test]
fn the_first_greatest_element_survives_several_passes() {
    let (gpu, extent, inner) = (gpu(), 300_000, 9);
    let mut values = vec![0i32; extent * inner];
    let firsts: Vec<usize> = (0..inner).map(|column| 31_111 * column + 5).collect();
    for (column, first) in firsts.iter().enumerate() {
        values[first * inner + column] = 1;
        values[(extent - 1) * inner + column] = 1;
    }
    let kernel = reduction(ReduceOp::ArgMax, [1, extent, inner], vec![Instr::Load(View::dense(1, I32, values.len()))]);
    let found: Vec<i64> = run(&gpu, kernel, &[&upload(&gpu, &values)]);
    assert_eq!(found, firsts.iter().map(|&first| first as i64).collect::<Vec<_>>());
}

#[test]
fn products_of_every_tile_shape_and_depth_are_exact() {
    [gpu(), adapted_gpu()].into_iter().for_each(check_products);
}

fn check_products(gpu: WebGpu) {
    let mut rng = fastrand::Rng::with_seed(3);
    let wide = [[40, 40], [6, 250], [250, 6], [16, 120], [120, 16]].map(|[m, n]| [2, m, 37, n]);
    let deep = [[16, 16], [6, 25], [25, 6], [1, 60], [60, 1], [40, 40]].map(|[m, n]| [2, m, 3001, n]);
    let large = [[256, 60, 17, 125], [256, 125, 17, 60], [1, 1, 3_000_000, 1], [70_000, 1, 1, 1]];
    for [batches, m, k, n] in wide.into_iter().chain(deep).chain(large) {
        let [a, b] = [m, n].map(|lines| Vec::from_iter((0..batches * lines * k).map(|_| f32::from(rng.i8(-2..=2)))));
        let strides = |rows: usize, columns: usize| [rows * columns, columns, 1].map(usize::cast_signed);
        let operands =
            vec![view(1, F32, &[batches, m, k], &strides(m, k)), view(2, F32, &[batches, k, n], &strides(k, n))];
        let kernel = routine(batches * m * n, Routine::Matmul, operands);
        for (i, actual) in run::<f32>(&gpu, kernel, &[&upload(&gpu, &a), &upload(&gpu, &b)]).into_iter().enumerate() {
            let exact: f32 = (0..k).map(|step| a[i / n * k + step] * b[(i / (m * n) * k + step) * n + i % n]).sum();
            assert_eq!(actual, exact, "element {i} of {batches} x {m} x {k} x {n}");
        }
    }
}

#[test]
fn a_pooling_window_may_cover_a_large_image() {
    let (gpu, side) = (gpu(), 400);
    let (len, input) = (side * side, [side, side]);
    let mut image = vec![1.0f32; len];
    image[len - 3] = 1.0 + len as f32;
    let (x, dy) = (upload(&gpu, &image), upload(&gpu, &[5.0f32]));
    let geometry =
        |kind| PoolGeometry { kind, planes: 1, input, output: [1, 1], window: input, stride: [1, 1], padding: [0, 0] };
    let x_view = view(1, F32, &[1, side, side], &[0, side as isize, 1]);

    let average = routine(1, Routine::Pool(geometry(PoolKind::Average)), vec![x_view.clone()]);
    assert!((run::<f32>(&gpu, average, &[&x])[0] - 2.0).abs() < 1e-6);

    let operands = vec![view(2, F32, &[1, 1, 1], &[1, 1, 1]), x_view];
    let dx: Vec<f32> = run(&gpu, routine(len, Routine::PoolGradient(geometry(PoolKind::Max)), operands), &[&x, &dy]);
    assert_eq!(Vec::from_iter(dx.into_iter().enumerate().filter(|&(_, share)| share != 0.0)), [(len - 3, 5.0)]);
}

#[test]
fn a_row_takes_any_number_of_updates_in_order() {
    let (gpu, mut rng, rows, count) = (gpu(), fastrand::Rng::with_seed(4), 5, 100_003);
    let index: Vec<i32> = (0..count).map(|_| if rng.f32() < 0.8 { 2 } else { rng.i32(-1..=rows as i32) }).collect();
    let updates: Vec<f32> = (0..count).map(|_| rng.f32()).collect();
    let buffers = [upload(&gpu, &[1.0f32]), upload(&gpu, &index), upload(&gpu, &updates)];
    for mode in [ScatterMode::Add, ScatterMode::Assign] {
        let mut expected = vec![1.0; rows];
        for (&row, update) in index.iter().zip(&updates) {
            if let Some(total) = expected.get_mut(row as usize) {
                *total = if mode == ScatterMode::Add { *total + update } else { *update };
            }
        }
        let base = view(1, F32, &[1, rows, 1], &[0, 0, 0]);
        let operands = vec![base, View::dense(2, I32, count), view(3, F32, &[1, count, 1], &[0, 1, 1])];
        assert_eq!(run::<f32>(&gpu, routine(rows, Routine::Scatter(mode), operands), &buffers.each_ref()), expected);
    }
}
