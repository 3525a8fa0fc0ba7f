//! The tape: how each recorded tensor came from others.

use crate::array::WeakArray;
use crate::graph::{SharedLayout, Value};
use crate::{Array, DType, Device, Result, Tensor};
use smallvec::SmallVec;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

/// What a backward pass does with a variable's gradient.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GradReq {
    Write,
    Add,
}

/// An array whose gradient is wanted.
pub struct Variable {
    pub grad: Array,
    pub request: GradReq,
    /// Set by each backward pass that reaches it, so that an optimizer can tell a stale gradient.
    pub fresh: Cell<bool>,
    /// What takes the gradient in place of `grad`, if it is kept sparse.
    pub sink: Option<Rc<dyn RowSink>>,
    pub(crate) array: WeakArray,
}

/// One term of a gradient: values for some positions on the first axis, which may repeat, or else for all.
pub struct RowGradient {
    pub rows: Option<Tensor>,
    pub values: Tensor,
}

/// Takes the terms of a variable's gradient unsummed, so that a lookup in a large table costs only the rows read.
pub trait RowSink: std::any::Any {
    fn receive(&self, pieces: Vec<RowGradient>, request: GradReq) -> Result<()>;
}

#[derive(Clone)]
pub(crate) struct Trace(pub(super) Rc<Entry>);

pub(super) struct Entry {
    /// Greater than those of its inputs.
    pub id: u64,
    pub origin: RefCell<Origin>,
}

pub(super) enum Origin {
    Variable(Rc<Variable>),
    Operation(Operation),
    /// A backward pass has freed what the operation saved.
    Released,
}

/// Gives the gradient of the input at a position. It may have a shape that the input broadcasts to.
type Rule = Box<dyn Fn(&Step, usize) -> Result<Tensor>>;

type Inputs = SmallVec<[Input; 2]>;

pub(super) struct Operation {
    pub inputs: Inputs,
    pub output: Option<Value>,
    pub rule: Rule,
    /// Set if the result is just these rows of the only input.
    pub rows: Option<Tensor>,
}

pub(super) struct Input {
    pub trace: Option<Trace>,
    /// For its shape.
    pub layout: SharedLayout,
    pub dtype: DType,
    pub device: Device,
    pub value: Option<Value>,
}

/// What a rule reads besides the gradient. The rest is not kept, so it can be fused away.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    Nothing,
    Inputs,
    /// For a product, in which each input's gradient needs only the other.
    OtherInput,
    Output,
    Everything,
}

/// What a rule is given.
pub(crate) struct Step {
    pub grad: Tensor,
    pub(super) inputs: SmallVec<[Option<Tensor>; 2]>,
    pub(super) output: Option<Tensor>,
    pub(super) shared: OnceCell<Vec<Tensor>>,
}

impl Step {
    /// What the gradients of several inputs need. Only the first to ask computes it.
    pub fn shared(&self, compute: impl FnOnce() -> Result<Vec<Tensor>>) -> Result<&[Tensor]> {
        match self.shared.get() {
            Some(known) => Ok(known),
            None => compute().map(|computed| &self.shared.get_or_init(|| computed)[..]),
        }
    }

    pub fn input(&self, position: usize) -> &Tensor {
        self.inputs[position].as_ref().expect("a rule reads only the inputs that it keeps")
    }

    pub fn output(&self) -> &Tensor {
        self.output.as_ref().expect("a rule reads the output only if it keeps it")
    }
}

thread_local! {
    static LAST_ID: Cell<u64> = const { Cell::new(0) };
}

impl Trace {
    fn new(origin: Origin) -> Self {
        LAST_ID.set(LAST_ID.get() + 1);
        Self(Rc::new(Entry { id: LAST_ID.get(), origin: RefCell::new(origin) }))
    }

    pub fn of_variable(variable: Variable) -> Self {
        Self::new(Origin::Variable(Rc::new(variable)))
    }

    pub fn variable(&self) -> Option<Rc<Variable>> {
        match &*self.0.origin.borrow() {
            Origin::Variable(variable) => Some(Rc::clone(variable)),
            _ => None,
        }
    }

    /// A result whose graph has been freed counts as a constant.
    pub fn is_tracked(&self) -> bool {
        super::is_recording() && !matches!(*self.0.origin.borrow(), Origin::Released)
    }
}

impl Tensor {
    /// Whether an operator on this tensor goes on the tape now.
    pub(crate) fn is_tracked(&self) -> bool {
        self.trace.as_ref().is_some_and(Trace::is_tracked)
    }

    /// Puts this result on the tape, if it is a float and one of `inputs` is tracked.
    pub(crate) fn traced(
        mut self,
        inputs: &[&Self],
        keep: Keep,
        rule: impl Fn(&Step, usize) -> Result<Self> + 'static,
    ) -> Self {
        if !self.dtype().is_float() || !inputs.iter().any(|input| input.is_tracked()) {
            return self;
        }
        let kept = |position: usize| match keep {
            Keep::Inputs | Keep::Everything => true,
            Keep::OtherInput => inputs[1 - position].is_tracked(),
            Keep::Nothing | Keep::Output => false,
        };
        let saved = inputs.iter().enumerate().map(|(position, input)| Input {
            trace: input.trace.clone().filter(|_| input.is_tracked()),
            layout: input.value.layout.share(),
            dtype: input.dtype(),
            device: input.device,
            value: kept(position).then(|| input.value.clone()),
        });
        let output = matches!(keep, Keep::Output | Keep::Everything).then(|| self.value.clone());
        let operation = Operation { inputs: saved.collect(), output, rule: Box::new(rule), rows: None };
        self.trace = Some(Trace::new(Origin::Operation(operation)));
        self
    }

    /// Notes that this result, which has just been traced, is these rows of its input.
    pub(crate) fn note_rows(&self, rows: &Self) {
        if let Some(trace) = &self.trace
            && let Origin::Operation(operation) = &mut *trace.0.origin.borrow_mut()
        {
            operation.rows = Some(rows.clone());
        }
    }
}

impl Entry {
    fn take_inputs(&mut self) -> Inputs {
        match self.origin.get_mut() {
            Origin::Operation(operation) => std::mem::take(&mut operation.inputs),
            _ => Inputs::new(),
        }
    }
}

impl Drop for Entry {
    /// Unlinks a chain with a loop, since recursion would overflow the stack on a long one.
    fn drop(&mut self) {
        let mut orphans = self.take_inputs();
        while let Some(input) = orphans.pop() {
            if let Some(mut entry) = input.trace.and_then(|trace| Rc::into_inner(trace.0)) {
                orphans.append(&mut entry.take_inputs());
            }
        }
    }
}
