//! Chooses the SIMD instructions that kernels use, and compiles loops for them.

use fearless_simd::{Level, prelude::*};
use std::sync::LazyLock;

#[derive(Clone, Copy)]
pub(super) struct Choice {
    /// As `GRADBOOK_SIMD` spells it.
    pub name: &'static str,
    title: &'static str,
    level: Level,
}

/// The best level of this machine, or the lower one that `GRADBOOK_SIMD` names.
static CHOSEN: LazyLock<Choice> = LazyLock::new(|| {
    let choices = available();
    let wanted = std::env::var("GRADBOOK_SIMD").ok();
    *choices.iter().find(|choice| Some(choice.name) == wanted.as_deref()).unwrap_or(&choices[0])
});

/// The levels that this machine can run, the best first.
pub(super) fn available() -> Vec<Choice> {
    let baseline = match std::env::consts::ARCH {
        "x86_64" => "SSE2",
        "aarch64" => "NEON",
        "wasm32" if cfg!(target_feature = "simd128") => "WebAssembly SIMD",
        other => other,
    };
    let levels = [
        #[cfg(target_arch = "x86_64")]
        ("avx512", "AVX-512", Level::new().as_avx512().map(Level::Avx512)),
        #[cfg(target_arch = "x86_64")]
        ("avx2", "AVX2", Level::new().as_avx2().map(Level::Avx2)),
        ("baseline", baseline, Some(Level::baseline())),
    ];
    levels.into_iter().filter_map(|(name, title, level)| Some(Choice { name, title, level: level? })).collect()
}

pub(crate) fn level() -> Level {
    CHOSEN.level
}

pub(super) fn title() -> &'static str {
    CHOSEN.title
}

/// Evaluates an expression with the chosen level's token. Unlike `dispatch!`, it leaves out the levels that
/// are never chosen, and leaves it to the expression to enter [`Target::run`].
macro_rules! with_simd {
    ($simd:ident => $body:expr) => {
        match $crate::cpu::simd::level() {
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx512($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx2($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            level => {
                let $simd = level.as_sse2().expect("every x86-64 processor has SSE2");
                $body
            }
            #[cfg(not(target_arch = "x86_64"))]
            level => fearless_simd::dispatch!(level, $simd => $body),
        }
    };
}
pub(super) use with_simd;

/// What a loop is compiled for: a SIMD level, or [`Plain`].
pub(super) trait Target: Copy + Send + Sync + 'static {
    const TUNED: bool;

    /// Only code that is inlined into `work` gets the target's instructions.
    fn run(self, work: impl FnOnce());
}

impl<S: Simd> Target for S {
    const TUNED: bool = true;

    #[inline(always)]
    fn run(self, work: impl FnOnce()) {
        self.vectorize(work);
    }
}

/// For loops too rare to be worth a copy for each level.
#[derive(Clone, Copy)]
pub(super) struct Plain;

impl Target for Plain {
    const TUNED: bool = false;

    #[inline(always)]
    fn run(self, work: impl FnOnce()) {
        work();
    }
}

/// The vector that starts at `at`, with zeros for whatever lies past the end of `values`.
#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> S::f32s {
    if let Some(whole) = values.get(at..at + S::f32s::LEN) {
        return S::f32s::from_slice(simd, whole);
    }
    let mut padded = [0.0; 16];
    copy_what_fits(values.get(at..).unwrap_or_default(), &mut padded);
    S::f32s::from_slice(simd, &padded[..S::f32s::LEN])
}

/// Stores as much of a vector at `at` as fits in `values`.
#[inline(always)]
pub(super) fn store<S: Simd>(vector: S::f32s, values: &mut [f32], at: usize) {
    if let Some(whole) = values.get_mut(at..at + S::f32s::LEN) {
        return vector.store_slice(whole);
    }
    let mut padded = [0.0; 16];
    vector.store_slice(&mut padded[..S::f32s::LEN]);
    copy_what_fits(&padded, values.get_mut(at..).unwrap_or_default());
}

#[cold]
fn copy_what_fits(from: &[f32], to: &mut [f32]) {
    let len = from.len().min(to.len());
    to[..len].copy_from_slice(&from[..len]);
}
