//! Resizing, one axis at a time. The host works out which old positions each new one reads.

use super::shapes::axes_or_first;
use super::{Operator, one};
use crate::arranging::Arranging;
use crate::call::Call;
use gradbook_core::{DType, Result, Scalar, Tensor, ensure, ops};

/// The longest axis that is made, and the most weights that it may take.
const MAX_SIZE: f64 = (1 << 20) as f64;
const MAX_WEIGHTS: i64 = 1 << 24;

const PLACEMENTS: &[&str] = &[
    "half_pixel",
    "half_pixel_symmetric",
    "pytorch_half_pixel",
    "align_corners",
    "asymmetric",
    "tf_half_pixel_for_nn",
    "tf_crop_and_resize",
];

pub const OPERATORS: &[Operator] = &[
    one(
        "Resize",
        "antialias axes coordinate_transformation_mode cubic_coeff_a exclude_outside extrapolation_value \
         keep_aspect_ratio_policy mode nearest_mode",
        resize,
    )
    .set_by(&[1, 2, 3]),
    one("Upsample", "mode scales", resize).set_by(&[1]),
];

/// Keys' cubic kernel at a distance, with slope `a` at 1, is `near` below 1 and `far` from there to 2.
pub fn cubic_pieces(a: f64) -> [[f64; 4]; 2] {
    [[a + 2.0, -(a + 3.0), 0.0, 1.0], [a, -5.0 * a, 8.0 * a, -4.0 * a]]
}

struct Axis {
    axis: usize,
    old: i64,
    new: i64,
    scale: f64,
    /// The part to use, as shares of the axis.
    crop: [f64; 2],
}

impl Axis {
    /// Where new position `at` lies among the old ones.
    fn source(&self, placement: &str, at: f64) -> f64 {
        let Self { scale, crop: [from, to], .. } = *self;
        let (old, new) = (self.old as f64, self.new as f64);
        match placement {
            "asymmetric" => at / scale,
            "tf_half_pixel_for_nn" => (at + 0.5) / scale,
            "align_corners" => at * (old - 1.0) / (new - 1.0).max(1.0),
            "tf_crop_and_resize" if self.new == 1 => (from + to) / 2.0 * (old - 1.0),
            "tf_crop_and_resize" => from * (old - 1.0) + at * (to - from) * (old - 1.0) / (new - 1.0),
            "pytorch_half_pixel" if self.new == 1 => 0.0,
            "half_pixel_symmetric" => (old - new / scale) / 2.0 + (at + 0.5) / scale - 0.5,
            _ => (at + 0.5) / scale - 0.5,
        }
    }

    fn read(&self, x: &Tensor, positions: impl Iterator<Item = i64>) -> Result<Tensor> {
        let positions: Vec<i32> = positions.map(|at| at.clamp(0, self.old - 1) as i32).collect();
        let times = (self.new / self.old) as usize;
        if self.new % self.old == 0 && positions.iter().enumerate().all(|(at, &old)| old as usize == at / times) {
            return ops::repeat(x, times as i64, self.axis as i64);
        }
        ops::take(x, &Tensor::from_slice(&positions, &[positions.len()], x.device())?, self.axis as i64, "clip")
    }

    /// A number for each new position, to broadcast with `x`.
    fn along(&self, x: &Tensor, numbers: impl Iterator<Item = f64>, dtype: DType) -> Result<Tensor> {
        let numbers: Vec<Scalar> = numbers.map(Scalar::Float).collect();
        Tensor::from_scalars(&numbers, dtype, &[numbers.len()], x.device())?.trailed(x.rank() - 1 - self.axis)
    }

    fn filtered(&self, call: &Call, x: &Tensor, sources: &[f64], is_cubic: bool) -> Result<Tensor> {
        let squeeze = if call.flag("antialias") { self.scale.min(1.0) } else { 1.0 };
        let radius = (if is_cubic { 2.0 } else { 1.0 } / squeeze).ceil() as i64;
        ensure!(
            radius.saturating_mul(self.new) <= MAX_WEIGHTS,
            Value,
            "it cannot filter {} positions into {}",
            self.old,
            self.new
        );
        let (pieces, leaves_out) = (cubic_pieces(call.float("cubic_coeff_a", -0.75)), call.flag("exclude_outside"));
        let position = |source: f64, tap: i64| (source.floor() as i64).saturating_add(tap);
        let weight = |source: f64, tap: i64| match (position(source, tap) as f64 - source).abs() * squeeze {
            _ if leaves_out && !(0..self.old).contains(&position(source, tap)) => 0.0,
            distance if !is_cubic => (1.0 - distance).max(0.0),
            distance => {
                pieces.get(distance as usize).map_or(0.0, |piece| piece.iter().fold(0.0, |sum, c| sum * distance + c))
            }
        };
        let totals: Vec<f64> =
            sources.iter().map(|&source| (1 - radius..=radius).map(|tap| weight(source, tap)).sum()).collect();
        let term = |tap: i64| {
            let shares = sources
                .iter()
                .zip(&totals)
                .map(|(&source, &total)| if total == 0.0 { 0.0 } else { weight(source, tap) / total });
            self.read(x, sources.iter().map(|&source| position(source, tap)))?.mul(self.along(x, shares, x.dtype())?)
        };
        (1 - radius..radius).try_fold(term(radius)?, |sum, tap| sum.add(term(tap)?))
    }

    fn resized(&self, call: &Call, x: &Tensor, mode: &str, is_early: bool) -> Result<Tensor> {
        let placement =
            if is_early { "asymmetric" } else { call.choice("coordinate_transformation_mode", PLACEMENTS)? };
        let sources: Vec<f64> = (0..self.new).map(|at| self.source(placement, at as f64)).collect();
        if self.new == self.old && sources.iter().zip(0..).all(|(&source, at)| source == f64::from(at)) {
            return Ok(x.clone());
        }
        let round: fn(f64) -> f64 =
            match call.choice("nearest_mode", &["round_prefer_floor", "round_prefer_ceil", "floor", "ceil"])? {
                _ if is_early && self.scale < 1.0 => f64::ceil,
                _ if is_early => f64::floor,
                "round_prefer_floor" => |at| (at - 0.5).ceil(),
                "round_prefer_ceil" => |at| (at + 0.5).floor(),
                "floor" => f64::floor,
                _ => f64::ceil,
            };
        let y = match mode {
            "nearest" => self.read(x, sources.iter().map(|&source| round(source) as i64))?,
            _ => self.filtered(call, x, &sources, mode == "cubic")?,
        };
        if placement != "tf_crop_and_resize" {
            return Ok(y);
        }
        let inside = sources.iter().map(|source| f64::from((0.0..=(self.old - 1) as f64).contains(source)));
        y.or_else(&self.along(x, inside, DType::Bool)?, call.float("extrapolation_value", 0.0))
    }
}

fn planned(call: &Call, x: &Tensor, is_early: bool) -> Result<Vec<Axis>> {
    let numbers = |at, name| Ok::<Vec<f64>, _>(call.setting(at, name)?.iter().flatten().map(|x| x.to_f64()).collect());
    let axes = axes_or_first(call.ints("axes"), x.rank(), x.rank())?;
    let (mut scales, mut sizes) = (numbers(if is_early { 1 } else { 2 }, "scales")?, numbers(3, "sizes")?);
    let crop = if is_early { Vec::new() } else { numbers(1, "roi")? };
    let old: Vec<f64> = axes.iter().map(|&axis| x.shape()[axis] as f64).collect();
    ensure!(
        scales.len().max(sizes.len()) == axes.len(),
        Value,
        "it needs a scale or a size for each of {} axes",
        axes.len()
    );
    if sizes.len() == axes.len() {
        scales = sizes.iter().zip(&old).map(|(new, old)| new / old).collect();
        let policy = call.choice("keep_aspect_ratio_policy", &["stretch", "not_larger", "not_smaller"])?;
        let common = scales.iter().copied().reduce(if policy == "not_larger" { f64::min } else { f64::max });
        if let Some(common) = common.filter(|_| policy != "stretch") {
            (scales, sizes) = (vec![common; axes.len()], old.iter().map(|old| (old * common).round()).collect());
        }
    } else {
        // In float32, as the scales are stored: 0.7 of 10 is then 7.
        sizes = old.iter().zip(&scales).map(|(old, scale)| f64::from(((old * scale) as f32).floor())).collect();
    }
    let axis = |at: usize| {
        let is_kept = sizes[at] == old[at] && (scales[at] == 1.0 || old[at] == 0.0) && crop.is_empty();
        let fits = (1.0..=MAX_SIZE).contains(&sizes[at]) && (1.0..=MAX_SIZE).contains(&old[at]);
        ensure!(fits || is_kept, Value, "it cannot go from {} positions to {}", old[at], sizes[at]);
        let crop = [*crop.get(at).unwrap_or(&0.0), *crop.get(axes.len() + at).unwrap_or(&1.0)];
        Ok(fits.then_some(Axis { axis: axes[at], old: old[at] as i64, new: sizes[at] as i64, scale: scales[at], crop }))
    };
    (0..axes.len()).filter_map(|at| axis(at).transpose()).collect()
}

fn resize(call: &Call) -> Result<Tensor> {
    let (x, is_early) = (call.tensor(0)?, call.run.opset < 11 || call.step.operator.name == "Upsample");
    let mode = call.choice("mode", &["nearest", "linear", "bilinear", "cubic"])?;
    let is_rounded = mode != "nearest" && !x.dtype().is_float();
    let start = if is_rounded { x.cast(DType::F32)? } else { x.clone() };
    let y =
        planned(call, &x, is_early)?.iter().rev().try_fold(start, |y, axis| axis.resized(call, &y, mode, is_early))?;
    match x.dtype() {
        DType::U8 if is_rounded => ops::rint(&y)?.max(0.0)?.min(255.0)?.cast(DType::U8),
        dtype if is_rounded => ops::rint(&y)?.cast(dtype),
        _ => Ok(y),
    }
}
