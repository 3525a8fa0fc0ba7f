//! Operators on the parts of a CSR matrix: its stored values, their columns, and where each row starts among them.

use super::registry::operators;
use crate::autograd::{self, Keep};
use crate::graph::Value;
use crate::layout::Span;
use crate::shape::{self, Tuple};
use crate::{DType, Element, Result, Tensor, ensure};
use gradbook_kernels::cpu::csr_product;
use gradbook_kernels::ir::ScatterMode;
use std::ops::{Add, Mul};

/// The most products that the composite form holds at once.
const PRODUCTS_AT_ONCE: usize = 1 << 23;

#[derive(Clone)]
struct Csr {
    values: Tensor,
    columns: Tensor,
    starts: Tensor,
}

impl Csr {
    /// For each stored value, its row in the dense operand and its row in the result.
    fn sources_and_targets(&self, transposed: bool) -> Result<(Tensor, Tensor)> {
        let rows = super::to_device(&csr_rows(&self.starts, self.values.len() as i64)?, self.values.device)?;
        let columns = super::to_device(&self.columns, self.values.device)?;
        Ok(if transposed { (rows, columns) } else { (columns, rows) })
    }

    fn times_on_cpu<T>(&self, x: &Tensor, shape: [usize; 2], transposed: bool) -> Result<Tensor>
    where
        T: Element + Add<Output = T> + Mul<Output = T>,
    {
        let operands = [&self.values.value, &self.columns.value, &self.starts.value, &x.value];
        x.uploaded(&Value::lend(operands, |runs| csr_product::<T>(runs, shape, transposed))?, &shape, x.dtype())
    }

    /// By gathering and scattering, which any back end runs.
    fn times_in_steps(&self, x: &Tensor, shape: [usize; 2], transposed: bool) -> Result<Tensor> {
        let (sources, targets) = self.sources_and_targets(transposed)?;
        let (count, step) = (self.values.len(), (PRODUCTS_AT_ONCE / shape[1]).max(1));
        (0..count).step_by(step).try_fold(x.full_as(0.0, &shape), |sums, start| {
            let run = Span::run(start, step.min(count - start));
            let factors = self.values.narrow(0, run).reshape(&[run.count, 1])?;
            let products = super::take(x, &sources.narrow(0, run), 0, "clip")?.mul(factors)?;
            sums.scatter(&targets.narrow(0, run), &products, 0, ScatterMode::Add)
        })
    }

    fn times(&self, x: &Tensor, height: usize, transposed: bool) -> Result<Tensor> {
        let shape = [height, x.shape()[1]];
        let zeros = Tensor::full(crate::Scalar::Int(0), x.dtype(), &shape, x.device)?;
        let product = autograd::with_recording(false, || match x.dtype() {
            _ if self.values.is_empty() || x.is_empty() || zeros.is_empty() => Ok(zeros),
            DType::F32 if x.is_on_cpu()? => self.times_on_cpu::<f32>(x, shape, transposed),
            DType::F64 if x.is_on_cpu()? => self.times_on_cpu::<f64>(x, shape, transposed),
            _ => self.times_in_steps(x, shape, transposed),
        })?;
        let (pattern, depth) = (Self { values: self.values.detach(), ..self.clone() }, x.shape()[0]);
        Ok(product.traced(&[&self.values, x], Keep::OtherInput, move |step, input| {
            if input == 1 {
                return Self { values: step.input(0).clone(), ..pattern.clone() }.times(&step.grad, depth, !transposed);
            }
            let (sources, targets) = pattern.sources_and_targets(transposed)?;
            let lines = super::take(step.input(1), &sources, 0, "clip")?;
            super::sum(&lines.mul(super::take(&step.grad, &targets, 0, "clip")?)?, Some(&[1]), false)
        }))
    }
}

fn positions_of(name: &str, what: &str, positions: &Tensor) -> Result<Tensor> {
    let fits = positions.rank() == 1 && positions.dtype().is_integer();
    ensure!(fits, Value, "{name}: {what} must be a vector of integers");
    ensure!(i32::try_from(positions.len()).is_ok(), Unsupported, "{name}: {what} must be fewer than 2^31");
    positions.cast(DType::I32)
}

operators! {
    /// A CSR matrix times the matrix `x`. With `transposed_height`, its number of columns, it is transposed first.
    /// `columns` and `starts` may lie on any device, and are given here as int32.
    fn csr_dot(x: &Tensor, values: &Tensor, columns: &Tensor, starts: &Tensor, transposed_height: Option<i64>) -> Tensor {
        const NAME: &str = "csr_dot";
        x.check_matches(NAME, values)?;
        let (columns, starts) = (positions_of(NAME, "columns", columns)?, positions_of(NAME, "starts", starts)?);
        ensure!(values.shape() == columns.shape() && !starts.is_empty(), Value, "{NAME}: the parts do not make a matrix");
        let rows = starts.len() - 1;
        let fits = x.rank() == 2 && (transposed_height.is_none() || x.shape()[0] == rows);
        ensure!(fits, Value, "{NAME}: a matrix of {rows} rows cannot multiply shape {}", Tuple(x.shape()));
        let height = transposed_height.map_or(Ok(rows), |height| shape::size(NAME, "the height", height))?;
        Csr { values: values.clone(), columns, starts }.times(x, height, transposed_height.is_some())
    }

    /// The int32 row of each of a CSR matrix's `count` stored values.
    fn csr_rows(starts: &Tensor, count: i64) -> Tensor {
        let count = shape::size("csr_rows", "count", count)?;
        let starts = positions_of("csr_rows", "starts", starts)?;
        let firsts = starts.to_vec::<i32>()?;
        let in_order = firsts.is_sorted() && firsts.first() == Some(&0) && firsts[firsts.len() - 1] as usize == count;
        ensure!(in_order, Value, "csr_rows: the row starts must rise from 0 to {count}");
        let mut rows = Vec::with_capacity(count);
        (0..).zip(&firsts[1..]).for_each(|(row, &end): (i32, _)| rows.resize(end as usize, row));
        Tensor::from_slice(&rows, &[count], starts.device)
    }

    /// The int32 positions that sort coordinates by row and then by column, and where each row starts among them.
    fn csr_order(rows: &Tensor, columns: &Tensor, height: i64) -> Vec<Tensor> {
        const NAME: &str = "csr_order";
        ensure!(rows.shape() == columns.shape(), Value, "{NAME}: there must be as many rows as columns");
        let (device, height) = (rows.device, shape::size(NAME, "the height", height)?);
        ensure!(i32::try_from(height).is_ok(), Unsupported, "{NAME}: the rows must be fewer than 2^31");
        let (rows, columns) = (positions_of(NAME, "rows", rows)?.to_vec::<i32>()?, columns.to_vec::<i64>()?);
        ensure!(rows.iter().all(|&row| (row as usize) < height), Index, "{NAME}: a row is out of range");
        let mut starts = Tensor::full(crate::Scalar::Int(0), DType::I32, &[height + 1], crate::Device::Host)?.to_vec::<i32>()?;
        rows.iter().for_each(|&row| starts[row as usize + 1] += 1);
        (0..height).for_each(|row| starts[row + 1] += starts[row]);
        let (mut order, mut next) = (vec![0i32; rows.len()], starts.clone());
        for (position, &row) in (0..).zip(&rows) {
            order[next[row as usize] as usize] = position;
            next[row as usize] += 1;
        }
        for ends in starts.windows(2) {
            order[ends[0] as usize..ends[1] as usize].sort_by_key(|&position| columns[position as usize]);
        }
        [order, starts].iter().map(|each| Tensor::from_slice(each, &[each.len()], device)).collect()
    }
}
