//! Operators on pictures, whose last three axes are height, width and channels, with levels from 0 to 255.

use super::registry::operators;
use super::resample::in_floats;
use crate::layout::Span;
use crate::shape::{self, Tuple};
use crate::{DType, Device, Result, Scalar, Tensor, bail, data, ensure};
use gradbook_kernels::cpu::{Resizing, resize_bytes};

/// Linear resizing of uint8 on the host. Each frame is the left, top, width and height of a part of a picture.
fn resized_bytes(pictures: &Tensor, frames: &[[usize; 4]], size: [usize; 2]) -> Result<Tensor> {
    let old @ [count, _, _, channels] = [0, 1, 2, 3].map(|axis| pictures.shape()[axis]);
    let shape = [count, size[0], size[1], channels];
    // Refuses a size that would not fit in memory.
    Tensor::full(Scalar::Int(0), DType::U8, &shape, Device::Host)?;
    let resizings: Vec<_> = frames.iter().map(|&frame| Resizing::new(frame, size, channels)).collect();
    Tensor::from_bytes(&resize_bytes(&pictures.to_bytes()?, old, &resizings), DType::U8, &shape, pictures.device)
}

/// The channels of RGB pictures, and `amounts` shaped to give one to each picture or one to all.
fn colours(name: &str, x: &Tensor, amounts: &Tensor) -> Result<(Vec<Tensor>, Tensor)> {
    let fit = x.rank() >= 3 && matches!(x.shape()[x.rank() - 1], 1 | 3);
    ensure!(fit, Value, "{name}: needs pictures with 1 or 3 channels last, not shape {}", Tuple(x.shape()));
    let (last, leading) = (x.rank() - 1, &x.shape()[..x.rank() - 3]);
    let amounts = amounts.cast(x.dtype())?.broadcast(leading)?.reshape(&[leading, &[1; 3]].concat())?;
    Ok(((0..x.shape()[last]).map(|channel| x.narrow(last, Span::run(channel, 1))).collect(), amounts))
}

operators! {
    /// A PNG or JPEG file's pixels as uint8, with 1 channel for grey, 3 for RGB, or by default as many as it has.
    @host fn decode_image(file: &Tensor, channels: Option<i64>) -> Tensor {
        ensure!(file.dtype() == DType::U8, Type, "decode_image: the file must be given as uint8, not {}", file.dtype());
        data::image::decode(&file.to_bytes()?, channels.map(|count| count as usize), file.device)
    }

    /// The bytes of a PNG file that holds a uint8 picture.
    @host fn encode_png(x: &Tensor) -> Tensor {
        ensure!(x.dtype() == DType::U8, Type, "encode_png: the picture must be uint8, not {}", x.dtype());
        let file = data::image::encode_png(&x.to_bytes()?, x.shape())?;
        Tensor::from_slice(&file, &[file.len()], x.device)
    }

    /// Resizes `[count, height, width, channels]` as `resize` does. `frames` is the left, top, width and height of the
    /// part to use: of each picture, or one for all.
    fn resize_pictures(x: &Tensor, height: i64, width: i64, method: &str, frames: Option<&[i64]>) -> Tensor {
        const NAME: &str = "resize_pictures";
        ensure!(x.rank() == 4 && !x.is_empty(), Value, "{NAME}: needs a batch of pictures, not shape {}", Tuple(x.shape()));
        let size = shape::from_sizes(NAME, &[height, width])?;
        ensure!(size.iter().all(|side| (1..=1 << 20).contains(side)), Value, "{NAME}: cannot resize to {}", Tuple(&size));
        let whole = [0, 0, x.shape()[2] as i64, x.shape()[1] as i64];
        let numbers = frames.unwrap_or(&whole).iter().map(|&number| shape::size(NAME, "a frame", number)).collect::<Result<Vec<_>>>()?;
        let (frames, rest) = numbers.as_chunks::<4>();
        ensure!(rest.is_empty() && [1, x.shape()[0]].contains(&frames.len()), Value, "{NAME}: needs one frame, or one for each picture");
        for frame @ [left, top, wide, high] in frames {
            let inside = *wide > 0 && *high > 0 && left + wide <= x.shape()[2] && top + high <= x.shape()[1];
            ensure!(inside, Value, "{NAME}: the frame {} is not inside pictures of shape {}", Tuple(frame), Tuple(x.shape()));
        }
        if method == "linear" && x.dtype() == DType::U8 {
            return resized_bytes(x, frames, [size[0], size[1]]);
        }
        let each = x.shape()[0] / frames.len();
        let parts = frames.iter().enumerate().map(|(number, &[left, top, wide, high])| {
            let part = x.slice(&[Span::run(number, each), Span::run(top, high), Span::run(left, wide), Span::run(0, x.shape()[3])]);
            super::resize(&part, &[1, 2], &[height, width], method)
        });
        super::concatenate(&parts.collect::<Result<Vec<_>>>()?, 0)
    }

    /// Scales each picture's `brightness`, `contrast` or `saturation` by its factor, or turns its `hue` by that
    /// share of the circle.
    fn adjust_colour(x: &Tensor, property: &str, amounts: &Tensor) -> Tensor {
        in_floats(x, |x| {
            let ((channels, amounts), last) = (colours("adjust_colour", x, amounts)?, x.rank() - 1);
            let grey = || match &channels[..] {
                [red, green, blue] => red.mul(0.299)?.add(green.mul(0.587)?)?.add(blue.mul(0.114)?),
                _ => Ok(x.clone()),
            };
            let away_from = |base: Tensor| x.sub(&base)?.mul(&amounts)?.add(base);
            let [red, green, blue] = match (property, &channels[..]) {
                ("brightness", _) => return x.mul(&amounts),
                ("contrast", _) => return away_from(grey()?.mean_over(&[last - 2, last - 1])?),
                ("saturation", _) => return away_from(grey()?),
                ("hue", [red, green, blue]) => [red, green, blue],
                ("hue", _) => return Ok(x.clone()),
                _ => bail!(Value, "adjust_colour: there is no property {property:?}"),
            };
            // A turn keeps each pixel's greatest and least level. The hue is in sixths of the circle.
            let high = red.max(green)?.max(blue)?;
            let range = high.sub(red.min(green)?.min(blue)?)?;
            let sector = |from: f64, a: &Tensor, b: &Tensor| a.sub(b)?.div(range.max(1e-12)?)?.add(from);
            let not_red = sector(2.0, blue, red)?.or_else(&high.equal(green)?, sector(4.0, red, green)?)?;
            let hue = sector(0.0, green, blue)?.or_else(&high.equal(red)?, not_red)?.add(amounts.mul(6.0)?)?;
            let offsets = Tensor::from_slice(&[5f32, 3.0, 1.0], &[3], x.device)?.cast(x.dtype())?;
            let phase = super::remainder(&hue.add(offsets)?, &x.full_as(6.0, &[]))?;
            high.sub(phase.min(phase.sub_from(4.0)?)?.max(0.0)?.min(1.0)?.mul(range)?)
        })
    }

    /// Adds `shift`, which is in floats and broadcasts. Integers are rounded, and uint8 saturates.
    fn shift_levels(x: &Tensor, shift: &Tensor) -> Tensor {
        in_floats(x, |x| x.add(shift.cast(x.dtype())?))
    }
}
