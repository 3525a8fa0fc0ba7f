//! The tile that a hatching pattern repeats.

use kurbo::{BezPath, Circle, Shape};

/// The side of a tile, in points.
pub const TILE: f64 = 24.0;

/// The lines to stroke, one point wide. Repeating a character makes its part denser.
pub fn tile(pattern: &str) -> BezPath {
    let density = |kinds: &str| pattern.chars().filter(|kind| kinds.contains(*kind)).count().min(12) as i32;
    let mut path = BezPath::new();
    // Each family of lines: the characters, its lines to a tile, its direction, and the way that it repeats.
    for (kinds, lines, along, across) in [
        ("-+", 2, (1.0, 0.0), (0.0, 1.0)),
        ("|+", 2, (0.0, 1.0), (1.0, 0.0)),
        ("/xX", 1, (-1.0, 1.0), (1.0, 0.0)),
        ("\\xX", 1, (1.0, 1.0), (1.0, 0.0)),
    ] {
        let count = density(kinds) * lines;
        for line in -2 * count..3 * count {
            let offset = (f64::from(line) + 0.5) / f64::from(count);
            let at = |length: f64| {
                ((offset * across.0 + length * along.0) * TILE, (offset * across.1 + length * along.1) * TILE)
            };
            path.move_to(at(-0.5));
            path.line_to(at(1.5));
        }
    }
    for (kinds, size) in [("o", 0.2), ("O", 0.35), (".", 0.05), ("*", 0.12)] {
        let count = 2 * density(kinds);
        let pitch = TILE / f64::from(count.max(1));
        for (row, column) in (0..count).flat_map(|row| (0..=count).map(move |column| (row, column))) {
            let middle = ((f64::from(column) + f64::from(row % 2) / 2.0) * pitch, (f64::from(row) + 0.5) * pitch);
            path.extend(Circle::new(middle, size * pitch).path_elements(0.05));
        }
    }
    path
}
