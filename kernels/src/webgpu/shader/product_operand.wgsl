// Reads one operand of a product, four lines at a time. SIDE stands for `a` or `b`.

// Lines past the last repeat it, and their sums are dropped.
fn SIDE_lines(batch: u32, first: u32, gap: u32) -> array<vec3u, 4> {
    let at = min(first + vec4u(0u, 1u, 2u, 3u) * gap, vec4u(p.SIDE_lines - 1u));
    let base = SIDE_batch(batch);
    return array(base + SIDE_line(at.x), base + SIDE_line(at.y), base + SIDE_line(at.z), base + SIDE_line(at.w));
}

fn SIDE_quad(lines: array<vec3u, 4>, at: vec3u) -> vec4f {
    return vec4f(SIDE_read(lines[0] + at), SIDE_read(lines[1] + at), SIDE_read(lines[2] + at), SIDE_read(lines[3] + at));
}
