//! The tests that every back end must pass. The CUDA crate includes them too.

/// Makes a module of tests, each of which is handed to `$run`.
macro_rules! suite {
    ($name:ident, $run:expr) => {
        mod $name {
            use super::*;

            fn run(test: fn(&Subject)) {
                $run(test);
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
            run($module::$test);
        })*
    };
}
