//! Draws markers: on a line, in a scatter plot, or in a legend.

use kurbo::{BezPath, Circle, Point, Shape, Vec2};

use super::{MOST_SHAPES, crowd, polyline};
use crate::canvas::Canvas;
use crate::color::Color;
use crate::scale::{Extent, View};
use crate::scene::{Marker, Outline, Paint, Points, Scatter, Stroke};

/// A larger marker would fill any figure.
const LARGEST: f64 = 1e5;

/// One marker of a set.
#[derive(Clone, Copy)]
pub struct Mark {
    pub at: Point,
    pub size: f64,
    pub face: Color,
    pub edge: Color,
    pub width: f64,
}

impl Mark {
    /// How far from its middle it can leave ink, in x or in y.
    pub fn reach(&self) -> f64 {
        self.size + self.width
    }

    pub fn paint(&self, outline: &Outline) -> Paint {
        let sharp = matches!(outline, Outline::Polygon(_));
        let face = if matches!(outline, Outline::Spokes(_)) { Color::CLEAR } else { self.face };
        Paint {
            face,
            edge: Stroke { color: self.edge, width: self.width, sharp, ..Stroke::default() },
            ..Paint::default()
        }
    }
}

impl Outline {
    pub fn path(&self, size: f64) -> BezPath {
        let scaled = |&[x, y]: &[f64; 2]| (Vec2::new(x, -y) * size).to_point();
        match self {
            Self::None => BezPath::new(),
            Self::Circle(radius) => Circle::new(Point::ZERO, radius * size).to_path(0.05),
            Self::Polygon(corners) => polyline::polygon(&corners.iter().map(scaled).collect::<Vec<_>>()),
            Self::Spokes(tips) => {
                tips.iter().flat_map(|tip| kurbo::Line::new(Point::ZERO, scaled(tip)).path_elements(0.0)).collect()
            }
        }
    }
}

fn mark_of(marker: &Marker, at: Point) -> Mark {
    let Paint { face, ref edge, .. } = marker.paint;
    Mark { at, size: marker.size, face, edge: edge.color, width: edge.width }
}

pub fn one(canvas: &mut dyn Canvas, marker: &Marker, at: Point) {
    canvas.repeat(&marker.shape.path(marker.size), &mark_of(marker, at).paint(&marker.shape), &[at]);
}

pub fn along(canvas: &mut dyn Canvas, marker: &Marker, points: &Points, view: &View) -> Result<(), String> {
    draw(canvas, &marker.shape, points.x.len(), &|index| mark_of(marker, view.locate(points, index).0))
}

pub fn scatter(canvas: &mut dyn Canvas, scatter: &Scatter, view: &View) -> Result<(), String> {
    let Scatter { points, shape, areas, inks, fades } = scatter;
    let mark = |index: usize| Mark {
        at: view.locate(points, index).0,
        size: areas.cycled(index).sqrt(),
        face: inks.faces.cycled(index),
        edge: inks.edges.cycled(index),
        width: inks.widths.cycled(index),
    };
    if view.camera.is_none() {
        return draw(canvas, shape, points.x.len(), &mark);
    }
    let mut order: Vec<(f64, usize)> = (0..points.x.len()).map(|index| (view.locate(points, index).1, index)).collect();
    order.sort_by(|a, b| b.0.total_cmp(&a.0));
    let Extent { low, high } = order.iter().map(|entry| entry.0).collect();
    draw(canvas, shape, order.len(), &|rank| {
        let (depth, mark) = (order[rank].0, mark(order[rank].1));
        let left = if *fades && high > low { 1.0 - 0.7 * (depth - low) / (high - low) } else { 1.0 };
        Mark { face: mark.face.faded(left), edge: mark.edge.faded(left), ..mark }
    })
}

fn draw(canvas: &mut dyn Canvas, outline: &Outline, count: usize, mark: &dyn Fn(usize) -> Mark) -> Result<(), String> {
    let window = canvas.window();
    let shows = |mark: &Mark| {
        mark.size > 0.0 && mark.reach() < LARGEST && window.inflate(mark.reach(), mark.reach()).contains(mark.at)
    };
    let few: Vec<Mark> = (0..count).map(mark).filter(shows).take(MOST_SHAPES + 1).collect();
    if few.len() > MOST_SHAPES {
        return crowd::stamp(canvas, outline, &mut (0..count).rev().map(mark).filter(shows), 1.0);
    }
    let look = |mark: &Mark| (mark.size, mark.face, mark.edge, mark.width);
    for alike in few.chunk_by(|a, b| look(a) == look(b)) {
        let places: Vec<Point> = alike.iter().map(|mark| mark.at).collect();
        canvas.repeat(&outline.path(alike[0].size), &alike[0].paint(outline), &places);
    }
    Ok(())
}
