//! Builds a kernel with its data, and checks a back end's run of it against the twin's.

use crate::twin;
use fastrand::Rng;
use gradbook_kernels::ir::{ArgId, Instr, Kernel, Program, Reg, Slot, Store, View};
use gradbook_kernels::{Backend, Buffer, DType, Scalar};

/// How far a back end's inexact float operations may stray.
#[derive(Clone, Copy)]
pub struct Accuracy {
    /// Relative to the result, in epsilons of its dtype.
    pub epsilons: f64,
    pub absolute: f64,
    /// Whether subnormal numbers and the sign of zero survive.
    pub ieee: bool,
}

impl Accuracy {
    pub const EXACT: Self = Self { epsilons: 0.0, absolute: 0.0, ieee: false };
    pub const IEEE: Self = Self { epsilons: 2.0, absolute: 0.0, ieee: true };
    /// A device may flush subnormal results to zero.
    #[cfg(feature = "webgpu")]
    pub const SHADER: Self = Self { epsilons: 5.0, absolute: f32::MIN_POSITIVE as f64, ieee: false };

    fn accepts(self, actual: Scalar, expected: Scalar, dtype: DType) -> bool {
        let (Scalar::Float(actual), Scalar::Float(expected)) = (actual, expected) else { return actual == expected };
        if !actual.is_finite() || !expected.is_finite() {
            return actual == expected || (actual.is_nan() && expected.is_nan());
        }
        if self.ieee && actual.is_sign_negative() != expected.is_sign_negative() {
            return false;
        }
        // F16 is computed as F32, whose errors can tip its rounding by one place at most.
        let (relative, least_normal) = match dtype {
            DType::F16 => (self.epsilons.min(1.0) * half::f16::EPSILON.to_f64(), half::f16::MIN_POSITIVE.to_f64()),
            DType::F32 => (self.epsilons * f64::from(f32::EPSILON), f32::MIN_POSITIVE.into()),
            _ => (self.epsilons * f64::EPSILON, f64::MIN_POSITIVE),
        };
        (actual - expected).abs() <= self.absolute + relative * expected.abs().max(least_normal)
    }
}

pub struct Subject {
    pub backend: Box<dyn Backend>,
    pub accuracy: Accuracy,
}

impl Subject {
    /// Those of `wanted` that the back end supports.
    pub fn dtypes(&self, wanted: &[DType]) -> Vec<DType> {
        wanted.iter().copied().filter(|&dtype| self.backend.supports(dtype)).collect()
    }

    /// How often to repeat a random test. A back end that compiles a shader for each kernel gets fewer rounds.
    pub fn rounds(&self, on_the_cpu: usize) -> usize {
        if self.backend.name() == "cpu" { on_the_cpu } else { on_the_cpu.div_ceil(3) }
    }

    pub fn upload(&self, dtype: DType, values: &[Scalar]) -> Buffer {
        let bytes = values.iter().flat_map(|value| value.to_bits(dtype).to_le_bytes().into_iter().take(dtype.size()));
        self.backend.upload(&bytes.collect::<Vec<_>>()).unwrap()
    }

    pub fn read(&self, buffer: &Buffer, dtype: DType, len: usize) -> Vec<Scalar> {
        let bytes = pollster::block_on(self.backend.read(buffer, 0..len * dtype.size())).unwrap();
        let bits = |element: &[u8]| element.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        assert!(dtype != DType::Bool || bytes.iter().all(|&byte| byte <= 1), "a bool is 0 or 1");
        bytes.chunks(dtype.size()).map(|element| Scalar::from_bits(bits(element), dtype)).collect()
    }
}

pub struct Case {
    pub rng: Rng,
    pub kernel: Kernel,
    pub slots: Vec<(DType, Vec<Scalar>)>,
    args: Vec<u64>,
}

/// The largest size of [`Case::noise`]. Small integers keep arithmetic exact in any order.
pub const NOISE: i64 = 4;

impl Case {
    pub fn new(len: usize, seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), kernel: Kernel { len, ..Kernel::default() }, slots: vec![], args: vec![] }
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn arg(&mut self, bits: u64) -> ArgId {
        self.args.push(bits);
        self.args.len() - 1
    }

    pub fn slot(&mut self, dtype: DType, values: impl IntoIterator<Item = Scalar>) -> Slot {
        self.slots.push((dtype, values.into_iter().map(|value| twin::convert(value, dtype)).collect()));
        self.slots.len() - 1
    }

    pub fn noise(&mut self, dtype: DType, len: usize) -> Slot {
        let least = if matches!(dtype, DType::Bool | DType::U8) { 0 } else { -NOISE };
        let values: Vec<_> = (0..len).map(|_| Scalar::Int(self.rng.i64(least..=NOISE))).collect();
        self.slot(dtype, values)
    }

    pub fn push(&mut self, instr: Instr) -> Reg {
        self.kernel.body.push(instr);
        self.kernel.body.len() - 1
    }

    pub fn dtype(&self, value: Reg) -> DType {
        self.kernel.dtypes()[value]
    }

    pub fn load(&mut self, dtype: DType, values: impl IntoIterator<Item = Scalar>) -> Reg {
        let slot = self.slot(dtype, values);
        self.push(Instr::Load(View::dense(slot, dtype, self.kernel.len)))
    }

    pub fn scalar(&mut self, dtype: DType, value: Scalar) -> Reg {
        let arg = self.arg(value.to_bits(dtype));
        self.push(Instr::Arg(arg, dtype))
    }

    /// Stores to a new slot, whose few spare elements must keep their contents.
    pub fn store(&mut self, value: Reg) -> Slot {
        let (dtype, len) = (self.dtype(value), self.kernel.len);
        let slot = self.noise(dtype, len + 3);
        self.kernel.stores.push(Store { value, view: View::dense(slot, dtype, len) });
        slot
    }

    /// A view with these strides, perhaps at an offset, of a new slot of noise.
    pub fn view(&mut self, dtype: DType, shape: &[usize], strides: &[isize]) -> View {
        let reaches = || shape.iter().zip(strides).map(|(&size, &stride)| (size as isize - 1) * stride);
        let start = reaches().map(|reach| reach.min(0).unsigned_abs()).sum::<usize>() + self.pick(&[0, 0, 1, 6]);
        let slot = self.noise(dtype, start + reaches().map(|reach| reach.max(0) as usize).sum::<usize>() + 1);
        let offset = (start > 0).then(|| self.arg(start as u64));
        View { slot, dtype, shape: shape.into(), strides: strides.into(), offset }
    }

    pub fn contiguous(&mut self, dtype: DType, shape: &[usize]) -> View {
        let strides: Vec<isize> = (1..=shape.len()).map(|axis| shape[axis..].iter().product::<usize>() as _).collect();
        self.view(dtype, shape, &strides)
    }

    /// A view whose axes may be transposed, reversed, stepped, padded and, if allowed, broadcast.
    pub fn strided(&mut self, dtype: DType, shape: &[usize], may_broadcast: bool) -> View {
        let mut order: Vec<usize> = (0..shape.len()).rev().collect();
        if self.rng.u8(..3) == 0 {
            self.rng.shuffle(&mut order);
        }
        let (mut strides, mut span) = (vec![0; shape.len()], self.pick(&[1, 1, 1, 2]));
        for axis in order {
            if !(may_broadcast && self.rng.u8(..3) == 0) {
                strides[axis] = span * self.pick(&[1, 1, 1, -1]);
                span = span * shape[axis] as isize + self.pick(&[0, 0, 1]);
            }
        }
        self.view(dtype, shape, &strides)
    }

    /// A view for the body, with a shape of its own.
    pub fn any_view(&mut self, dtype: DType, may_broadcast: bool) -> View {
        let mut shape = vec![self.kernel.len];
        if self.rng.u8(..3) == 0 {
            return self.contiguous(dtype, &shape);
        }
        for _ in 0..self.rng.usize(..4) {
            let axis = self.rng.usize(..shape.len());
            let divisors: Vec<usize> = (1..=shape[axis]).filter(|&size| shape[axis].is_multiple_of(size)).collect();
            let size = self.pick(&divisors);
            shape[axis] /= size;
            shape.insert(axis, size);
        }
        merged(self.strided(dtype, &shape, may_broadcast))
    }

    /// What each slot holds after the back end has run the kernel.
    pub fn run(&self, subject: &Subject) -> Vec<Vec<Scalar>> {
        let buffers: Vec<Buffer> = self.slots.iter().map(|(dtype, values)| subject.upload(*dtype, values)).collect();
        let slot_bytes = self.slots.iter().map(|(dtype, values)| dtype.size() * values.len()).collect();
        let program =
            subject.backend.compile(Program { slot_bytes, kernels: vec![self.kernel.clone()], stages: vec![] });
        let program = program.unwrap_or_else(|error| panic!("{error}\n{:?}", self.kernel));
        program.run(&buffers.iter().collect::<Vec<_>>(), &self.args).unwrap();
        let slots = buffers.iter().zip(&self.slots);
        slots.map(|(buffer, (dtype, values))| subject.read(buffer, *dtype, values.len())).collect()
    }

    /// Compares every slot, inputs too, but for a staging slot that is not stored to.
    pub fn check(&self, subject: &Subject, accuracy: Accuracy) {
        let before: Vec<Vec<Scalar>> = self.slots.iter().map(|(_, values)| values.clone()).collect();
        let (actual, expected) = (self.run(subject), twin::run(&self.kernel, &before, &self.args));
        let stored = |slot: &Slot| self.kernel.stores.iter().any(|store| store.view.slot == *slot);
        let unspecified = self.kernel.routine.as_ref().map(|call| call.staging).filter(|slot| !stored(slot));
        for (slot, (dtype, _)) in self.slots.iter().enumerate().filter(|(slot, _)| Some(*slot) != unspecified) {
            for (position, (&actual, &expected)) in actual[slot].iter().zip(&expected[slot]).enumerate() {
                assert!(
                    accuracy.accepts(actual, expected, *dtype),
                    "slot {slot} has {actual:?} at {position}, not {expected:?}\nthe slots had {:?} there\n{:?}\n{:?}",
                    before.iter().map(|values| values.get(position)).collect::<Vec<_>>(),
                    self.kernel,
                    self.args,
                );
            }
        }
    }
}

/// The same view with no axes that could be merged, as the IR wants for a body.
pub fn merged(view: View) -> View {
    let mut axes: Vec<(usize, isize)> = Vec::new();
    for (&size, &stride) in view.shape.iter().zip(&view.strides).filter(|(size, _)| **size > 1) {
        match axes.last_mut() {
            Some(outer) if outer.1 == stride * size as isize => *outer = (outer.0 * size, stride),
            _ => axes.push((size, stride)),
        }
    }
    axes.resize(axes.len().max(1), (1, 1));
    let (shape, strides) = axes.into_iter().unzip();
    View { shape, strides, ..view }
}
