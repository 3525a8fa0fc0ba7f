//! Where ticks go and what their labels say.

use crate::scale::{Extent, Scale};
use crate::scene::Ruler;

pub struct Tick {
    pub value: f64,
    pub label: String,
    /// Raised after the label.
    pub exponent: String,
    pub minor: bool,
}

#[derive(Default)]
pub struct Ticks {
    pub marks: Vec<Tick>,
    /// The factor and offset that all labels share, such as `1e−3+5`; empty if there is none.
    pub shared: String,
}

/// The ticks in view. Where the ruler leaves them open, they cut the axis into at most about `intervals` parts.
pub fn choose(ruler: &Ruler, scale: &Scale, intervals: u32) -> Ticks {
    match (&ruler.ticks, &ruler.labels) {
        (Some(values), Some(labels)) => {
            let shown = values.iter().zip(labels).filter(|(value, _)| scale.shows(**value));
            Ticks { marks: shown.map(|(&value, label)| plain(value, label.clone())).collect(), ..Ticks::default() }
        }
        (Some(values), None) => {
            let shown: Vec<f64> = values.iter().copied().filter(|value| scale.shows(*value)).collect();
            if scale.log {
                let marks = shown.iter().map(|&value| plain(value, signed(value))).collect();
                return Ticks { marks, ..Ticks::default() };
            }
            labelled(&shown)
        }
        (None, _) if scale.log => decades(scale, intervals),
        (None, _) => labelled(&round_values(scale.extent(), intervals)),
    }
}

fn plain(value: f64, label: String) -> Tick {
    Tick { value, label, exponent: String::new(), minor: false }
}

/// A number with a typographic minus sign.
fn signed(number: impl ToString) -> String {
    number.to_string().replace('-', "−")
}

/// Multiples of the finest round step that fits, or of a finer one if that would give fewer than two.
fn round_values(Extent { low, high }: Extent, intervals: u32) -> Vec<f64> {
    let least = (high - low) / f64::from(intervals.max(1));
    let unit = 10f64.powf(least.log10().floor());
    let steps = [0.1, 0.2, 0.25, 0.5, 1.0, 2.0, 2.5, 5.0, 10.0].map(|step| step * unit);
    let fitting = steps.iter().position(|step| *step >= least * (1.0 - 1e-9)).unwrap_or(steps.len() - 1);
    let multiples = |step: &f64| -> Vec<f64> {
        let (first, last) = ((low / step - 1e-9).ceil() as i64, (high / step + 1e-9).floor() as i64);
        (first..=last).map(|index| index as f64 * step).collect()
    };
    steps[..=fitting].iter().rev().map(multiples).find(|values| values.len() >= 2).unwrap_or_default()
}

/// Labels values with as few digits as tell them apart, moving out a common offset and power of ten.
fn labelled(values: &[f64]) -> Ticks {
    let Extent { low, high } = values.iter().copied().collect();
    let range = if high > low { high - low } else { high.abs() };
    let offset = if range < low.abs().min(high.abs()) * 1e-4 {
        let unit = 10f64.powf(range.log10().ceil() + 1.0);
        (low / unit).round() * unit
    } else {
        0.0
    };
    let magnitude = (low - offset).abs().max((high - offset).abs()).log10().floor();
    let power = if magnitude.is_finite() && !(-4.0..6.0).contains(&magnitude) { magnitude } else { 0.0 };
    let factor = 10f64.powf(power);
    let shown: Vec<f64> = values.iter().map(|value| (value - offset) / factor).collect();
    let rounded = |value: f64, digits: i32| (value * 10f64.powi(digits)).round() / 10f64.powi(digits);
    let exact =
        |digits: &i32| shown.iter().all(|&value| (rounded(value, *digits) - value).abs() <= range / factor * 1e-3);
    let digits = (0..12).find(exact).unwrap_or(12);
    // Adding zero turns a negative zero positive.
    let label = |value: f64| signed(format!("{:.*}", digits as usize, rounded(value, digits) + 0.0));

    let mut shared = if power == 0.0 { String::new() } else { format!("1e{power}") };
    if offset != 0.0 {
        let (mantissa, exponent) = scientific(offset, 13);
        shared += &format!("{}{mantissa}", if offset > 0.0 { "+" } else { "" });
        if exponent != "0" {
            shared += &format!("e{exponent}");
        }
    }
    Ticks {
        marks: values.iter().zip(shown).map(|(&at, value)| plain(at, label(value))).collect(),
        shared: signed(shared),
    }
}

/// A number's mantissa, rounded to `digits` decimals and without trailing zeros, and its exponent.
fn scientific(value: f64, digits: usize) -> (String, String) {
    let text = format!("{value:.digits$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.trim_end_matches('0').trim_end_matches('.').to_owned(), exponent.to_owned())
}

/// Powers of ten with minor ticks between. Those are labelled too when fewer than two powers are in view.
fn decades(scale: &Scale, intervals: u32) -> Ticks {
    let Extent { low, high } = scale.extent();
    let (first, last) = (low.log10().floor() as i32, high.log10().ceil() as i32);
    let powers = (first..=last).filter(|power| scale.shows(10f64.powi(*power))).count() as i32;
    let stride = (powers - 1).max(0) / intervals.max(2) as i32 + 1;
    let named: &[u8] = match powers {
        2.. => &[1],
        _ if intervals < 5 && scale.span().abs() > 0.7 => &[1, 3],
        _ if scale.span().abs() > 0.4 => &[1, 2, 3, 4, 6],
        _ => &[1, 2, 3, 4, 5, 6, 7, 8, 9],
    };
    let mut marks = Vec::new();
    for power in (first..=last).filter(|power| power % stride == 0) {
        for multiple in 1..=if stride == 1 { 9 } else { 1 } {
            let value = f64::from(multiple) * 10f64.powi(power);
            let (label, exponent) = match multiple {
                1 => ("10".to_owned(), signed(power)),
                _ if named.contains(&multiple) => (format!("{multiple} × 10"), signed(power)),
                _ => Default::default(),
            };
            if scale.shows(value) {
                marks.push(Tick { value, label, exponent, minor: multiple > 1 });
            }
        }
    }
    if marks.iter().filter(|tick| !tick.label.is_empty()).count() < 2 && powers < 2 {
        return labelled(&round_values(scale.extent(), intervals));
    }
    Ticks { marks, ..Ticks::default() }
}
