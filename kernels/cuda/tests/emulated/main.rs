//! The whole back end, on an emulated card. Every kernel that a test generates also goes through the real NVRTC.
#![cfg(target_os = "linux")]

#[path = "../../../tests/backends/bodies.rs"]
mod bodies;
#[allow(unexpected_cfgs, reason = "it names a feature of its own crate")]
#[path = "../../../tests/backends/case.rs"]
mod case;
#[path = "../../../tests/backends/operators.rs"]
mod operators;
#[path = "../../../tests/backends/programs.rs"]
mod programs;
#[path = "../../../tests/backends/reductions.rs"]
mod reductions;
#[path = "../../../tests/backends/routines.rs"]
mod routines;
#[macro_use]
#[path = "../../../tests/backends/suite.rs"]
mod suite;
#[path = "../../../tests/backends/twin/mod.rs"]
mod twin;

mod emulator;
mod libraries;
mod rig;
mod runtime;

use case::Subject;
use gradbook_cuda::Libraries;

suite!(own_kernels, |test| rig::run_batched(Libraries::Never, test));
