//! Convolution and its gradients as matrix products, one for each group of channels. No patch is ever copied out.

use super::builder::Axis;
use super::product::{Destination, Operand, Product, linear};
use crate::ir::{ConvGeometry, View};

fn area(size: [usize; 2]) -> usize {
    size[0] * size[1]
}

/// The input and the output channels of one group.
fn channels(geometry: &ConvGeometry) -> (usize, usize) {
    (geometry.in_channels / geometry.groups, geometry.out_channels / geometry.groups)
}

/// Axes over images or channels, and then over a grid of pixels in each.
fn grid(planes: Axis<3>, size: [usize; 2], steps: [isize; 2]) -> Vec<Axis<3>> {
    vec![planes, (size[0], [0, steps[0], 0]), (size[1], [0, 0, steps[1]])]
}

fn matrices(view: &View, group_step: usize, lines: Axis<3>, depth: Vec<Axis<3>>) -> Operand<'_> {
    Operand { view, origin: [0; 3], batch_step: group_step.cast_signed(), lines: vec![lines], depth, image: None }
}

/// The patches of `x`, with a line for each output pixel and a step of depth for each weight of a filter.
fn patches<'a>(geometry: &ConvGeometry, x: &'a View) -> Operand<'a> {
    let (inputs, plane) = (channels(geometry).0, area(geometry.input));
    let [stride, dilation, padding] =
        [geometry.stride, geometry.dilation, geometry.padding].map(|pair| pair.map(usize::cast_signed));
    Operand {
        view: x,
        origin: [0, -padding[0], -padding[1]],
        batch_step: (inputs * plane).cast_signed(),
        lines: grid(linear(geometry.batch, geometry.in_channels * plane), geometry.output(), stride),
        depth: grid(linear(inputs, plane), geometry.window, dilation),
        image: Some(geometry.input),
    }
}

pub fn forward<'a>(geometry: &ConvGeometry, operands: &'a [View]) -> Product<'a> {
    let (inputs, outputs) = channels(geometry);
    let (filter, plane) = (inputs * area(geometry.window), area(geometry.output()));
    let columns = vec![(geometry.batch, [(geometry.out_channels * plane).cast_signed()]), (plane, [1])];
    Product {
        batches: geometry.groups,
        a: matrices(&operands[1], outputs * filter, linear(outputs, filter), vec![linear(filter, 1)]),
        b: patches(geometry, &operands[0]),
        destination: Destination { origin: 0, batch_step: outputs * plane, row_step: plane, columns },
    }
}

pub fn weight_gradient<'a>(geometry: &ConvGeometry, operands: &'a [View]) -> Product<'a> {
    let (inputs, outputs) = channels(geometry);
    let plane = area(geometry.output());
    let pixels = vec![linear(geometry.batch, geometry.out_channels * plane), linear(plane, 1)];
    let patches = patches(geometry, &operands[1]);
    Product {
        batches: geometry.groups,
        a: matrices(&operands[0], outputs * plane, linear(outputs, plane), pixels),
        b: Operand { lines: patches.depth, depth: patches.lines, ..patches },
        destination: Destination::dense(outputs, inputs * area(geometry.window)),
    }
}

/// Along one axis, the input pixels that lie whole strides apart. The same taps of the window reach them all.
#[derive(Clone, Copy)]
struct Phase {
    first_pixel: usize,
    pixels: usize,
    first_tap: usize,
    taps: usize,
    tap_step: usize,
    /// The output that the first tap joins to the first pixel, and how it moves from tap to tap.
    first_output: isize,
    output_step: isize,
}

fn phases(geometry: &ConvGeometry, axis: usize) -> impl Iterator<Item = Phase> + use<> {
    let ConvGeometry { input, window, stride, padding, dilation, .. } = *geometry;
    let [input, window, stride, padding, dilation] = [input, window, stride, padding, dilation].map(|pair| pair[axis]);
    (0..stride.min(input)).map(move |first_pixel| {
        let start_of = |tap: usize| (first_pixel + padding).cast_signed() - (tap * dilation).cast_signed();
        let taps: Vec<usize> = (0..window).filter(|&tap| start_of(tap) % stride.cast_signed() == 0).collect();
        let first_tap = taps.first().copied().unwrap_or(0);
        let tap_step = taps.get(1).map_or(0, |second| second - first_tap);
        Phase {
            first_pixel,
            pixels: (input - first_pixel).div_ceil(stride),
            first_tap,
            taps: taps.len(),
            tap_step,
            first_output: start_of(first_tap) / stride.cast_signed(),
            output_step: -(tap_step * dilation / stride).cast_signed(),
        }
    })
}

/// A product for each pair of phases, so that a stride adds no multiplications by zero.
pub fn input_gradient<'a>(geometry: &'a ConvGeometry, operands: &'a [View]) -> impl Iterator<Item = Product<'a>> {
    let (inputs, outputs) = channels(geometry);
    let (window, input_plane, output_plane) = (area(geometry.window), area(geometry.input), area(geometry.output()));
    let (window_width, width) = (geometry.window[1], geometry.input[1]);
    let pairs = phases(geometry, 0).flat_map(|down| phases(geometry, 1).map(move |across| (down, across)));
    pairs.map(move |(down, across)| {
        let taps = vec![
            linear(outputs, inputs * window),
            linear(down.taps, down.tap_step * window_width),
            linear(across.taps, across.tap_step),
        ];
        let weights = Operand {
            origin: [(down.first_tap * window_width + across.first_tap).cast_signed(), 0, 0],
            ..matrices(&operands[1], outputs * inputs * window, linear(inputs, window), taps)
        };
        let images = linear(geometry.batch, geometry.out_channels * output_plane);
        let dy = Operand {
            view: &operands[0],
            origin: [0, down.first_output, across.first_output],
            batch_step: (outputs * output_plane).cast_signed(),
            lines: grid(images, [down.pixels, across.pixels], [1, 1]),
            depth: grid(
                linear(outputs, output_plane),
                [down.taps, across.taps],
                [down.output_step, across.output_step],
            ),
            image: Some(geometry.output()),
        };
        let columns = [
            (geometry.batch, geometry.in_channels * input_plane),
            (down.pixels, geometry.stride[0] * width),
            (across.pixels, geometry.stride[1]),
        ];
        let destination = Destination {
            origin: down.first_pixel * width + across.first_pixel,
            batch_step: inputs * input_plane,
            row_step: input_plane,
            columns: columns.map(|(size, step)| (size, [step.cast_signed()])).to_vec(),
        };
        Product { batches: geometry.groups, a: weights, b: dy, destination }
    })
}
