//! Notices that wasm memory is running out while there is still room to raise `MemoryError`. RustPython aborts when
//! one of its own allocations fails.

use std::cell::Cell;
use std::hint::black_box;

/// 3 GiB, in wasm's pages of 64 KiB. Until memory has grown to this, nothing is checked.
const WATCH_FROM_PAGES: usize = 3 << 14;
const AMPLE_BYTES: usize = 256 << 20;
const LEAST_BYTES: usize = 1 << 20;

thread_local! {
    /// It halves at each warning, so that the handler and the next cell have room to run.
    static WANTED_BYTES: Cell<usize> = const { Cell::new(AMPLE_BYTES) };
}

pub fn has_run_low() -> bool {
    if core::arch::wasm32::memory_size::<0>() < WATCH_FROM_PAGES {
        return false;
    }
    if fits(AMPLE_BYTES) {
        WANTED_BYTES.set(AMPLE_BYTES);
    }
    let is_low = WANTED_BYTES.get() >= LEAST_BYTES && !fits(WANTED_BYTES.get());
    // One large array may have used up several halvings, and is worth one warning.
    while is_low && WANTED_BYTES.get() >= LEAST_BYTES && !fits(WANTED_BYTES.get()) {
        WANTED_BYTES.set(WANTED_BYTES.get() / 2);
    }
    is_low
}

fn fits(bytes: usize) -> bool {
    let mut trial = Vec::<u8>::new();
    let fitted = trial.try_reserve_exact(bytes).is_ok();
    black_box(trial);
    fitted
}
