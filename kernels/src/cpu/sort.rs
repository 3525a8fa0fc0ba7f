//! Sorts the lines of an array. NaN sorts last, and equal elements keep their order.

use super::threads;
use crate::Element;

/// Below this length, comparing beats counting digits.
const SHORTEST_RADIX_SORT: usize = 192;
/// Of one element, in the units of [`threads::split`].
const COST: usize = 200;

pub trait Sortable: Element {
    type Key: radsort::Key + Ord + Copy;

    /// An integer that orders as the value does.
    fn key(self) -> Self::Key;
}

macro_rules! sortable {
    ($($float:ty => $integer:ty),*) => {$(
        impl Sortable for $integer {
            type Key = Self;

            fn key(self) -> Self {
                self
            }
        }

        impl Sortable for $float {
            type Key = $integer;

            fn key(self) -> $integer {
                // Adding zero turns -0 into 0.
                let bits = (self + 0.0).to_bits() as $integer;
                let below_zero = (bits >> (<$integer>::BITS - 1)) & <$integer>::MAX;
                if self.is_nan() { <$integer>::MAX } else { bits ^ below_zero }
            }
        }
    )*};
}
sortable!(f32 => i32, f64 => i64);

/// Sorts each run of `len` elements.
pub fn sort_lines<T: Sortable>(elements: &mut [T], len: usize) {
    threads::for_chunks(elements, len, COST, |_, lines| {
        for line in lines.chunks_exact_mut(len) {
            if len < SHORTEST_RADIX_SORT {
                line.sort_by_key(|value| value.key());
            } else {
                radsort::sort_by_key(line, |value| value.key());
            }
        }
    });
}

/// The positions of the `count` least elements of each run of `len`, in order. `len` fits 32 bits.
pub fn least_of_lines<T: Sortable>(elements: &[T], len: usize, count: usize) -> Vec<i64> {
    let mut order = vec![0; elements.len() / len * count];
    threads::for_chunks(&mut order, count, COST.saturating_mul(len / count), |first, orders| {
        let mut pairs: Vec<(T::Key, u32)> = Vec::with_capacity(len);
        for (line, order) in elements[first * len..].chunks_exact(len).zip(orders.chunks_exact_mut(count)) {
            pairs.clear();
            pairs.extend(line.iter().enumerate().map(|(position, value)| (value.key(), position as u32)));
            if len >= SHORTEST_RADIX_SORT && count > len / 4 {
                radsort::sort_by_key(&mut pairs, |pair| pair.0);
            } else {
                pairs.select_nth_unstable(count - 1).0.sort_unstable();
            }
            order.iter_mut().zip(&pairs).for_each(|(position, pair)| *position = pair.1.into());
        }
    });
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_sort_as_a_stable_comparison_sorts_them() {
        let mut rng = fastrand::Rng::with_seed(1);
        let special = [f32::NAN, -f32::NAN, 0.0, -0.0, f32::INFINITY, f32::NEG_INFINITY, 1.0, -1e-40];
        for _ in 0..60 {
            let (lines, len) = (rng.usize(1..9), rng.usize(1..700));
            let draw = |_| if rng.bool() { rng.choice(special).unwrap() } else { rng.f32() - 0.5 };
            let values: Vec<f32> = (0..lines * len).map(draw).collect();
            let (count, mut sorted) = (rng.usize(1..=len), values.clone());
            sort_lines(&mut sorted, len);
            let least = least_of_lines(&values, len, count);
            for (number, line) in values.chunks(len).enumerate() {
                let mut order: Vec<usize> = (0..len).collect();
                order
                    .sort_by(|&a, &b| line[a].partial_cmp(&line[b]).unwrap_or(line[a].is_nan().cmp(&line[b].is_nan())));
                let bits = sorted[number * len..][..len].iter().map(|value| value.to_bits());
                assert!(bits.eq(order.iter().map(|&at| line[at].to_bits())));
                assert!(least[number * count..][..count].iter().zip(order).all(|(&got, wanted)| got == wanted as i64));
            }
        }
    }
}
