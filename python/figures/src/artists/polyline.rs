//! Turns runs of points into paths that have only what can be seen.

use kurbo::{BezPath, Point, Rect};

/// Successive points within a strip this wide are drawn as their first, highest, lowest and last.
const STRIP: f64 = 0.25;

/// The path through the points, broken where one is not finite and where it leaves `window`.
pub fn trace(points: &[Point], window: Rect) -> BezPath {
    let mut path = BezPath::new();
    let mut pen = None;
    for pair in points.windows(2) {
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

/// The closed path through the finite points.
pub fn polygon(points: &[Point]) -> BezPath {
    let mut path = BezPath::new();
    let mut corners = points.iter().copied().filter(|corner| corner.is_finite());
    if let Some(first) = corners.next() {
        path.move_to(first);
        corners.for_each(|corner| path.line_to(corner));
        path.close_path();
    }
    path
}

pub fn thin(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let mut kept = Vec::new();
    // The strip of the present run, and the first, top, bottom and last of its points with their numbers.
    let mut run: Option<(i64, [(usize, Point); 4])> = None;
    let mut flush = |run: Option<(i64, [(usize, Point); 4])>| {
        let Some((_, mut picks)) = run else { return };
        if picks[1].0 > picks[2].0 {
            picks.swap(1, 2);
        }
        kept.extend(picks.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].1));
    };
    for pick @ (_, point) in points.enumerate() {
        let strip = if point.is_finite() { (point.x / STRIP) as i64 } else { i64::MIN };
        match &mut run {
            Some((same, [_, top, bottom, last])) if *same == strip => {
                *top = if point.y < top.1.y { pick } else { *top };
                *bottom = if point.y > bottom.1.y { pick } else { *bottom };
                *last = pick;
            }
            _ => flush(run.replace((strip, [pick; 4]))),
        }
    }
    flush(run);
    kept
}

/// The part of a segment inside a rectangle (Liang and Barsky's method). Ends that are inside come back unchanged.
pub fn clip(from: Point, to: Point, rect: Rect) -> Option<(Point, Point)> {
    if rect.contains(from) && rect.contains(to) {
        return Some((from, to));
    }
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

/// The part of a polygon inside a rectangle (Sutherland and Hodgman's method).
pub fn clip_polygon(mut corners: Vec<Point>, rect: Rect) -> Vec<Point> {
    corners.retain(|corner| corner.is_finite());
    let depths: [&dyn Fn(Point) -> f64; 4] =
        [&|at| at.x - rect.x0, &|at| rect.x1 - at.x, &|at| at.y - rect.y0, &|at| rect.y1 - at.y];
    for depth in depths {
        if corners.iter().all(|corner| depth(*corner) >= 0.0) {
            continue;
        }
        let mut kept = Vec::new();
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let (a, b) = (depth(from), depth(to));
            kept.extend((a >= 0.0).then_some(from));
            kept.extend(((a >= 0.0) != (b >= 0.0)).then(|| from.lerp(to, a / (a - b))));
        }
        corners = kept;
    }
    corners
}
