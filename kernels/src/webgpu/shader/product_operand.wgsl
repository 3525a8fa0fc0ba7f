// Stages one operand of a product. SIDE stands for `a` or `b`.

fn SIDE_share(batch: u32, first_line: u32, thread: u32) -> Share {
    let quads = p.SIDE_quads;
    let stride = THREADS / quads;
    // Neighbouring threads go whichever way is closer in memory: along the depth, or from line to line.
    let quad = select(thread % quads, thread / stride, p.SIDE_is_deep == 1u);
    let first = select(thread / quads, thread % stride, p.SIDE_is_deep == 1u);
    // Lines past the last repeat it, and their sums are dropped.
    let at = min(first_line + quad + vec4u(0u, 1u, 2u, 3u) * quads, vec4u(p.SIDE_lines - 1u));
    let base = SIDE_batch(batch);
    let lines = array(base + SIDE_line(at.x), base + SIDE_line(at.y), base + SIDE_line(at.z), base + SIDE_line(at.w));
    return Share(lines, quad, first, stride);
}

fn SIDE_stage(share: Share, start: u32, end: u32) {
    for (var k = share.first; k < DEPTH; k += share.stride) {
        var values = vec4f();
        if start + k < end {
            let at = SIDE_depth(start + k);
            values = vec4f(
                SIDE_read(share.lines[0] + at),
                SIDE_read(share.lines[1] + at),
                SIDE_read(share.lines[2] + at),
                SIDE_read(share.lines[3] + at),
            );
        }
        staged[p.SIDE_staged + k * p.SIDE_pitch + share.quad] = values;
    }
}
