//! Evaluates any kernel one element at a time, as plainly as the IR describes it.

mod arithmetic;
mod routines;

use arithmetic::{binary, threefry, unary};
use gradbook_kernels::ir::{BinaryOp, Instr, Kernel, ReduceOp, View};
use gradbook_kernels::{DType, Scalar};
pub use routines::conv_shapes;

pub fn convert(value: Scalar, dtype: DType) -> Scalar {
    Scalar::from_bits(value.to_bits(dtype), dtype)
}

fn position(view: &View, args: &[u64], mut element: usize) -> isize {
    let mut position = view.start(args) as isize;
    for (&size, &stride) in view.shape.iter().zip(&view.strides).rev() {
        position += (element % size) as isize * stride;
        element /= size;
    }
    position
}

/// What the slots hold after the kernel.
pub fn run(kernel: &Kernel, slots: &[Vec<Scalar>], args: &[u64]) -> Vec<Vec<Scalar>> {
    let load = |view: &View, element, shift| slots[view.slot][(position(view, args, element) + shift) as usize];
    let produced = kernel.routine.as_ref().map_or_else(Vec::new, |call| {
        let operands = call.operands.iter().map(|view| {
            let values = (0..view.element_count()).map(|element| load(view, element, 0));
            ndarray::ArrayD::from_shape_vec(&view.shape[..], values.collect()).unwrap()
        });
        routines::run(&call.routine, &operands.collect::<Vec<_>>(), call.operands[0].dtype)
    });
    let mut registers: Vec<Vec<Scalar>> = Vec::new();
    let dtypes = kernel.dtypes();
    for (instr, &dtype) in kernel.body.iter().zip(&dtypes) {
        let value = |i: usize| match *instr {
            Instr::Load(ref view) => load(view, i, 0),
            Instr::Gather { ref view, index, stride, bound } => {
                load(view, i, registers[index][i].to_i64().clamp(0, bound as i64 - 1) as isize * stride)
            }
            Instr::Arg(arg, dtype) => Scalar::from_bits(args[arg], dtype),
            Instr::Produced(_) => produced[i],
            Instr::Index => Scalar::Int(i as i64),
            Instr::Uniform(key) => Scalar::Float(f64::from(threefry(args[key], i as u64)[0] >> 8) / 16_777_216.0),
            Instr::Cast(a, _) => registers[a][i],
            Instr::Unary(op, a) => unary(op, registers[a][i]),
            Instr::Binary(op, a, b) => binary(op, registers[a][i], registers[b][i]),
            Instr::Select { condition, then, otherwise } => {
                registers[if registers[condition][i] == Scalar::Bool(true) { then } else { otherwise }][i]
            }
        };
        let through_f32 = dtype == DType::F16 && matches!(instr, Instr::Unary(..) | Instr::Binary(..));
        let round = |value| convert(if through_f32 { convert(value, DType::F32) } else { value }, dtype);
        registers.push((0..kernel.len).map(value).map(round).collect());
    }
    let mut after = slots.to_vec();
    for store in &kernel.stores {
        for (element, &value) in registers[store.value].iter().enumerate() {
            after[store.view.slot][position(&store.view, args, element) as usize] = value;
        }
    }
    if let Some(reduce) = &kernel.reduce {
        for reduction in &reduce.results {
            let shape = (reduce.outer, reduce.extent, reduce.inner);
            let values = ndarray::ArrayView3::from_shape(shape, &registers[reduction.value]).unwrap();
            for (result, lane) in after[reduction.slot].iter_mut().zip(values.lanes(ndarray::Axis(1))) {
                *result = convert(fold(reduction.op, &lane.to_vec()), reduction.op.result(dtypes[reduction.value]));
            }
        }
    }
    after
}

fn fold(op: ReduceOp, values: &[Scalar]) -> Scalar {
    let with = |op| values.iter().copied().reduce(|a, b| binary(op, a, b)).unwrap();
    let first = |wanted: Scalar| {
        let found = values.iter().position(|value| *value == wanted || value.to_f64().is_nan());
        Scalar::Int(found.unwrap() as i64)
    };
    match op {
        ReduceOp::Sum => with(BinaryOp::Add),
        ReduceOp::Mean => Scalar::Float(with(BinaryOp::Add).to_f64() / values.len() as f64),
        ReduceOp::Prod => with(BinaryOp::Mul),
        ReduceOp::Max => with(BinaryOp::Max),
        ReduceOp::Min => with(BinaryOp::Min),
        ReduceOp::ArgMax => first(with(BinaryOp::Max)),
        ReduceOp::ArgMin => first(with(BinaryOp::Min)),
    }
}
