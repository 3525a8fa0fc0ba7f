//! Which taps of the window join which coordinates, along one axis of a convolution.

use crate::ir::ConvGeometry;
use std::ops::Range;

/// One axis of a pass from source images to target images: from `x` to `y`, or `backward` from `dy` to `dx`.
#[derive(Clone, Copy)]
pub struct Axis {
    pub source: usize,
    pub target: usize,
    pub window: usize,
    pub stride: usize,
    pub padding: usize,
    pub dilation: usize,
    pub backward: bool,
}

/// The taps that feed a target coordinate: `count` of them, from tap `first`, which reads coordinate `source`.
#[derive(Clone, Copy, Default)]
pub struct Taps {
    pub first: usize,
    pub count: usize,
    pub source: isize,
}

impl Axis {
    /// Height, then width.
    pub fn both(g: &ConvGeometry, backward: bool) -> [Self; 2] {
        let output = g.output();
        [0, 1].map(|axis| {
            let (source, target) = if backward { (output[axis], g.input[axis]) } else { (g.input[axis], output[axis]) };
            let [window, stride, padding, dilation] =
                [g.window, g.stride, g.padding, g.dilation].map(|pair| pair[axis]);
            Self { source, target, window, stride, padding, dilation, backward }
        })
    }

    /// From one of a coordinate's taps to its next: the step in the window, and the step in the source.
    pub fn steps(&self) -> (usize, isize) {
        if !self.backward {
            return (1, self.dilation as isize);
        }
        let step =
            (1..self.stride).find(|step| (step * self.dilation).is_multiple_of(self.stride)).unwrap_or(self.stride);
        (step, -((step * self.dilation / self.stride) as isize))
    }

    /// The source coordinate that `tap` joins to `target`, if the stride does not skip it. It may be in the padding.
    pub fn source_of(&self, target: usize, tap: usize) -> Option<isize> {
        let (shift, stride) = ((tap * self.dilation) as isize - self.padding as isize, self.stride as isize);
        if !self.backward {
            return Some(target as isize * stride + shift);
        }
        let scaled = target as isize - shift;
        (scaled % stride == 0).then_some(scaled / stride)
    }

    /// The taps of `target` that read within `valid`.
    pub fn taps(&self, target: usize, valid: &Range<isize>) -> Taps {
        let mut taps = (0..self.window)
            .filter_map(|tap| Some((tap, self.source_of(target, tap).filter(|at| valid.contains(at))?)));
        taps.next().map_or_else(Taps::default, |(first, source)| Taps { first, count: 1 + taps.count(), source })
    }

    /// The most source coordinates that so many consecutive `targets` span, padding included.
    pub fn span(&self, targets: usize) -> usize {
        let reach = (self.window - 1) * self.dilation;
        1 + if self.backward { (targets - 1 + reach) / self.stride } else { (targets - 1) * self.stride + reach }
    }
}
