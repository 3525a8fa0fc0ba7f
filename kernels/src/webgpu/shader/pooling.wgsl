// The geometry of pooling windows. A pair is a row and then a column, and a negative one wraps to a huge one.

fn flatten(plane: u32, at: vec2u, size: vec2u) -> u32 { return (plane * size.x + at.x) * size.y + at.y; }

fn unflatten_pair(index: u32, size: vec2u) -> vec2u {
    let row = index / size.y;
    return vec2u(row, index - row * size.y);
}

// The pair, and then the plane.
fn unflatten(index: u32, size: vec2u) -> vec3u {
    let at = unflatten_pair(index, size);
    let plane = at.x / size.x;
    return vec3u(at.x - plane * size.x, at.y, plane);
}

// Where the window of an output starts in the input.
fn corner(at: vec2u) -> vec2u { return at * stride() - padding(); }

// How many of that window's elements count towards an average.
fn counted(at: vec2u) -> f32 {
    let first = max(vec2i(corner(at)), -vec2i(counted_padding()));
    let end = min(vec2i(corner(at) + window()), vec2i(input_size() + counted_padding()));
    let sides = vec2f(max(end - first, vec2i()));
    return sides.x * sides.y;
}
