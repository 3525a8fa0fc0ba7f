//! Fits an axis's limits to what is plotted along it.

use serde::Deserialize;

use crate::scale::{Extent, Mapping};
use crate::scene::Samples;

/// What the artists on one axis cover.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reach {
    mapping: Mapping,
    /// Values, each with the other coordinates of the same points (or none), which must be finite for it to count.
    data: Vec<(Samples, Samples)>,
    /// Values that a margin does not cross: the bases of bars and the edges of images.
    walls: Vec<Samples>,
    /// The room left on each side, as a fraction of the range.
    margin: f64,
    /// Values to show as well, with no margin.
    ticks: Samples,
}

impl Reach {
    /// The low and the high limit.
    pub fn fit(&self) -> [f64; 2] {
        let ticks = self.ticks.iter().copied().filter(|tick| self.allows(*tick));
        let Extent { low, high } = self.padded().into_iter().chain(ticks).collect();
        self.mapping.separate([low, high])
    }

    fn allows(&self, value: f64) -> bool {
        match self.mapping {
            Mapping::Log(_) => value > 0.0,
            Mapping::Logit => value > 0.0 && value < 1.0,
            _ => true,
        }
    }

    fn padded(&self) -> [f64; 2] {
        let counted = self.data.iter().flat_map(|(values, partners)| {
            let paired = |index: usize| partners.get(index).is_none_or(|partner| partner.is_finite());
            values.iter().enumerate().filter(move |(index, _)| paired(*index)).map(|(_, value)| *value)
        });
        let data: Extent = counted.filter(|value| self.allows(*value)).collect();
        if data.low > data.high {
            return match self.mapping {
                Mapping::Log(_) => [1.0, 10.0],
                Mapping::Logit => [1e-7, 1.0 - 1e-7],
                _ => [0.0, 1.0],
            };
        }
        let [low, high] = self.mapping.separate([data.low, data.high]);
        let [from, to] = [low, high].map(|end| self.mapping.forward(end));
        let room = (to - from) * self.margin;
        let mut padded =
            if room == 0.0 { [low, high] } else { [from - room, to + room].map(|end| self.mapping.inverse(end)) };
        let slack = (high - low) * 1e-5;
        for &wall in self.walls.iter().flat_map(|walls| walls.iter()) {
            if wall <= low + slack && self.allows(wall) {
                padded[0] = padded[0].max(wall.min(low));
            } else if wall >= high - slack {
                padded[1] = padded[1].min(wall.max(high));
            }
        }
        let [least, most] = self.mapping.domain();
        padded.map(|end| end.clamp(least, most))
    }
}
