//! Named routines, which each back end implements in its own best way.
//!
//! Results are dense and row-major, and have the dtype of the first operand. Operands are contiguous unless a
//! routine says otherwise, and any of them may have an offset.

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Routine {
    /// `[batch, m, k]` times `[batch, k, n]` gives `[batch, m, n]`. Any strides; F32 or F64.
    Matmul,
    /// Cross-correlates images `x` with weights `w`, giving `y`. F32 or F64, as are its gradients.
    Conv(ConvGeometry),
    /// From `dy` and `w`, gives `dx`.
    ConvInputGradient(ConvGeometry),
    /// From `dy` and `x`, gives `dw`.
    ConvWeightGradient(ConvGeometry),
    /// From `x`, gives `y`. F32 or F64, as is its gradient.
    Pool(PoolGeometry),
    /// From `dy`, and for max pooling `x` too, gives `dx`.
    PoolGradient(PoolGeometry),
    /// From `base: [outer, rows, inner]`, I32 `index: [count]` and `updates: [outer, count, inner]`, gives `base`
    /// with update `j` applied to row `index[j]`, in order of `j`. Indices outside `0..rows` are skipped.
    /// `base` has any strides. I32, I64, F32 or F64.
    Scatter(ScatterMode),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScatterMode {
    Assign,
    Add,
}

/// `x: [batch, in_channels, input..]`, `w: [out_channels, in_channels / groups, window..]` and
/// `y: [batch, out_channels, output..]`. Each pair is height, then width. The padding is zeros, on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ConvGeometry {
    pub batch: usize,
    pub in_channels: usize,
    pub out_channels: usize,
    pub groups: usize,
    pub input: [usize; 2],
    pub window: [usize; 2],
    pub stride: [usize; 2],
    pub padding: [usize; 2],
    pub dilation: [usize; 2],
}

impl ConvGeometry {
    pub fn output(&self) -> [usize; 2] {
        [0, 1].map(|axis| {
            let reach = self.dilation[axis] * (self.window[axis] - 1) + 1;
            (self.input[axis] + 2 * self.padding[axis] - reach) / self.stride[axis] + 1
        })
    }
}

/// `x: [planes, input..]` and `y: [planes, output..]`. Window `i` starts at `i * stride - padding`, and may hang
/// over the far edge. A window that holds no element of `x` gives 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PoolGeometry {
    pub kind: PoolKind,
    pub planes: usize,
    pub input: [usize; 2],
    pub output: [usize; 2],
    pub window: [usize; 2],
    pub stride: [usize; 2],
    pub padding: [usize; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PoolKind {
    /// NaN if any element is NaN. The gradient goes to the first NaN, or else the first greatest element.
    Max,
    /// Divides by the number of the window's elements that lie in `x`.
    Average,
    /// Divides by the number of the window's elements that lie in `x` or its padding.
    AverageWithPadding,
}
