//! The backward pass. It records operators like any other code, so its results can be differentiated again.

use super::tape::{GradReq, Input, Operation, Origin, RowGradient, Step, Trace, Variable};
use super::with_recording;
use crate::graph::{self, Value};
use crate::shape::Tuple;
use crate::{Error, Result, Tensor, bail, ensure, ops};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Keeps the tape for another pass.
    pub retain_graph: bool,
    /// Puts the pass itself on the tape.
    pub create_graph: bool,
    /// Rules see a variable's present elements, not those that it held when the operator was recorded.
    pub reread_variables: bool,
}

/// A result, and the gradient that flows into it. By default that is ones.
pub type Head = (Tensor, Option<Tensor>);

/// Writes or adds to the gradient of every variable that the heads depend on. On an error it changes none.
pub fn backward(heads: &[Head], options: Options) -> Result<()> {
    let mut sparse = SparseTerms::default();
    let reached = sweep(heads, options, Some(&mut sparse), |trace| trace.variable().is_some())?;
    with_recording(options.create_graph, || {
        for (trace, grad) in reached {
            let Some(variable) = trace.variable().filter(|_| !sparse.add(&trace, None, &grad)) else { continue };
            let total = if variable.request == GradReq::Add { variable.grad.tensor()?.add(grad)? } else { grad };
            variable.grad.replace(&total)?;
            variable.fresh.set(true);
        }
        sparse.deliver()
    })
}

/// The terms of the gradients that are kept sparse, by their variable's tape id.
#[derive(Default)]
struct SparseTerms(BTreeMap<u64, (Rc<Variable>, Vec<RowGradient>)>);

impl SparseTerms {
    /// Whether `trace` is a variable with a sink, in which case the term is kept.
    fn add(&mut self, trace: &Trace, rows: Option<&Tensor>, values: &Tensor) -> bool {
        let Some(variable) = trace.variable().filter(|variable| variable.sink.is_some()) else { return false };
        let term = RowGradient { rows: rows.cloned(), values: values.clone() };
        self.0.entry(trace.0.id).or_insert((variable, Vec::new())).1.push(term);
        true
    }

    /// Whether the operation only read rows of such a variable, in which case its gradient is kept.
    fn add_lookup(&mut self, operation: &Operation, grad: &Tensor) -> bool {
        let lookup = operation.rows.as_ref().and_then(|rows| Some((operation.inputs[0].trace.as_ref()?, rows)));
        lookup.is_some_and(|(table, rows)| self.add(table, Some(rows), grad))
    }

    fn deliver(self) -> Result<()> {
        for (variable, terms) in self.0.into_values() {
            variable.sink.as_ref().map_or(Ok(()), |sink| sink.receive(terms, variable.request))?;
            variable.fresh.set(true);
        }
        Ok(())
    }
}

/// The gradients of the heads with respect to `targets`. Variables' own gradients are left alone.
pub fn gradients(heads: &[Head], targets: &[Tensor], options: Options) -> Result<Vec<Tensor>> {
    let missing = |position| Error::Autograd(format!("grad: the result does not depend on variable {position}"));
    let grads = reached_gradients(heads, targets, options)?.into_iter().enumerate();
    grads.map(|(position, grad)| grad.ok_or_else(|| missing(position))).collect()
}

/// As [`gradients`], with `None` for a target that the heads do not depend on.
pub fn reached_gradients(heads: &[Head], targets: &[Tensor], options: Options) -> Result<Vec<Option<Tensor>>> {
    let id = |target: &Tensor| target.trace.as_ref().map(|trace| trace.0.id);
    let mut found: FxHashMap<u64, Option<Tensor>> = targets.iter().filter_map(id).map(|id| (id, None)).collect();
    for (trace, grad) in sweep(heads, options, None, |trace| found.contains_key(&trace.0.id))? {
        found.insert(trace.0.id, Some(grad));
    }
    Ok(targets.iter().map(|target| id(target).and_then(|id| found[&id].clone())).collect())
}

/// The gradients summed so far, by tape id. The greatest is complete, since all its users came later.
#[derive(Default)]
struct Frontier(BTreeMap<u64, (Trace, Tensor)>);

impl Frontier {
    fn add(&mut self, trace: &Trace, grad: Tensor) -> Result<()> {
        match self.0.get_mut(&trace.0.id) {
            Some((_, total)) => *total = accumulate(total, &grad)?,
            None => drop(self.0.insert(trace.0.id, (trace.clone(), grad))),
        }
        Ok(())
    }
}

/// The gradient of a slice touches only that slice, so that a loop over an array's rows stays linear.
fn accumulate(total: &Tensor, grad: &Tensor) -> Result<Tensor> {
    let piece = grad.value.as_piece_among_zeros().filter(|_| !total.is_tracked() && !grad.is_tracked());
    let Some((piece, positions)) = piece else { return total.add(grad) };
    let (base, device) = (total.value.contiguous()?, total.device);
    let sum = Tensor::new(base.region(&positions)?, device).add(Tensor::new(piece, device))?;
    Ok(Tensor::new(Value::place(device, Some(&base), total.shape(), positions, &sum.value)?, device))
}

fn sweep(
    heads: &[Head],
    options: Options,
    mut sparse: Option<&mut SparseTerms>,
    collect: impl Fn(&Trace) -> bool,
) -> Result<Vec<(Trace, Tensor)>> {
    with_recording(options.create_graph, || {
        let mut frontier = Frontier::default();
        for (head, grad) in heads {
            let Some(trace) = &head.trace else {
                bail!(
                    Autograd,
                    "backward: the array was not computed under autograd.record() from an array with a gradient attached"
                );
            };
            frontier.add(trace, head_gradient(head, grad.as_ref())?)?;
        }
        let mut reached = Vec::new();
        while let Some((_, (trace, grad))) = frontier.0.pop_last() {
            if collect(&trace) {
                reached.push((trace.clone(), grad.clone()));
            }
            match &*trace.0.origin.borrow() {
                Origin::Variable(_) => continue,
                Origin::Operation(operation) => {
                    if !sparse.as_mut().is_some_and(|sparse| sparse.add_lookup(operation, &grad)) {
                        propagate(&trace, operation, grad, options, &mut frontier)?;
                    }
                }
                Origin::Released => bail!(
                    Autograd,
                    "backward: an earlier pass freed this graph; give that pass retain_graph=True to keep it"
                ),
            }
            if !options.retain_graph {
                drop(trace.0.origin.replace(Origin::Released));
            }
        }
        graph::mark_step();
        Ok(reached)
    })
}

fn head_gradient(head: &Tensor, given: Option<&Tensor>) -> Result<Tensor> {
    let Some(grad) = given else { return Ok(head.full_like(1.0)) };
    head.check_matches("backward", grad)?;
    let (wanted, got) = (Tuple(head.shape()), Tuple(grad.shape()));
    ensure!(wanted.0 == got.0, Value, "backward: the head gradient has shape {got}, and the array {wanted}");
    Ok(grad.clone())
}

fn propagate(
    trace: &Trace,
    operation: &Operation,
    grad: Tensor,
    options: Options,
    frontier: &mut Frontier,
) -> Result<()> {
    let output =
        operation.output.clone().map(|value| Tensor { value, device: grad.device, trace: Some(trace.clone()) });
    let mut step = Step { grad, inputs: Default::default(), output, shared: Default::default() };
    for input in &operation.inputs {
        step.inputs.push(saved(input, options)?);
    }
    for (position, input) in operation.inputs.iter().enumerate() {
        if let Some(trace) = &input.trace {
            let mut grad = (operation.rule)(&step, position)?.sum_to(&input.layout.shape)?;
            if (grad.dtype(), grad.device) != (input.dtype, input.device) {
                grad = ops::to_device(&grad.cast(input.dtype)?, input.device)?;
            }
            frontier.add(trace, grad)?;
        }
    }
    Ok(())
}

fn saved(input: &Input, options: Options) -> Result<Option<Tensor>> {
    let Some(recorded) = &input.value else { return Ok(None) };
    let variable = input.trace.as_ref().filter(|_| options.reread_variables).and_then(Trace::variable);
    let value = match variable.and_then(|variable| variable.array.upgrade()) {
        Some(array) => array.tensor()?.value,
        None => recorded.clone(),
    };
    Ok(Some(Tensor { value, device: input.device, trace: input.trace.clone() }))
}
