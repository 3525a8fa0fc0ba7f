//! Draws what is plotted inside an axes.

mod arrows;
mod crowd;
mod image;
pub mod markers;
pub mod notes;
mod paths;
mod polyline;

use kurbo::{Point, Rect, Shape};

use crate::canvas::{self, Canvas, Raster};
use crate::scale::View;
use crate::scene::{Artist, Layer, Line};

/// Shapes are cut off this far outside what is seen, where no stroke of theirs shows.
const OVERSCAN: f64 = 50.0;
/// More shapes than this are painted into an image, which stays small and quick to show.
const MOST_SHAPES: usize = 5000;
/// So is a solid line that keeps more points than this after thinning.
const MOST_VERTICES: usize = 30_000;
/// A legend's place is judged on at most about this many points of each artist.
const MOST_OBSTACLES: usize = 20_000;

pub fn draw(canvas: &mut dyn Canvas, layers: &[Layer], view: &View) -> Result<(), String> {
    let mut order: Vec<(f64, &Layer)> = layers.iter().map(|layer| (distance(&layer.artist, view), layer)).collect();
    order.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, layer) in order {
        canvas.clip(layer.clipped.then_some(view.rect));
        if canvas.window().is_zero_area() {
            continue;
        }
        match &layer.artist {
            Artist::Line(line) => draw_line(canvas, line, view)?,
            Artist::Scatter(scatter) => markers::scatter(canvas, scatter, view)?,
            Artist::Paths(paths) => batch(canvas, paths.ends.len(), &|canvas| paths::draw(canvas, paths, view))?,
            Artist::Arrows(field) => batch(canvas, field.u.len(), &|canvas| arrows::draw(canvas, field, view))?,
            Artist::Image(picture) => image::draw(canvas, picture, view)?,
            Artist::Note(note) => notes::draw(canvas, note, view),
        }
    }
    canvas.clip(None);
    Ok(())
}

/// In three dimensions, surfaces and markers are drawn from far to near by their nearest point, and the rest on top.
fn distance(artist: &Artist, view: &View) -> f64 {
    match artist {
        Artist::Scatter(crate::scene::Scatter { points, .. }) | Artist::Paths(crate::scene::Paths { points, .. })
            if view.camera.is_some() =>
        {
            (0..points.x.len()).map(|index| view.locate(points, index).1).fold(f64::MAX, f64::min)
        }
        _ => 0.0,
    }
}

/// Draws `count` shapes, by way of an image if they are too many for a vector canvas.
fn batch(canvas: &mut dyn Canvas, count: usize, draw: &dyn Fn(&mut dyn Canvas)) -> Result<(), String> {
    if count <= MOST_SHAPES || canvas.zoom().is_some() {
        draw(canvas);
        return Ok(());
    }
    let (window, zoom) = canvas::backing(canvas);
    let mut raster = Raster::new(window, zoom, None)?;
    draw(&mut raster);
    let covered = raster.window();
    canvas.image(&raster.finish()?, covered, true)
}

fn vertices(line: &Line, view: &View) -> Vec<Point> {
    let points = polyline::thin(view.all(&line.points));
    match points[..] {
        [from, to] if line.endless => {
            let reach = (to - from).normalize() * (from.distance(view.rect.center()) + view.page.perimeter(0.0));
            vec![from - reach, from + reach]
        }
        _ => points,
    }
}

fn draw_line(canvas: &mut dyn Canvas, line: &Line, view: &View) -> Result<(), String> {
    if let Some(stroke) = line.stroke.as_ref().filter(|stroke| stroke.shows()) {
        let points = vertices(line, view);
        if points.len() > MOST_VERTICES && stroke.dashes.is_empty() {
            crowd::scribble(canvas, &points, stroke)?;
        } else {
            let path = polyline::trace(&points, canvas.window().inflate(OVERSCAN, OVERSCAN));
            canvas.path(&path, &stroke.into());
        }
    }
    line.marker.as_ref().map_or(Ok(()), |marker| markers::along(canvas, marker, &line.points, view))
}

/// How many segments, points, shapes and notes each of the boxes would cover.
pub fn hidden_by<const N: usize>(boxes: [Rect; N], layers: &[Layer], view: &View) -> [usize; N] {
    let mut counts = [0; N];
    let mut tally = |hides: &dyn Fn(Rect) -> bool| {
        counts.iter_mut().zip(boxes).for_each(|(count, rect)| *count += usize::from(hides(rect)));
    };
    let stride = |count: usize| count / MOST_OBSTACLES + 1;
    for layer in layers {
        match &layer.artist {
            Artist::Line(line) => {
                let points = vertices(line, view);
                for index in (0..points.len()).step_by(stride(points.len())) {
                    let from = points[index.saturating_sub(usize::from(line.stroke.is_some()))];
                    tally(&|rect| polyline::clip(from, points[index], rect).is_some());
                }
            }
            Artist::Scatter(scatter) => {
                let points = view.all(&scatter.points);
                points.step_by(stride(scatter.points.x.len())).for_each(|at| tally(&|rect| rect.contains(at)));
            }
            Artist::Paths(paths) => {
                for range in paths::ranges(paths).step_by(stride(paths.ends.len())) {
                    let step = stride(range.len());
                    let points: Vec<Point> =
                        range.step_by(step).map(|index| view.locate(&paths.points, index).0).collect();
                    let outline = polyline::polygon(&points);
                    points.windows(2).for_each(|ends| tally(&|rect| polyline::clip(ends[0], ends[1], rect).is_some()));
                    tally(&|rect| paths.closed && outline.contains(rect.center()));
                }
            }
            Artist::Note(note) => {
                notes::label(note, view).iter().for_each(|label| tally(&|rect| rect.overlaps(label.bounds)))
            }
            Artist::Image(_) | Artist::Arrows(_) => {}
        }
    }
    counts
}

/// The boxes of what is drawn without being cut off at the axes.
pub fn unclipped<'a>(layers: &'a [Layer], view: &'a View) -> impl Iterator<Item = Rect> + 'a {
    layers.iter().filter(|layer| !layer.clipped).filter_map(|layer| match &layer.artist {
        Artist::Note(note) => notes::label(note, view).map(|label| label.outline(0.0).bounding_box()),
        Artist::Line(Line { points, .. }) | Artist::Paths(crate::scene::Paths { points, .. }) => {
            let finite = view.all(points).filter(|at| at.is_finite());
            finite.map(|at| Rect::from_points(at, at)).reduce(|a, b| a.union(b))
        }
        _ => None,
    })
}
