//! Linear resizing of pictures of bytes, the hot path of data loading.
//!
//! Its fixed-point steps round as OpenCV's do, with which most trained networks were fed.

use super::simd::{Target, with_simd};
use super::threads;
use std::sync::Mutex;

/// The two weights of a mix add up to this.
const WHOLE: i16 = 2048;

/// A new pixel lies between two old ones, of which the second has the weight `share`. At an edge they are one.
#[derive(Clone, Copy)]
struct Mix {
    first: u32,
    second: u32,
    share: i16,
}

/// How a part of a picture becomes a new picture.
pub struct Resizing {
    /// For each byte of a new row, the first byte of an old row that it mixes, and the next pixel's share.
    columns: Vec<(u32, i16)>,
    rows: Vec<Mix>,
}

fn mixes(start: usize, old: usize, new: usize) -> impl Iterator<Item = Mix> {
    (0..new).map(move |at| {
        let centre = (at as f64 + 0.5) * old as f64 / new as f64 - 0.5;
        let [first, second] = [centre, centre + 1.0].map(|place| (start + (place as usize).min(old - 1)) as u32);
        Mix { first, second, share: ((centre - centre.floor()) * f64::from(WHOLE)).round_ties_even() as i16 }
    })
}

impl Resizing {
    /// From the part at a left, top, width and height, to a height and width. None of the sizes is zero.
    pub fn new([left, top, old_width, old_height]: [usize; 4], [height, width]: [usize; 2], channels: usize) -> Self {
        let by_channel = |Mix { first, second, share }: Mix| {
            let share = if first == second { 0 } else { share };
            (0..channels as u32).map(move |at| (first * channels as u32 + at, share))
        };
        Self {
            columns: mixes(left, old_width, width).flat_map(by_channel).collect(),
            rows: mixes(top, old_height, height).collect(),
        }
    }
}

/// Rows that have been resized across, and the scratch space for that.
struct Lines {
    /// Each old byte with the next pixel's in its high half, so that one load fetches both.
    neighbours: Vec<u32>,
    fetched: Vec<u32>,
    shares: Vec<i32>,
    /// By the parity of the old row, with that row's number. The levels have seven bits of fraction.
    widened: [(usize, Vec<i16>); 2],
}

impl Lines {
    #[inline(always)]
    fn widen(&mut self, number: usize, row: &[u8], channels: usize, columns: &[(u32, i16)]) {
        let (held, line) = &mut self.widened[number % 2];
        if std::mem::replace(held, number) == number {
            return;
        }
        let (inner, last) = self.neighbours.split_at_mut(row.len() - channels);
        for ((pair, &here), &next) in inner.iter_mut().zip(row).zip(&row[channels..]) {
            *pair = u32::from(here) | u32::from(next) << 16;
        }
        last.iter_mut().zip(&row[row.len() - channels..]).for_each(|(pair, &here)| *pair = u32::from(here));
        for (pair, &(first, _)) in self.fetched.iter_mut().zip(columns) {
            *pair = self.neighbours[first as usize];
        }
        for ((level, &pair), &share) in line.iter_mut().zip(&self.fetched).zip(&self.shares) {
            let (here, next) = ((pair & 0xff) as i32, (pair >> 16) as i32);
            *level = ((here * i32::from(WHOLE) + (next - here) * share) >> 4) as i16;
        }
    }

    #[inline(always)]
    fn resize(&mut self, picture: &[u8], [width, channels]: [usize; 2], resizing: &Resizing, result: &mut [u8]) {
        let Resizing { columns, rows } = resizing;
        self.shares.iter_mut().zip(columns).for_each(|(share, column)| *share = column.1.into());
        self.widened.iter_mut().for_each(|(held, _)| *held = usize::MAX);
        for (new, &Mix { first, second, share }) in result.chunks_exact_mut(columns.len()).zip(rows) {
            let (above, below) = (first as usize, second as usize);
            for number in [above, below] {
                self.widen(number, &picture[number * width * channels..][..width * channels], channels, columns);
            }
            let part = |level: i16, weight: i16| ((i32::from(level) * i32::from(weight)) >> 16) as i16;
            for ((level, &a), &b) in new.iter_mut().zip(&self.widened[above % 2].1).zip(&self.widened[below % 2].1) {
                *level = ((part(a, WHOLE - share) + part(b, share) + 2) >> 2) as u8;
            }
        }
    }
}

/// Resizes `[count, height, width, channels]`, with one resizing for all pictures or one for each, all to one size.
pub fn resize_bytes(pictures: &[u8], [count, height, width, channels]: [usize; 4], resizings: &[Resizing]) -> Vec<u8> {
    let (line, old_len) = (resizings[0].columns.len(), height * width * channels);
    let new_len = line * resizings[0].rows.len();
    let mut result = vec![0; count * new_len];
    let parts: Vec<_> = result.chunks_exact_mut(new_len).map(Mutex::new).collect();
    threads::split(count, 2 * new_len, &|numbers| {
        let widened = [(0, vec![0; line]), (0, vec![0; line])];
        let mut lines =
            Lines { neighbours: vec![0; width * channels], fetched: vec![0; line], shares: vec![0; line], widened };
        for number in numbers {
            let (picture, resizing) = (&pictures[number * old_len..][..old_len], &resizings[number % resizings.len()]);
            let mut new = parts[number].lock().expect("one task takes each picture");
            with_simd!(simd => simd.run(#[inline(always)] || lines.resize(picture, [width, channels], resizing, &mut new)));
        }
    });
    drop(parts);
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where a new pixel lies: the two old ones, and the second one's weight.
    fn between(at: usize, start: usize, old: usize, new: usize) -> ([usize; 2], f64) {
        let centre = ((at as f64 + 0.5) * old as f64 / new as f64 - 0.5).max(0.0);
        ([0, 1].map(|step| start + (centre as usize + step).min(old - 1)), centre.fract())
    }

    #[test]
    fn bytes_are_within_one_level_of_exact_interpolation() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let shape @ [count, height, width, channels] =
                [rng.usize(1..40), rng.usize(1..9), rng.usize(1..9), rng.usize(1..5)];
            let pictures: Vec<u8> = (0..shape.iter().product()).map(|_: usize| rng.u8(..)).collect();
            let size @ [rows, columns] = [rng.usize(1..20), rng.usize(1..70)];
            let frame = |_| {
                let (left, top) = (rng.usize(..width), rng.usize(..height));
                [left, top, rng.usize(1..=width - left), rng.usize(1..=height - top)]
            };
            let frames: Vec<_> = (0..count).map(frame).collect();
            let resizings: Vec<_> = frames.iter().map(|&frame| Resizing::new(frame, size, channels)).collect();
            for (at, level) in resize_bytes(&pictures, shape, &resizings).into_iter().enumerate() {
                let (number, pixel) = (at / channels / columns / rows, at / channels);
                let [left, top, wide, high] = frames[number];
                let ((ys, down), (xs, across)) =
                    (between(pixel / columns % rows, top, high, rows), between(pixel % columns, left, wide, columns));
                let old = |y: usize, x: usize| {
                    f64::from(pictures[((number * height + y) * width + x) * channels + at % channels])
                };
                let [above, below] = ys.map(|y| old(y, xs[0]) * (1.0 - across) + old(y, xs[1]) * across);
                assert!((above * (1.0 - down) + below * down - f64::from(level)).abs() < 1.0, "{shape:?} to {size:?}");
            }
        }
    }
}
