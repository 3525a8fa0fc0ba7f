//! Decompositions of stacks of matrices, and Fourier transforms. They run on the host in float64.

use super::registry::operators;
use super::{diagonal_matrix, matmul, triangle};
use crate::autograd::Keep;
use crate::shape::{self, Shape, Tuple};
use crate::{DType, Error, Result, Tensor, bail, ensure};
use gradbook_linalg::{self as host, Matrix};

fn dimensions(name: &str, a: &Tensor) -> Result<[usize; 2]> {
    a.check_float(name)?;
    a.shape().last_chunk().copied().ok_or_else(|| Error::Linalg(format!("{name}: needs a matrix, not shape {}", Tuple(a.shape()))))
}

fn side(name: &str, a: &Tensor) -> Result<usize> {
    let [rows, columns] = dimensions(name, a)?;
    ensure!(rows == columns, Linalg, "{name}: needs a square matrix, not shape {}", Tuple(a.shape()));
    Ok(rows)
}

/// Runs `work` on each matrix of stacks that have one batch shape. Each result has its `shapes` after that.
fn each<const IN: usize, const OUT: usize>(
    stacks: [&Tensor; IN],
    shapes: [&[usize]; OUT],
    failure: &str,
    work: impl Fn([Matrix; IN]) -> Option<[Vec<f64>; OUT]>,
) -> Result<Vec<Tensor>> {
    let first = stacks[0];
    let batch = &first.shape()[..first.rank() - 2];
    let shapes = shapes.map(|shape| batch.iter().chain(shape).copied().collect::<Shape>());
    // Refuses results that would not fit in memory.
    let zeros = shapes.iter().map(|shape| Tensor::full(crate::Scalar::Int(0), first.dtype(), shape, first.device)).collect::<Result<_>>()?;
    if stacks.iter().any(|stack| stack.is_empty()) {
        return Ok(zeros);
    }
    let elements = stacks.iter().map(|stack| stack.to_vec::<f64>()).collect::<Result<Vec<_>>>()?;
    let mut results = [const { Vec::new() }; OUT];
    for number in 0..batch.iter().product() {
        let matrices = std::array::from_fn(|operand| {
            let (rows, columns) = (stacks[operand].shape()[batch.len()], stacks[operand].shape()[batch.len() + 1]);
            Matrix { elements: &elements[operand][number * rows * columns..][..rows * columns], rows, columns }
        });
        let parts = work(matrices).ok_or_else(|| Error::Linalg(failure.into()))?;
        results.iter_mut().zip(parts).for_each(|(result, part)| result.extend(part));
    }
    results.iter().zip(&shapes).map(|(result, shape)| first.uploaded(result, shape, first.dtype())).collect()
}

impl Tensor {
    fn t(&self) -> Result<Self> {
        self.swap_axes(self.rank() - 2, self.rank() - 1)
    }

    fn times(&self, other: &Self) -> Result<Self> {
        matmul(self, other)
    }

    /// The last axis as a row of each matrix, so that it scales columns.
    fn as_row(&self) -> Result<Self> {
        self.reshape(&shape::splice(self.shape(), self.rank() - 1, &[1, self.shape()[self.rank() - 1]]))
    }

    fn symmetric(&self) -> Result<Self> {
        self.add(self.t()?)?.mul(0.5)
    }
}

/// `1 / (values[j] - values[i])` at `[i, j]`, and 0 where they are equal.
fn inverse_gaps(values: &Tensor) -> Result<Tensor> {
    let gaps = values.as_row()?.sub(values.as_row()?.t()?)?;
    let differ = gaps.cast(DType::Bool)?;
    super::reciprocal(&gaps.or_else(&differ, 1.0)?)?.or_else(&differ, 0.0)
}

/// Puts the factors of `a` on the tape. `rule` gives the gradient of `a` from that of one factor, by position.
fn traced_factors(
    a: &Tensor,
    factor: impl Fn(&Tensor) -> Result<Vec<Tensor>> + Clone + 'static,
    plain: Vec<Tensor>,
    rule: fn(&[Tensor], usize, &Tensor) -> Result<Tensor>,
) -> Vec<Tensor> {
    let trace = |(position, result): (usize, &Tensor)| {
        let (factor, plain) = (factor.clone(), plain.clone());
        result.clone().traced(&[a], Keep::Inputs, move |step, _| {
            // The saved factors are off the tape, so a pass that is itself recorded derives them again.
            let factors = if step.input(0).is_tracked() { factor(step.input(0))? } else { plain.clone() };
            rule(&factors, position, &step.grad)
        })
    };
    plain.iter().enumerate().map(trace).collect()
}

fn no_gradient(_: &[Tensor], _: usize, _: &Tensor) -> Result<Tensor> {
    bail!(Unsupported, "this form of the decomposition has no gradient; use the reduced or symmetric form")
}

fn qr_gradient(factors: &[Tensor], position: usize, grad: &Tensor) -> Result<Tensor> {
    let (q, r) = (&factors[0], &factors[1]);
    ensure!(side("qr", r).is_ok(), Unsupported, "qr: a matrix that is wider than tall has no gradient");
    let mixed = if position == 0 { grad.t()?.times(q)?.neg()? } else { r.times(&grad.t()?)? };
    let inner = q.times(&triangle(&mixed, 0, false)?.add(triangle(&mixed, -1, false)?.t()?)?)?;
    let total = if position == 0 { inner.add(grad)? } else { inner };
    solve_triangular(r, &total.t()?, false)?.t()
}

fn svd_gradient(factors: &[Tensor], position: usize, grad: &Tensor) -> Result<Tensor> {
    let (u, values, vt) = (&factors[0], &factors[1], &factors[2]);
    let of_left = |u: &Tensor, vt: &Tensor, grad: &Tensor| {
        let within = u.t()?.times(grad)?;
        let turn = within.sub(within.t()?)?.mul(inverse_gaps(&values.square()?)?)?.mul(values.as_row()?)?;
        u.times(&turn)?.add(grad.sub(u.times(&within)?)?.div(values.as_row()?)?)?.times(vt)
    };
    match position {
        0 => of_left(u, vt, grad),
        1 => u.mul(grad.as_row()?)?.times(vt),
        _ => of_left(&vt.t()?, &u.t()?, &grad.t()?)?.t(),
    }
}

fn eigh_gradient(factors: &[Tensor], position: usize, grad: &Tensor) -> Result<Tensor> {
    let (values, vectors) = (&factors[0], &factors[1]);
    let inner = if position == 0 { diagonal_matrix(grad, 0)? } else { vectors.t()?.times(grad)?.mul(inverse_gaps(values)?)? };
    vectors.times(&inner)?.times(&vectors.t()?)?.symmetric()
}

/// `a` and `b` with their batch axes broadcast together, for solving `a x = b`.
fn system(name: &str, a: &Tensor, b: &Tensor) -> Result<[Tensor; 2]> {
    a.check_matches(name, b)?;
    let (n, [rows, columns]) = (side(name, a)?, dimensions(name, b)?);
    ensure!(n == rows, Value, "{name}: shapes {} and {} do not align: {n} != {rows}", Tuple(a.shape()), Tuple(b.shape()));
    let batch = shape::broadcast(name, &a.shape()[..a.rank() - 2], &b.shape()[..b.rank() - 2])?;
    Ok([a.broadcast(&[&batch[..], &[n, n]].concat())?, b.broadcast(&[&batch[..], &[n, columns]].concat())?])
}

fn determinant_factors(name: &str, a: &Tensor) -> Result<Tensor> {
    let n = side(name, a)?;
    Ok(each([&a.detach().cast(DType::F64)?], [&[n]], "", |[a]| Some([host::determinant_factors(a)]))?.remove(0))
}

/// One number for each matrix, shaped to scale it.
fn per_matrix(numbers: &Tensor) -> Result<Tensor> {
    numbers.reshape(&[numbers.shape(), &[1, 1]].concat())
}

/// The gradient of the determinant, which a singular matrix has too.
fn cofactors(a: &Tensor) -> Result<Tensor> {
    if let Ok(inverse) = inverse(a) {
        return inverse.t()?.mul(per_matrix(&determinant(a)?)?);
    }
    let (factors, n) = (svd(a, false)?, side("det", a)? as i64);
    let is_own = super::eye(n, n, 0, DType::Bool, a.device)?;
    let others = super::prod(&a.full_as(1.0, &[]).or_else(&is_own, factors[1].as_row()?)?, Some(&[-1]), false)?;
    let sign = determinant(&factors[0].times(&factors[2])?.detach())?;
    factors[0].mul(others.as_row()?)?.times(&factors[2])?.mul(per_matrix(&sign)?)
}

operators! {
    /// The lower factor. It reads the lower triangle, and its gradient is symmetric.
    @host fn cholesky(a: &Tensor) -> Tensor {
        let n = side("cholesky", a)?;
        let lower = each([a], [&[n, n]], "cholesky: the matrix is not positive definite", |[a]| Some([host::cholesky(a)?]))?.remove(0);
        Ok(lower.traced(&[a], Keep::Output, |step, _| {
            let upper = step.output().t()?;
            let inner = upper.times(&step.grad)?;
            let halved = triangle(&inner, 0, false)?.add(triangle(&inner, -1, false)?)?.mul(0.5)?;
            solve_triangular(&upper, &solve_triangular(&upper, &halved, false)?.t()?, false)?.symmetric()
        }))
    }

    /// `x` such that `a x = b`.
    @host fn solve(a: &Tensor, b: &Tensor) -> Tensor {
        let [a, b] = system("solve", a, b)?;
        let x = each([&a, &b], [&dimensions("solve", &b)?], "the matrix is singular", |[a, b]| Some([host::solve(a, b)?]))?.remove(0);
        Ok(x.traced(&[&a, &b], Keep::Everything, |step, input| {
            let grad = solve(&step.input(0).t()?, &step.grad)?;
            if input == 1 { Ok(grad) } else { grad.times(&step.output().t()?)?.neg() }
        }))
    }

    /// As `solve`, reading one triangle of `a`.
    @host fn solve_triangular(a: &Tensor, b: &Tensor, lower: bool) -> Tensor {
        let [a, b] = system("trsm", a, b)?;
        let x = each([&a, &b], [&dimensions("trsm", &b)?], "", |[a, b]| Some([host::solve_triangular(a, b, lower)]))?.remove(0);
        Ok(x.traced(&[&a, &b], Keep::Everything, move |step, input| {
            let grad = solve_triangular(&step.input(0).t()?, &step.grad, !lower)?;
            if input == 1 { Ok(grad) } else { triangle(&grad.times(&step.output().t()?)?.neg()?, 0, !lower) }
        }))
    }

    @host fn inverse(a: &Tensor) -> Tensor {
        let n = side("inv", a)? as i64;
        solve(a, &super::eye(n, n, 0, a.dtype(), a.device)?)
    }

    @host fn determinant(a: &Tensor) -> Tensor {
        let product = super::prod(&determinant_factors("det", a)?, Some(&[-1]), false)?.cast(a.dtype())?;
        Ok(product.traced(&[a], Keep::Inputs, |step, _| cofactors(step.input(0))?.mul(per_matrix(&step.grad)?)))
    }

    /// The determinant's sign, and the logarithm of its size.
    @host fn slogdet(a: &Tensor) -> Vec<Tensor> {
        let factors = determinant_factors("slogdet", a)?;
        let sign = super::prod(&super::sign(&factors)?, Some(&[-1]), false)?.cast(a.dtype())?;
        let log = super::sum(&factors.abs()?.log()?, Some(&[-1]), false)?.cast(a.dtype())?;
        let log = log.traced(&[a], Keep::Inputs, |step, _| inverse(step.input(0))?.t()?.mul(per_matrix(&step.grad)?));
        Ok(vec![sign, log])
    }

    /// Q and R. With `complete`, Q is square.
    @host fn qr(a: &Tensor, complete: bool) -> Vec<Tensor> {
        let [m, n] = dimensions("qr", a)?;
        let k = if complete { m } else { m.min(n) };
        let plain = each([a], [&[m, k], &[k, n]], "", |[a]| Some(host::qr(a, complete)))?;
        Ok(traced_factors(a, move |a| qr(a, complete), plain, if k > n { no_gradient } else { qr_gradient }))
    }

    /// U, the singular values in falling order, and V transposed. With `complete`, U and V are square.
    @host fn svd(a: &Tensor, complete: bool) -> Vec<Tensor> {
        let [m, n] = dimensions("svd", a)?;
        let k = m.min(n);
        let (left, right) = if complete { (m, n) } else { (k, k) };
        let plain = each([a], [&[m, left], &[k], &[right, n]], "svd: did not converge", |[a]| host::svd(a, complete))?;
        Ok(traced_factors(a, move |a| svd(a, complete), plain, if left == right { svd_gradient } else { no_gradient }))
    }

    /// The rising eigenvalues of a symmetric matrix, and its eigenvectors as columns. It reads the lower triangle.
    @host fn eigh(a: &Tensor) -> Vec<Tensor> {
        let n = side("eigh", a)?;
        let plain = each([a], [&[n], &[n, n]], "eigh: did not converge", |[a]| host::symmetric_eigen(a))?;
        Ok(traced_factors(a, eigh, plain, eigh_gradient))
    }

    /// The real and imaginary parts of the eigenvalues, and then of the eigenvectors. It has no gradient.
    @host fn eig(a: &Tensor) -> Vec<Tensor> {
        let n = side("eig", a)?;
        let plain = each([a], [&[n], &[n], &[n, n], &[n, n]], "eig: did not converge", |[a]| host::eigen(a))?;
        Ok(traced_factors(a, eig, plain, no_gradient))
    }

    /// The unscaled discrete Fourier transform along the last axis, as real and imaginary parts.
    @host fn fourier(real: &Tensor, imaginary: &Tensor, inverse: bool) -> Vec<Tensor> {
        real.check_float("fft")?;
        real.check_matches("fft", imaginary)?;
        let (len, imaginary) = (real.shape()[shape::axis("fft", -1, real.rank())?], imaginary.broadcast(real.shape())?);
        if real.is_empty() {
            return Ok(vec![real.clone(), imaginary]);
        }
        let parts = host::fourier(&real.to_vec()?, &imaginary.to_vec()?, len, inverse);
        let traced = |(position, part): (usize, &Vec<f64>)| {
            Ok(real.uploaded(part, real.shape(), real.dtype())?.traced(&[real, &imaginary], Keep::Nothing, move |step, input| {
                let mut grads = [step.grad.full_like(0.0), step.grad.full_like(0.0)];
                grads[position] = step.grad.clone();
                Ok(fourier(&grads[0], &grads[1], !inverse)?.swap_remove(input))
            }))
        };
        parts.iter().enumerate().map(traced).collect()
    }
}
