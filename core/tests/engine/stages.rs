//! Programs large enough to be cut into slices of rows give what they give when they are run a step at a time.

use crate::{range, tensor};
use gradbook_core::{Array, DType, Result, Tensor, ops, runtime};

struct Program {
    rng: fastrand::Rng,
    rows: usize,
    /// Each has `rows` rows, and holds small integers, so that sums are exact in any order.
    arrays: Vec<Tensor>,
    weights: Tensor,
}

const WIDTH: usize = 24;

impl Program {
    fn noise(&mut self, shape: &[usize]) -> Tensor {
        let values: Vec<f32> = (0..shape.iter().product()).map(|_| self.rng.i8(-2..=2).into()).collect();
        tensor(&values, shape)
    }

    fn any(&mut self) -> Tensor {
        let recent = if self.rng.bool() { self.arrays.len() - 1 } else { 0 };
        self.arrays[self.rng.usize(recent..self.arrays.len())].clone()
    }

    fn step(&mut self) -> Result<()> {
        let (x, y, rows) = (self.any(), self.any(), self.rows as i64);
        let wrapped = |x: Tensor| x.sub(ops::rint(&x.mul(0.125)?)?.mul(8.0)?);
        let heads = |x: &Tensor| ops::transpose(&ops::reshape(x, &[rows / 4, 4, 2, -1])?, Some(&[0, 2, 1, 3]));
        let sum = |x: &Tensor, axis| ops::sum(x, Some(&[axis]), true);
        let result = match self.rng.u8(..13) {
            0 => x.mul(&y)?,
            1 => x.sub(sum(&y, 1)?)?,
            2 => x.add(sum(&y, 0)?)?,
            3 => x.mul(sum(&y, 1)?)?.add(ops::max(&y.mul(&x)?, Some(&[1]), true)?)?,
            4 => x.add(ops::argmax(&y, Some(1), true)?.cast(DType::F32)?)?,
            5 => ops::dot(&x, &self.weights)?,
            6 => ops::dense(&x, &self.weights, None, true)?.add(&y)?,
            7 => {
                self.weights = wrapped(self.weights.add(ops::dot(&ops::transpose(&x, None)?, &y)?)?)?;
                return Ok(());
            }
            8 => {
                let scores = ops::matmul(&heads(&x)?, &ops::transpose(&heads(&y)?, Some(&[0, 1, 3, 2]))?)?;
                ops::reshape(&ops::matmul(&scores, &heads(&x)?)?, &[rows, -1])?
            }
            9 => Array::new(x).get(&[range(None, None, -1)])?.tensor()?.add(&y)?,
            10 => sum(&ops::stack(&[x, y], 1)?, 1).and_then(|both| ops::reshape(&both, &[rows, -1]))?,
            11 => {
                let halves = sum(&ops::reshape(&x, &[-1, 2])?, 1)?;
                ops::reshape(&ops::reshape(&y, &[-1, 2])?.add(halves)?, &[rows, -1])?
            }
            _ => ops::reshape(&ops::transpose(&x, None)?, &[rows, -1])?,
        };
        self.arrays.push(wrapped(result)?);
        while self.arrays.len() > 1 && self.rng.bool() {
            self.arrays.remove(self.rng.usize(..self.arrays.len() - 1));
        }
        Ok(())
    }
}

fn results(seed: u64, one_by_one: bool) -> Vec<Vec<f32>> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let rows = rng.choice([372, 512, 720, 1028]).unwrap();
    let mut program = Program { rng, rows, arrays: Vec::new(), weights: tensor(&[], &[0]) };
    program.weights = program.noise(&[WIDTH, WIDTH]);
    program.arrays = (0..3).map(|_| program.noise(&[rows, WIDTH])).collect();
    for _ in 0..20 {
        program.step().unwrap();
        if one_by_one {
            runtime::flush().unwrap();
        }
    }
    program.arrays.iter().chain([&program.weights]).map(|array| array.to_vec().unwrap()).collect()
}

#[test]
fn slices_of_rows_change_no_result() {
    for seed in 0..300 {
        assert!(results(seed, false) == results(seed, true), "seed {seed}");
    }
}
