//! Writes an array's elements as text, in NumPy's layout.

use crate::layout::Span;
use crate::{DType, Result, Scalar, Tensor, ops};

#[derive(Clone, Copy, Debug)]
pub struct Style<'a> {
    pub separator: &'a str,
    /// The columns taken before the opening bracket, which later lines are indented past.
    pub indent: usize,
    pub line_width: usize,
    /// The most digits after the point.
    pub precision: usize,
    /// An array with more elements shows only `edge_items` at each end of each axis.
    pub threshold: usize,
    pub edge_items: usize,
    /// Whether small numbers print without an exponent.
    pub suppress: bool,
}

/// With `imaginary`, which has the same shape, the elements are complex.
pub fn elements(tensor: &Tensor, imaginary: Option<&Tensor>, style: Style) -> Result<String> {
    if tensor.is_empty() {
        return Ok("[]".into());
    }
    let edge = style.edge_items.max(1);
    let cut = |size: usize| tensor.len() > style.threshold && size / 2 >= edge && size != 2 * edge;
    let cuts: Vec<bool> = tensor.shape().iter().map(|&size| cut(size)).collect();
    let shortened = |part: &Tensor| {
        let mut shown = part.detach().broadcast(tensor.shape())?;
        for (axis, &size) in tensor.shape().iter().enumerate().filter(|(axis, _)| cuts[*axis]) {
            let ends = [0, size - edge].map(|start| shown.narrow(axis, Span::run(start, edge)));
            shown = ops::concatenate(&ends, axis as i64)?;
        }
        Result::Ok(shown)
    };
    let shown = shortened(tensor)?;
    let mut words = words(&shown.to_scalars()?, tensor.dtype(), tensor.rank(), style);
    if let Some(imaginary) = imaginary {
        let terms = imaginary_words(&shortened(imaginary)?.to_vec()?, imaginary.dtype(), style);
        words.iter_mut().zip(terms).for_each(|(word, term)| *word += &term);
    }
    let layout = Brackets { style, edge, shape: shown.shape(), cuts: &cuts };
    Ok(layout.block(&words, 0))
}

/// The shortest digits that identify a float, as Python writes them.
pub fn shortest(value: f64, dtype: DType) -> String {
    if !value.is_finite() {
        return special(value).into();
    }
    if value == 0.0 || (1e-4..1e16).contains(&value.abs()) {
        let text = digits(value, dtype, false, usize::MAX);
        return if text.ends_with('.') { text + "0" } else { text };
    }
    let text = digits(value, dtype, true, usize::MAX);
    let (mantissa, exponent) = split_exponent(&text);
    format!("{}e{exponent:+03}", mantissa.trim_end_matches('.'))
}

fn special(value: f64) -> &'static str {
    match value {
        f64::INFINITY => "inf",
        f64::NEG_INFINITY => "-inf",
        _ => "nan",
    }
}

fn split_exponent(text: &str) -> (&str, i32) {
    text.split_once('e').map_or((text, 0), |(mantissa, exponent)| (mantissa, exponent.parse().unwrap_or(0)))
}

/// The fewest digits that identify `value` in `dtype`, up to `precision` after the point, which is always there.
fn digits(value: f64, dtype: DType, scientific: bool, precision: usize) -> String {
    let fixed = |places: usize| if scientific { format!("{value:.places$e}") } else { format!("{value:.places$}") };
    let identifies = |text: &String| {
        text.parse().is_ok_and(|parsed| Scalar::Float(parsed).to_bits(dtype) == Scalar::Float(value).to_bits(dtype))
    };
    // Beyond this many places, even the smallest float64 is identified.
    let text = (0..precision.min(350)).map(fixed).find(identifies).unwrap_or_else(|| fixed(precision.min(350)));
    let (mantissa, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
    if mantissa.contains('.') {
        format!("{}{exponent}", mantissa.trim_end_matches('0'))
    } else {
        format!("{mantissa}.{exponent}")
    }
}

/// One word for each element, all of one width.
fn words(scalars: &[Scalar], dtype: DType, rank: usize, style: Style) -> Vec<String> {
    let words: Vec<String> = match dtype {
        DType::Bool => {
            let yes = if rank == 0 { "True" } else { " True" };
            scalars.iter().map(|flag| (if flag.to_i64() == 1 { yes } else { "False" }).into()).collect()
        }
        DType::U64 => scalars.iter().map(|number| number.to_bits(dtype).to_string()).collect(),
        _ if dtype.is_integer() => scalars.iter().map(|number| number.to_i64().to_string()).collect(),
        _ => float_words(&scalars.iter().map(|number| number.to_f64()).collect::<Vec<_>>(), dtype, style),
    };
    aligned(&words)
}

/// Each with its sign, and with a `j` before its padding.
fn imaginary_words(values: &[f64], dtype: DType, style: Style) -> Vec<String> {
    let signed = |word: String| {
        let digits = word.trim_end();
        format!("{}{digits}j{}", if word.starts_with('-') { "" } else { "+" }, &word[digits.len()..])
    };
    aligned(&float_words(values, dtype, style).into_iter().map(signed).collect::<Vec<_>>())
}

fn aligned(words: &[String]) -> Vec<String> {
    let width = words.iter().map(String::len).max().unwrap_or(0);
    words.iter().map(|word| format!("{word:>width$}")).collect()
}

fn float_words(values: &[f64], dtype: DType, style: Style) -> Vec<String> {
    let sizes = values.iter().map(|value| value.abs()).filter(|size| size.is_finite() && *size > 0.0);
    let (least, most) = sizes.fold((f64::INFINITY, 0f64), |(least, most), size| (least.min(size), most.max(size)));
    let tiny = Scalar::from_bits(Scalar::Float(1e-4).to_bits(dtype), dtype).to_f64();
    let scientific = most >= 1e8 || (!style.suppress && (least < tiny || most / least > 1e3));
    let texts: Vec<Option<String>> = values
        .iter()
        .map(|&value| value.is_finite().then(|| digits(value, dtype, scientific, style.precision)))
        .collect();
    let places = |text: &str| split_exponent(text).0.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let most_places = texts.iter().flatten().map(|text| places(text)).max().unwrap_or(0);
    let exponent_width = 3 + usize::from(texts.iter().flatten().any(|text| split_exponent(text).1.abs() >= 100));
    let word = |(text, &value): (&Option<String>, &f64)| match text {
        None => special(value).into(),
        Some(_) if scientific => {
            let text = format!("{value:.most_places$e}");
            let (mantissa, exponent) = split_exponent(&text);
            format!("{mantissa}{}e{exponent:+0exponent_width$}", if most_places == 0 { "." } else { "" })
        }
        Some(text) => format!("{text}{}", " ".repeat(most_places - places(text))),
    };
    texts.iter().zip(values).map(word).collect()
}

struct Brackets<'a> {
    style: Style<'a>,
    edge: usize,
    shape: &'a [usize],
    cuts: &'a [bool],
}

impl Brackets<'_> {
    fn block(&self, words: &[String], axis: usize) -> String {
        if axis == self.shape.len() {
            return words[0].clone();
        }
        let mut items: Vec<String> =
            words.chunks(words.len() / self.shape[axis]).map(|part| self.block(part, axis + 1)).collect();
        if self.cuts[axis] {
            items.insert(self.edge, "...".into());
        }
        let (margin, axes_left) = (" ".repeat(self.style.indent + axis + 1), self.shape.len() - axis - 1);
        let comma = self.style.separator.trim_end();
        if axes_left > 0 {
            return format!("[{}]", items.join(&format!("{comma}{}{margin}", "\n".repeat(axes_left))));
        }
        let room = self.style.line_width.saturating_sub(axis + 1);
        let (mut text, mut column) = (String::from("["), margin.len());
        for (position, item) in items.iter().enumerate() {
            if position > 0 {
                text += self.style.separator;
                column += self.style.separator.len();
                if column + item.len() > room {
                    text.truncate(text.trim_end().len());
                    text += &format!("\n{margin}");
                    column = margin.len();
                }
            }
            text += item;
            column += item.len();
        }
        text + "]"
    }
}
