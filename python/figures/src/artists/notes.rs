//! Text at a point, and the arrow from it.

use kurbo::{BezPath, ParamCurve, Point, QuadBez, Shape};

use super::polyline;
use crate::canvas::Canvas;
use crate::scale::View;
use crate::scene::{Head, Horizontal, Note, Paint, Pointer, Stroke, Vertical};
use crate::text::Label;

/// The room between text and its arrow, or a line that breaks for it.
pub const PAD: f64 = 2.0;

/// None if the note, or what it is about, has no place in view.
pub fn label(note: &Note, view: &View) -> Option<Label> {
    if let Some(subject) = &note.subject {
        view.first(subject).filter(|at| view.rect.inflate(1e-6, 1e-6).contains(*at))?;
    }
    let (at, mut text) = (view.first(&note.at)?, note.text.clone());
    if let Some(other) = note.towards.as_ref().and_then(|points| view.first(points)) {
        text.rotation = Some(upright((other - at).atan2()));
    }
    Some(Label::new(text, at, Horizontal::Left, Vertical::Baseline))
}

/// The rotation in degrees of text that lies along a direction on the page, and is not upside down.
pub fn upright(radians: f64) -> f64 {
    (90.0 - radians.to_degrees()).rem_euclid(180.0) - 90.0
}

pub fn draw(canvas: &mut dyn Canvas, note: &Note, view: &View) {
    let Some(label) = label(note, view) else { return };
    if let Some((pointer, to)) = note.pointer.as_ref().and_then(|pointer| Some((pointer, view.first(&pointer.to)?))) {
        let (from, around) = match view.first(&note.at).filter(|_| note.text.text.is_empty()) {
            Some(at) => (at, BezPath::new()),
            None => (label.bounds.center(), label.outline(PAD)),
        };
        if let Some(curve) = route(pointer, from, &around, to) {
            draw_pointer(canvas, pointer, curve);
        }
    }

    label.draw(canvas);
}

/// Where along a curve `inside` stops holding, if it holds at the start.
fn leaving(curve: QuadBez, inside: impl Fn(Point) -> bool) -> f64 {
    let halve = |[low, high]: [f64; 2], _| {
        let middle = (low + high) / 2.0;
        if inside(curve.eval(middle)) { [middle, high] } else { [low, middle] }
    };
    if inside(curve.p0) { (0..24).fold([0.0, 1.0], halve)[1] } else { 0.0 }
}

fn reversed(curve: QuadBez) -> QuadBez {
    QuadBez::new(curve.p2, curve.p1, curve.p0)
}

/// The curve without the part within `length` of its start.
fn trimmed(curve: QuadBez, length: f64) -> QuadBez {
    curve.subsegment(leaving(curve, |at| at.distance(curve.p0) < length)..1.0)
}

/// The arrow's path, from outside the text to short of its target.
fn route(pointer: &Pointer, from: Point, around: &BezPath, to: Point) -> Option<QuadBez> {
    let whole = QuadBez::new(from, from.midpoint(to) + (to - from).turn_90() * pointer.bend, to);
    let free = whole.subsegment(leaving(whole, |at| around.contains(at))..1.0);
    let share = pointer.shrink * free.p0.distance(to);
    let curve = reversed(trimmed(reversed(trimmed(free, pointer.gaps[0] + share)), pointer.gaps[1] + share));
    (curve.p0.distance(curve.p2) > 0.01).then_some(curve)
}

fn draw_pointer(canvas: &mut dyn Canvas, pointer: &Pointer, curve: QuadBez) {
    let Pointer { paint, head: [length, spread], .. } = pointer;
    if let Some(width) = pointer.body {
        let (tip, shaft) = (curve.p2, reversed(trimmed(reversed(curve), *length)));
        let across = |direction: kurbo::Vec2| direction.normalize().turn_90();
        let side = |sign: f64| {
            let offset = move |t: f64| across((curve.p1 - curve.p0).lerp(curve.p2 - curve.p1, t)) * sign * width / 2.0;
            let edge = (0..=8).map(move |step| f64::from(step) / 8.0).map(move |t| shaft.eval(t) + offset(t));
            edge.chain([shaft.p2 + across(tip - shaft.p2) * sign * *spread])
        };
        let corners: Vec<Point> = side(1.0).chain([tip]).chain(side(-1.0).rev()).collect();
        return canvas.path(&polyline::polygon(&corners), paint);
    }
    canvas.path(&curve.to_path(0.0), &(&paint.edge).into());
    let edge = Stroke { dashes: Vec::new(), ..paint.edge.clone() };
    for (head, tip, towards) in [(pointer.heads[0], curve.p0, curve.p1), (pointer.heads[1], curve.p2, curve.p1)] {
        let back = (towards - tip).normalize();
        let base = if head == Head::Bar { tip } else { tip + back * *length };
        let mut wings = polyline::polygon(&[base + back.turn_90() * *spread, tip, base - back.turn_90() * *spread]);
        match head {
            Head::None => {}
            Head::Filled => canvas.path(&wings, &Paint { edge: edge.clone(), ..paint.clone() }),
            Head::Open | Head::Bar => {
                wings.pop();
                canvas.path(&wings, &(&edge).into());
            }
        }
    }
}
