//! One suite for every back end, which compares each with a plain twin on seeded kernels.

mod bodies;
mod case;
mod operators;
mod programs;
mod reductions;
mod routines;
mod twin;
#[cfg(feature = "webgpu")]
mod webgpu;

use case::{Accuracy, Subject};
use gradbook_kernels::cpu::Cpu;

/// Makes a module of tests for a back end.
macro_rules! suite {
    ($name:ident, $backend:expr, $accuracy:expr) => {
        mod $name {
            use super::*;

            fn subject() -> Subject {
                Subject { backend: Box::new($backend), accuracy: $accuracy }
            }

            suite!(operators: unary_operators_take_special_values, binary_operators_take_special_values,
                casts_take_special_values, selections_keep_special_values, functions_are_accurate_across_their_range,
                uniform_numbers_are_threefry);
            suite!(bodies: random_bodies, long_random_bodies, arithmetic_on_rows_and_columns, kernels_work_in_place,
                large_transposes, gathers_clamp_their_indices);
            suite!(reductions: reductions_of_every_shape, reductions_take_special_values, reductions_of_random_bodies,
                long_sums_are_accurate_and_repeatable);
            suite!(routines: matrix_products, convolutions, pooling, scatters);
            suite!(programs: reads_take_any_range, programs_run_in_order_with_new_arguments,
                small_kernels_keep_their_order, oversized_buffers_are_refused);
        }
    };
    ($module:ident: $($test:ident),*) => {
        $(#[test]
        fn $test() {
            $module::$test(&subject());
        })*
    };
}

suite!(cpu, Cpu::new(), Accuracy::IEEE);
#[cfg(feature = "webgpu")]
suite!(gpu, webgpu::rig::gpu(), Accuracy::SHADER);

#[cfg(feature = "webgpu")]
mod adapted_gpu {
    use super::*;

    fn subject() -> Subject {
        Subject { backend: Box::new(webgpu::rig::adapted_gpu()), accuracy: Accuracy::SHADER }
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
