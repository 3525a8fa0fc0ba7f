//! One suite for every back end, which compares each with a plain twin on seeded kernels.

mod bodies;
mod case;
mod operators;
mod programs;
mod reductions;
mod routines;
#[macro_use]
mod suite;
mod twin;
#[cfg(feature = "webgpu")]
mod webgpu;

use case::{Accuracy, Subject};
use gradbook_kernels::cpu::Cpu;

fn on(backend: impl gradbook_kernels::Backend + 'static, accuracy: Accuracy) -> impl FnOnce(fn(&Subject)) {
    move |test| test(&Subject { backend: Box::new(backend), accuracy })
}

suite!(cpu, on(Cpu::new(), Accuracy::IEEE));
#[cfg(feature = "webgpu")]
suite!(gpu, on(webgpu::rig::gpu(), Accuracy::SHADER));

#[cfg(feature = "webgpu")]
mod adapted_gpu {
    use super::*;

    fn run(test: fn(&Subject)) {
        on(webgpu::rig::adapted_gpu(), Accuracy::SHADER)(test);
    }

    suite!(routines: matrix_products, convolutions);
}

/// A process chooses its level once, so each lower level gets a process of its own, with another thread count.
#[test]
fn lower_simd_levels_pass_too() {
    for (level, threads) in Cpu::simd_levels().into_iter().skip(1).zip(["3", "1"].into_iter().cycle()) {
        let mut suite = std::process::Command::new(std::env::current_exe().unwrap());
        let output = suite.arg("cpu::").env("GRADBOOK_SIMD", level).env("RAYON_NUM_THREADS", threads).output().unwrap();
        assert!(output.status.success(), "{level}: {}", String::from_utf8_lossy(&output.stdout));
    }
}
