//! Uniform random numbers from Threefry-2x32-20 (Salmon and others, "Parallel random numbers: as easy as 1, 2, 3").

use super::loops::{Loop, compile};
use crate::cpu::simd::with_simd;

const ROTATIONS: [[u32; 4]; 2] = [[13, 15, 26, 6], [17, 29, 16, 24]];
const KEY_PARITY: u32 = 0x1BD1_1BDA;

/// The input is the key.
pub(super) fn uniform_loop() -> Loop {
    with_simd!(simd => compile(simd, #[inline(always)] |call| {
        let key = words(call.scalar(0));
        let [first_low, high] = words(call.first as u64);
        call.fill(#[inline(always)] |i| {
            // Carrying by hand keeps every lane 32 bits wide.
            let low = first_low.wrapping_add(i as u32);
            let bits = first_word(key, [low, high + u32::from(low < first_low)]);
            (bits >> 8) as i32 as f32 / (1 << 24) as f32
        });
    }))
}

fn words(value: u64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}

#[inline(always)]
fn first_word(key: [u32; 2], counter: [u32; 2]) -> u32 {
    let schedule = [key[0], key[1], key[0] ^ key[1] ^ KEY_PARITY];
    let (mut a, mut b) = (counter[0].wrapping_add(key[0]), counter[1].wrapping_add(key[1]));
    for group in 1..6 {
        for rotation in ROTATIONS[(group - 1) % 2] {
            a = a.wrapping_add(b);
            b = b.rotate_left(rotation) ^ a;
        }
        a = a.wrapping_add(schedule[group % 3]);
        b = b.wrapping_add(schedule[(group + 1) % 3]).wrapping_add(group as u32);
    }
    a
}
