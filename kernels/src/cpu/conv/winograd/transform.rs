//! The linear maps of Winograd's F(2x2, 3x3), applied to many channels at once.

use crate::cpu::matmul::Real;
use crate::cpu::matmul::machine::Machine;
use crate::cpu::matmul::target::{Vector, load, store};
use fearless_simd::{Simd, SimdBase, dispatch};

/// The addresses of a square of positions, each with its channels side by side.
pub type Square<T, const SIDE: usize> = [[*mut T; SIDE]; SIDE];

#[inline(always)]
pub fn square<T, const SIDE: usize>(address: impl Fn(usize, usize) -> *mut T) -> Square<T, SIDE> {
    let mut square = [[std::ptr::null_mut(); SIDE]; SIDE];
    for (row, addresses) in square.iter_mut().enumerate() {
        for (column, to) in addresses.iter_mut().enumerate() {
            *to = address(row, column);
        }
    }
    square
}

/// The map along one axis. The sizes say which it is.
#[inline(always)]
fn along_axis<S: Simd, T: Real, const FROM: usize, const TO: usize>(v: [Vector<S, T>; 4]) -> [Vector<S, T>; 4] {
    let half = T::from(1u8) / T::from(2u8);
    match (FROM, TO) {
        // Source pixels to factors.
        (4, 4) => [v[0] - v[2], v[1] + v[2], v[2] - v[1], v[3] - v[1]],
        // Weights to factors, and its transpose, which gives their gradient.
        (3, 4) => [v[0], (v[0] + v[2] + v[1]) * half, (v[0] + v[2] - v[1]) * half, v[2]],
        (4, 3) => [v[0] + (v[1] + v[2]) * half, (v[1] - v[2]) * half, (v[1] + v[2]) * half + v[3], v[3]],
        // Products to target pixels, and its transpose, which takes their gradient.
        (4, 2) => [v[0] + v[1] + v[2], v[1] - v[2] + v[3], v[2], v[3]],
        (2, 4) => [v[0], v[0] + v[1], v[0] - v[1], v[1]],
        _ => unreachable!("no such map"),
    }
}

/// Maps `count` squares of side `FROM` to squares of side `TO`. `squares` gives each pair, in order.
///
/// # Safety
/// Every address has `channels` elements, rounded up to whole vectors.
#[inline(always)]
pub unsafe fn transform<T: Real, const FROM: usize, const TO: usize>(
    machine: &Machine<T>,
    count: usize,
    channels: usize,
    mut squares: impl FnMut(usize) -> (Square<T, FROM>, Square<T, TO>),
) {
    dispatch!(machine.level, simd => for index in 0..count {
        let (from, to) = squares(index);
        // SAFETY: the caller's promise.
        unsafe { transform_square(simd, channels, &from, &to) };
    });
}

// Indexed loops of constant length unroll, which keeps the arrays in registers.
#[allow(clippy::needless_range_loop)]
#[inline(always)]
unsafe fn transform_square<S: Simd, T: Real, const FROM: usize, const TO: usize>(
    simd: S,
    channels: usize,
    from: &Square<T, FROM>,
    to: &Square<T, TO>,
) {
    for at in (0..channels).step_by(Vector::<S, T>::LEN) {
        let mut rows = [[Vector::<S, T>::splat(simd, T::default()); 4]; 4];
        for row in 0..FROM {
            for column in 0..FROM {
                // SAFETY: the vector starts within the channels.
                rows[row][column] = unsafe { load(simd, from[row][column].add(at)) };
            }
            rows[row] = along_axis::<S, T, FROM, TO>(rows[row]);
        }
        for column in 0..TO {
            let mapped =
                along_axis::<S, T, FROM, TO>([rows[0][column], rows[1][column], rows[2][column], rows[3][column]]);
            for row in 0..TO {
                // SAFETY: the vector starts within the channels.
                unsafe { store(simd, to[row][column].add(at), mapped[row]) };
            }
        }
    }
}
