//! Resizing, and sampling between pixels.

use super::create::positions;
use super::registry::operators;
use crate::shape::{self, Shape, Tuple};
use crate::{DType, Result, Tensor, bail, ensure};
use std::f64::consts::PI;

/// For one new pixel, the first old pixel that it reads and the weights from there on. They may overhang the edges.
type Taps = (i64, Vec<f64>);

fn cubic(distance: f64) -> f64 {
    const A: f64 = -0.75;
    let d = distance.abs();
    if d <= 1.0 { ((A + 2.0) * d - (A + 3.0)) * d * d + 1.0 } else { ((d - 5.0) * d + 8.0) * d * A - 4.0 * A }
}

fn lanczos(distance: f64) -> f64 {
    let sinc = |x: f64| if x.abs() < 1e-9 { 1.0 } else { (PI * x).sin() / (PI * x) };
    sinc(distance) * sinc(distance / 4.0)
}

/// How pixel `at` of `new` is made from `old` pixels.
fn taps(method: &str, at: usize, old: usize, new: usize) -> Result<Taps> {
    let (scale, position) = (old as f64 / new as f64, at as f64);
    let filter = |centre: f64, radius: i64, weight: fn(f64) -> f64| {
        let first = centre.floor() as i64 + 1 - radius;
        (first, (first..first + 2 * radius).map(|pixel| weight(pixel as f64 - centre)).collect::<Vec<_>>())
    };
    let (centre, tent) = ((position + 0.5) * scale - 0.5, |distance: f64| 1.0 - distance.abs());
    let (first, past) =
        ((at as u64 * old as u64 / new as u64) as i64, ((at as u64 + 1) * old as u64).div_ceil(new as u64) as i64);
    let overlap =
        |pixel: i64| (pixel as f64 + 1.0).min((position + 1.0) * scale) - (pixel as f64).max(position * scale);
    let (first, weights) = match method {
        "nearest" => (first, vec![1.0]),
        "linear" => filter(centre, 1, tent),
        "linear_aligned" => filter(position * (old - 1) as f64 / (new - 1).max(1) as f64, 1, tent),
        "cubic" => filter(centre, 2, cubic),
        "lanczos" => filter(centre, 4, lanczos),
        "area" => (first, (first..past).map(overlap).collect()),
        "bins" => (first, vec![1.0; (past - first) as usize]),
        _ => bail!(Value, "resize: there is no method {method:?}"),
    };
    let total: f64 = weights.iter().sum();
    Ok((first, weights.iter().map(|weight| weight / total).collect()))
}

fn resized_along(x: &Tensor, axis: usize, new: usize, method: &str) -> Result<Tensor> {
    let old = x.shape()[axis];
    ensure!(old > 0 && (1..=1 << 20).contains(&new), Value, "resize: cannot go from {old} pixels to {new}");
    let table = (0..new).map(|at| taps(method, at, old, new)).collect::<Result<Vec<_>>>()?;
    let mut spread = Shape::from_elem(1, x.rank() - axis);
    spread[0] = new;
    let term = |tap: usize| {
        let pixel =
            |(first, weights): &Taps| (first + tap.min(weights.len() - 1) as i64).clamp(0, old as i64 - 1) as i32;
        let read =
            x.take(&Tensor::from_slice(&table.iter().map(pixel).collect::<Vec<_>>(), &[new], x.device)?, axis)?;
        let weights: Vec<_> =
            table.iter().map(|(_, weights)| crate::Scalar::Float(*weights.get(tap).unwrap_or(&0.0))).collect();
        if method == "nearest" {
            Ok(read)
        } else {
            read.mul(Tensor::from_scalars(&weights, x.dtype(), &spread, x.device)?)
        }
    };
    let widest = table.iter().map(|(_, weights)| weights.len()).max().unwrap_or(1);
    (1..widest).try_fold(term(0)?, |total, tap| total.add(term(tap)?))
}

/// Runs `work` on floats. For integers its result is rounded, and uint8 saturates.
pub(super) fn in_floats(x: &Tensor, work: impl FnOnce(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
    if x.dtype().is_float() {
        return x.widened(work);
    }
    let y = super::rint(&work(&x.cast(DType::F32)?)?)?;
    if x.dtype() == DType::U8 { y.max(0.0)?.min(255.0)? } else { y }.cast(x.dtype())
}

operators! {
    /// Gives each of `axes` a new size. The methods `nearest`, `linear`, `cubic`, `lanczos` and `area` place pixels
    /// as OpenCV does, `linear_aligned` keeps the first and last pixels' centres, and `bins` averages whole pixels.
    fn resize(x: &Tensor, axes: &[i64], sizes: &[i64], method: &str) -> Tensor {
        let (axes, sizes) = (shape::axes("resize", axes, x.rank())?, shape::from_sizes("resize", sizes)?);
        ensure!(axes.len() == sizes.len(), Value, "resize: {} axes cannot take {} sizes", axes.len(), sizes.len());
        let mut steps = axes.iter().zip(&sizes).rev();
        let mut work = |x: &Tensor| steps.try_fold(x.clone(), |x, (&axis, &new)| resized_along(&x, axis, new, method));
        if method == "nearest" { work(x) } else { in_floats(x, work) }
    }

    /// Interpolates `[batch, channels, height, width]` at the points `[batch, 2, ..]`, which are x then y, from -1 at
    /// the first pixel's centre to 1 at the last one's. Outside the image there are zeros.
    fn grid_sample(x: &Tensor, grid: &Tensor) -> Tensor {
        const NAME: &str = "grid_sample";
        x.check_float(NAME)?;
        x.check_matches(NAME, grid)?;
        let (images, points) = (Tuple(x.shape()), Tuple(grid.shape()));
        let fit = x.rank() == 4 && !x.is_empty() && grid.rank() == 4 && points.0[..2] == [images.0[0], 2];
        ensure!(fit, Value, "{NAME}: images of shape {images} cannot take a grid of shape {points}");
        let [batch, channels, height, width] = [0, 1, 2, 3].map(|axis| images.0[axis]);
        // The two pixels around each point along an axis, with their weights.
        let neighbours = |coordinate: usize, size: usize| -> Result<Vec<(Tensor, Tensor)>> {
            let given = grid.narrow(1, crate::layout::Span::run(coordinate, 1)).cast(x.dtype().max(DType::F32))?;
            let at = given.reshape(&[batch, points.0[2], points.0[3], 1])?.add(1.0)?.mul((size - 1) as f64 / 2.0)?;
            let before = super::floor(&at.detach())?;
            let sides = [(before.clone(), at.sub(&before)?.sub_from(1.0)?), (before.add(1.0)?, at.sub(&before)?)];
            let inside = |(pixel, weight): (Tensor, Tensor)| {
                let nearest = pixel.max(0.0)?.min(size as f64 - 1.0)?;
                Ok((nearest.cast(DType::I64)?, weight.or_else(&nearest.equal(pixel)?, 0.0)?))
            };
            sides.into_iter().map(inside).collect()
        };
        let (columns, rows) = (neighbours(0, width)?, neighbours(1, height)?);
        let image_rows = positions(batch, 0, 4, x.device)?.mul(height as f64)?;
        x.widened(|x| {
            let pixels = x.permute(&[0, 2, 3, 1])?.reshape(&[batch * height * width, channels])?;
            let mut total = x.full_as(0.0, &[]);
            for ((row, down), (column, across)) in rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column))) {
                let index = image_rows.add(row)?.mul(width as f64)?.add(column)?;
                let read = super::take(&pixels, &index.reshape(&index.shape()[..3])?, 0, "clip")?;
                total = total.add(read.mul(down.mul(across)?)?)?;
            }
            total.permute(&[0, 3, 1, 2])
        })
    }
}
