//! Two-dimensional convolution and its gradients, on the kernels of the matrix product.

mod axis;
mod bundle;
mod correlate;
#[cfg(test)]
mod tests;
mod weight_gradient;
mod winograd;

use super::matmul::machine::Machine;
use super::matmul::split::{Finished, finish_with_zeros};
use super::matmul::{self, Operand, Real};
use crate::ir::ConvGeometry;

/// Which of a convolution's three arrays is computed from the other two.
#[derive(Clone, Copy, Debug)]
enum Wanted {
    Output,
    InputGradient,
    WeightGradient,
}

/// Writes `y` to `out`.
///
/// # Safety
/// `out` has room for the result, and overlaps neither operand.
pub unsafe fn forward<T: Real>(g: &ConvGeometry, x: &[T], w: &[T], out: *mut T, finished: Finished) {
    // SAFETY: the caller's promises.
    unsafe { run_on(&Machine::current(), g, Wanted::Output, [x, w], out, finished) }
}

/// Writes `dx` to `out`.
///
/// # Safety
/// As for [`forward`].
pub unsafe fn input_gradient<T: Real>(g: &ConvGeometry, dy: &[T], w: &[T], out: *mut T, finished: Finished) {
    // SAFETY: the caller's promises.
    unsafe { run_on(&Machine::current(), g, Wanted::InputGradient, [dy, w], out, finished) }
}

/// Writes `dw` to `out`.
///
/// # Safety
/// As for [`forward`].
pub unsafe fn weight_gradient<T: Real>(g: &ConvGeometry, dy: &[T], x: &[T], out: *mut T, finished: Finished) {
    // SAFETY: the caller's promises.
    unsafe { run_on(&Machine::current(), g, Wanted::WeightGradient, [dy, x], out, finished) }
}

unsafe fn run_on<T: Real>(
    machine: &Machine<T>,
    g: &ConvGeometry,
    wanted: Wanted,
    [first, second]: [&[T]; 2],
    out: *mut T,
    finished: Finished,
) {
    let g = &upright(g);
    let [x, w, y] = lengths(g);
    let (first, second, length) = match wanted {
        Wanted::Output => (&first[..x], &second[..w], y),
        Wanted::InputGradient => (&first[..y], &second[..w], x),
        Wanted::WeightGradient => (&first[..y], &second[..x], w),
    };
    let plane = g.input[0] * g.input[1];
    let pointwise = (g.window, g.stride, g.padding, g.groups) == ([1; 2], [1; 2], [0; 2], 1);
    let backward = matches!(wanted, Wanted::InputGradient);
    // SAFETY: the operands have just been cut to the lengths that `g` gives, and `out` has room for the result.
    unsafe {
        if [x, w, y].contains(&0) {
            finish_with_zeros(machine, out, length, finished);
        } else if matches!(wanted, Wanted::WeightGradient) {
            weight_gradient::run(machine, g, first, second, out, finished);
        } else if pointwise && plane >= 4 * machine.kernels.lanes {
            // Each image is already a matrix of channels by positions, wide enough to fill vectors.
            let (inputs, outputs) = (g.in_channels, g.out_channels);
            let (m, k, strides) = if backward {
                (inputs, outputs, [0, 1, inputs as isize])
            } else {
                (outputs, inputs, [0, inputs as isize, 1])
            };
            let weights = Operand { start: second.as_ptr(), strides };
            let images = Operand { start: first.as_ptr(), strides: [(k * plane) as isize, plane as isize, 1] };
            matmul::run_on(machine, [g.batch, m, k, plane], weights, images, out, finished);
        } else if let Some(scheme) = winograd::choose(machine, g).filter(|_| all_finite(second)) {
            winograd::correlate(machine, &scheme, g, backward, [first, second], out, finished);
        } else {
            correlate::run(machine, g, backward, first, second, out, finished);
        }
    }
}

/// A row lies in memory as a column does, and only a column can be cut into slabs that fill a vector's lanes.
fn upright(g: &ConvGeometry) -> ConvGeometry {
    if (g.input[0], g.window[0], g.padding[0]) != (1, 1, 0) {
        return *g;
    }
    let [input, window, stride, padding, dilation] =
        [g.input, g.window, g.stride, g.padding, g.dilation].map(|[height, width]| [width, height]);
    ConvGeometry { input, window, stride, padding, dilation, ..*g }
}

/// How many elements `x`, `w` and `y` have.
fn lengths(g: &ConvGeometry) -> [usize; 3] {
    let area = |[height, width]: [usize; 2]| height * width;
    [
        g.batch * g.in_channels * area(g.input),
        g.out_channels * (g.in_channels / g.groups) * area(g.window),
        g.batch * g.out_channels * area(g.output()),
    ]
}

fn all_finite<T: Real>(values: &[T]) -> bool {
    // With no early exit, this vectorises.
    values.iter().fold(true, |all, &value| all & (value * T::default() == T::default()))
}

fn multiply_adds(g: &ConvGeometry) -> f64 {
    let [_, w, y] = lengths(g);
    y as f64 * (w / g.out_channels) as f64
}
