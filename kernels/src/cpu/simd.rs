//! Chooses the SIMD instructions that kernels use.

use fearless_simd::Level;
use std::sync::LazyLock;

/// The best level of this machine, or the lower one that `GRADBOOK_SIMD` names.
static CHOSEN: LazyLock<(&str, Level)> = LazyLock::new(|| {
    let levels = available();
    let wanted = std::env::var("GRADBOOK_SIMD").ok();
    levels.iter().copied().find(|(name, _)| Some(*name) == wanted.as_deref()).unwrap_or(levels[0])
});

/// The levels that this machine can run, by name, and the best first.
fn available() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    let levels = [
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx512", best.as_avx512().map(Level::Avx512)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx2", best.as_avx2().map(Level::Avx2)),
        #[cfg(target_arch = "aarch64")]
        ("neon", best.as_neon().map(Level::Neon)),
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        ("simd128", best.as_wasm_simd128().map(Level::WasmSimd128)),
        ("baseline", Some(Level::baseline())),
    ];
    levels.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}

pub(crate) fn level() -> Level {
    CHOSEN.1
}
