//! The instruction sets that the kernels are compiled for, and the few operations that fearless_simd lacks.

use super::Real;
use fearless_simd::{Simd, SimdBase, SimdFloat, SimdFloatElement};

pub type Vector<S, T> = <T as SimdFloatElement>::Native<S>;

/// The most lanes that any [`Vector`] has.
pub const MAX_LANES: usize = 16;

pub trait Target: Simd {
    /// For tiles one to four vectors wide, the most rows that fit in registers.
    const TILE_ROWS: [usize; 4];
    /// The same for scattered tiles, which need fewer addresses.
    const SCATTERED_ROWS: [usize; 4] = Self::TILE_ROWS;
    /// The most rows and columns of dot products that fit in registers.
    const DOTS: [usize; 2];

    /// # Safety
    /// The processor has this instruction set.
    unsafe fn assume() -> Self;

    /// Runs `body`, which must be `#[inline(always)]`, with this instruction set enabled.
    #[inline(always)]
    fn enter(self, body: impl FnOnce()) {
        self.vectorize(body);
    }

    /// `a * b + sum`, fused where that is fast.
    #[inline(always)]
    fn multiply_add<T: Real>(self, a: Vector<Self, T>, b: Vector<Self, T>, sum: Vector<Self, T>) -> Vector<Self, T> {
        a.mul_add(b, sum)
    }

    /// Swaps the lanes of the first vectors with their numbers.
    #[inline(always)]
    fn transpose<T: Real>(self, square: &mut [Vector<Self, T>; MAX_LANES]) {
        transpose_by_interleaving::<Self, T>(square);
    }

    /// Starts to fetch the cache line at `address`, which need not be valid.
    #[inline(always)]
    fn prefetch<T>(self, _address: *const T) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: prefetching never faults.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast())
        };
    }

    /// Reads `count` elements, at most a vector's worth. The other lanes are zero.
    ///
    /// # Safety
    /// Those elements are readable.
    #[inline(always)]
    unsafe fn load_first<T: Real>(self, from: *const T, count: usize) -> Vector<Self, T> {
        // SAFETY: only the first `count` elements are read.
        Vector::<Self, T>::from_fn(self, |lane| if lane < count { unsafe { *from.add(lane) } } else { T::default() })
    }

    /// Writes the first `count` lanes.
    ///
    /// # Safety
    /// Those elements are writable.
    #[inline(always)]
    unsafe fn store_first<T: Real>(self, to: *mut T, count: usize, vector: Vector<Self, T>) {
        for lane in 0..Vector::<Self, T>::LEN {
            if lane < count {
                // SAFETY: only the first `count` elements are written.
                unsafe { to.add(lane).write(vector[lane]) };
            }
        }
    }
}

#[inline(always)]
fn transpose_by_interleaving<S: Simd, T: Real>(square: &mut [Vector<S, T>; MAX_LANES]) {
    let half = Vector::<S, T>::LEN / 2;
    for _ in 0..Vector::<S, T>::LEN.ilog2() {
        let before = *square;
        for i in 0..half {
            (square[2 * i], square[2 * i + 1]) = before[i].interleave(before[i + half]);
        }
    }
}

/// # Safety
/// A whole vector is readable at `from`.
#[inline(always)]
pub unsafe fn load<S: Simd, T: Real>(_: S, from: *const T) -> Vector<S, T> {
    // SAFETY: a vector is its lanes and a token of no size, which the caller holds.
    unsafe { from.cast::<Vector<S, T>>().read_unaligned() }
}

/// # Safety
/// A whole vector is writable at `to`.
#[inline(always)]
pub unsafe fn store<S: Simd, T: Real>(_: S, to: *mut T, vector: Vector<S, T>) {
    // SAFETY: a vector is its lanes and a token of no size.
    unsafe { to.cast::<Vector<S, T>>().write_unaligned(vector) }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! assume {
    () => {
        #[inline(always)]
        unsafe fn assume() -> Self {
            // SAFETY: the caller's promise.
            unsafe { Self::assume_supported() }
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::{MAX_LANES, Real, Target, Vector, transpose_by_interleaving};
    use fearless_simd::x86::{Avx2, Avx512, Sse2};
    use std::arch::x86_64::*;
    use std::mem::transmute_copy;

    /// Masks count 32-bit words, so that one instruction serves both precisions.
    #[inline(always)]
    fn words<T>(count: usize) -> usize {
        count * size_of::<T>() / 4
    }

    impl Target for Avx512 {
        const TILE_ROWS: [usize; 4] = [8, 8, 8, 6];
        const DOTS: [usize; 2] = [6, 4];
        assume!();

        #[inline(always)]
        unsafe fn load_first<T: Real>(self, from: *const T, count: usize) -> Vector<Self, T> {
            // SAFETY: masked lanes are not read, and both types are 512 bits of lanes.
            unsafe { transmute_copy(&_mm512_maskz_loadu_ps(((1u32 << words::<T>(count)) - 1) as u16, from.cast())) }
        }

        #[inline(always)]
        unsafe fn store_first<T: Real>(self, to: *mut T, count: usize, vector: Vector<Self, T>) {
            // SAFETY: masked lanes are not written, and both types are 512 bits of lanes.
            unsafe {
                _mm512_mask_storeu_ps(to.cast(), ((1u32 << words::<T>(count)) - 1) as u16, transmute_copy(&vector))
            }
        }
    }

    #[inline(always)]
    fn first_words(_: Avx2, words: usize) -> __m256i {
        // SAFETY: the token proves AVX2.
        unsafe { _mm256_cmpgt_epi32(_mm256_set1_epi32(words as i32), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)) }
    }

    impl Target for Avx2 {
        const TILE_ROWS: [usize; 4] = [8, 6, 0, 0];
        const DOTS: [usize; 2] = [4, 3];
        assume!();

        /// Moving lanes between halves is slow here. This does so once, and interleaving does so in every round.
        #[inline(always)]
        fn transpose<T: Real>(self, square: &mut [Vector<Self, T>; MAX_LANES]) {
            if size_of::<T>() != 4 {
                return transpose_by_interleaving::<Self, T>(square);
            }
            // SAFETY: the token proves AVX2, and both types are 256 bits of lanes.
            unsafe {
                let mut rows: [__m256; 8] = transmute_copy(square);
                for _ in 0..2 {
                    let before = rows;
                    for (from, to) in [(0, 0), (1, 2), (4, 4), (5, 6)] {
                        rows[to] = _mm256_unpacklo_ps(before[from], before[from + 2]);
                        rows[to + 1] = _mm256_unpackhi_ps(before[from], before[from + 2]);
                    }
                }
                for i in 0..4 {
                    square[i] = transmute_copy(&_mm256_permute2f128_ps::<0x20>(rows[i], rows[i + 4]));
                    square[i + 4] = transmute_copy(&_mm256_permute2f128_ps::<0x31>(rows[i], rows[i + 4]));
                }
            }
        }

        #[inline(always)]
        unsafe fn load_first<T: Real>(self, from: *const T, count: usize) -> Vector<Self, T> {
            // SAFETY: masked lanes are not read, and both types are 256 bits of lanes.
            unsafe { transmute_copy(&_mm256_maskload_ps(from.cast(), first_words(self, words::<T>(count)))) }
        }

        #[inline(always)]
        unsafe fn store_first<T: Real>(self, to: *mut T, count: usize, vector: Vector<Self, T>) {
            // SAFETY: masked lanes are not written, and both types are 256 bits of lanes.
            unsafe { _mm256_maskstore_ps(to.cast(), first_words(self, words::<T>(count)), transmute_copy(&vector)) }
        }
    }

    impl Target for Sse2 {
        const TILE_ROWS: [usize; 4] = [4, 4, 0, 0];
        const DOTS: [usize; 2] = [3, 3];
        assume!();
    }
}

#[cfg(target_arch = "aarch64")]
impl Target for fearless_simd::aarch64::Neon {
    const TILE_ROWS: [usize; 4] = [8, 8, 6, 5];
    const DOTS: [usize; 2] = [6, 4];
    assume!();
}

#[cfg(target_arch = "wasm32")]
impl Target for fearless_simd::wasm32::WasmSimd128 {
    const TILE_ROWS: [usize; 4] = [6, 4, 3, 0];
    const SCATTERED_ROWS: [usize; 4] = [6, 6, 3, 0];
    const DOTS: [usize; 2] = [3, 3];

    unsafe fn assume() -> Self {
        Self::assume_supported()
    }

    #[cfg(feature = "relaxed-simd")]
    #[inline(always)]
    fn enter(self, body: impl FnOnce()) {
        #[target_feature(enable = "relaxed-simd")]
        fn relaxed(body: impl FnOnce()) {
            body();
        }
        relaxed(body);
    }

    #[cfg(feature = "relaxed-simd")]
    #[inline(always)]
    fn multiply_add<T: Real>(self, a: Vector<Self, T>, b: Vector<Self, T>, sum: Vector<Self, T>) -> Vector<Self, T> {
        use std::arch::wasm32::{f32x4_relaxed_madd, f64x2_relaxed_madd};
        use std::mem::transmute_copy;
        // SAFETY: all these types are 128 bits of lanes.
        unsafe {
            let (a, b, sum) = (transmute_copy(&a), transmute_copy(&b), transmute_copy(&sum));
            transmute_copy(&if size_of::<T>() == 4 {
                f32x4_relaxed_madd(a, b, sum)
            } else {
                f64x2_relaxed_madd(a, b, sum)
            })
        }
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "wasm32")))]
impl Target for fearless_simd::Fallback {
    const TILE_ROWS: [usize; 4] = [4, 0, 0, 0];
    const DOTS: [usize; 2] = [2, 2];

    unsafe fn assume() -> Self {
        Self::new()
    }
}
