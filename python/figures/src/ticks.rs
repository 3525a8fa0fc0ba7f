//! Where ticks go and what their labels say.

use serde::Deserialize;

use crate::scale::{Extent, Mapping, Scale};
use crate::scene::{Axis, Notation};

#[derive(Default)]
pub struct Ticks {
    /// The major and the minor ticks, with their labels. Some may lie out of view.
    pub sets: [Vec<(f64, String)>; 2],
    /// The factor and offset that all labels share, such as `1e−3+5`; empty if there is none.
    pub shared: String,
}

/// A request for round values that cover a range.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rounding {
    pub range: [f64; 2],
    /// The most that the range is cut into.
    pub intervals: u32,
    /// The steps to choose from, rising from 1 to 10.
    pub steps: Vec<f64>,
    pub integer: bool,
    /// A finer step is taken until this many values lie in the range.
    pub fewest: usize,
}

impl Rounding {
    /// Multiples of the finest step that fits, from at or below the range to at or above it.
    pub fn values(&self) -> Vec<f64> {
        let Extent { low, high } = Mapping::Linear.separate(self.range).into_iter().collect();
        let least = (high - low) / f64::from(self.intervals.clamp(1, 100_000));
        let unit = 10f64.powf(least.log10().floor());
        let whole = self.integer && high.floor() - low.ceil() + 1.0 >= self.fewest as f64;
        let mut steps: Vec<f64> =
            [0.1, 1.0, 10.0].iter().flat_map(|power| self.steps.iter().map(move |step| step * power * unit)).collect();
        if whole {
            steps.retain(|step| *step < 1.0 || (step - step.round()).abs() < 1e-3);
            steps.iter_mut().for_each(|step| *step = step.round().max(1.0));
        }
        let fitting = steps.iter().position(|step| *step >= least * (1.0 - 1e-9)).map_or(steps.len(), |at| at + 1);
        let enough =
            |step: &&f64| (high / *step + 1e-9).floor() - (low / *step - 1e-9).ceil() + 1.0 >= self.fewest as f64;
        let Some(step) = steps[..fitting].iter().rev().find(enough).or(steps.first()) else { return Vec::new() };
        let (first, last) = ((low / step + 1e-9).floor() as i64, (high / step - 1e-9).ceil() as i64);
        (first..=last).map(|index| index as f64 * step).collect()
    }
}

/// An axis's ticks. Where it leaves them open, they cut it into at most about `intervals` parts.
pub fn choose(axis: &Axis, scale: &Scale, intervals: u32) -> Ticks {
    let [major, minor] = &axis.ticks;
    let mut ticks = match (&major.values, scale.mapping) {
        (None, Mapping::Log(base)) => powers(scale, base, intervals),
        (Some(values), Mapping::Log(base)) => {
            let label = |&value: &f64| (value, power_label(value, base).unwrap_or_else(|| signed(value)));
            let between = powers(scale, base, intervals).map(|Ticks { sets: [_, between], .. }| between);
            Some(Ticks { sets: [values.iter().map(label).collect(), unlabelled(between)], ..Ticks::default() })
        }
        _ => None,
    }
    .unwrap_or_else(|| {
        let steps = vec![1.0, 2.0, 2.5, 5.0, 10.0];
        let round =
            || Rounding { range: [scale.start, scale.end], intervals, steps, integer: false, fewest: 2 }.values();
        labelled(&major.values.as_ref().map_or_else(round, |values| values.to_vec()), scale, axis.notation)
    });
    if let Some(values) = &minor.values {
        ticks.sets[1] = values.iter().map(|&value| (value, String::new())).collect();
    } else if let Some(parts) = minor.parts.filter(|_| scale.mapping == Mapping::Linear) {
        ticks.sets[1] = subdivided(&ticks.sets[0], parts, scale);
    }
    for (set, given) in ticks.sets.iter_mut().zip(&axis.ticks) {
        let Some(labels) = &given.labels else { continue };
        set.iter_mut().enumerate().for_each(|(at, tick)| tick.1 = labels.get(at).cloned().unwrap_or_default());
    }
    if axis.notation.hyphen && major.labels.is_none() {
        ticks.sets[0].iter_mut().for_each(|tick| tick.1 = tick.1.replace('−', "-"));
    }
    if major.labels.is_some() {
        ticks.shared.clear();
    }
    let [major, minor] = &mut ticks.sets;
    let mut taken: Vec<f64> = major.iter().map(|tick| scale.fraction(tick.0)).collect();
    taken.sort_by(f64::total_cmp);
    minor.retain(|tick| {
        let at = scale.fraction(tick.0);
        taken.get(taken.partition_point(|other| *other < at - 1e-5)).is_none_or(|other| *other > at + 1e-5)
    });
    ticks
}

fn unlabelled(ticks: Option<Vec<(f64, String)>>) -> Vec<(f64, String)> {
    ticks.into_iter().flatten().map(|tick| (tick.0, String::new())).collect()
}

/// Minor ticks that cut the interval of the first two major ones into parts.
fn subdivided(major: &[(f64, String)], parts: u32, scale: &Scale) -> Vec<(f64, String)> {
    let [(origin, _), (second, _), ..] = *major else { return Vec::new() };
    let interval = (second - origin).abs();
    let mantissa = interval / 10f64.powf(interval.log10().floor());
    let fives = [1.0, 2.5, 5.0, 10.0].iter().any(|round| (mantissa - round).abs() < 1e-6);
    let step = interval / f64::from(if parts > 0 { parts } else { 4 + u32::from(fives) });
    let Extent { low, high } = scale.extent();
    let (first, count) = (((low - origin) / step - 1e-9).ceil(), (high - low) / step);
    let values =
        (0..=if count < 1000.0 { count as u32 + 1 } else { 0 }).map(|at| origin + (first + f64::from(at)) * step);
    values.filter(|value| scale.shows(*value)).map(|value| (value, String::new())).collect()
}

/// A number with a typographic minus sign.
fn signed(number: impl ToString) -> String {
    number.to_string().replace('-', "−")
}

/// Labels values with as few digits as tell them apart, moving out a common offset and power of ten.
fn labelled(values: &[f64], scale: &Scale, notation: Notation) -> Ticks {
    let in_view = || values.iter().copied().filter(|value| scale.shows(*value));
    let Extent { low, high } = in_view().collect();
    let range = if high > low { high - low } else { scale.span.abs() };
    let offset = if notation.offset && high > low && range < low.abs().min(high.abs()) * 1e-4 {
        let unit = 10f64.powf(range.log10().ceil() + 1.0);
        (low / unit).round() * unit
    } else {
        0.0
    };
    let magnitude = (low - offset).abs().max((high - offset).abs()).log10().floor();
    let written_out = magnitude > notation.powers[0] && magnitude < notation.powers[1];
    let power = if magnitude.is_finite() && !written_out { magnitude } else { 0.0 };
    let factor = 10f64.powf(power);
    let shown = |value: f64| (value - offset) / factor;
    let rounded = |value: f64, digits: i32| (value * 10f64.powi(digits)).round() / 10f64.powi(digits);
    let tolerance = 10f64.powf((range / factor).log10().floor()) * 1e-3;
    let exact = |digits: &i32| in_view().map(shown).all(|value| (rounded(value, *digits) - value).abs() < tolerance);
    let digits = (0..15).find(exact).unwrap_or(15);
    // Adding zero turns a negative zero positive.
    let label = |value: f64| signed(format!("{:.*}", digits as usize, rounded(shown(value), digits) + 0.0));

    let mut shared = if power == 0.0 { String::new() } else { format!("1e{power}") };
    if offset != 0.0 {
        let (mantissa, exponent) = scientific(offset, 13);
        shared += &format!("{}{mantissa}", if offset > 0.0 { "+" } else { "" });
        if exponent != "0" {
            shared += &format!("e{exponent}");
        }
    }
    Ticks { sets: [values.iter().map(|&value| (value, label(value))).collect(), Vec::new()], shared: signed(shared) }
}

/// A number's mantissa, rounded to `digits` decimals and without trailing zeros, and its exponent.
fn scientific(value: f64, digits: usize) -> (String, String) {
    let text = format!("{value:.digits$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.trim_end_matches('0').trim_end_matches('.').to_owned(), exponent.to_owned())
}

/// A power of the base as mathtext, or None for another number.
fn power_label(value: f64, base: f64) -> Option<String> {
    let power = value.ln() / base.ln();
    let name = if base == std::f64::consts::E { "e".into() } else { base.to_string() };
    ((power - power.round()).abs() < 1e-9).then(|| format!("${name}^{{{}}}$", power.round() + 0.0))
}

/// Powers of the base with minor ticks between, which are labelled too when fewer than two powers are in view.
/// None if even that gives fewer than two labels.
fn powers(scale: &Scale, base: f64, intervals: u32) -> Option<Ticks> {
    let Extent { low, high } = scale.extent();
    let [from, to] = [low, high].map(|end| (end.ln() / base.ln() * 1e9).round() / 1e9);
    let shown = (to.floor() - from.ceil()) as i64 + 1;
    let stride = match (shown - 1).max(0) / i64::from(intervals.max(2)) + 1 {
        stride if stride >= shown - 1 => (shown - 2).max(1),
        stride => stride,
    };
    let named: &[u32] = match shown {
        2.. => &[],
        _ if intervals < 5 && to - from > 0.7 => &[3],
        _ if to - from > 0.4 => &[2, 3, 4, 6],
        _ => &[2, 3, 4, 5, 6, 7, 8, 9],
    };
    let mut ticks = Ticks::default();
    for power in (from.floor() as i64 - stride..to.ceil() as i64 + 2 * stride).step_by(stride as usize) {
        let value = base.powf(power as f64);
        let label = power_label(value, base).unwrap_or_default();
        for multiple in 2..if stride == 1 && shown <= 11 { base.min(20.0) as u32 } else { 0 } {
            let text =
                label.get(1..).filter(|_| named.contains(&multiple)).map(|rest| format!("${multiple}\\times{rest}"));
            ticks.sets[1].push((f64::from(multiple) * value, text.unwrap_or_default()));
        }
        ticks.sets[0].push((value, label));
    }
    let labels = ticks.sets.iter().flatten().filter(|(value, label)| scale.shows(*value) && !label.is_empty());
    (shown >= 2 || labels.count() >= 2).then_some(ticks)
}
