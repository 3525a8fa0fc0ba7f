//! Lowers a kernel's instructions, stores and reduced values to steps.

use super::linking::Open;
use super::loops::{Loop, Scalars, compile};
use super::operators::{self, computed_as};
use super::{Body, Grain, Place, Step, cast, movement, random, registers};
use crate::cpu::layout::Layout;
use crate::cpu::reduce::rank::{Ranked, rank};
use crate::cpu::reduce::ranks_lines;
use crate::cpu::simd::Plain;
use crate::ir::{self, BinaryOp, Instr, Kernel, ReduceOp, Reg, Slot, View};
use crate::{DType, Result, bail};
use std::iter::repeat;

/// A gather copies whole runs when they are at least this long.
const SHORTEST_GATHERED_RUN: usize = 8;
/// What it costs to bring an element from beyond the first-level cache, or send it there.
const MEMORY_COST: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Value {
    pub place: Place,
    pub dtype: DType,
    pub grain: Grain,
}

pub(super) struct Lowering<'a> {
    kernel: &'a Kernel,
    /// By register.
    pub values: Vec<Open<'a>>,
    pub readers: Vec<usize>,
    pub steps: Vec<Step>,
    register_bytes: Vec<usize>,
    /// The steps that may write past their tile, and so cannot write straight to a buffer.
    spilling: Vec<usize>,
    /// The steps that may write over their own inputs.
    pub chains: Vec<usize>,
    expansions: Vec<(Value, Value)>,
    cost: usize,
}

/// How many instructions, stores and reductions read each register.
fn count_readers(kernel: &Kernel) -> Vec<usize> {
    let mut readers = vec![0; kernel.body.len()];
    let mut count = |registers: &[Reg]| registers.iter().for_each(|&register| readers[register] += 1);
    for instr in &kernel.body {
        match *instr {
            Instr::Gather { index: a, .. } | Instr::Cast(a, _) | Instr::Unary(_, a) => count(&[a]),
            Instr::Binary(_, a, b) => count(&[a, b][usize::from(a == b)..]),
            Instr::Select { condition, then, otherwise } => count(&[condition, then, otherwise]),
            Instr::Load(_) | Instr::Arg(..) | Instr::Produced(_) | Instr::Index | Instr::Uniform(_) => {}
        }
    }
    kernel.stores.iter().for_each(|store| count(&[store.value]));
    kernel.reduce.iter().flat_map(|reduce| &reduce.results).for_each(|reduction| count(&[reduction.value]));
    readers
}

pub(super) fn lower(kernel: &Kernel) -> Result<Body> {
    let mut lowering = Lowering {
        kernel,
        values: Vec::with_capacity(kernel.body.len()),
        readers: count_readers(kernel),
        steps: vec![],
        register_bytes: vec![],
        spilling: vec![],
        chains: vec![],
        expansions: vec![],
        cost: 0,
    };
    for instr in &kernel.body {
        let value = match lowering.link(instr) {
            Some(open) => open,
            None => Open::Closed(lowering.instr(instr)?),
        };
        lowering.values.push(value);
    }
    // Storing a value to where it already lies, as a bare routine's kernel does, takes no step.
    let stores = kernel.stores.iter().map(|store| (lowering.close(store.value), &store.view));
    let stores: Vec<_> = stores.filter(|(value, view)| Some(value.place) != dense_place(view)).collect();
    let written: Vec<Slot> = stores.iter().map(|(_, view)| view.slot).collect();
    let mut reduced = Vec::new();
    for (reduce, reduction) in kernel.reduce.iter().flat_map(|reduce| repeat(reduce).zip(&reduce.results)) {
        let value = lowering.close(reduction.value);
        let value = lowering.settle(value, &written);
        reduced.push(match reduction.op {
            op if ranks_lines(reduce, op) => value.place,
            ReduceOp::ArgMax | ReduceOp::ArgMin => lowering.rank(value, reduction.op == ReduceOp::ArgMax)?,
            _ => value.place,
        });
    }
    let mut sources: Vec<Place> = stores.iter().map(|(value, _)| lowering.settle(*value, &written).place).collect();
    for (number, (_, view)) in stores.iter().enumerate() {
        let source = sources[number];
        if let Some(moved) = lowering.store(source, view) {
            sources.iter_mut().chain(&mut reduced).filter(|place| **place == source).for_each(|place| *place = moved);
        }
    }
    let Lowering { mut steps, register_bytes, cost, .. } = lowering;
    let scratch_bytes = registers::allocate(&mut steps, &register_bytes, &mut reduced);
    Ok(Body { steps, reduced, scratch_bytes, cost })
}

fn buffer_place(view: &View, grain: Grain) -> Place {
    Place::Buffer { slot: view.slot, offset: view.offset, size: view.dtype.size(), grain }
}

pub(super) fn origin(view: &View) -> Place {
    buffer_place(view, Grain::SCALAR)
}

fn dense_place(view: &View) -> Option<Place> {
    view.is_contiguous().then(|| buffer_place(view, Grain::ELEMENT))
}

fn lies_in(place: Place, slots: &[Slot]) -> bool {
    matches!(place, Place::Buffer { slot, .. } if slots.contains(&slot))
}

impl Lowering<'_> {
    fn push(&mut self, (run, cost): (Loop, usize), size: usize, grain: Grain, inputs: &[Place]) -> Place {
        let out = Place::Scratch(self.steps.len());
        self.steps.push(Step { run, grain, out, inputs: inputs.to_vec() });
        self.register_bytes.push(registers::register_bytes(size, grain));
        self.cost += cost / grain.0;
        out
    }

    pub fn emit(&mut self, run: (Loop, usize), dtype: DType, grain: Grain, inputs: &[Place]) -> Value {
        Value { place: self.push(run, dtype.size(), grain, inputs), dtype, grain }
    }

    fn emit_spilling(&mut self, run: (Loop, usize), dtype: DType, grain: Grain, inputs: &[Place]) -> Value {
        self.spilling.push(self.steps.len());
        self.emit(run, dtype, grain, inputs)
    }

    fn instr(&mut self, instr: &Instr) -> Result<Value> {
        Ok(match *instr {
            Instr::Load(ref view) => self.load(view),
            Instr::Gather { ref view, index, stride, bound } => {
                let index = self.close(index);
                let index = self.cast(index, DType::I64);
                let index = if index.grain.0 < SHORTEST_GATHERED_RUN { self.expand(index) } else { index };
                let run = movement::gather(view.dtype.size(), Layout::of(view), stride, bound, index.grain);
                let cost = MEMORY_COST + 32 / index.grain.0;
                self.emit_spilling((run, cost), view.dtype, Grain::ELEMENT, &[origin(view), index.place])
            }
            Instr::Arg(arg, dtype) => Value { place: Place::Arg(arg), dtype, grain: Grain::SCALAR },
            Instr::Produced(dtype) => {
                let Some(call) = &self.kernel.routine else { bail!(Value, "cpu: the kernel has no routine to read") };
                self.load(&View::dense(call.staging, dtype, self.kernel.len))
            }
            Instr::Index => {
                let run = compile(Plain, |call| {
                    let first = call.first;
                    call.fill(|i| (first + i) as i64);
                });
                self.emit((run, 4), DType::I64, Grain::ELEMENT, &[])
            }
            Instr::Uniform(key) => {
                self.emit((random::uniform_loop(), 16), DType::F32, Grain::ELEMENT, &[Place::Arg(key)])
            }
            Instr::Cast(a, dtype) => {
                let a = self.close(a);
                self.cast(a, dtype)
            }
            Instr::Unary(op, a) => {
                let a = self.close(a);
                let wide = self.widen(a);
                let run = operators::unary_loop(op, wide.dtype)?;
                let result = self.emit(run, op.result(wide.dtype), wide.grain, &[wide.place]);
                self.cast(result, op.result(a.dtype))
            }
            Instr::Binary(op, a, b) => self.binary(op, a, b)?,
            Instr::Select { condition, then, otherwise } => {
                let (condition, pair) = (self.close(condition), [self.close(then), self.close(otherwise)]);
                let grain = shared_grain(&[condition, pair[0], pair[1]]);
                let condition = self.spread(condition, grain);
                let ([a, b], scalars) = self.align(pair, grain);
                let run = operators::select_loop(pair[0].dtype, scalars);
                self.emit((run, 1), pair[0].dtype, grain, &[a, b, condition.place])
            }
        })
    }

    pub fn binary(&mut self, op: BinaryOp, a: Reg, b: Reg) -> Result<Value> {
        let [a, b] = [self.close(a), self.close(b)];
        let pair = [self.widen(a), self.widen(b)];
        let grain = shared_grain(&pair);
        let (inputs, scalars) = self.align(pair, grain);
        let run = operators::binary_loop(op, pair[0].dtype, scalars)?;
        let result = self.emit(run, op.result(pair[0].dtype), grain, &inputs);
        Ok(self.cast(result, op.result(a.dtype)))
    }

    pub fn load(&mut self, view: &View) -> Value {
        let dtype = view.dtype;
        let repeated = view.strides.iter().rev().take_while(|&&stride| stride == 0).count();
        let (shape, run) = view.shape.split_at(view.shape.len() - repeated);
        let strides = &view.strides[..shape.len()];
        let grain = match run.iter().product() {
            1 => Grain::ELEMENT,
            run if run == self.kernel.len => Grain::SCALAR,
            run => Grain(run),
        };
        if ir::is_contiguous(shape, strides) {
            self.cost += MEMORY_COST / grain.0;
            return Value { place: buffer_place(view, grain), dtype, grain };
        }
        let layout = Layout::new(shape, strides);
        let cost = layout.cost();
        let in_place = self.kernel.stores.iter().any(|store| store.view.slot == view.slot);
        let run = if in_place { movement::load_exactly } else { movement::load }(dtype.size(), layout);
        self.emit_spilling((run, cost), dtype, grain, &[origin(view)])
    }

    fn cast(&mut self, value: Value, dtype: DType) -> Value {
        match cast::cast_loop(value.dtype, dtype) {
            Some(run) => self.emit((run, 2), dtype, value.grain, &[value.place]),
            None => Value { dtype, ..value },
        }
    }

    fn widen(&mut self, value: Value) -> Value {
        self.cast(value, computed_as(value.dtype))
    }

    /// The same value, once for each element.
    pub fn expand(&mut self, value: Value) -> Value {
        if value.grain == Grain::ELEMENT {
            return value;
        }
        if let Some(&(_, expanded)) = self.expansions.iter().find(|(coarse, _)| *coarse == value) {
            return expanded;
        }
        let run = movement::expand(value.dtype.size(), value.grain, self.kernel.len);
        let expanded = self.emit_spilling((run, 1 + 32 / value.grain.0), value.dtype, Grain::ELEMENT, &[value.place]);
        self.expansions.push((value, expanded));
        expanded
    }

    /// The same value in the [`shared_grain`] of some operands that include it.
    fn spread(&mut self, value: Value, grain: Grain) -> Value {
        if value.grain == grain {
            value
        } else if grain == Grain::ELEMENT {
            self.expand(value)
        } else {
            let run = movement::expand(value.dtype.size(), Grain::SCALAR, self.kernel.len);
            self.emit_spilling((run, 1), value.dtype, grain, &[value.place])
        }
    }

    fn align(&mut self, pair: [Value; 2], grain: Grain) -> ([Place; 2], Scalars) {
        let stays = |value: Value| value.grain == Grain::SCALAR && operators::takes_scalars(value.dtype);
        let places = pair.map(|value| if stays(value) { value } else { self.spread(value, grain) }.place);
        (places, pair.map(|value| stays(value) && grain != Grain::SCALAR))
    }

    /// The same value for each element, in a place that no store to the `written` slots overwrites.
    fn settle(&mut self, value: Value, written: &[Slot]) -> Value {
        let value = self.expand(value);
        if !lies_in(value.place, written) {
            return value;
        }
        self.emit((movement::copy(value.dtype.size()), 1), value.dtype, Grain::ELEMENT, &[value.place])
    }

    fn rank(&mut self, value: Value, greatest: bool) -> Result<Place> {
        fn ranks<T: Copy>(rank: impl Fn(T, usize) -> Ranked + Send + Sync + 'static) -> Loop {
            compile(Plain, move |call| {
                let (values, first) = (call.input::<T>(0), call.first);
                call.fill(|i| rank(values[i], first + i));
            })
        }
        let run = match value.dtype {
            DType::I32 => ranks(move |x: i32, element| rank(x, element, greatest)),
            DType::I64 => ranks(move |x: i64, element| rank(x, element, greatest)),
            DType::F32 => ranks(move |x: f32, element| rank(x, element, greatest)),
            DType::F64 => ranks(move |x: f64, element| rank(x, element, greatest)),
            dtype => bail!(Type, "cpu: ArgMax and ArgMin do not take {dtype}"),
        };
        Ok(self.push((run, 32), size_of::<Ranked>(), Grain::ELEMENT, &[value.place]))
    }

    /// Stores `source`. If the step that makes it can write to the view instead, returns its new place.
    fn store(&mut self, source: Place, view: &View) -> Option<Place> {
        self.cost += MEMORY_COST;
        let size = view.dtype.size();
        let (run, out) = match (dense_place(view), source) {
            (Some(out), Place::Scratch(maker)) if self.may_write(maker, view.slot) => {
                self.steps[maker].out = out;
                let inputs = self.steps[maker..].iter_mut().flat_map(|step| &mut step.inputs);
                inputs.filter(|input| **input == source).for_each(|input| *input = out);
                return Some(out);
            }
            (Some(out), _) => ((movement::copy(size), 1), out),
            (None, _) => {
                let layout = Layout::of(view);
                let cost = layout.cost();
                ((movement::store(size, layout), cost), origin(view))
            }
        };
        self.push(run, size, Grain::ELEMENT, &[source]);
        self.steps.last_mut()?.out = out;
        None
    }

    /// Whether a step stays inside its tile, and comes after the last read of a slot's old contents.
    fn may_write(&self, step: usize, slot: Slot) -> bool {
        let first = step + usize::from(self.chains.contains(&step));
        let mut later_inputs = self.steps[first..].iter().flat_map(|step| &step.inputs);
        !self.spilling.contains(&step) && !later_inputs.any(|&input| lies_in(input, &[slot]))
    }
}

/// The grain of an instruction on these operands.
fn shared_grain(operands: &[Value]) -> Grain {
    let grains = operands.iter().map(|value| value.grain).filter(|&grain| grain != Grain::SCALAR);
    grains.reduce(|a, b| if a == b { a } else { Grain::ELEMENT }).unwrap_or(Grain::SCALAR)
}
