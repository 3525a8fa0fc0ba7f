// Stages one operand of a product. SIDE stands for `a` or `b`.

fn SIDE_share(batch: u32, first_line: u32, thread: u32) -> Share {
    let quads = p.SIDE_quads;
    let stride = THREADS / quads;
    // Neighbouring threads go whichever way is closer in memory: along the depth, or from line to line.
    let quad = select(thread % quads, thread / stride, p.SIDE_is_deep == 1u);
    let first = select(thread / quads, thread % stride, p.SIDE_is_deep == 1u);
    return Share(SIDE_lines(batch, first_line + quad, quads), quad, first, stride);
}

fn SIDE_stage(share: Share, start: u32, end: u32) {
    for (var k = share.first; k < DEPTH; k += share.stride) {
        var values = vec4f();
        if start + k < end {
            values = SIDE_quad(share.lines, SIDE_depth(start + k));
        }
        staged[p.SIDE_staged + k * p.SIDE_pitch + share.quad] = values;
    }
}
