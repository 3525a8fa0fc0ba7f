//! Reads and writes PNG and JPEG files.

use crate::layout::Span;
use crate::{DType, Device, Error, Result, Tensor, bail, ensure, ops};
use std::io::Cursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

/// The most that a picture may expand to.
const MAX_BYTES: usize = 1 << 30;

pub(super) struct Picture {
    /// Height, width and channels: grey or RGB, then any alpha.
    shape: [usize; 3],
    levels: Vec<u8>,
    /// As EXIF numbers them: 1 is upright.
    orientation: u16,
}

fn damaged(format: &str, cause: impl std::fmt::Display) -> Error {
    Error::Value(format!("the {format} file is damaged or incomplete: {}", cause.to_string().trim()))
}

/// Refuses, before anything is allocated, a picture that is too large or needs more than the file's bytes.
fn check_size(format: &str, bytes: Option<usize>, least_file: u64, file: &[u8]) -> Result<usize> {
    if least_file > file.len() as u64 {
        return Err(damaged(format, "it is too short for the size in its header"));
    }
    ensure!(bytes.is_some_and(|bytes| bytes <= MAX_BYTES), Value, "the picture expands to more than {MAX_BYTES} bytes");
    Ok(bytes.unwrap_or_default())
}

fn from_png(file: &[u8]) -> Result<Picture> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(|error| damaged("PNG", error))?;
    // Deflate shrinks by 1,032 times at most.
    let least_file = u64::from(reader.info().height).saturating_mul(reader.info().raw_row_length() as u64) / 1032;
    let mut levels = vec![0; check_size("PNG", reader.output_buffer_size(), least_file, file)?];
    let frame = reader.next_frame(&mut levels).map_err(|error| damaged("PNG", error))?;
    levels.truncate(frame.buffer_size());
    Ok(Picture {
        shape: [frame.height as usize, frame.width as usize, frame.color_type.samples()],
        levels,
        orientation: 1,
    })
}

fn from_jpeg(file: &[u8], channels: Option<usize>) -> Result<Picture> {
    let options = DecoderOptions::default().set_strict_mode(true).set_max_width(1 << 16).set_max_height(1 << 16);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(Cursor::new(file), options);
    decoder.decode_headers().map_err(|error| damaged("JPEG", error))?;
    let stored = decoder.input_colorspace();
    let grey = stored == Some(ColorSpace::Luma) || (channels == Some(1) && stored == Some(ColorSpace::YCbCr));
    let wanted = if grey { ColorSpace::Luma } else { ColorSpace::RGB };
    let mut decoder =
        zune_jpeg::JpegDecoder::new_with_options(Cursor::new(file), options.jpeg_set_out_colorspace(wanted));
    decoder.decode_headers().map_err(|error| damaged("JPEG", error))?;
    let (width, height) = decoder.dimensions().ok_or_else(|| damaged("JPEG", "it has no frame"))?;
    // Each block of 64 pixels takes at least a bit.
    check_size("JPEG", decoder.output_buffer_size(), width as u64 * height as u64 / 512, file)?;
    let levels = decoder.decode().map_err(|error| damaged("JPEG", error))?;
    let orientation = decoder.exif().and_then(|exif| exif_orientation(exif)).unwrap_or(1);
    Ok(Picture { shape: [height, width, wanted.num_components()], levels, orientation })
}

/// Tag 274 of the first directory of an EXIF block, which is laid out as a TIFF file.
fn exif_orientation(tiff: &[u8]) -> Option<u16> {
    let number = |at: usize, width: usize| {
        let (bytes, append) =
            (tiff.get(at..at.checked_add(width)?)?.iter(), |total: usize, &byte| total << 8 | usize::from(byte));
        Some(if tiff.starts_with(b"II") { bytes.rfold(0, append) } else { bytes.fold(0, append) })
    };
    let directory = number(4, 4)?;
    let entry =
        (0..number(directory, 2)?).map(|entry| directory + 2 + 12 * entry).find(|&at| number(at, 2) == Some(274))?;
    number(entry + 8, 2).map(|value| value as u16)
}

impl Picture {
    /// All of decoding that needs no engine, so any thread may do it.
    pub(super) fn read(file: &[u8], channels: Option<usize>) -> Result<Self> {
        ensure!(matches!(channels, None | Some(1 | 3)), Value, "a picture is decoded to 1 or 3 channels");
        let picture = match file {
            [0x89, b'P', b'N', b'G', ..] => from_png(file)?,
            [0xff, 0xd8, ..] => from_jpeg(file, channels)?,
            _ => bail!(Value, "not a PNG or JPEG file"),
        };
        let [height, width, stored] = picture.shape;
        ensure!(
            picture.levels.len() == height * width * stored,
            Unsupported,
            "the picture's colour space is not supported"
        );
        let Some(channels) = channels else { return Ok(Self { orientation: 1, ..picture }) };
        let pixels = picture.levels.chunks_exact(stored);
        let luma = |rgb: &[u8]| {
            ((9798 * u32::from(rgb[0]) + 19235 * u32::from(rgb[1]) + 3735 * u32::from(rgb[2])) >> 15) as u8
        };
        let levels: Vec<u8> = match (stored, channels) {
            _ if stored == channels => picture.levels,
            (1 | 2, _) => pixels.flat_map(|pixel| std::iter::repeat_n(pixel[0], channels)).collect(),
            (_, 1) => pixels.map(luma).collect(),
            _ => pixels.flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect(),
        };
        Ok(Self { shape: [height, width, channels], levels, orientation: picture.orientation })
    }

    pub(super) fn upright(&self, device: Device) -> Result<Tensor> {
        let [height, width, _] = self.shape;
        let mut image = Tensor::from_bytes(&self.levels, DType::U8, &self.shape, device)?;
        for (axis, size, flipped_by) in [(0, height, [3, 4, 6, 7]), (1, width, [2, 3, 7, 8])] {
            if flipped_by.contains(&self.orientation) {
                image = image.narrow(axis, Span { start: size - 1, step: -1, count: size });
            }
        }
        if (5..=8).contains(&self.orientation) { ops::transpose(&image, Some(&[1, 0, 2])) } else { Ok(image) }
    }
}

/// `[height, width, channels]` of uint8. With a number of `channels`, 1 or 3, the picture is also turned upright.
pub fn decode(file: &[u8], channels: Option<usize>, device: Device) -> Result<Tensor> {
    Picture::read(file, channels)?.upright(device)
}

/// A PNG file of `[height, width, channels]` levels: grey or RGB, then any alpha.
pub fn encode_png(levels: &[u8], shape: &[usize]) -> Result<Vec<u8>> {
    use png::ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};
    let &[height, width, channels @ 1..=4] = shape else {
        bail!(Value, "a picture needs a height, a width, and 1 to 4 channels")
    };
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color([Grayscale, GrayscaleAlpha, Rgb, Rgba][channels - 1]);
    let written =
        encoder.write_header().and_then(|mut writer| writer.write_image_data(levels).and_then(|()| writer.finish()));
    written.map_err(|error| Error::Value(format!("cannot write the picture as PNG: {error}")))?;
    Ok(file)
}

/// A JPEG file of `[height, width, channels]` levels: grey, RGB, or RGB and an alpha that is dropped.
pub fn encode_jpeg(levels: &[u8], shape: &[usize], quality: u8) -> Result<Vec<u8>> {
    use jpeg_encoder::{ColorType, Encoder, SamplingFactor};
    let &[height @ 1..=0xffff, width @ 1..=0xffff, channels @ (1 | 3 | 4)] = shape else {
        bail!(Value, "a JPEG picture needs a height and a width from 1 to 65535, and 1, 3 or 4 channels")
    };
    let colours = match channels {
        1 => ColorType::Luma,
        3 => ColorType::Rgb,
        _ => ColorType::Rgba,
    };
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, quality);
    // As OpenCV does, at any quality.
    encoder.set_sampling_factor(SamplingFactor::F_2_2);
    let written = encoder.encode(levels, width as u16, height as u16, colours);
    written.map_err(|error| Error::Value(format!("cannot write the picture as JPEG: {error}")))?;
    Ok(file)
}
