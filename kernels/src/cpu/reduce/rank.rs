//! Turns `ArgMax` and `ArgMin` into the maximum of integers, which may then be taken in any order.

/// An element's merit in the high word, and the complement of its number in the low, so that the first wins ties.
pub(in crate::cpu) type Ranked = u128;

pub(in crate::cpu) trait Merit: Copy {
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

impl Merit for i32 {
    fn merit(self, greatest: bool) -> u64 {
        i64::from(self).merit(greatest)
    }
}

impl Merit for f32 {
    fn merit(self, greatest: bool) -> u64 {
        f64::from(self).merit(greatest)
    }
}

/// The position of the first NaN, or else of the first value that no other `beats`.
#[inline(always)]
#[expect(clippy::eq_op, reason = "only NaN differs from itself")]
pub(super) fn best<T: Copy + PartialOrd>(line: &[T], beats: impl Fn(&T, &T) -> bool) -> usize {
    let (mut best, mut position) = (line[0], 0);
    let (groups, rest) = line.as_chunks::<32>();
    let mut look_through = |best: &mut T, values: &[T], first: usize| {
        for (at, value) in values.iter().enumerate() {
            if *best == *best && (beats(value, best) || value != value) {
                (*best, position) = (*value, first + at);
            }
        }
    };
    // Few groups hold a new best, and asking whether one does takes a few vector instructions.
    for (number, group) in groups.iter().enumerate() {
        if group.iter().fold(false, |found, value| found | beats(value, &best) | (value != value)) {
            look_through(&mut best, group, number * 32);
        }
    }
    look_through(&mut best, rest, groups.len() * 32);
    position
}

pub(in crate::cpu) fn rank(value: impl Merit, element: usize, greatest: bool) -> Ranked {
    Ranked::from(value.merit(greatest)) << 64 | Ranked::from(!(element as u64))
}

pub(super) fn element(ranked: Ranked) -> usize {
    !(ranked as u64) as usize
}
