//! Einstein summation, as a chain of batched matrix products.

use super::registry::operators;
use crate::shape::{self, Shape, Tuple};
use crate::{Result, Tensor, bail, ensure};
use rustc_hash::FxHashMap;

/// A letter's code, or for the axes of an ellipsis, a number below `MAX_RANK` that counts from the right.
type Label = usize;

struct Term {
    tensor: Tensor,
    labels: Vec<Label>,
}

/// With `dots` axes for an ellipsis.
fn parse_labels(text: &str, dots: impl FnOnce(usize) -> usize) -> Result<Vec<Label>> {
    let letters = |part: &str| {
        ensure!(part.bytes().all(|letter| letter.is_ascii_alphabetic()), Value, "einsum: {text:?} is not letters and at most one '...'");
        Ok(part.bytes().map(Label::from).collect::<Vec<_>>())
    };
    let Some((before, after)) = text.split_once("...") else { return letters(text) };
    let (before, after) = (letters(before)?, letters(after)?);
    let count = dots(before.len() + after.len());
    Ok(before.into_iter().chain((0..count).rev()).chain(after).collect())
}

impl Term {
    fn size(&self, label: Label) -> Option<usize> {
        self.labels.iter().position(|&own| own == label).map(|axis| self.tensor.shape()[axis])
    }

    /// Takes the diagonal of each label that repeats.
    fn distinct(mut self) -> Result<Self> {
        let repeat = |labels: &[Label]| (0..labels.len()).find_map(|b| Some((labels[..b].iter().position(|&a| a == labels[b])?, b)));
        while let Some((a, b)) = repeat(&self.labels) {
            let shape = self.tensor.shape();
            ensure!(shape[a] == shape[b], Value, "einsum: axes {a} and {b} of shape {} share a label but differ in size", Tuple(shape));
            self.tensor = super::diagonal(&self.tensor, 0, a as i64, b as i64)?;
            let label = self.labels.remove(b);
            self.labels.remove(a);
            self.labels.push(label);
        }
        Ok(self)
    }

    /// Sums over the labels that are not `needed`.
    fn keeping(self, needed: impl Fn(Label, usize) -> bool) -> Result<Self> {
        let (kept, summed): (Vec<usize>, Vec<usize>) =
            (0..self.labels.len()).partition(|&axis| needed(self.labels[axis], self.tensor.shape()[axis]));
        let shape: Shape = kept.iter().map(|&axis| self.tensor.shape()[axis]).collect();
        Ok(Self { tensor: self.tensor.sum_over(&summed)?.reshape(&shape)?, labels: kept.iter().map(|&axis| self.labels[axis]).collect() })
    }

    /// With one axis for each group of labels.
    fn grouped(&self, groups: &[&[Label]]) -> Result<Tensor> {
        let axis = |label: &Label| self.labels.iter().position(|own| own == label);
        let order: Shape = groups.iter().flat_map(|group| group.iter().filter_map(axis)).collect();
        let shape: Shape = groups.iter().map(|group| group.iter().filter_map(|&label| self.size(label)).product()).collect();
        self.tensor.permute(&order)?.reshape(&shape)
    }

    fn contract(self, other: Self, needed: impl Fn(Label) -> bool) -> Result<Self> {
        let (a_labels, b_labels) = (self.labels.clone(), other.labels.clone());
        let a = self.keeping(|label, _| needed(label) || b_labels.contains(&label))?;
        let b = other.keeping(|label, _| needed(label) || a_labels.contains(&label))?;
        let (shared, rows): (Vec<Label>, Vec<Label>) = a.labels.iter().partition(|label| b.labels.contains(label));
        let (batch, summed): (Vec<Label>, Vec<Label>) = shared.iter().partition(|&&label| needed(label));
        let columns: Vec<Label> = b.labels.iter().copied().filter(|label| !shared.contains(label)).collect();
        let (left, right) = (a.grouped(&[&batch, &rows, &summed])?, b.grouped(&[&batch, &summed, &columns])?);
        let product = if summed.is_empty() { left.mul(right)? } else { super::matmul(&left, &right)? };
        let labels = [batch, rows, columns].concat();
        let shape: Shape = labels.iter().filter_map(|&label| a.size(label).or(b.size(label))).collect();
        Ok(Self { tensor: product.reshape(&shape)?, labels })
    }
}

/// The size of each label. An axis of size 1 broadcasts.
fn sizes_of(terms: &[Term]) -> Result<FxHashMap<Label, usize>> {
    let mut sizes = FxHashMap::default();
    for (&label, &size) in terms.iter().flat_map(|term| term.labels.iter().zip(term.tensor.shape())) {
        let known = sizes.entry(label).or_insert(size);
        if *known == 1 {
            *known = size;
        } else if size != 1 && size != *known {
            let name = if label < shape::MAX_RANK { "...".into() } else { char::from(label as u8).to_string() };
            bail!(Value, "einsum: '{name}' stands for both {known} and {size} elements");
        }
    }
    Ok(sizes)
}

operators! {
    /// With NumPy's subscripts. The operands have one dtype.
    fn einsum(subscripts: &str, operands: &[Tensor]) -> Tensor {
        let subscripts = subscripts.replace(' ', "");
        let (inputs, output) = subscripts.split_once("->").map_or((&*subscripts, None), |(inputs, output)| (inputs, Some(output)));
        let count = inputs.split(',').count();
        ensure!(count == operands.len(), Value, "einsum: {subscripts:?} names {count} operands, but {} were given", operands.len());
        let mut terms = Vec::new();
        for (text, tensor) in inputs.split(',').zip(operands) {
            let labels = parse_labels(text, |named| tensor.rank().saturating_sub(named))?;
            ensure!(labels.len() == tensor.rank(), Value, "einsum: {text:?} does not fit shape {}", Tuple(tensor.shape()));
            terms.push(Term { tensor: tensor.clone(), labels });
        }
        let sizes = sizes_of(&terms)?;
        let dots = sizes.keys().filter(|&&label| label < shape::MAX_RANK).count();
        let once = |letter: &u8| inputs.bytes().filter(|other| other == letter).count() == 1;
        let implied: String = "...".chars().chain((b'A'..=b'z').filter(once).map(char::from)).collect();
        let wanted = parse_labels(output.unwrap_or(&implied), |_| dots)?;
        let is_valid = |(at, label): (usize, &Label)| sizes.contains_key(label) && !wanted[..at].contains(label);
        ensure!(wanted.iter().enumerate().all(is_valid), Value, "einsum: each output label of {subscripts:?} must be an input's, and stand once");
        let mut terms: Vec<Term> =
            terms.into_iter().map(|term| term.distinct()?.keeping(|label, size| size == sizes[&label])).collect::<Result<_>>()?;
        let mut result = terms.remove(0);
        while !terms.is_empty() {
            // The operand that adds the fewest new elements comes next.
            let growth = |term: &Term| term.labels.iter().filter(|&&label| result.size(label).is_none()).map(|label| sizes[label]).product::<usize>();
            let next = terms.remove((0..terms.len()).min_by_key(|&at| growth(&terms[at])).unwrap_or(0));
            result = result.contract(next, |label| wanted.contains(&label) || terms.iter().any(|term| term.labels.contains(&label)))?;
        }
        let axes: Vec<&[Label]> = wanted.chunks(1).collect();
        result.keeping(|label, _| wanted.contains(&label))?.grouped(&axes)
    }
}
