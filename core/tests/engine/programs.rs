//! Random programs of operators, views, writes and reads, against ndarray.

use crate::range;
use gradbook_core::{Array, Device, Tensor, ops};
use ndarray::{ArrayD, Axis, IxDyn, Slice};

/// An array of the engine, and where the model keeps its elements.
struct Twin {
    array: Array,
    storage: usize,
    positions: ArrayD<usize>,
}

struct Machine {
    rng: fastrand::Rng,
    twins: Vec<Twin>,
    storages: Vec<Vec<f32>>,
}

impl Machine {
    fn model(&self, twin: usize) -> ArrayD<f32> {
        let Twin { storage, positions, .. } = &self.twins[twin];
        positions.mapv(|position| self.storages[*storage][position])
    }

    fn tensor(&self, twin: usize) -> Tensor {
        self.twins[twin].array.tensor().unwrap()
    }

    fn push(&mut self, tensor: Tensor, model: ArrayD<f32>) {
        assert_eq!(tensor.shape(), model.shape());
        let positions = ArrayD::from_shape_vec(model.raw_dim(), (0..model.len()).collect()).unwrap();
        self.twins.push(Twin { array: Array::new(tensor), storage: self.storages.len(), positions });
        self.storages.push(model.iter().copied().collect());
    }

    fn create(&mut self, shape: &[usize]) {
        let model = ArrayD::from_shape_fn(IxDyn(shape), |_| self.rng.i32(-3..=3) as f32);
        let tensor = Tensor::from_slice(model.as_slice().unwrap(), shape, Device::Cpu(0)).unwrap();
        if self.rng.u8(..4) == 0 {
            self.push(tensor.full_like(2.0), model.mapv(|_| 2.0));
        } else {
            self.push(tensor, model);
        }
    }

    /// An existing array of a shape that `fits`, or else a new one of `shape`.
    fn partner(&mut self, shape: &[usize], fits: impl Fn(&[usize]) -> bool) -> usize {
        let fitting: Vec<usize> = (0..self.twins.len()).filter(|&twin| fits(self.twins[twin].array.shape())).collect();
        self.rng.choice(fitting).unwrap_or_else(|| {
            self.create(shape);
            self.twins.len() - 1
        })
    }

    fn broadcasting_partner(&mut self, shape: &[usize]) -> usize {
        self.partner(shape, |other| ArrayD::<u8>::zeros(other).broadcast(shape).is_some())
    }

    fn view(&mut self, of: usize) {
        let Twin { array, storage, positions } = &self.twins[of];
        let (array, positions) = if positions.ndim() == 0 || self.rng.u8(..3) == 0 {
            (array.transpose(None).unwrap(), positions.t().to_owned())
        } else {
            let size = positions.shape()[0];
            let (start, stop) = (self.rng.usize(..=size / 2), self.rng.usize(size / 2..=size));
            let step = self.rng.choice([1, 1, 2]).unwrap();
            let mut view = array.get(&[range(Some(start as i64), Some(stop as i64), step as i64)]).unwrap();
            let mut positions = positions.slice_axis(Axis(0), Slice::from(start..stop).step_by(step)).to_owned();
            if self.rng.bool() {
                view = view.get(&[range(None, None, -1)]).unwrap();
                positions.invert_axis(Axis(0));
            }
            (view, positions)
        };
        self.twins.push(Twin { array, storage: *storage, positions });
    }

    fn write(&mut self, target: usize, source: Tensor, model: &ArrayD<f32>) {
        let Twin { array, storage, positions } = &self.twins[target];
        array.assign(&source).unwrap();
        for (&position, &value) in positions.iter().zip(model.broadcast(positions.shape()).unwrap()) {
            self.storages[*storage][position] = value;
        }
    }

    fn check(&self, twin: usize, seed: u64) {
        let expected: Vec<f32> = self.model(twin).iter().copied().collect();
        assert_eq!(self.tensor(twin).to_vec::<f32>().unwrap(), expected, "seed {seed}");
    }

    /// All values stay small integers, so that the comparison can be exact.
    fn step(&mut self, seed: u64) {
        let chosen = self.rng.usize(..self.twins.len());
        let (x, model) = (self.tensor(chosen), self.model(chosen));
        let shape = model.shape().to_vec();
        let wrapped = |x: Tensor| ops::remainder(&x, &x.full_like(7.0)).unwrap();
        let wrap = |model: ArrayD<f32>| model.mapv(|value| value.rem_euclid(7.0));
        match self.rng.u8(..14) {
            0 => {
                let shape: Vec<usize> = (0..self.rng.usize(..4)).map(|_| self.rng.usize(1..=5)).collect();
                self.create(&shape);
            }
            1 | 2 => self.view(chosen),
            3 => {
                let other = self.broadcasting_partner(&shape);
                self.push(wrapped(x.mul(self.tensor(other)).unwrap()), wrap(&model * &self.model(other)));
            }
            4 => {
                let other = self.broadcasting_partner(&shape);
                self.write(chosen, wrapped(x.add(self.tensor(other)).unwrap()), &wrap(&model + &self.model(other)));
            }
            5 => {
                let other = self.broadcasting_partner(&shape);
                self.write(chosen, self.tensor(other), &self.model(other));
            }
            6 if x.rank() > 0 => {
                let axis = self.rng.usize(..x.rank());
                self.push(
                    wrapped(ops::sum(&x, Some(&[axis as i64]), false).unwrap()),
                    wrap(model.sum_axis(Axis(axis))),
                );
            }
            7 if x.rank() == 2 => {
                let other = self.partner(&[shape[1], 3], |other| other.len() == 2 && other[0] == shape[1]);
                let matrix = |model: ArrayD<f32>| model.into_dimensionality::<ndarray::Ix2>().unwrap();
                let product = matrix(model).dot(&matrix(self.model(other))).into_dyn();
                self.push(wrapped(ops::dot(&x, &self.tensor(other)).unwrap()), wrap(product));
            }
            8 if x.rank() > 0 && x.len() < 200 => {
                let other = self.partner(&shape, |other| other.len() == shape.len() && other[1..] == shape[1..]);
                let joined = ndarray::concatenate(Axis(0), &[model.view(), self.model(other).view()]).unwrap();
                self.push(ops::concatenate(&[x, self.tensor(other)], 0).unwrap(), joined);
            }
            9 if x.rank() > 0 && !x.is_empty() => {
                let axis = self.rng.usize(..x.rank());
                let rows: Vec<usize> = (0..3).map(|_| self.rng.usize(..shape[axis])).collect();
                let indices =
                    Tensor::from_slice(&rows.iter().map(|&row| row as i32).collect::<Vec<_>>(), &[3], x.device());
                self.push(
                    ops::take(&x, &indices.unwrap(), axis as i64, "clip").unwrap(),
                    model.select(Axis(axis), &rows),
                );
            }
            10 => self.push(ops::reshape(&x, &[x.len() as i64]).unwrap(), model.flatten().to_owned().into_dyn()),
            11 | 12 if self.twins.len() > 2 => drop(self.twins.swap_remove(chosen)),
            13 if self.rng.u8(..3) == 0 => self.check(chosen, seed),
            _ => self.push(x.sub_from(1.0).unwrap().max(-4.0).unwrap(), model.mapv(|value| (1.0 - value).max(-4.0))),
        }
    }
}

#[test]
fn random_programs_match_ndarray() {
    check_random_programs(3000);
}

#[cfg(feature = "webgpu")]
#[test]
fn random_programs_match_ndarray_on_webgpu() {
    use gradbook_core::runtime::{Choice, Settings, configure};
    configure(Settings { choice: Choice::WebGpu, ..Settings::default() }).unwrap();
    check_random_programs(16);
}

fn check_random_programs(count: u64) {
    for seed in 0..count {
        let mut machine = Machine { rng: fastrand::Rng::with_seed(seed), twins: Vec::new(), storages: Vec::new() };
        machine.create(&[4, 4]);
        (0..60).for_each(|_| machine.step(seed));
        // Dropping most arrays first leaves the planner room to fuse and to overwrite.
        machine.twins.retain(|_| machine.rng.u8(..3) == 0);
        (0..machine.twins.len()).for_each(|twin| machine.check(twin, seed));
    }
}
