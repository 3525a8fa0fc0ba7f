// A matrix product for adapters that run on the CPU, where a barrier costs more than the loads that staging saves.
// Each thread sums 8 x 8 results over one part of the depth, straight from the operands.

fn work(group: u32, thread: u32) {
    let task = group * THREADS + thread;
    let first_column = task % p.b_tiles * 8u;
    let first_row = task / p.b_tiles % p.a_tiles * 8u;
    let batch = task / (p.b_tiles * p.a_tiles) % p.batches;
    let part = task / (p.b_tiles * p.a_tiles * p.batches);
    if part >= p.parts { return; }

    let a0 = a_lines(batch, first_row, 1u);
    let a1 = a_lines(batch, first_row + 4u, 1u);
    let b0 = b_lines(batch, first_column, 1u);
    let b1 = b_lines(batch, first_column + 4u, 1u);
    var sums00 = mat4x4f();
    var sums01 = mat4x4f();
    var sums10 = mat4x4f();
    var sums11 = mat4x4f();
    for (var k = part * p.part_depth; k < min((part + 1u) * p.part_depth, p.depth); k++) {
        let a_at = a_depth(k);
        let b_at = b_depth(k);
        let upper = a_quad(a0, a_at);
        let lower = a_quad(a1, a_at);
        let left = b_quad(b0, b_at);
        let right = b_quad(b1, b_at);
        sums00 = accumulate(sums00, upper, left);
        sums01 = accumulate(sums01, upper, right);
        sums10 = accumulate(sums10, lower, left);
        sums11 = accumulate(sums11, lower, right);
    }

    for (var block = 0u; block < 4u; block++) {
        deliver_block(sums00, part, batch, vec2u(first_row + block / 2u * 4u, first_column + block % 2u * 4u), vec2u(1u));
        sums00 = sums01;
        sums01 = sums10;
        sums10 = sums11;
    }
}
