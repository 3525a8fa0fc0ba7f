//! Matrix decompositions and Fourier transforms of float64 slices in row order.
//!
//! A crate of its own, with no generic function, so that faer's large kernels are compiled once.

use faer::linalg::solvers::Solve;
use faer::{Mat, MatRef, Side};
use rustfft::FftPlanner;
use rustfft::num_complex::Complex;

/// Its dimensions are at least 1.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    pub elements: &'a [f64],
    pub rows: usize,
    pub columns: usize,
}

impl<'a> Matrix<'a> {
    fn view(self) -> MatRef<'a, f64> {
        MatRef::from_row_major_slice(self.elements, self.rows, self.columns)
    }

    /// The iterative methods need not end on anything else.
    fn finite(self) -> Option<MatRef<'a, f64>> {
        self.elements.iter().all(|element| element.is_finite()).then(|| self.view())
    }
}

fn in_rows<T: Copy>(matrix: MatRef<'_, T>) -> Vec<T> {
    (0..matrix.nrows()).flat_map(|row| (0..matrix.ncols()).map(move |column| matrix[(row, column)])).collect()
}

/// The lower factor, from the lower triangle. `None` unless the matrix is positive definite.
pub fn cholesky(a: Matrix) -> Option<Vec<f64>> {
    Some(in_rows(a.view().llt(Side::Lower).ok()?.L()))
}

/// `x` such that `a x = b`. `None` if `a` is singular.
pub fn solve(a: Matrix, b: Matrix) -> Option<Vec<f64>> {
    let lu = a.view().partial_piv_lu();
    (0..a.rows).all(|row| lu.U()[(row, row)] != 0.0).then(|| in_rows(lu.solve(b.view()).as_ref()))
}

/// As [`solve`], reading one triangle of `a`.
pub fn solve_triangular(a: Matrix, b: Matrix, lower: bool) -> Vec<f64> {
    let mut x: Mat<f64> = b.view().to_owned();
    if lower {
        a.view().solve_lower_triangular_in_place(x.as_mut());
    } else {
        a.view().solve_upper_triangular_in_place(x.as_mut());
    }
    in_rows(x.as_ref())
}

/// Numbers whose product is the determinant.
pub fn determinant_factors(a: Matrix) -> Vec<f64> {
    let lu = a.view().partial_piv_lu();
    let mut pivots: Vec<f64> = (0..a.rows).map(|row| lu.U()[(row, row)]).collect();
    // The rows below a zero pivot were divided by it.
    if pivots.contains(&0.0) {
        return vec![0.0; a.rows];
    }
    let mut order = lu.P().arrays().0.to_vec();
    for row in 0..order.len() {
        while order[row] != row {
            let target = order[row];
            order.swap(row, target);
            pivots[0] = -pivots[0];
        }
    }
    pivots
}

/// Q and R. With `complete`, Q is square.
pub fn qr(a: Matrix, complete: bool) -> [Vec<f64>; 2] {
    let qr = a.view().qr();
    let (q, r) = if complete { (qr.compute_Q(), qr.R()) } else { (qr.compute_thin_Q(), qr.thin_R()) };
    [in_rows(q.as_ref()), in_rows(r)]
}

/// U, the singular values in falling order, and V transposed. With `complete`, U and V are square.
pub fn svd(a: Matrix, complete: bool) -> Option<[Vec<f64>; 3]> {
    let svd = if complete { a.finite()?.svd() } else { a.finite()?.thin_svd() }.ok()?;
    Some([in_rows(svd.U()), svd.S().column_vector().iter().copied().collect(), in_rows(svd.V().transpose())])
}

/// The rising eigenvalues of the symmetric matrix with this lower triangle, and its eigenvectors as columns.
pub fn symmetric_eigen(a: Matrix) -> Option<[Vec<f64>; 2]> {
    let eigen = a.finite()?.self_adjoint_eigen(Side::Lower).ok()?;
    Some([eigen.S().column_vector().iter().copied().collect(), in_rows(eigen.U())])
}

/// The real and imaginary parts of the eigenvalues, and then of the eigenvectors, which are columns of length 1.
pub fn eigen(a: Matrix) -> Option<[Vec<f64>; 4]> {
    let eigen = a.finite()?.eigen().ok()?;
    let lengths: Vec<f64> =
        eigen.U().col_iter().map(|column| column.iter().map(|z| z.norm_sqr()).sum::<f64>().sqrt()).collect();
    let vectors = in_rows(eigen.U()).into_iter().zip(lengths.iter().cycle()).map(|(z, length)| z / length);
    let [values, vectors]: [(Vec<f64>, Vec<f64>); 2] =
        [eigen.S().column_vector().iter().map(|z| (z.re, z.im)).unzip(), vectors.map(|z| (z.re, z.im)).unzip()];
    Some([values.0, values.1, vectors.0, vectors.1])
}

/// The unscaled discrete Fourier transform of each run of `len` numbers, as real and imaginary parts.
pub fn fourier(real: &[f64], imaginary: &[f64], len: usize, inverse: bool) -> [Vec<f64>; 2] {
    let mut numbers: Vec<Complex<f64>> = real.iter().zip(imaginary).map(|(&re, &im)| Complex::new(re, im)).collect();
    let mut planner = FftPlanner::new();
    (if inverse { planner.plan_fft_inverse(len) } else { planner.plan_fft_forward(len) }).process(&mut numbers);
    let (real, imaginary) = numbers.iter().map(|z| (z.re, z.im)).unzip();
    [real, imaginary]
}
