//! Ctrl-C: sends SIGINT to Python's thread, and there raises `KeyboardInterrupt` only where RustPython 0.5 survives it.
//!
//! RustPython runs handlers between reading an instruction and executing it. If one raises, the instruction's argument
//! stays behind and becomes the high byte of the next one's. In a generator or a comprehension that panics. So at such
//! an instruction the handler raises nothing, and asks to be called again at the next.

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use rustpython_vm::bytecode::{Instruction, find_exception_handler};
use rustpython_vm::frame::Frame;
use rustpython_vm::function::FuncArgs;
use rustpython_vm::{AsObject, PyResult, VirtualMachine, signal};

const FIRST_WAKE: Duration = Duration::from_millis(20);
const WAKES: u32 = 9;

/// The thread of the kernel that started last.
static PYTHON: Mutex<Option<usize>> = Mutex::new(None);
/// Whether an interrupt is on its way to Python.
static UNRAISED: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// The frame and the instruction at which the interrupt was last put off.
    static PUT_OFF_AT: Cell<Option<(usize, usize)>> = const { Cell::new(None) };
    static REGISTRATION: Registration = const { Registration };
}

/// Forgets Python's thread when it ends.
struct Registration;

impl Drop for Registration {
    fn drop(&mut self) {
        drop(PYTHON.lock().map(|mut python| python.take()));
    }
}

/// Interrupts Python from any thread, as Ctrl-C does. Says whether there was a kernel to interrupt.
pub fn interrupt() -> bool {
    wake_until_raised();
    send(libc::SIGINT)
}

pub(crate) fn install_handler(vm: &VirtualMachine) -> PyResult<()> {
    extern "C" fn do_nothing(_: libc::c_int) {}
    // SAFETY: a zeroed `sigaction` has no flags and an empty mask, and its handler touches nothing.
    let this_thread = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = do_nothing as *const () as libc::sighandler_t;
        libc::sigaction(libc::SIGURG, &action, std::ptr::null_mut());
        libc::pthread_self() as usize
    };
    REGISTRATION.with(|_| drop(PYTHON.lock().map(|mut python| python.replace(this_thread))));

    let (module, handler) = (vm.import("_signal", 0)?, vm.new_function("default_int_handler", handle));
    module.set_attr("default_int_handler", handler.clone(), vm)?;
    vm.call_method(&module, "signal", (libc::SIGINT, handler)).map(drop)
}

fn handle(_: FuncArgs, vm: &VirtualMachine) -> PyResult<()> {
    if let Some(frame) = vm.current_frame()
        && let Some(index) = (frame.lasti() as usize).checked_sub(1)
        && !may_raise_before(&frame, index)
    {
        let here = Some((frame.get_id(), index));
        // A second call at one instruction comes from inside it, such as from a blocking read, where raising is sound.
        let is_inside = PUT_OFF_AT.replace(here) == here && !is_jump(frame.code.instructions.read_op(index));
        if !is_inside {
            wake_until_raised();
            return signal::set_interrupt_ex(libc::SIGINT, vm);
        }
    }
    UNRAISED.store(false, Ordering::SeqCst);
    PUT_OFF_AT.set(None);
    Err(vm.new_exception_empty(vm.ctx.exceptions.keyboard_interrupt.to_owned()))
}

/// Whether no argument would stay behind, or nothing would read it.
fn may_raise_before(frame: &Frame, index: usize) -> bool {
    let units = &frame.code.instructions;
    let is_extended = index > 0 && matches!(units.read_op(index - 1), Instruction::ExtendedArg);
    let handler = find_exception_handler(&frame.code.exceptiontable, index as u32);
    (u8::from(units.read_arg(index)) == 0 && !is_extended)
        || handler.is_none_or(|handler| matches!(units.read_op(handler.target as usize), Instruction::PushExcInfo))
}

/// One that jumps to itself is also met twice in a row.
fn is_jump(instruction: Instruction) -> bool {
    use Instruction::*;
    matches!(instruction, JumpBackward { .. } | JumpBackwardJit | JumpBackwardNoJit | InstrumentedJumpBackward)
}

/// A blocking call begins although a signal came just before it, and is retried when the handler raises nothing.
/// This ends such a call with SIGURG, at growing intervals, for the handler to get its turn.
fn wake_until_raised() {
    if UNRAISED.swap(true, Ordering::SeqCst) {
        return;
    }
    // Without the thread, a second Ctrl-C ends the call.
    let _ = thread::Builder::new().spawn(|| {
        // Not for ever: the program may have its own handler.
        for doublings in 0..WAKES {
            thread::sleep(FIRST_WAKE * (1 << doublings));
            if !UNRAISED.load(Ordering::SeqCst) {
                return;
            }
            send(libc::SIGURG);
        }
        UNRAISED.store(false, Ordering::SeqCst);
    });
}

fn send(signal: libc::c_int) -> bool {
    let Ok(python) = PYTHON.lock() else { return false };
    let Some(id) = *python else { return false };
    // SAFETY: the id is there only while its thread is, and the lock keeps the thread from ending meanwhile.
    unsafe { libc::pthread_kill(id as libc::pthread_t, signal) == 0 }
}
