//! Lets the host interrupt running Python, and turns deep recursion into a `RecursionError` before the browser's stack
//! overflows. xtask/src/rustpython.rs adds the two places from which RustPython calls these.

use std::cell::Cell;

use rustpython_vm::vm::{GUARDS, Guards};
use rustpython_vm::{PyResult, VirtualMachine};

use crate::session::Session;

const SANDBOX: &str = "<runner>/_gradbook_sandbox/";

/// Few, because one instruction may be a long computation on arrays.
const INSTRUCTIONS_BETWEEN_POLLS: u32 = 48;

// Code cannot see the browser's stack, so the one in wasm memory stands in for it. These three are fitted to the depths
// at which Chromium overflows in a dozen kinds of recursion, and leave a tenth or more to spare.
const PERCENT_OF_BROWSER_STACK: usize = 50;
const BYTES_FORGIVEN_PER_PYTHON_FRAME: usize = 660;
const BYTES_ADDED_PER_LEVEL_IN_RUST: usize = 400;

thread_local! {
    /// The lowest address that the stack may reach with no Python frame on it.
    static STACK_FLOOR: Cell<usize> = const { Cell::new(0) };
}

/// Call from near the top of the stack, with how many bytes of its own stack the browser offers.
pub fn install_guards(browser_stack_bytes: usize) {
    STACK_FLOOR.set(stack_pointer().saturating_sub(browser_stack_bytes * PERCENT_OF_BROWSER_STACK / 100));
    GUARDS.get_or_init(|| Guards { poll, instructions_between_polls: INSTRUCTIONS_BETWEEN_POLLS, stack_is_full });
}

fn poll(vm: &VirtualMachine) -> PyResult<()> {
    // Like a system call, an operation of the sandbox's file system is never left half done.
    let in_sandbox = vm.current_frame().is_some_and(|frame| frame.code.source_path().as_str().starts_with(SANDBOX));
    if !in_sandbox && Session::current().host.take_interrupt() {
        return Err(vm.new_exception_empty(vm.ctx.exceptions.keyboard_interrupt.to_owned()));
    }
    if !in_sandbox && super::headroom::has_run_low() {
        return Err(vm.new_memory_error("the kernel's memory is nearly full".to_owned()));
    }
    Ok(())
}

fn stack_is_full(vm: &VirtualMachine) -> bool {
    let frames = vm.frames.borrow().len();
    let levels_in_rust = vm.current_recursion_depth().saturating_sub(frames);
    stack_pointer() + BYTES_FORGIVEN_PER_PYTHON_FRAME * frames
        < STACK_FLOOR.get() + BYTES_ADDED_PER_LEVEL_IN_RUST * levels_in_rust
}

#[inline(always)]
fn stack_pointer() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}
