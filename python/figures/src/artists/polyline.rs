//! Turns a line's points into a path that has only what can be seen.

use kurbo::{BezPath, Point, Rect};

/// Successive points within a strip this wide are drawn as their first, highest, lowest and last.
const STRIP: f64 = 0.25;

/// The path through the points, broken where one is not finite and where it leaves `window`.
pub fn trace(points: impl Iterator<Item = Point>, window: Rect) -> BezPath {
    let mut path = BezPath::new();
    let mut pen = None;
    for pair in thin(points).windows(2) {
        if let Some((from, to)) = clip(pair[0], pair[1], window) {
            if pen != Some(from) {
                path.move_to(from);
            }
            path.line_to(to);
            pen = Some(to);
        }
    }
    path
}

fn thin(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let points: Vec<Point> = points.collect();
    let strip = |point: &Point| (point.x / STRIP).floor();
    let mut kept = Vec::new();
    for run in points.chunk_by(|a, b| a.is_finite() && b.is_finite() && strip(a) == strip(b)) {
        let (mut top, mut bottom) = (0, 0);
        for (index, point) in run.iter().enumerate() {
            top = if point.y < run[top].y { index } else { top };
            bottom = if point.y > run[bottom].y { index } else { bottom };
        }
        let picks = [0, top.min(bottom), top.max(bottom), run.len() - 1];
        kept.extend(picks.chunk_by(|a, b| a == b).map(|same| run[same[0]]));
    }
    kept
}

/// The part of a segment inside a rectangle (Liang and Barsky's method). Ends that are inside come back unchanged.
pub fn clip(from: Point, to: Point, rect: Rect) -> Option<(Point, Point)> {
    if !from.is_finite() || !to.is_finite() || !Rect::from_points(from, to).overlaps(rect) {
        return None;
    }
    let (mut enter, mut leave) = (0f64, 1f64);
    for (start, step, low, high) in
        [(from.x, to.x - from.x, rect.x0, rect.x1), (from.y, to.y - from.y, rect.y0, rect.y1)]
    {
        if step != 0.0 {
            let (a, b) = ((low - start) / step, (high - start) / step);
            enter = enter.max(a.min(b));
            leave = leave.min(a.max(b));
        }
    }
    (enter <= leave).then(|| (from.lerp(to, enter), to.lerp(from, 1.0 - leave)))
}
