//! Scatter without atomics: sort the updates by row, then let each element apply those of its own row in order.

use super::builder::{Resource, Shader};
use super::library::apply;
use super::{Lowered, body};
use crate::Result;
use crate::ir::{BinaryOp, Kernel, RoutineCall, ScatterMode, View};

/// Runs of this length are sorted in one pass, by counting. Longer ones are merged from them.
const COUNTED_RUN: usize = 256;
/// The most updates that an element takes in one pass.
const UPDATES_A_PASS: usize = 16_384;

/// Defines `row_of(update)`. A negative row wraps to a huge one, which no element has.
fn shader_for(index: &View) -> Shader {
    let mut shader = Shader::default();
    shader.set("count", index.element_count());
    let row = shader.load_from(index, "update");
    shader.define(&format!("fn row_of(update: u32) -> u32 {{ return bitcast<u32>({row}); }}"));
    shader
}

/// Defines the search of a list of updates that lies in scratch memory at `list`.
fn define_search(shader: &mut Shader, list: usize) {
    shader.set("list", list);
    let update = shader.load_scratch("p.list + place");
    shader.define(&format!(
        "fn listed(place: u32) -> u32 {{ return {update}; }}
        // The first place in a sorted range whose row is above `row`, or equal to it unless `past_equals`.
        fn search(start: u32, end: u32, row: u32, past_equals: bool) -> u32 {{
            var low = start;
            var high = end;
            while low < high {{
                let middle = low + (high - low) / 2u;
                let found = row_of(listed(middle));
                if found < row || (past_equals && found == row) {{ low = middle + 1u; }} else {{ high = middle; }}
            }}
            return low;
        }}"
    ));
}

/// A stable merge sort of the updates' numbers by row. Gives the position of the result in scratch memory.
fn sort(lowered: &mut Lowered, index: &View) -> Result<usize> {
    let count = index.element_count();
    let (mut sorted, mut spare) = (lowered.reserve(count), lowered.reserve(count));

    let mut shader = shader_for(index);
    shader.set("sorted", sorted);
    let statements = format!(
        "let row = row_of(i);
        let start = i - i % {COUNTED_RUN}u;
        var place = start;
        for (var other = start; other < min(start + {COUNTED_RUN}u, p.count); other++) {{
            let found = row_of(other);
            place += u32(found < row || (found == row && other < i));
        }}
        {}",
        shader.store_scratch("p.sorted + place", "i")
    );
    lowered.push_each(shader, count, &statements)?;

    let mut run = COUNTED_RUN;
    while run < count {
        let mut shader = shader_for(index);
        define_search(&mut shader, sorted);
        shader.set("run", run);
        shader.set("merged", spare);
        let statements = format!(
            "let sibling = min((i & ~(p.run - 1u)) ^ p.run, p.count);
            let ahead = search(sibling, min(sibling + p.run, p.count), row_of(listed(i)), sibling < i) - sibling;
            {}",
            shader.store_scratch("p.merged + (i & ~p.run) + ahead", "listed(i)")
        );
        lowered.push_each(shader, count, &statements)?;
        (sorted, spare, run) = (spare, sorted, run * 2);
    }
    Ok(sorted)
}

pub fn lower(lowered: &mut Lowered, kernel: &Kernel, call: &RoutineCall, mode: ScatterMode) -> Result<()> {
    let (base, index, updates) = (&call.operands[0], &call.operands[1], &call.operands[2]);
    let sorted = sort(lowered, index)?;
    // One row may get every update, so a long sum is carried from pass to pass in the staging slot.
    let staging = Resource::Slot(call.staging);
    let passes = if mode == ScatterMode::Add { index.element_count().div_ceil(UPDATES_A_PASS) } else { 1 };
    for pass in 0..passes {
        let mut shader = shader_for(index);
        define_search(&mut shader, sorted);
        shader.set("rows", base.shape[1]);
        shader.set("inner", base.shape[2]);
        let first = if pass == 0 {
            let position = shader.position(base);
            shader.load(Resource::Slot(base.slot), base.dtype, &position)
        } else {
            shader.load(staging, base.dtype, "i")
        };
        let update = shader.load_from(updates, "(outer * p.count + listed(place)) * p.inner + i % p.inner");
        let apply_updates = match mode {
            ScatterMode::Assign => format!(
                "let place = search(0u, p.count, row, true) - 1u;
                if place < p.count && row_of(listed(place)) == row {{ produced = {update}; }}"
            ),
            ScatterMode::Add => format!(
                "let start = search(0u, p.count, row, false) + {};
                let end = min(start + {UPDATES_A_PASS}u, p.count);
                for (var place = start; place < end && row_of(listed(place)) == row; place++) {{ produced = {}; }}",
                shader.number(pass * UPDATES_A_PASS),
                apply(BinaryOp::Add, base.dtype, &format!("produced, {update}"))
            ),
        };
        let is_last = pass + 1 == passes;
        let finish =
            if is_last { body::print(&mut shader, kernel) } else { shader.store(staging, base.dtype, "i", "produced") };
        let statements = format!(
            "let outer = i / p.inner / p.rows;
            let row = i / p.inner - outer * p.rows;
            var produced = {first};
            {apply_updates}
            {finish}"
        );
        lowered.push_each(shader, kernel.len, &statements)?;
    }
    Ok(())
}
