//! Generated programs give the same when they are fused, on any back end, as when each primitive runs alone on the CPU.
//!
//! Every value and gradient is brought back to a small integer, so that sums are exact in any order.
//! `GRADBOOK_PROGRAMS=COUNT` runs more of them.

use crate::range;
use fastrand::Rng;
use gradbook_core::array::Index;
use gradbook_core::autograd::{self, Options};
use gradbook_core::{Array, DType, Device, Result, Scalar, Tensor, ops, runtime};

struct Program {
    /// Decides all that a plan depends on.
    structure: Rng,
    /// Decides elements, scalars and offsets.
    data: Rng,
    sizes: [usize; 3],
    device: Device,
    arrays: Vec<Array>,
    reads: Vec<Vec<f32>>,
}

fn wrapped(x: &Tensor) -> Result<Tensor> {
    x.sub(ops::rint(&x.mul(0.125)?)?.mul(8.0)?)
}

fn signed(shape: &[usize]) -> Vec<i64> {
    shape.iter().map(|&size| size as i64).collect()
}

impl Program {
    fn noise(&mut self, shape: &[usize]) -> Result<Tensor> {
        let values: Vec<f32> = (0..shape.iter().product()).map(|_| self.data.i8(-4..=4).into()).collect();
        let values = Tensor::from_slice(&values, shape, self.device)?;
        Ok(if self.structure.u8(..8) == 0 { values.full_like(self.scalar()) } else { values })
    }

    fn scalar(&mut self) -> f64 {
        self.data.i8(-3..=3).into()
    }

    fn fresh(&mut self) -> Result<Array> {
        let first = self.structure.usize(..2);
        let shape = self.sizes[first..first + self.structure.usize(1..=3 - first)].to_vec();
        self.noise(&shape).map(Array::new)
    }

    /// One of the tensors whose shape `fits`, or else a new one.
    fn partner(&mut self, among: &[Tensor], shape: &[usize], fits: impl Fn(&[usize]) -> bool) -> Result<Tensor> {
        let fitting: Vec<_> = among.iter().filter(|other| fits(other.shape())).cloned().collect();
        self.structure.choice(fitting).map_or_else(|| self.noise(shape), Ok)
    }

    fn beside(&mut self, among: &[Tensor], shape: &[usize]) -> Result<Tensor> {
        let stretches = |(other, size): (&usize, &usize)| other == size || *other == 1;
        self.partner(among, shape, |other| {
            other.len() <= shape.len() && other.iter().rev().zip(shape.iter().rev()).all(stretches)
        })
    }

    fn positions(&mut self, count: usize, size: usize) -> Result<Tensor> {
        let positions: Vec<i32> = (0..count).map(|_| self.data.i32(0..size as i32)).collect();
        Tensor::from_slice(&positions, &[count], self.device)
    }

    fn view(&mut self, of: &Array) -> Result<Array> {
        let axis = self.structure.usize(..of.shape().len());
        let (size, mut indices) = (of.shape()[axis] as i64, vec![range(None, None, 1); axis]);
        let count = self.structure.i64(1..=size);
        let start = self.data.i64(0..=size - count);
        indices.push(match self.structure.u8(..6) {
            0 => return of.transpose(None),
            1 => range(None, None, -1),
            2 => range(None, None, 2),
            3 if of.shape().len() > 1 => Index::At(start),
            _ => range(Some(start), Some(start + count), 1),
        });
        of.get(&indices)
    }

    /// An operator whose gradient is exact too.
    fn polynomial(&mut self, x: &Tensor, among: &[Tensor]) -> Result<Tensor> {
        let (shape, y) = (x.shape(), self.beside(among, x.shape())?);
        let (axis, last) = (self.structure.usize(..x.rank()), shape[x.rank() - 1]);
        let (along, keep) = ([axis as i64], x.rank() == 1 || self.structure.bool());
        let image = || ops::reshape(x, &[-1, 1, shape[x.rank() - 2] as i64, last as i64]);
        match self.structure.u8(..19) {
            0 | 1 => x.add(y),
            2 | 3 => x.mul(y),
            4 => x.mul(self.scalar())?.sub(y),
            5 => ops::relu(&x.add(y)?),
            6 => ops::select(&x.lt(self.scalar())?, &x.neg()?, &y),
            7 => ops::sum(x, Some(&along), keep),
            8 => x.sub(ops::max(x, Some(&along), true)?),
            9 => x.add(ops::sum(&x.mul(y)?, Some(&along), true)?),
            10 if x.rank() > 1 => {
                let width = self.sizes[2];
                ops::dot(x, &self.partner(among, &[last, width], |other| other == [last, width])?)
            }
            11 if x.rank() > 1 && x.len() / last * shape[x.rank() - 2] < 1 << 16 => {
                let order: &[i64] = if x.rank() == 2 { &[1, 0] } else { &[0, 2, 1] };
                ops::matmul(x, &ops::transpose(&ops::broadcast_to(&y, &signed(shape))?, Some(order))?)
            }
            12 => ops::dense(x, &self.partner(among, &[last, last], |other| other == [last, last])?, None, false),
            13 if x.len() < 1 << 15 => ops::concatenate(&[x.clone(), ops::broadcast_to(&y, &signed(shape))?], along[0]),
            14 => ops::take(x, &self.positions(shape[axis], shape[axis])?, along[0], "clip"),
            15 if x.rank() > 1 => {
                let filtered =
                    ops::convolution(&image()?, &self.noise(&[1, 1, 3, 3])?, None, &[1, 1], &[1, 1], &[1, 1], 1);
                ops::reshape(&filtered?, &signed(shape))
            }
            16 if x.rank() > 1 => {
                ops::reshape(&ops::pooling(&image()?, "max", &[3, 3], &[1, 1], &[1, 1], false)?, &signed(shape))
            }
            17 => ops::reshape(&ops::transpose(x, None)?, &signed(shape)),
            _ => self.view(&Array::new(x.clone()))?.tensor(),
        }
    }

    /// An operator with no exact gradient, or one that goes through another dtype.
    fn other(&mut self, x: &Tensor, among: &[Tensor]) -> Result<Tensor> {
        let (y, axis) = (self.beside(among, x.shape())?, self.structure.usize(..x.rank()));
        let whole = self.structure.choice([DType::I32, DType::I64, DType::I8, DType::F64, DType::F16]).unwrap();
        let result = match self.structure.u8(..9) {
            0 => ops::rint(&ops::exp(&x.min(4.0)?)?),
            1 => ops::rint(&ops::sigmoid(x)?.mul(4.0)?)?.add(ops::rint(&ops::tanh(&y)?.mul(3.0)?)?),
            2 => x.cast(whole)?.mul(y.cast(whole)?),
            3 => ops::remainder(&x.cast(whole)?, &ops::abs(&y)?.add(1.0)?.cast(whole)?),
            4 => x.lt(&y)?.and(x.equal(self.scalar())?.equal(y.lt(0.0)?)?),
            5 => ops::argmax(x, Some(axis as i64), true),
            6 => ops::put(x, &self.positions(3, x.shape()[axis])?, &ops::max(&y, None, false)?, axis as i64, true),
            7 => ops::cumulative(&x.cast(DType::I32)?, "sum", axis as i64),
            _ => ops::min(&x.cast(whole)?, Some(&[axis as i64]), true),
        };
        result?.cast(DType::F32)
    }

    /// A few operators and their backward pass, whose gradient is then subtracted in place.
    fn train(&mut self, weight: &Array, mut among: Vec<Tensor>) -> Result<Tensor> {
        let variable = crate::variable(weight.tensor()?);
        autograd::set_recording(true)?;
        let mut y = variable.tensor()?;
        for _ in 0..self.structure.u8(1..6) {
            among.push(y.clone());
            let next = self.polynomial(&y, &among)?;
            let small = [wrapped(&next.detach())?];
            y = autograd::custom(&[next], &small, |grads| Ok(vec![wrapped(&grads[0])?])).remove(0);
        }
        autograd::set_recording(false)?;
        autograd::backward(&[(y.clone(), Some(self.noise(y.shape())?))], Options::default())?;
        weight.assign(&wrapped(&weight.tensor()?.sub(crate::grad(&variable).tensor()?.mul(self.scalar())?)?)?)?;
        Ok(y.detach())
    }

    fn step(&mut self) -> Result<()> {
        let newest = if self.structure.bool() { self.arrays.len() - 1 } else { 0 };
        let array = self.arrays[self.structure.usize(newest..self.arrays.len())].clone();
        let among: Vec<Tensor> = self.arrays.iter().map(Array::tensor).collect::<Result<_>>()?;
        let x = array.tensor()?;
        let made = match self.structure.u8(..16) {
            0 => self.fresh()?,
            1 | 2 => self.view(&array)?,
            3..=7 => Array::new(wrapped(&self.polynomial(&x, &among)?)?),
            8 | 9 => Array::new(wrapped(&self.other(&x, &among)?)?),
            10 | 11 => Array::new(self.train(&array, among)?),
            12 => return array.assign(&wrapped(&x.add(self.beside(&among, x.shape())?)?)?),
            13 => return array.assign(&self.beside(&among, x.shape())?),
            14 => {
                let place: Vec<i64> = x.shape().iter().map(|&size| self.data.i64(0..size as i64)).collect();
                let element = x.scalar(Scalar::Float(self.scalar()), DType::F32);
                drop((x, among));
                let indices: Vec<Index> = place.iter().copied().map(Index::At).collect();
                return if array.poke(&place, element.item()?) { Ok(()) } else { array.set(&indices, &element) };
            }
            _ => {
                drop(among);
                self.reads.push(x.to_vec()?);
                return Ok(());
            }
        };
        self.arrays.push(made);
        while self.arrays.len() > 2 && self.structure.u8(..5) < 2 {
            self.arrays.remove(self.structure.usize(..self.arrays.len() - 1));
        }
        Ok(())
    }
}

/// What a program reads in three rounds: the second with other scalars and offsets, and the third with other sizes.
fn reads(seed: u64, device: Device) -> Result<Vec<Vec<f32>>> {
    let (mut rng, mut reads) = (Rng::with_seed(seed), Vec::new());
    // Only large arrays are cut into slices of rows, shared among threads, and left to the background.
    let most = if rng.u8(..24) == 0 { [40, 48, 40] } else { [5; 3] };
    let [sizes, other_sizes] = [(); 2].map(|()| most.map(|most| rng.usize(1..=most)));
    for sizes in [sizes, sizes, other_sizes] {
        let (structure, data) = (Rng::with_seed(!seed), rng.fork());
        let mut program = Program { structure, data, sizes, device, arrays: Vec::new(), reads };
        program.arrays = vec![Array::new(program.noise(&sizes)?), program.fresh()?];
        (0..16).try_for_each(|_| program.step())?;
        reads = program.reads;
        for array in &program.arrays {
            reads.push(array.tensor()?.to_vec()?);
        }
    }
    Ok(reads)
}

fn check_programs(usual_count: u64) {
    let count = std::env::var("GRADBOOK_PROGRAMS").map_or(usual_count, |count| count.parse().expect("a count"));
    for seed in 0..count {
        let unfused = runtime::unfused(|| reads(seed, Device::Host)).unwrap_or_else(|error| panic!("{seed}: {error}"));
        assert!(unfused.iter().flatten().all(|value| value.abs() <= 4.0), "seed {seed} is not exact");
        assert!(reads(seed, crate::CPU).unwrap() == unfused, "seed {seed}");
    }
}

#[test]
fn fusing_changes_no_result() {
    check_programs(2000);
}

#[cfg(feature = "webgpu")]
#[test]
fn fusing_changes_no_result_on_webgpu() {
    runtime::configure(runtime::Settings { choice: runtime::Choice::WebGpu, ..Default::default() }).unwrap();
    check_programs(8);
}

#[test]
fn an_unfused_run_has_a_kernel_for_each_primitive() {
    let x = crate::wave(&[4], 0.0);
    let kernels = || {
        let before = gradbook_core::stats::snapshot().kernels_run;
        x.add(1.0).unwrap().mul(2.0).unwrap().neg().unwrap().wait().unwrap();
        gradbook_core::stats::snapshot().kernels_run - before
    };
    assert_eq!((kernels(), runtime::unfused(kernels)), (1, 3));
}
