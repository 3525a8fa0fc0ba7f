//! The linear maps of Winograd's F(2x2, 3x3) and F(4x4, 3x3), applied to many channels at once.

use crate::cpu::matmul::Real;
use crate::cpu::matmul::target::{Vector, load, store};
use fearless_simd::{Level, Simd, SimdBase, SimdFloat, dispatch};

/// A square of positions, each with its channels side by side. The steps count elements.
#[derive(Clone, Copy)]
pub struct Square<T> {
    pub start: *mut T,
    pub down: isize,
    pub across: isize,
}

impl<T> Square<T> {
    /// Whose positions follow each other, `pitch` elements apart.
    pub fn dense(start: *mut T, side: usize, pitch: usize) -> Self {
        Self { start, down: (side * pitch) as isize, across: pitch as isize }
    }

    /// Turned by half a turn.
    pub fn reversed(self, side: usize) -> Self {
        let start = self.start.wrapping_offset((side as isize - 1) * (self.down + self.across));
        Self { start, down: -self.down, across: -self.across }
    }
}

/// Maps the first square to the second. Every position has so many channels, rounded up to whole vectors.
/// It returns false if the larger scheme made target pixels of something that is not finite.
pub type Map<T> = unsafe fn(Level, Square<T>, Square<T>, usize) -> bool;

pub struct Scheme<T> {
    /// The side of a tile of the target. A tile of the source is two longer.
    pub tile: usize,
    pub from_source: Map<T>,
    pub from_weights: Map<T>,
    pub to_target: Map<T>,
    /// The transposes of the last two, which give the weights' gradient.
    pub to_weights: Map<T>,
    pub from_target: Map<T>,
}

macro_rules! scheme {
    ($tile:literal, $side:literal) => {
        Scheme {
            tile: $tile,
            from_source: map::<T, $side, $side>,
            from_weights: map::<T, 3, $side>,
            to_target: map::<T, $side, $tile>,
            to_weights: map::<T, $side, 3>,
            from_target: map::<T, $tile, $side>,
        }
    };
}

impl<T: Real> Scheme<T> {
    pub const SMALL: Self = scheme!(2, 4);
    /// Those who ask for double precision want its accuracy more than they want speed.
    pub const LARGE: Option<Self> = if size_of::<T>() == 4 { Some(scheme!(4, 6)) } else { None };

    pub fn side(&self) -> usize {
        self.tile + 2
    }

    pub fn factors(&self) -> usize {
        self.side() * self.side()
    }
}

/// The larger scheme samples its polynomials at 0, infinity, and plus and minus these two, whose powers are exact and
/// stay near 1. That gives a fraction of the rounding error of the textbook's 1 and 2.
const A: f32 = 0.625;
const B: f32 = 1.5;
/// One over the product of each finite point's distances from the others.
const WEIGHTS: [f32; 3] = [1.0 / (A * A * B * B), 0.5 / (A * A * (A * A - B * B)), 0.5 / (B * B * (B * B - A * A))];

/// The map along one axis. The sizes say which it is, and the result starts with its values.
#[inline(always)]
fn along_axis<S: Simd, T: Real, const FROM: usize, const TO: usize>(v: [Vector<S, T>; 6]) -> [Vector<S, T>; 6] {
    macro_rules! scaled {
        ($factor:expr, $x:expr) => {
            $x * T::of($factor)
        };
        ($factor:expr, $x:expr, $plus:expr) => {
            $x.mul_add(T::of($factor), $plus)
        };
    }
    let unused = v[0];
    match (FROM, TO) {
        (4, 4) => [v[0] - v[2], v[1] + v[2], v[2] - v[1], v[3] - v[1], unused, unused],
        (3, 4) => [v[0], scaled!(0.5, v[0] + v[2] + v[1]), scaled!(0.5, v[0] + v[2] - v[1]), v[2], unused, unused],
        (4, 3) => {
            let mean = scaled!(0.5, v[1] + v[2]);
            [v[0] + mean, scaled!(0.5, v[1] - v[2]), mean + v[3], unused, unused, unused]
        }
        (4, 2) => [v[0] + v[1] + v[2], v[1] - v[2] + v[3], unused, unused, unused, unused],
        (2, 4) => [v[0], v[0] + v[1], v[0] - v[1], v[1], unused, unused],
        (6, 6) => {
            let (even_a, odd_a) = (scaled!(-B * B, v[2], v[4]), scaled!(-B * B, v[1], v[3]));
            let (even_b, odd_b) = (scaled!(-A * A, v[2], v[4]), scaled!(-A * A, v[1], v[3]));
            [
                scaled!(-A * A, scaled!(-B * B, v[0], v[2]), even_a),
                scaled!(A, odd_a, even_a),
                scaled!(-A, odd_a, even_a),
                scaled!(B, odd_b, even_b),
                scaled!(-B, odd_b, even_b),
                scaled!(-A * A, odd_a, scaled!(-B * B, v[3], v[5])),
            ]
        }
        (3, 6) => {
            let (even_a, even_b) = (scaled!(A * A, v[2], v[0]), scaled!(B * B, v[2], v[0]));
            [
                scaled!(WEIGHTS[0], v[0]),
                scaled!(WEIGHTS[1], scaled!(A, v[1], even_a)),
                scaled!(WEIGHTS[1], scaled!(-A, v[1], even_a)),
                scaled!(WEIGHTS[2], scaled!(B, v[1], even_b)),
                scaled!(WEIGHTS[2], scaled!(-B, v[1], even_b)),
                v[2],
            ]
        }
        (6, 3) => {
            let (sum_a, sum_b) = (scaled!(WEIGHTS[1], v[1] + v[2]), scaled!(WEIGHTS[2], v[3] + v[4]));
            let middle = scaled!(A * WEIGHTS[1], v[1] - v[2], scaled!(B * WEIGHTS[2], v[3] - v[4]));
            let last = scaled!(A * A, sum_a, scaled!(B * B, sum_b, v[5]));
            [scaled!(WEIGHTS[0], v[0], sum_a + sum_b), middle, last, unused, unused, unused]
        }
        (6, 4) => {
            let (sum_a, gap_a, sum_b, gap_b) = (v[1] + v[2], v[1] - v[2], v[3] + v[4], v[3] - v[4]);
            [
                v[0] + sum_a + sum_b,
                scaled!(A, gap_a, scaled!(B, gap_b)),
                scaled!(A * A, sum_a, scaled!(B * B, sum_b)),
                scaled!(A * A * A, gap_a, scaled!(B * B * B, gap_b, v[5])),
                unused,
                unused,
            ]
        }
        (4, 6) => {
            let (even_a, odd_a) = (scaled!(A * A, v[2], v[0]), scaled!(A * A, v[3], v[1]));
            let (even_b, odd_b) = (scaled!(B * B, v[2], v[0]), scaled!(B * B, v[3], v[1]));
            [
                v[0],
                scaled!(A, odd_a, even_a),
                scaled!(-A, odd_a, even_a),
                scaled!(B, odd_b, even_b),
                scaled!(-B, odd_b, even_b),
                v[3],
            ]
        }
        _ => unreachable!("no such map"),
    }
}

/// # Safety
/// The processor has the level, and the squares are as [`Map`] says.
unsafe fn map<T: Real, const FROM: usize, const TO: usize>(
    level: Level,
    from: Square<T>,
    to: Square<T>,
    channels: usize,
) -> bool {
    // SAFETY: the caller's promise.
    dispatch!(level, simd => unsafe { map_with::<_, T, FROM, TO>(simd, from, to, channels) })
}

#[allow(clippy::needless_range_loop, reason = "indexed loops of constant length unroll")]
#[inline(always)]
unsafe fn map_with<S: Simd, T: Real, const FROM: usize, const TO: usize>(
    simd: S,
    from: Square<T>,
    to: Square<T>,
    channels: usize,
) -> bool {
    let zero = Vector::<S, T>::splat(simd, T::default());
    // Stays zero while the corners are finite. Between them, they depend on every factor.
    let mut witness = zero;
    for at in (0..channels).step_by(Vector::<S, T>::LEN) {
        let mut rows = [[zero; 6]; 6];
        for row in 0..FROM {
            for column in 0..FROM {
                let offset = row as isize * from.down + column as isize * from.across;
                // SAFETY: the vector starts within the channels.
                rows[row][column] = unsafe { load(simd, from.start.add(at).offset(offset)) };
            }
            rows[row] = along_axis::<S, T, FROM, TO>(rows[row]);
        }
        for column in 0..TO {
            let mut line = [zero; 6];
            for row in 0..FROM {
                line[row] = rows[row][column];
            }
            line = along_axis::<S, T, FROM, TO>(line);
            for row in 0..TO {
                let offset = row as isize * to.down + column as isize * to.across;
                // SAFETY: the vector starts within the channels.
                unsafe { store(simd, to.start.add(at).offset(offset), line[row]) };
            }
            if (FROM, TO) == (6, 4) && (column == 0 || column == 3) {
                witness = (line[0] + line[3]).mul_add(zero, witness);
            }
        }
    }
    (FROM, TO) != (6, 4) || witness.reduce_sum() == T::default()
}
