//! The greedy choices of object detection. Each depends on those before it, so they are made on the host.

use super::registry::operators;
use crate::shape::Tuple;
use crate::{DType, Tensor, bail, ensure};

/// Intersection over union, of boxes given as left, top, right and bottom.
fn overlap(a: &[f64], b: &[f64]) -> f64 {
    let shared = |axis: usize| (a[axis + 2].min(b[axis + 2]) - a[axis].max(b[axis])).max(0.0);
    let area = |of: &[f64]| (of[2] - of[0]).max(0.0) * (of[3] - of[1]).max(0.0);
    let intersection = shared(0) * shared(1);
    if intersection > 0.0 { intersection / (area(a) + area(b) - intersection) } else { 0.0 }
}

operators! {
    /// Non-maximum suppression of `[batch, count, 4]` corners, the best first. It gives which of the `candidates`
    /// overlap no earlier survivor of their group by more than `limit`.
    fn suppress_overlaps(boxes: &Tensor, candidates: &Tensor, groups: &Tensor, limit: f64) -> Tensor {
        let shape = candidates.shape();
        ensure!(
            shape.len() == 2 && groups.shape() == shape && boxes.shape() == [shape[0], shape[1], 4],
            Value,
            "suppress_overlaps: boxes of shape {} do not fit candidates of shape {}",
            Tuple(boxes.shape()),
            Tuple(shape)
        );
        let (corners, groups) = (boxes.to_vec::<f64>()?, groups.to_vec::<i64>()?);
        let mut kept = candidates.cast(DType::Bool)?.to_bytes()?;
        let mut survivors: Vec<usize> = Vec::new();
        for (at, keep) in kept.iter_mut().enumerate() {
            if at % shape[1] == 0 {
                survivors.clear();
            }
            let covers = |&other: &usize| {
                groups[other] == groups[at] && overlap(&corners[4 * other..], &corners[4 * at..]) > limit
            };
            *keep = u8::from(*keep != 0 && !survivors.iter().any(covers));
            survivors.extend((*keep != 0).then_some(at));
        }
        Tensor::from_bytes(&kept, DType::Bool, shape, boxes.device)
    }

    /// Pairs the rows and columns of `[batch, rows, columns]` scores above `threshold`, the highest first, up to
    /// `limit` pairs. It gives each row's int32 column and each column's row, or -1 where there is none.
    fn match_greedily(scores: &Tensor, threshold: f64, limit: Option<i64>) -> Vec<Tensor> {
        let &[batch, rows, columns] = scores.shape() else {
            bail!(Value, "match_greedily: needs a batch of matrices, not shape {}", Tuple(scores.shape()));
        };
        let (mut of_rows, mut of_columns) = (vec![-1i32; batch * rows], vec![-1i32; batch * columns]);
        for (item, table) in scores.to_vec::<f64>()?.chunks((rows * columns).max(1)).enumerate() {
            let mut order: Vec<usize> = (0..table.len()).filter(|&at| table[at] > threshold).collect();
            order.sort_by(|&a, &b| table[b].total_cmp(&table[a]));
            let (of_rows, of_columns) = (&mut of_rows[item * rows..], &mut of_columns[item * columns..]);
            let mut left = limit.unwrap_or(i64::MAX);
            for (row, column) in order.into_iter().map(|at| (at / columns, at % columns)) {
                if left > 0 && of_rows[row] < 0 && of_columns[column] < 0 {
                    (of_rows[row], of_columns[column], left) = (column as i32, row as i32, left - 1);
                }
            }
        }
        let device = scores.device;
        Ok(vec![Tensor::from_slice(&of_rows, &[batch, rows], device)?, Tensor::from_slice(&of_columns, &[batch, columns], device)?])
    }
}
