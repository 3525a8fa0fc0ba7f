//! Gives each step's result a place in scratch memory, reusing those of results that are no longer needed.

use super::{Grain, Place, Step, TILE};
use crate::cpu::memory::LINE;
use rustc_hash::FxHashMap;

/// The bytes for a tile of values, and a spare line, which also keeps registers from sharing cache sets.
pub(super) fn register_bytes(size: usize, grain: Grain) -> usize {
    ((TILE.div_ceil(grain.0) + 1) * size).next_multiple_of(LINE) + LINE
}

/// Turns step numbers into offsets, given each step's [`register_bytes`]. Returns the bytes needed in all.
pub(super) fn allocate(steps: &mut [Step], bytes: &[usize], kept: &mut [Place]) -> usize {
    let mut last_use: Vec<usize> = (0..steps.len()).collect();
    let readers = steps.iter().map(|step| &step.inputs[..]).chain([&*kept]);
    for (reader, inputs) in readers.enumerate() {
        makers(inputs).for_each(|maker| last_use[maker] = reader);
    }
    let mut offsets = vec![0; steps.len()];
    let mut free: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    let mut total = 0;
    for (number, step) in steps.iter().enumerate() {
        // The result is placed before the inputs are freed, since a loop's output may not overlap them.
        if let Place::Scratch(_) = step.out {
            offsets[number] = free.entry(bytes[number]).or_default().pop().unwrap_or_else(|| {
                total += bytes[number];
                total - bytes[number]
            });
        }
        for maker in makers(&step.inputs).chain(makers(&[step.out])) {
            if last_use[maker] == number {
                last_use[maker] = usize::MAX;
                free.entry(bytes[maker]).or_default().push(offsets[maker]);
            }
        }
    }
    for place in steps.iter_mut().flat_map(|step| step.inputs.iter_mut().chain([&mut step.out])).chain(kept) {
        if let Place::Scratch(maker) = place {
            *maker = offsets[*maker];
        }
    }
    total
}

fn makers(places: &[Place]) -> impl Iterator<Item = usize> {
    places.iter().filter_map(|place| if let Place::Scratch(maker) = place { Some(*maker) } else { None })
}
