//! The limits of each axis, and the mapping from data to the page.

use kurbo::{Point, Rect};

use crate::scene::{Artist, Figure, Ruler};

/// The room left on each side of the data, as a fraction of its range.
const MARGIN: f64 = 0.05;
/// Limits stay within this size, and differ by more than its reciprocal, so that arithmetic on them is finite.
const HUGE: f64 = 1e300;
/// A range that is smaller than this fraction of its ends counts as a single value.
const RESOLUTION: f64 = 1e-13;
/// Points are kept within this many axes' lengths, where clipping is still exact to a fraction of a point.
const FAR: f64 = 1e10;

/// The least and greatest finite value; `low > high` when there is none.
#[derive(Clone, Copy)]
pub struct Extent {
    pub low: f64,
    pub high: f64,
}

impl FromIterator<f64> for Extent {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let none = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };
        let finite = values.into_iter().filter(|value| value.is_finite());
        finite.fold(none, |extent, value| Self { low: extent.low.min(value), high: extent.high.max(value) })
    }
}

/// An axis's limits, left or bottom first. They are finite and distinct, and positive if it is logarithmic.
#[derive(Clone, Copy)]
pub struct Scale {
    pub start: f64,
    pub end: f64,
    pub log: bool,
}

impl Scale {
    /// Fractions of the axes, for what is not placed by data.
    pub const UNIT: Self = Self { start: 0.0, end: 1.0, log: false };

    /// The range in data units, or in decades; negative if inverted.
    pub fn span(&self) -> f64 {
        if self.log { self.end.log10() - self.start.log10() } else { self.end - self.start }
    }

    /// How far along the axis a value lies: 0 at the start, 1 at the end, and NaN if it is not finite.
    pub fn fraction(&self, value: f64) -> f64 {
        if !value.is_finite() {
            return f64::NAN;
        }
        let offset = if self.log { value.max(0.0).log10() - self.start.log10() } else { value - self.start };
        (offset / self.span()).clamp(-FAR, FAR)
    }

    pub fn shows(&self, value: f64) -> bool {
        (-1e-9..=1.0 + 1e-9).contains(&self.fraction(value))
    }

    pub fn extent(&self) -> Extent {
        [self.start, self.end].into_iter().collect()
    }
}

/// The box of an axes, with the scales of x and y.
#[derive(Clone, Copy)]
pub struct View {
    pub rect: Rect,
    pub scales: [Scale; 2],
}

impl View {
    pub fn project(&self, x: f64, y: f64) -> Point {
        let [across, up] = self.scales;
        Point::new(
            self.rect.x0 + across.fraction(x) * self.rect.width(),
            self.rect.y1 - up.fraction(y) * self.rect.height(),
        )
    }

    /// The same box, measured in fractions of itself in the chosen directions.
    pub fn fractional(&self, chosen: [bool; 2]) -> Self {
        Self { rect: self.rect, scales: [0, 1].map(|way| if chosen[way] { Scale::UNIT } else { self.scales[way] }) }
    }
}

/// A scale for each of the figure's rulers.
pub fn fit_all(figure: &Figure) -> Vec<Scale> {
    let mut reaches = vec![Reach::default(); figure.rulers.len()];
    for axes in &figure.axes {
        for (way, axis) in axes.axis.iter().enumerate() {
            for artist in &axes.artists {
                reaches[axis.ruler].include(artist, way, figure.rulers[axis.ruler].log);
            }
        }
    }
    figure.rulers.iter().zip(&reaches).map(|(ruler, reach)| reach.fit(ruler)).collect()
}

/// What the artists on one ruler cover.
#[derive(Clone, Default)]
struct Reach {
    ends: Vec<f64>,
    /// Values that a margin does not cross: the bases of bars and the edges of images.
    walls: Vec<f64>,
}

impl Reach {
    fn include(&mut self, artist: &Artist, way: usize, log: bool) {
        match artist {
            Artist::Line(line) if line.fractional[way] => {}
            Artist::Line(line) => self.cover_points(&line.points[way], &line.points[1 - way], log),
            Artist::Scatter(scatter) => self.cover_points(&scatter.points[way], &scatter.points[1 - way], log),
            Artist::Bars(bars) if bars.horizontal == (way == 0) => {
                self.cover(bars.bases.iter().chain(&*bars.tips), log);
                self.walls.extend_from_slice(&bars.bases);
            }
            Artist::Bars(bars) => self.cover(bars.sides.iter().flat_map(|side| side.iter()), log),
            Artist::Image(image) => {
                self.cover(image.edges[way].iter(), log);
                self.walls.extend(image.edges[way]);
            }
            Artist::Note(_) => {}
        }
    }

    fn cover_points(&mut self, values: &[f64], partners: &[f64], log: bool) {
        self.cover(values.iter().zip(partners).filter(|(_, partner)| partner.is_finite()).map(|pair| pair.0), log);
    }

    fn cover<'a>(&mut self, values: impl Iterator<Item = &'a f64>, log: bool) {
        let extent: Extent = values.copied().filter(|value| !log || *value > 0.0).collect();
        self.ends.extend([extent.low, extent.high]);
    }

    fn fit(&self, ruler: &Ruler) -> Scale {
        let log = ruler.log;
        let usable = |value: &f64| !log || *value > 0.0;
        let ticks = ruler.ticks.iter().flatten().copied().filter(usable);
        let padded: Extent = self.padded(log).into_iter().chain(ticks).collect();
        let fitted = if ruler.inverted { [padded.high, padded.low] } else { [padded.low, padded.high] };
        let limits = ruler.limits.unwrap_or(fitted);
        let [start, end] = separate([0, 1].map(|side| Some(limits[side]).filter(usable).unwrap_or(fitted[side])), log);
        Scale { start, end, log }
    }

    fn padded(&self, log: bool) -> [f64; 2] {
        let data: Extent = self.ends.iter().copied().collect();
        if data.low > data.high {
            return if log { [1.0, 10.0] } else { [0.0, 1.0] };
        }
        let [low, high] = separate([data.low, data.high], log);
        let mut padded = if log {
            let factor = 10f64.powf((high.log10() - low.log10()) * MARGIN);
            [low / factor, high * factor]
        } else {
            [low - (high - low) * MARGIN, high + (high - low) * MARGIN]
        };
        for &wall in &self.walls {
            if wall <= low {
                padded[0] = padded[0].max(wall);
            } else if wall >= high {
                padded[1] = padded[1].min(wall);
            }
        }
        bounded(padded, log)
    }
}

fn bounded(ends: [f64; 2], log: bool) -> [f64; 2] {
    ends.map(|end| end.clamp(if log { 1.0 / HUGE } else { -HUGE }, HUGE))
}

/// Moves two ends apart if they cannot be told apart.
fn separate(ends: [f64; 2], log: bool) -> [f64; 2] {
    let [start, end] = bounded(ends, log);
    let size = start.abs().max(end.abs());
    if !log && size < 1.0 / (HUGE * RESOLUTION) {
        [-MARGIN, MARGIN]
    } else if (end - start).abs() > size * RESOLUTION {
        [start, end]
    } else if log {
        let decade = size.log10();
        [10f64.powf(decade.ceil() - 1.0), 10f64.powf(decade.floor() + 1.0)]
    } else {
        [start - size * MARGIN, start + size * MARGIN]
    }
}
