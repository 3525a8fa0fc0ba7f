//! Pools regions of interest to grids of one size. A region is an image's number, then left, top, right and bottom.
//!
//! The host works out which pixels each cell reads. The reading is done by other operators, which give the gradient.

use super::registry::operators;
use super::window::setting;
use crate::shape::{self, Tuple};
use crate::{DType, Device, Result, Tensor, bail, ensure};
use std::collections::BTreeMap;
use std::ops::Range;

/// Far above any real count of samples along a cell.
const MAX_SAMPLES: f32 = 65536.0;

struct Region {
    /// `None` for a negative number, which marks a region that is only padding.
    image: Option<usize>,
    /// The first and last edge, vertically and then horizontally, in pixels.
    edges: [[f32; 2]; 2],
}

/// The images' shape, the regions, and the result's shape.
fn checked(name: &str, x: &Tensor, regions: &Tensor, size: &[i64], scale: f64) -> Result<([usize; 4], Vec<Region>, [usize; 4])> {
    x.check_float(name)?;
    let (&[batch, channels, height, width], &[count, 5]) = (x.shape(), regions.shape()) else {
        let (images, regions) = (Tuple(x.shape()), Tuple(regions.shape()));
        bail!(Value, "{name}: needs a batch of images and regions of five numbers, not shapes {images} and {regions}");
    };
    let [rows, columns] = setting(name, "the pooled size", size, 2, 1)?;
    let pooled = [count, channels, rows, columns];
    let fits = |len: usize| i32::try_from(len).is_ok();
    ensure!(fits(x.len()) && fits(shape::checked_len(&pooled)?), Unsupported, "{name}: takes fewer than 2^31 elements");
    ensure!(!x.is_empty(), Value, "{name}: the images, of shape {}, are empty", Tuple(x.shape()));
    let region = |numbers: &[f32]| {
        ensure!(numbers[0] < batch as f32, Index, "{name}: a region names image {} of {batch}", numbers[0]);
        let edges = [[2, 4], [1, 3]].map(|ends| ends.map(|at| numbers[at] * scale as f32));
        Ok(Region { image: (numbers[0] >= 0.0).then_some(numbers[0] as usize), edges })
    };
    Ok(([batch, channels, height, width], regions.to_vec()?.chunks(5).map(region).collect::<Result<_>>()?, pooled))
}

/// The whole pixels that each of `cells` touches along an axis of `size`.
fn spans(edges: [f32; 2], cells: usize, size: usize) -> Vec<Range<usize>> {
    let [first, last] = edges.map(f32::round);
    let step = (last - first + 1.0).max(1.0) / cells as f32;
    let pixel = |offset: f32| ((first + offset) as usize).min(size);
    (0..cells).map(|cell| pixel((cell as f32 * step).floor())..pixel(((cell + 1) as f32 * step).ceil())).collect()
}

/// For each of `cells` along an axis of `size`, each pixel's weight in the mean of its interpolated samples.
fn weights(edges: [f32; 2], cells: usize, size: usize, samples: Option<i64>, aligned: bool) -> Vec<BTreeMap<usize, f32>> {
    let (first, extent) = if aligned { (edges[0] - 0.5, edges[1] - edges[0]) } else { (edges[0], (edges[1] - edges[0]).max(1.0)) };
    let step = extent / cells as f32;
    let samples = samples.map_or(step.ceil(), |count| count as f32).min(MAX_SAMPLES);
    let of_cell = |cell: usize| {
        let mut weights = BTreeMap::new();
        let points = (0..samples as usize).map(|at| first + cell as f32 * step + (at as f32 + 0.5) * step / samples);
        for point in points.filter(|point| (-1.0..=size as f32).contains(point)) {
            let point = point.clamp(0.0, (size - 1) as f32);
            for (pixel, share) in [(point as usize, 1.0 - point.fract()), (point as usize + 1, point.fract())] {
                *weights.entry(pixel.min(size - 1)).or_default() += share / samples;
            }
        }
        weights
    };
    (0..cells).map(of_cell).collect()
}

operators! {
    /// The greatest pixel in each cell, or 0 if it has none. `scale` turns the regions' coordinates into pixels.
    fn roi_pooling(x: &Tensor, regions: &Tensor, size: &[i64], scale: f64) -> Tensor {
        let ([_, channels, height, width], regions, pooled) = checked("roi_pooling", x, regions, size, scale)?;
        let mut winners = Tensor::full(crate::Scalar::Int(-1), DType::I32, &pooled, Device::Host)?.to_vec::<i32>()?;
        let (pixels, cells) = (x.to_vec::<f64>()?, pooled[2] * pooled[3]);
        for (region, winners) in regions.iter().zip(winners.chunks_mut(channels * cells)) {
            let Some(image) = region.image else { continue };
            let (down, across) = (spans(region.edges[0], pooled[2], height), spans(region.edges[1], pooled[3], width));
            for (at, winner) in winners.iter_mut().enumerate() {
                let (top, cell) = ((image * channels + at / cells) * height, at % cells);
                let line = |row: usize| across[cell % pooled[3]].clone().map(move |column| (top + row) * width + column);
                let best = down[cell / pooled[3]].clone().flat_map(line).reduce(|a, b| if pixels[b] > pixels[a] { b } else { a });
                *winner = best.map_or(-1, |pixel| pixel as i32);
            }
        }
        let winners = Tensor::from_slice(&winners, &pooled, x.device)?;
        super::take(&x.reshape(&[x.len()])?, &winners, 0, "clip")?.or_else(&winners.ge(0.0)?, 0.0)
    }

    /// The mean of bilinear samples in each cell: `samples` each way, or else about one a pixel. With `aligned`,
    /// a pixel's centre lies half a unit past its number.
    fn roi_align(x: &Tensor, regions: &Tensor, size: &[i64], scale: f64, samples: Option<i64>, aligned: bool) -> Tensor {
        let ([batch, channels, height, width], regions, pooled) = checked("roi_align", x, regions, size, scale)?;
        let (mut shares, mut pixels, mut starts) = (Vec::<f32>::new(), Vec::<i32>::new(), vec![0i64]);
        for Region { image, edges } in regions {
            let across = weights(edges[1], pooled[3], width, samples, aligned);
            for rows in weights(edges[0], pooled[2], height, samples, aligned) {
                for columns in &across {
                    for (image, (row, row_share)) in rows.iter().filter_map(|row| Some((image?, row))) {
                        shares.extend(columns.values().map(|share| share * row_share));
                        pixels.extend(columns.keys().map(|column| ((image * height + row) * width + column) as i32));
                    }
                    starts.push(pixels.len() as i64);
                }
            }
        }
        let by_pixel = super::transpose(x, Some(&[0, 2, 3, 1]))?.reshape(&[batch * height * width, channels])?;
        let shares = x.uploaded(&shares, &[shares.len()], x.dtype())?;
        let pixels = Tensor::from_slice(&pixels, &[pixels.len()], Device::Host)?;
        let cells = super::csr_dot(&by_pixel, &shares, &pixels, &Tensor::from_slice(&starts, &[starts.len()], Device::Host)?, None)?;
        super::transpose(&cells.reshape(&[pooled[0], pooled[2], pooled[3], channels])?, Some(&[0, 3, 1, 2]))
    }
}
