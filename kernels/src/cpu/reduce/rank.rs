//! Turns `ArgMax` and `ArgMin` into the maximum of integers, which may then be taken in any order.

/// An element's merit in the high word, and the complement of its number in the low, so that the first wins ties.
pub(in crate::cpu) type Ranked = u128;

pub(in crate::cpu) trait Merit {
    /// Grows with the value if the greatest is wanted, and shrinks with it if not. NaN beats every number.
    fn merit(self, greatest: bool) -> u64;
}

impl Merit for i64 {
    fn merit(self, greatest: bool) -> u64 {
        (if greatest { self } else { !self } ^ i64::MIN) as u64
    }
}

impl Merit for f64 {
    fn merit(self, greatest: bool) -> u64 {
        let magnitude = self.abs().to_bits() as i64;
        if self.is_nan() { u64::MAX } else { if self < 0.0 { -magnitude } else { magnitude }.merit(greatest) }
    }
}

pub(in crate::cpu) fn rank(value: impl Merit, element: usize, greatest: bool) -> Ranked {
    Ranked::from(value.merit(greatest)) << 64 | Ranked::from(!(element as u64))
}

pub(super) fn element(ranked: Ranked) -> usize {
    !(ranked as u64) as usize
}
