//! What convolution and pooling share: a window sliding over spatial axes.

use crate::graph::Primitive;
use crate::shape::{Shape, Tuple};
use crate::{Result, Tensor, ensure};
use gradbook_kernels::ir::Routine;

/// Far above any real window, stride or padding, and low enough that sums of their products cannot overflow.
const MAX_SETTING: i64 = 1 << 15;

/// The number of axes after the batch and the channels.
pub(super) fn spatial_rank(name: &str, x: &Tensor) -> Result<usize> {
    x.check_float(name)?;
    let shape = Tuple(x.shape());
    ensure!(
        (3..=5).contains(&x.rank()),
        Value,
        "{name}: needs a batch, channels and one to three spatial axes, not shape {shape}"
    );
    Ok(x.rank() - 2)
}

/// Height and width. One axis counts as a width.
pub(super) fn plane(sizes: &[usize]) -> [usize; 2] {
    if let &[height, width] = sizes { [height, width] } else { [1, sizes[0]] }
}

/// Checks a setting for each spatial axis, each at least `least`.
pub(super) fn check_setting(name: &str, what: &str, values: &[i64], rank: usize, least: i64) -> Result<()> {
    ensure!(
        values.len() == rank && values.iter().all(|value| (least..=MAX_SETTING).contains(value)),
        Value,
        "{name}: {what} must be {rank} numbers from {least} to {MAX_SETTING}, not {}",
        Tuple(values)
    );
    Ok(())
}

/// A checked setting as a height and a width. `least` also serves a missing height.
pub(super) fn setting(name: &str, what: &str, values: &[i64], rank: usize, least: i64) -> Result<[usize; 2]> {
    check_setting(name, what, values, rank, least)?;
    Ok([if rank == 2 { values[0] } else { least } as usize, values[rank - 1] as usize])
}

pub(super) fn output_shape(batch: usize, channels: usize, plane: [usize; 2], rank: usize) -> Shape {
    [batch, channels].into_iter().chain(plane[2 - rank..].iter().copied()).collect()
}

/// Records a routine on contiguous operands. With an empty operand the result is zeros.
pub(super) fn record(routine: Routine, operands: &[&Tensor], shape: &[usize]) -> Result<Tensor> {
    let first = operands[0];
    if operands.iter().any(|operand| operand.is_empty()) {
        return Tensor::full(crate::Scalar::Int(0), first.dtype(), shape, first.device);
    }
    let values = operands.iter().map(|x| x.value.stored(first.device)?.contiguous()).collect::<Result<Vec<_>>>()?;
    first.compute(Primitive::Routine(Box::new(routine)), values, shape, first.dtype())
}
