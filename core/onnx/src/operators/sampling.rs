//! Reading pictures at points that tensors give.

use super::resize::cubic_pieces;
use super::{Operator, one};
use crate::arranging::{Arranging, counting, product};
use crate::call::Call;
use gradbook_core::shape::Tuple;
use gradbook_core::{DType, Result, Tensor, ensure, ops};

pub const OPERATORS: &[Operator] = &[
    one("GridSample", "align_corners mode padding_mode", grid_sample),
    one("AffineGrid", "align_corners", affine_grid).set_by(&[1]),
    one(
        "RoiAlign",
        "coordinate_transformation_mode mode output_height output_width sampling_ratio spatial_scale",
        roi_align,
    )
    .set_by(&[1]),
];

/// What lies beyond a picture's edges.
#[derive(Clone, Copy, PartialEq)]
pub enum Outside {
    Zeros,
    Border,
    /// Mirrored this far beyond the outer pixels' centres.
    Mirrored(f64),
}

impl Outside {
    fn brought_in(self, at: &Tensor, size: i64) -> Result<Tensor> {
        let last = size as f64 - 1.0;
        let at = match self {
            Self::Mirrored(margin) if last + margin > 0.0 => {
                let period = 2.0 * (last + 2.0 * margin);
                let phase = ops::remainder(&at.add(margin)?, &at.full_like(period))?;
                phase.min(phase.sub_from(period)?)?.sub(margin)?
            }
            _ => at.clone(),
        };
        at.max(0.0)?.min(last)
    }
}

/// The pixels that points read along one axis, each with its weight.
fn taps(at: &Tensor, size: i64, mode: &str, outside: Outside) -> Result<Vec<(Tensor, Tensor)>> {
    let at = if outside == Outside::Zeros || mode == "cubic" { at.clone() } else { outside.brought_in(at, size)? };
    let first = if mode == "nearest" { ops::rint(&at.detach())? } else { ops::floor(&at.detach())? };
    let tap = |step: i32| {
        let pixel = first.add(f64::from(step))?;
        let distance = if step > 0 { pixel.sub(&at)? } else { at.sub(&pixel)? };
        let weight = match (mode, cubic_pieces(-0.75)[usize::from(!matches!(step, 0 | 1))]) {
            ("nearest", _) => at.full_like(1.0),
            ("linear", _) => distance.sub_from(1.0)?,
            (_, [a, b, c, d]) => distance.mul(a)?.add(b)?.mul(&distance)?.add(c)?.mul(&distance)?.add(d)?,
        };
        let inside = outside.brought_in(&pixel, size)?;
        let weight = if outside == Outside::Zeros { weight.or_else(&inside.equal(pixel)?, 0.0)? } else { weight };
        Ok((inside.cast(DType::I64)?, weight))
    };
    match mode {
        "nearest" => 0..=0,
        "linear" => 0..=1,
        _ => -1..=2,
    }
    .map(tap)
    .collect()
}

/// `[batch, channels, points]` from `[batch, channels, ..]`, and `[batch, points]` positions along each spatial axis.
pub fn interpolate(x: &Tensor, points: &[Tensor], mode: &str, outside: Outside) -> Result<Tensor> {
    let (batch, channels, sizes) = x.picture_sizes()?;
    ensure!(sizes.len() <= 3, Unsupported, "it samples along at most three axes");
    let items = counting(batch, 1, x.device())?;
    let mut corners = vec![(items.clone(), items.full_like(1.0).cast(points[0].dtype())?)];
    for (along, &size) in points.iter().zip(&sizes) {
        let taps = taps(along, size, mode, outside)?;
        let pairs = corners.iter().flat_map(|corner| taps.iter().map(move |tap| (corner, tap)));
        let next =
            pairs.map(|((row, share), (pixel, weight))| Ok((row.mul(size as f64)?.add(pixel)?, share.mul(weight)?)));
        corners = next.collect::<Result<_>>()?;
    }
    let pixels = x.moved(1, x.rank() - 1)?.shaped(&[batch * product(&sizes), channels])?.cast(points[0].dtype())?;
    let term = |(rows, weight): &(Tensor, Tensor)| ops::take(&pixels, rows, 0, "clip")?.mul(weight.trailed(1)?);
    corners[1..].iter().try_fold(term(&corners[0])?, |sum, corner| sum.add(term(corner)?))?.moved(2, 1)?.cast(x.dtype())
}

fn grid_sample(call: &Call) -> Result<Tensor> {
    let (x, grid) = (call.tensor(0)?, call.tensor(1)?);
    let ((batch, channels, sizes), shape) = (x.picture_sizes()?, grid.sizes());
    let rank = sizes.len();
    let fits = shape.len() == rank + 2 && (shape[0], shape[rank + 1]) == (batch, rank as i64);
    ensure!(fits, Value, "a grid of shape {} does not fit shape {}", Tuple(&shape), Tuple(x.shape()));
    let mode = call.choice("mode", &["linear", "nearest", "cubic", "bilinear", "bicubic"])?.trim_start_matches("bi");
    let margin = if call.flag("align_corners") { 0.0 } else { 0.5 };
    let outside = match call.choice("padding_mode", &["zeros", "border", "reflection"])? {
        "zeros" => Outside::Zeros,
        "border" => Outside::Border,
        _ => Outside::Mirrored(margin),
    };
    let grid = grid.cast(grid.dtype().max(DType::F32))?.shaped(&[batch, product(&shape[1..=rank]), rank as i64])?;
    // A point's coordinates run from the last axis to the first, and from -1 to 1.
    let along = |axis: usize| {
        grid.at(2, (rank - 1 - axis) as i64)?.add(1.0)?.mul((sizes[axis] - 1) as f64 / 2.0 + margin)?.sub(margin)
    };
    let points = (0..rank).map(along).collect::<Result<Vec<_>>>()?;
    interpolate(&x, &points, mode, outside)?.shaped(&[&[batch, channels], &shape[1..=rank]].concat())
}

fn affine_grid(call: &Call) -> Result<Tensor> {
    let (theta, shape) = (call.tensor(0)?, call.needed_list(1, "size")?);
    let ([batch, rank, _], sizes) = (theta.exactly()?, shape.get(2..).unwrap_or_default());
    ensure!(rank > 0 && sizes.len() as i64 == rank, Value, "size {} does not fit {rank} axes", Tuple(&shape));
    let column = |at: i64| theta.at(2, at)?.shaped(&[vec![batch], vec![1; sizes.len()], vec![rank]].concat());
    let mut grid = column(rank)?;
    for (at, &size) in (0..).zip(sizes.iter().rev()) {
        let steps = counting(size, at as usize + 1, call.device())?.cast(theta.dtype())?;
        let shares = if call.flag("align_corners") {
            steps.div((size - 1).max(1) as f64)?
        } else {
            steps.add(0.5)?.div(size as f64)?
        };
        grid = grid.add(shares.mul(2.0)?.sub(1.0)?.mul(column(at)?)?)?;
    }
    Ok(grid)
}

fn roi_align(call: &Call) -> Result<Tensor> {
    call.choice("mode", &["avg"])?;
    let placements =
        if call.run.opset < 16 { ["output_half_pixel", "half_pixel"] } else { ["half_pixel", "output_half_pixel"] };
    let is_aligned = call.choice("coordinate_transformation_mode", &placements)? == "half_pixel";
    let corners = call.tensor(1)?;
    let regions = ops::concatenate(&[call.tensor(2)?.cast(corners.dtype())?.trailed(1)?, corners], 1)?;
    let (size, samples) =
        ([call.int("output_height", 1), call.int("output_width", 1)], call.optional_int("sampling_ratio"));
    ops::roi_align(
        &call.tensor(0)?,
        &regions,
        &size,
        call.float("spatial_scale", 1.0),
        samples.filter(|&n| n > 0),
        is_aligned,
    )
}
