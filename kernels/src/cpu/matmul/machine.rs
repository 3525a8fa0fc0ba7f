//! What products are planned for: the kernels of one instruction set, a cache and some threads.
//!
//! Kernels are reached through a table, so that the planning code is compiled once and not for each instruction set.

use super::Real;
use super::microkernel::{Dots, Tile, dots, tile};
use super::pack::{Matrix, Panels, Transposition, deal_rows, exchange};
use super::split::even_size;
use super::target::{Target, Vector};
use crate::cpu::{simd, threads};
use fearless_simd::{Level, SimdBase};

type Kernel<Job> = unsafe fn(&Job);

pub struct Kernels<T> {
    pub lanes: usize,
    /// For tiles one to four vectors wide, the most rows that there is a kernel for.
    pub tile_rows: [usize; 4],
    pub scattered_rows: [usize; 4],
    /// The most rows and columns of dot products that there is a kernel for.
    pub dots_shape: [usize; 2],
    tiles: [[Option<Kernel<Tile<T>>>; 8]; 4],
    scattered_tiles: [[Option<Kernel<Tile<T>>>; 8]; 4],
    dots: [[Option<Kernel<Dots<T>>>; 6]; 4],
    pub gather: Kernel<Transposition<T>>,
    pub scatter: Kernel<Transposition<T>>,
    pub deal_rows: unsafe fn(Matrix<T>, [usize; 2], Panels<T>),
}

/// A table of `$kernel` by width and height, for the shapes that `$fits`. The others are never compiled.
macro_rules! table {
    ($heights:tt, |$height:ident, $width:ident| $fits:expr => $kernel:expr) => {
        table!(@widths [1 2 3 4], $heights, $height, $width, $fits, $kernel)
    };
    (@widths [$($value:literal)*], $heights:tt, $height:ident, $width:ident, $fits:expr, $kernel:expr) => {
        [$({
            const $width: usize = $value;
            table!(@heights $heights, $height, $fits, $kernel)
        }),*]
    };
    (@heights [$($value:literal)*], $height:ident, $fits:expr, $kernel:expr) => {
        [$({
            const $height: usize = $value;
            if $fits { Some($kernel as Kernel<_>) } else { None }
        }),*]
    };
}

impl<T: Real> Kernels<T> {
    const fn compile<S: Target>() -> Self {
        // Double precision is rare in training, so it makes do with fewer shapes and less code.
        let (tile_rows, scattered_rows, dots_shape) = match size_of::<T>() {
            4 => (S::TILE_ROWS, S::SCATTERED_ROWS, S::DOTS),
            _ => ([4, 4, 0, 0], [4, 4, 0, 0], [3, 2]),
        };
        Self {
            lanes: Vector::<S, T>::LEN,
            tile_rows,
            scattered_rows,
            dots_shape,
            tiles: table!([1 2 3 4 5 6 7 8], |R, V| R <= tile_rows[V - 1] => tile::<S, T, R, V, false>),
            scattered_tiles: table!([1 2 3 4 5 6 7 8], |R, V| R <= scattered_rows[V - 1] => tile::<S, T, R, V, true>),
            dots: table!([1 2 3 4 5 6], |R, C| R <= dots_shape[0] && C <= dots_shape[1] => dots::<S, T, R, C>),
            gather: exchange::<S, T, true>,
            scatter: exchange::<S, T, false>,
            deal_rows: deal_rows::<S, T>,
        }
    }

    fn of<S: Target>(_proof: S) -> &'static Self {
        const { &Self::compile::<S>() }
    }

    pub fn best(level: Level) -> &'static Self {
        #[cfg(target_arch = "x86_64")]
        let best = (level.as_avx512().map(Self::of))
            .or_else(|| level.as_avx2().map(Self::of))
            .or_else(|| level.as_sse2().map(Self::of));
        #[cfg(target_arch = "aarch64")]
        let best = level.as_neon().map(Self::of);
        #[cfg(target_arch = "wasm32")]
        let best = level.as_wasm_simd128().map(Self::of);
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "wasm32")))]
        let best = level.is_fallback().then(|| Self::of(fearless_simd::Fallback::new()));
        best.expect("the architecture's baseline includes one of these")
    }

    /// How many columns each tile should have, to cover `columns` evenly.
    pub fn panel_width(&self, columns: usize) -> usize {
        even_size(columns.div_ceil(self.lanes), self.tile_rows.iter().filter(|&&most| most > 0).count()) * self.lanes
    }

    /// The most vectors in a scattered tile of `rows` rows.
    pub fn scattered_vectors(&self, rows: usize) -> usize {
        self.scattered_rows.iter().filter(|&&most| most >= rows).count()
    }

    pub fn tile(&self, rows: usize, vectors: usize) -> Kernel<Tile<T>> {
        self.tiles[vectors - 1][rows - 1].expect("a shape within tile_rows")
    }

    pub fn scattered_tile(&self, rows: usize, vectors: usize) -> Kernel<Tile<T>> {
        self.scattered_tiles[vectors - 1][rows - 1].expect("a shape within scattered_rows")
    }

    pub fn dots(&self, rows: usize, columns: usize) -> Kernel<Dots<T>> {
        self.dots[columns - 1][rows - 1].expect("a shape within dots_shape")
    }
}

pub struct Machine<T: 'static> {
    pub level: Level,
    pub kernels: &'static Kernels<T>,
    pub threads: usize,
    /// The least work, in cycles, that is worth a thread.
    pub grain: f64,
    /// How many elements a block may have and still stay in a core's second-level cache.
    pub cache: usize,
}

impl<T: Real> Machine<T> {
    pub fn current() -> Self {
        let level = simd::level();
        let kernels = Kernels::best(level);
        // Cores with AVX-512 have a megabyte or more; many others have half that.
        let bytes = if kernels.lanes * size_of::<T>() == 64 { 512 << 10 } else { 256 << 10 };
        Self { level, kernels, threads: threads::count(), grain: 12_000.0, cache: bytes / size_of::<T>() }
    }

    /// Roughly how many cycles it takes to do so many multiply-adds, and to move so many elements.
    pub fn cycles(&self, multiply_adds: f64, moved: f64) -> f64 {
        (multiply_adds / 2.0 + moved * 3.0) / self.kernels.lanes as f64
    }

    /// How many threads `cycles` of work deserve.
    pub fn threads_for(&self, cycles: f64) -> usize {
        ((cycles / self.grain) as usize).clamp(1, self.threads)
    }
}

#[cfg(test)]
impl<T: Real> Machine<T> {
    /// A machine with any instruction set that this one has, on which even small work is split and blocked.
    pub fn random(rng: &mut fastrand::Rng) -> Self {
        #[allow(unused_mut)]
        let mut levels = vec![Level::new(), Level::baseline()];
        #[cfg(target_arch = "x86_64")]
        levels.extend(Level::new().as_avx2().map(Level::Avx2));
        let level = rng.choice(levels).unwrap();
        Self {
            level,
            kernels: Kernels::best(level),
            threads: rng.usize(1..7),
            grain: 1.0,
            cache: 1 << rng.usize(9..18),
        }
    }
}
