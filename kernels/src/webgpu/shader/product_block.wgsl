// A thread's block of 4 x 4 sums, with a vector for each column.

fn accumulate(sums: mat4x4f, a: vec4f, b: vec4f) -> mat4x4f {
    return mat4x4f(sums[0] + a * b.x, sums[1] + a * b.y, sums[2] + a * b.z, sums[3] + a * b.w);
}

// Rotating the sums keeps them in registers, which indexing would not, and needs only one copy of the epilogue.
fn deliver_block(block: mat4x4f, part: u32, batch: u32, first: vec2u, gaps: vec2u) {
    let end = min(first + 4u * gaps, vec2u(p.a_lines, p.b_lines));
    var sums = block;
    for (var column = first.y; column < end.y; column += gaps.y) {
        let place = column_place(part, batch, column);
        var values = sums[0];
        for (var row = first.x; row < end.x; row += gaps.x) {
            deliver(place + row * p.row_step, values.x);
            values = values.yzwx;
        }
        sums = mat4x4f(sums[1], sums[2], sums[3], sums[0]);
    }
}
