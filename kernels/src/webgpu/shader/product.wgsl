// One tile of a matrix product, over one part of its depth.
//
// A line is a row of `a` or a column of `b`. The workgroup stages DEPTH steps of its lines at a time, four lines to
// a vector. Of a tile with n such quads, quad q holds lines q, q + n, q + 2n and q + 3n, so neighbouring threads
// touch neighbouring addresses. Each thread keeps BLOCKS x BLOCKS blocks of 4 x 4 sums in registers.

var<workgroup> staged: array<vec4f, STAGED_VECTORS>;

// What one thread stages of an operand: a quad, at every `stride`-th step from `first`.
struct Share { lines: array<vec3u, 4>, quad: u32, first: u32, stride: u32 }

fn work(group: u32, thread: u32) {
    let first_column = group % p.b_tiles * 4u * p.b_quads;
    let first_row = group / p.b_tiles % p.a_tiles * 4u * p.a_quads;
    let batch = group / (p.b_tiles * p.a_tiles) % p.batches;
    let part = group / (p.b_tiles * p.a_tiles * p.batches);
    let end = min((part + 1u) * p.part_depth, p.depth);

    let a = a_share(batch, first_row, thread);
    let b = b_share(batch, first_column, thread);
    let down = p.a_quads / BLOCKS;
    let across = p.b_quads / BLOCKS;
    let y = thread / across;
    let x = thread % across;

    var sums00 = mat4x4f();
    var sums01 = mat4x4f();
    var sums10 = mat4x4f();
    var sums11 = mat4x4f();
    for (var start = part * p.part_depth; start < end; start += DEPTH) {
        a_stage(a, start, end);
        b_stage(b, start, end);
        workgroupBarrier();
        var a_at = p.a_staged + y;
        var b_at = p.b_staged + x;
        for (var k = 0u; k < DEPTH; k++) {
            let a0 = staged[a_at];
            let b0 = staged[b_at];
            sums00 = accumulate(sums00, a0, b0);
            if BLOCKS == 2u {
                let a1 = staged[a_at + down];
                let b1 = staged[b_at + across];
                sums01 = accumulate(sums01, a0, b1);
                sums10 = accumulate(sums10, a1, b0);
                sums11 = accumulate(sums11, a1, b1);
            }
            a_at += p.a_pitch;
            b_at += p.b_pitch;
        }
        workgroupBarrier();
    }

    for (var block = 0u; block < BLOCKS * BLOCKS; block++) {
        let first = vec2u(first_row + y + block / 2u * down, first_column + x + block % 2u * across);
        deliver_block(sums00, part, batch, first, vec2u(p.a_quads, p.b_quads));
        sums00 = sums01;
        sums01 = sums10;
        sums10 = sums11;
    }
}
