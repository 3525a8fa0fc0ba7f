//! The random stream. Each draw gets a key from the seed and a count, so one seed gives the same numbers on
//! every device, however the work is fused.

mod bits;
mod stream;

pub use bits::Bits;
pub use stream::Stream;

use crate::graph::{Primitive, Value};
use crate::{DType, Device, Result, Tensor};
use std::cell::Cell;

thread_local! {
    static STATE: Cell<u64> = const { Cell::new(0) };
}

pub fn seed(seed: u64) {
    // Mixed once, so that the streams of neighbouring seeds are unrelated.
    STATE.set(split_mix(&mut { seed }));
}

/// One step of the SplitMix64 generator.
fn split_mix(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

fn next_key() -> u64 {
    let mut state = STATE.get();
    let key = split_mix(&mut state);
    STATE.set(state);
    key
}

/// float32 draws in `[0, 1)`, each a multiple of 2^-24.
pub(crate) fn unit(shape: &[usize], device: Device) -> Result<Tensor> {
    let draw = Primitive::Uniform { key: next_key() };
    Ok(Tensor::new(Value::record(device, draw, Vec::new(), shape, DType::F32)?, device))
}
