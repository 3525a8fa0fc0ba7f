//! Reading and writing an array through NumPy's basic, fancy and mask indices.

use super::Array;
use crate::layout::Span;
use crate::ops::{self, ViewOp};
use crate::shape::{self, Shape, Tuple};
use crate::{DType, Device, Result, Tensor, bail, ensure};
use gradbook_kernels::ir::ScatterMode;

#[derive(Clone)]
pub enum Index {
    At(i64),
    Range {
        start: Option<i64>,
        stop: Option<i64>,
        step: i64,
    },
    NewAxis,
    Ellipsis,
    /// Positions, or a mask if it is Bool. Using one reads it, to check its range or count its elements.
    Array(Tensor),
}

impl Index {
    fn axes_used(&self) -> usize {
        match self {
            Self::NewAxis | Self::Ellipsis => 0,
            Self::Array(mask) if mask.dtype() == DType::Bool => mask.rank(),
            _ => 1,
        }
    }
}

fn position(index: i64, axis: usize, size: usize) -> Result<usize> {
    let resolved = if index < 0 { index.saturating_add(size as i64) } else { index };
    ensure!(
        (0..size as i64).contains(&resolved),
        Index,
        "index {index} is out of bounds for axis {axis} with size {size}"
    );
    Ok(resolved as usize)
}

/// A Python slice on an axis of `size`.
fn span(start: Option<i64>, stop: Option<i64>, step: i64, size: usize) -> Result<Span> {
    ensure!(step != 0, Value, "slice step cannot be zero");
    let size = size as i64;
    let (low, high) = if step > 0 { (0, size) } else { (-1, size - 1) };
    let bound = |given: i64| (if given < 0 { given.saturating_add(size) } else { given }).clamp(low, high);
    let (first, end) = if step > 0 { (low, high) } else { (high, low) };
    let (first, end) = (start.map_or(first, bound), stop.map_or(end, bound));
    let count = (((end - first) * step.signum()).max(0) as u64).div_ceil(step.unsigned_abs()) as usize;
    Ok(Span { start: first.max(0) as usize, step: if count > 1 { step as isize } else { 1 }, count })
}

/// Positions along one axis of the basic view.
struct Picked {
    axis: usize,
    shape: Shape,
    positions: Vec<i64>,
}

/// An index, as a basic view and then the positions picked along some of that view's axes.
#[derive(Default)]
struct Resolved {
    spans: Vec<Span>,
    shape: Shape,
    picked: Vec<Picked>,
    /// Whether the array indices stand side by side, so that their axes stay in place and don't go first.
    adjacent: bool,
}

impl Resolved {
    fn new(sizes: &[usize], indices: &[Index]) -> Result<Self> {
        let (rank, used) = (sizes.len(), indices.iter().map(Index::axes_used).sum::<usize>());
        ensure!(used <= rank, Index, "too many indices: the array has {rank} dimensions, but {used} were indexed");
        let ellipses = indices.iter().filter(|index| matches!(index, Index::Ellipsis)).count();
        ensure!(ellipses <= 1, Index, "an index can only have a single ellipsis");
        let fancy = indices.iter().any(|index| matches!(index, Index::Array(_)));
        let picks = |index: &Index| matches!(index, Index::Array(_) | Index::At(_));
        let adjacent = !indices.iter().skip_while(|index| !picks(index)).skip_while(|index| picks(index)).any(picks);
        let mut this = Self { adjacent, ..Self::default() };
        for index in indices {
            let axis = this.spans.len();
            match index {
                Index::At(at) if fancy => this.pick(sizes, Shape::new(), vec![*at])?,
                Index::At(at) => this.spans.push(Span::run(position(*at, axis, sizes[axis])?, 1)),
                Index::Range { start, stop, step } => this.keep(span(*start, *stop, *step, sizes[axis])?),
                Index::NewAxis => this.shape.push(1),
                Index::Ellipsis => {
                    sizes[axis..axis + rank - used].iter().for_each(|&size| this.keep(Span::run(0, size)))
                }
                Index::Array(mask) if mask.dtype() == DType::Bool => this.mask(sizes, mask)?,
                Index::Array(positions) => this.pick(sizes, positions.shape().into(), positions.to_vec()?)?,
            }
        }
        sizes[this.spans.len()..].iter().for_each(|&size| this.keep(Span::run(0, size)));
        shape::checked_len(&this.shape)?;
        Ok(this)
    }

    fn keep(&mut self, span: Span) {
        self.spans.push(span);
        self.shape.push(span.count);
    }

    fn pick(&mut self, sizes: &[usize], shape: Shape, mut positions: Vec<i64>) -> Result<()> {
        let axis = self.spans.len();
        for index in &mut positions {
            *index = position(*index, axis, sizes[axis])? as i64;
        }
        self.picked.push(Picked { axis: self.shape.len(), shape, positions });
        self.keep(Span::run(0, sizes[axis]));
        Ok(())
    }

    fn mask(&mut self, sizes: &[usize], mask: &Tensor) -> Result<()> {
        let covered = &sizes[self.spans.len()..][..mask.rank()];
        let (got, wanted) = (Tuple(mask.shape()), Tuple(covered));
        ensure!(got.0 == wanted.0, Index, "a mask of shape {got} does not match the indexed axes, of shape {wanted}");
        let mut coordinates = ops::true_coordinates(mask)?;
        if mask.rank() == 0 {
            let positions = vec![0; usize::from(mask.to_bytes()?[0])];
            self.picked.push(Picked { axis: self.shape.len(), shape: [positions.len()][..].into(), positions });
            self.shape.push(1);
        }
        coordinates.drain(..).try_for_each(|along| self.pick(sizes, [along.len()][..].into(), along))
    }

    fn view_ops(&self) -> [ViewOp; 2] {
        [ViewOp::Slice(self.spans.clone()), ViewOp::Reshape(self.shape.clone())]
    }
}

/// The picked axes of a view, moved together and merged into one axis, and the positions along that.
struct Merged {
    order: Shape,
    axis: usize,
    shape: Shape,
    positions: Tensor,
}

impl Merged {
    fn new(resolved: &Resolved, device: Device) -> Result<Self> {
        let picked: Shape = resolved.picked.iter().map(|picked| picked.axis).collect();
        let axis = if resolved.adjacent { picked[0] } else { 0 };
        let mut order: Shape = (0..resolved.shape.len()).filter(|axis| !picked.contains(axis)).collect();
        let mut shape: Shape = order.iter().map(|&axis| resolved.shape[axis]).collect();
        order.insert_from_slice(axis, &picked);
        shape.insert(axis, picked.iter().map(|&axis| resolved.shape[axis]).product());
        let mut flat: Option<Tensor> = None;
        for Picked { axis, shape, positions } in &resolved.picked {
            let next = Tensor::from_slice(positions, shape, device)?;
            flat = Some(match flat {
                Some(flat) if shape::broadcast("index", flat.shape(), shape).is_err() => {
                    bail!(Index, "index arrays of shapes {} and {} do not broadcast", Tuple(flat.shape()), Tuple(shape))
                }
                Some(flat) => flat.mul(resolved.shape[*axis] as f64)?.add(next)?,
                None => next,
            });
        }
        Ok(Self { order, axis, shape, positions: flat.expect("a fancy index picks along an axis") })
    }
}

impl Array {
    fn basic_view(&self, resolved: &Resolved) -> Result<Self> {
        let [slice, reshape] = resolved.view_ops();
        self.viewed(slice)?.viewed(reshape)
    }

    /// An alias, or a copy if an index is an array.
    pub fn get(&self, indices: &[Index]) -> Result<Self> {
        let resolved = Resolved::new(self.shape(), indices)?;
        let view = self.basic_view(&resolved)?;
        if resolved.picked.is_empty() {
            return Ok(view);
        }
        let merged = Merged::new(&resolved, self.device())?;
        let rows = view.tensor()?.permute(&merged.order)?.reshape(&merged.shape)?;
        Ok(Self::new(rows.take(&merged.positions, merged.axis)?))
    }

    /// Writes as [`Self::assign`] does. Where a position repeats, its last value stays.
    pub fn set(&self, indices: &[Index], source: &Tensor) -> Result<()> {
        // One value under a whole mask is a selection, which need not read the mask.
        if let [Index::Array(mask)] = indices
            && (mask.dtype(), mask.shape(), source.rank()) == (DType::Bool, self.shape(), 0)
        {
            let mask = ops::to_device(mask, self.device())?;
            return self.assign(&self.conformed(source, &[])?.or_else(&mask, self.tensor()?)?);
        }
        let resolved = Resolved::new(self.shape(), indices)?;
        if resolved.picked.is_empty() {
            return self.write_part(&resolved.view_ops(), source);
        }
        let merged = Merged::new(&resolved, self.device())?;
        let updates = self.conformed(source, &shape::splice(&merged.shape, merged.axis, merged.positions.shape()))?;
        let moved = self.basic_view(&resolved)?.tensor()?.permute(&merged.order)?;
        let rows =
            moved.reshape(&merged.shape)?.scatter(&merged.positions, &updates, merged.axis, ScatterMode::Assign)?;
        let [slice, reshape] = resolved.view_ops();
        self.write_part(&[slice, reshape, ViewOp::Permute(merged.order)], &rows.reshape(moved.shape())?)
    }
}
