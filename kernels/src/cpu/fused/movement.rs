//! The loops that move elements without looking at them, and so depend only on their size.

use super::Grain;
use super::loops::{Call, Loop, compile};
use crate::cpu::layout::Layout;
use crate::cpu::simd::{Plain, with_simd};

/// Compiles a loop in which `$T` is the unsigned type of `$size` bytes.
macro_rules! sized_loop {
    ($size:expr, $T:ident, |$call:ident| $body:expr) => {
        match $size {
            1 => with_simd!(simd => sized_loop!(@ simd, $T = u8, $call, $body)),
            2 => sized_loop!(@ Plain, $T = u16, $call, $body),
            4 => with_simd!(simd => sized_loop!(@ simd, $T = u32, $call, $body)),
            _ => sized_loop!(@ Plain, $T = u64, $call, $body),
        }
    };
    (@ $target:ident, $T:ident = $unsigned:ty, $call:ident, $body:expr) => {{
        type $T = $unsigned;
        compile($target, #[inline(always)] move |$call: &Call| $body)
    }};
}

pub(super) fn copy(size: usize) -> Loop {
    // SAFETY: both places hold `count` elements, apart from each other.
    compile(Plain, move |call| unsafe {
        call.out.get::<u8>().copy_from_nonoverlapping(call.inputs[0].get(), call.count * size);
    })
}

/// From the origin of a view that the kernel does not write, to scratch memory.
pub(super) fn load(size: usize, layout: Layout) -> Loop {
    // SAFETY: the view lies in a block, and blocks and registers both end in a spare line.
    sized_loop!(size, T, |call| unsafe { layout.read_lines::<T>(call.inputs[0].get(), call.range(), call.out.get()) })
}

/// From the origin of a view whose other elements other threads may be writing.
pub(super) fn load_exactly(size: usize, layout: Layout) -> Loop {
    // SAFETY: the view lies in its slot, and the output has room for the tile.
    sized_loop!(size, T, |call| unsafe { layout.read::<T>(call.inputs[0].get(), call.range(), call.out.get()) })
}

/// To the origin of a view.
pub(super) fn store(size: usize, layout: Layout) -> Loop {
    // SAFETY: the view lies in its slot, and no other tile shares these positions.
    sized_loop!(size, T, |call| unsafe { layout.write::<T>(call.out.get(), call.range(), call.inputs[0].get()) })
}

/// Repeats each value of a coarse grain for the elements that share it, into scratch memory.
pub(super) fn expand(size: usize, grain: Grain, len: usize) -> Loop {
    let run = grain.0.min(len);

    let layout = Layout::new(&[len / run, run], &[1, 0]);
    sized_loop!(size, T, |call| {
        let skipped = call.first - grain.locate(call.first) * run;
        // SAFETY: the input has a value for each run that the tile meets, and registers end in a spare line.
        unsafe { layout.read_lines::<T>(call.inputs[0].get(), skipped..skipped + call.count, call.out.get()) }
    })
}

/// From the origin of a view and I64 indices of the given grain, to scratch memory.
pub(super) fn gather(size: usize, layout: Layout, stride: isize, bound: usize, grain: Grain) -> Loop {
    let shift = move |index: i64| index.clamp(0, bound as i64 - 1) as isize * stride;
    // SAFETY: the view lies in its block at every clamped index, and blocks and registers end in a spare line.
    sized_loop!(size, T, |call| unsafe {
        let (origin, out, mut index) = (call.inputs[0].get::<T>(), call.out.get::<T>(), call.inputs[1].get::<i64>());
        if grain == Grain::ELEMENT {
            layout.for_each(call.range(), |i, position| *out.add(i) = *origin.offset(position + shift(*index.add(i))));
            return;
        }
        let (mut start, mut run_end) = (call.first, (grain.locate(call.first) + 1) * grain.0);
        while start < call.range().end {
            let run = start..run_end.min(call.range().end);
            layout.read_lines(origin.offset(shift(*index)), run, out.add(start - call.first));
            (start, run_end, index) = (run_end, run_end.saturating_add(grain.0), index.add(1));
        }
    })
}
