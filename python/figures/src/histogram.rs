//! Bins for `hist`. Values arrive as little-endian float64 bytes.

use crate::scale::Extent;
use crate::scene::Samples;

/// Far more than a page can show, and few enough to allocate.
const MOST_BINS: usize = 1_000_000;

/// The edges of `bins` equal bins that cover the finite values.
pub fn bin_edges(values: &[u8], bins: usize) -> Result<Vec<f64>, String> {
    if !(1..=MOST_BINS).contains(&bins) {
        return Err(format!("hist: bins must be from 1 to {MOST_BINS}, not {bins}"));
    }
    let (low, high) = match Samples::from_bytes(values)?.iter().copied().collect() {
        Extent { low, high } if low > high => (0.0, 1.0),
        Extent { low, high } if low == high => (low - 0.5, high + 0.5),
        Extent { low, high } => (low, high),
    };
    let width = (high - low) / bins as f64;
    Ok((0..bins).map(|bin| low + width * bin as f64).chain([high]).collect())
}

/// How many values each bin holds. A bin includes its low edge, and the last one its high edge too.
pub fn bin_counts(values: &[u8], edges: &[u8]) -> Result<Vec<f64>, String> {
    let edges = Samples::from_bytes(edges)?;
    if edges.len() < 2 || !edges.is_sorted() {
        return Err("hist: bins needs at least two edges, in increasing order".into());
    }
    let last = edges.len() - 1;
    let mut counts = vec![0.0; last];
    for value in Samples::from_bytes(values)?.iter().filter(|value| (edges[0]..=edges[last]).contains(value)) {
        counts[edges[1..last].partition_point(|edge| edge <= value)] += 1.0;
    }
    Ok(counts)
}
