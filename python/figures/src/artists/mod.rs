//! Draws what is plotted inside an axes.

mod cloud;
mod image;
pub mod markers;
mod polyline;

use kurbo::{Point, Rect, Shape};

use crate::canvas::Canvas;
use crate::color::Color;
use crate::scale::View;
use crate::scene::{Artist, Bars, Dash, Horizontal, Line, Marker, Samples, Scatter, Stroke, Vertical};
use crate::text::Label;

/// Shapes are cut off this far outside the axes, where no stroke of theirs shows.
const OVERSCAN: f64 = 50.0;

/// Draws all but notes, which are not clipped.
pub fn draw(canvas: &mut Canvas, artists: &[Artist], view: &View) -> Result<(), String> {
    let window = view.rect.inflate(OVERSCAN, OVERSCAN);
    for artist in artists {
        match artist {
            Artist::Line(line) => {
                if line.stroke.is_some() {
                    canvas.path(&polyline::trace(vertices(line, view), window), Color::CLEAR, line.stroke);
                }
                if let Some(marker) = line.marker {
                    markers::draw_all(canvas, vertices(line, view).map(|at| (at, marker)), view.rect)?;
                }
            }
            Artist::Scatter(scatter) => markers::draw_all(canvas, scattered(scatter, view), view.rect)?,
            Artist::Bars(bars) => {
                for (rect, face) in rectangles(bars, view).zip(bars.faces.colors()) {
                    if let Some(rect) = rect.filter(|rect| rect.overlaps(window)) {
                        canvas.path(&rect.intersect(window).to_path(0.0), face, bars.edge);
                    }
                }
            }
            Artist::Image(picture) => image::draw(canvas, picture, view)?,
            Artist::Note(_) => {}
        }
    }
    Ok(())
}

pub fn notes(artists: &[Artist], view: &View) -> impl Iterator<Item = Label> {
    artists.iter().filter_map(|artist| {
        let Artist::Note(note) = artist else { return None };
        let at = projected(&note.at, view.fractional([note.fractional; 2])).find(|at| at.is_finite())?;
        Some(Label::new(note.text.clone(), "", at, Horizontal::Left, Vertical::Baseline))
    })
}

/// How many segments, points, bars and notes each of the boxes would cover.
pub fn hidden_by<const N: usize>(boxes: [Rect; N], artists: &[Artist], view: &View) -> [usize; N] {
    let mut counts = [0; N];
    let mut tally = |hides: &dyn Fn(Rect) -> bool| {
        counts.iter_mut().zip(boxes).for_each(|(count, rect)| *count += usize::from(hides(rect)));
    };
    for artist in artists {
        match artist {
            Artist::Line(line) => {
                let mut previous = None;
                for at in vertices(line, view) {
                    let from = previous.filter(|_| line.stroke.is_some()).unwrap_or(at);
                    tally(&|rect| polyline::clip(from, at, rect).is_some());
                    previous = Some(at);
                }
            }
            Artist::Scatter(scatter) => {
                projected(&scatter.points, *view).for_each(|at| tally(&|rect| rect.contains(at)))
            }
            Artist::Bars(bars) => rectangles(bars, view).flatten().for_each(|bar| tally(&|rect| rect.overlaps(bar))),
            Artist::Image(_) | Artist::Note(_) => {}
        }
    }
    notes(artists, view).for_each(|note| tally(&|rect| rect.overlaps(note.bounds)));
    counts
}

fn projected([x, y]: &[Samples; 2], view: View) -> impl Iterator<Item = Point> {
    x.iter().zip(y.iter()).map(move |(&x, &y)| view.project(x, y))
}

fn vertices(line: &Line, view: &View) -> impl Iterator<Item = Point> {
    projected(&line.points, view.fractional(line.fractional))
}

fn scattered(scatter: &Scatter, view: &View) -> impl Iterator<Item = (Point, Marker)> {
    let markers = scatter.areas.iter().cycle().zip(scatter.faces.colors()).map(|(area, face)| {
        let edge = Stroke { color: scatter.edge.unwrap_or(face), width: scatter.edge_width, dash: Dash::Solid };
        Marker { shape: scatter.shape, size: area.sqrt(), face, edge }
    });
    projected(&scatter.points, *view).zip(markers)
}

/// Each bar's box, unless one of its edges is not finite.
fn rectangles(bars: &Bars, view: &View) -> impl Iterator<Item = Option<Rect>> {
    let corner = |side, level| if bars.horizontal { view.project(level, side) } else { view.project(side, level) };
    (0..bars.tips.len()).map(move |bar| {
        let (base, tip) = (corner(bars.sides[0][bar], bars.bases[bar]), corner(bars.sides[1][bar], bars.tips[bar]));
        (base.is_finite() && tip.is_finite()).then(|| Rect::from_points(base, tip))
    })
}
