// Folds one part of the terms of several outputs. Each output has `p.lanes` threads, which take every `p.lanes`-th
// term and then join their totals in a tree. `p.width` neighbouring threads work on neighbouring outputs.

var<workgroup> exchange: array<vec3u, THREADS>;

fn work(group: u32, thread: u32) {
    let part = group / p.groups_a_part;
    let lane = (thread >> p.width_log2) & (p.lanes - 1u);
    let across = ((thread >> (p.width_log2 + p.lanes_log2)) << p.width_log2) + (thread & (p.width - 1u));
    let output = (group - part * p.groups_a_part) * (THREADS >> p.lanes_log2) + across;

    clear_totals();
    if output < p.outputs {
        let origin = locate(output);
        let end = min((part + 1u) * p.part_extent, p.extent);
        for (var term = part * p.part_extent + lane; term < end; term += p.lanes) {
            visit(origin, term);
        }
    }
    for (var gap = p.lanes / 2u; gap > 0u; gap /= 2u) {
        join_lanes(thread, gap * p.width, lane < gap);
    }
    if output < p.outputs && lane == 0u {
        deliver(output, part);
    }
}
