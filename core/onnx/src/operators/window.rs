//! How a kernel slides, which convolution and pooling read from the same attributes.

use crate::arranging::{Arranging, Span};
use crate::call::Call;
use gradbook_core::shape::Tuple;
use gradbook_core::{Result, Scalar, Tensor, ensure};

/// Far above any real kernel, stride or padding, and low enough that their products cannot overflow.
const MAX_SETTING: i64 = 1 << 15;

/// Each list has a number for each spatial axis.
pub struct Window {
    pub kernel: Vec<i64>,
    pub strides: Vec<i64>,
    pub dilations: Vec<i64>,
    pub before: Vec<i64>,
    pub after: Vec<i64>,
    /// The attribute `auto_pad`.
    pub automatic: &'static str,
}

/// An attribute of `count` numbers, each at least `least`, which is also their default.
pub fn per_axis(call: &Call, name: &str, count: usize, least: i64) -> Result<Vec<i64>> {
    checked(name, call.ints(name).unwrap_or_else(|| vec![least; count]), count, least)
}

fn checked(name: &str, numbers: Vec<i64>, count: usize, least: i64) -> Result<Vec<i64>> {
    let fits = numbers.len() == count && numbers.iter().all(|number| (least..=MAX_SETTING).contains(number));
    ensure!(fits, Value, "{name} must be {count} numbers from {least} to {MAX_SETTING}, not {}", Tuple(&numbers));
    Ok(numbers)
}

impl Window {
    /// With the padding that is stated, and none that is automatic.
    pub fn stated(call: &Call, kernel: Vec<i64>, rank: usize) -> Result<Self> {
        ensure!(
            call.ints("kernel_shape").is_none_or(|stated| stated == kernel),
            Value,
            "kernel_shape is not its weights'"
        );
        let automatic = call.choice("auto_pad", &["NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"])?;
        let mut before = if automatic == "NOTSET" { per_axis(call, "pads", 2 * rank, 0)? } else { vec![0; 2 * rank] };
        Ok(Self {
            kernel: checked("the kernel", kernel, rank, 1)?,
            strides: per_axis(call, "strides", rank, 1)?,
            dilations: per_axis(call, "dilations", rank, 1)?,
            after: before.split_off(rank),
            before,
            automatic,
        })
    }

    /// For an input of these spatial sizes.
    pub fn over(call: &Call, kernel: Vec<i64>, sizes: &[i64]) -> Result<Self> {
        let mut window = Self::stated(call, kernel, sizes.len())?;
        for (axis, size) in sizes.iter().enumerate() {
            if window.is_same() {
                let last_start = (size - 1).max(0) / window.strides[axis] * window.strides[axis];
                window.share(axis, (last_start + window.extent(axis) - size).max(0));
            }
            let room = size + window.before[axis] + window.after[axis];
            let slack = if call.flag("ceil_mode") { window.strides[axis] - 1 } else { 0 };
            ensure!(
                room + slack >= window.extent(axis),
                Value,
                "its kernel is larger than the padded sizes {}",
                Tuple(sizes)
            );
        }
        Ok(window)
    }

    pub fn is_same(&self) -> bool {
        self.automatic.starts_with("SAME")
    }

    /// Splits a total padding between the two ends.
    pub fn share(&mut self, axis: usize, total: i64) {
        self.before[axis] =
            if self.automatic == "SAME_UPPER" { total.div_euclid(2) } else { total - total.div_euclid(2) };
        self.after[axis] = total - self.before[axis];
    }

    /// How many positions lie from the kernel's first tap to its last.
    pub fn extent(&self, axis: usize) -> i64 {
        (self.kernel[axis] - 1) * self.dilations[axis] + 1
    }

    /// How many whole windows fit along an axis.
    pub fn count(&self, axis: usize, size: i64) -> i64 {
        (size + self.before[axis] + self.after[axis] - self.extent(axis)).div_euclid(self.strides[axis]) + 1
    }

    /// The size that `count` windows cover, with its padding.
    pub fn covered(&self, axis: usize, count: i64) -> i64 {
        (count - 1) * self.strides[axis] + self.extent(axis)
    }

    /// What one tap meets in each of `count` windows, along a spatial axis of a padded tensor.
    pub fn tap(&self, x: &Tensor, axis: usize, tap: i64, count: i64) -> Result<Tensor> {
        x.cut(2 + axis, Span { start: tap * self.dilations[axis], step: self.strides[axis], count })
    }

    pub fn padded(&self, x: &Tensor, value: Scalar) -> Result<Tensor> {
        x.bordered(&self.before, &self.after, "constant", value)
    }
}
