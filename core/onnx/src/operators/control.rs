//! Branches and loops. Only the work that they choose is recorded.

use super::{Meaning, Operator, folding, operator};
use crate::arranging::{Arranging, Span};
use crate::call::{Call, needed};
use crate::tensors::only;
use crate::value::Value;
use gradbook_core::{DType, Result, Scalar, Tensor, ensure, ops, shape};

/// A run cannot be interrupted, so a loop that never ends must be stopped.
const MAX_TURNS: usize = 1 << 20;

const SCAN: &str = "body num_scan_inputs scan_input_axes scan_input_directions scan_output_axes scan_output_directions";

pub const OPERATORS: &[Operator] = &[
    operator("If", "then_branch else_branch", Meaning::Values(branch)).set_by(&[0]),
    operator("Loop", "body", Meaning::Values(repeat)).set_by(&[0, 1]),
    operator("Scan", SCAN, Meaning::Values(scan)),
    folding("OptionalHasElement", "", |call| Ok(Value::scalar(Scalar::Bool(call.optional(0).is_some()), DType::Bool))),
    folding("OptionalGetElement", "", |call| call.value(0).cloned()),
];

pub fn spend_turns(call: &Call, count: i64) -> Result<()> {
    let turns = call.run.turns.get().saturating_add(usize::try_from(count).unwrap_or(usize::MAX));
    ensure!(turns <= MAX_TURNS, Value, "the model's loops take more than {MAX_TURNS} turns");
    call.run.turns.set(turns);
    Ok(())
}

fn holds(condition: &Value) -> Result<bool> {
    Ok(only(&condition.elements()?, "a condition")?.to_i64() != 0)
}

fn branch(call: &Call) -> Result<Vec<Value>> {
    call.graph(if holds(call.value(0)?)? { "then_branch" } else { "else_branch" })?.run(call.run, Vec::new())
}

/// What a body carries from turn to turn, and what it gives besides.
struct Turns {
    carried: Vec<Value>,
    given: Vec<Vec<Tensor>>,
}

impl Turns {
    fn new(call: &Call, carried: Vec<Value>) -> Result<Self> {
        let others = call.graph("body")?.output_count().checked_sub(carried.len());
        Ok(Self { given: vec![Vec::new(); needed(others, "an output of its body for each state")?], carried })
    }

    fn turn(&mut self, call: &Call, before: &[Value], after: &[Value]) -> Result<()> {
        spend_turns(call, 1)?;
        let mut results = call.graph("body")?.run(call.run, [before, &self.carried, after].concat())?;
        for (list, result) in self.given.iter_mut().zip(results.split_off(self.carried.len())) {
            list.push(result.tensor(call.device())?);
        }
        self.carried = results;
        Ok(())
    }

    fn finish(mut self, call: &Call) -> Result<Vec<Value>> {
        for (at, mut list) in self.given.into_iter().enumerate() {
            if nth(call, "scan_output_directions", at) != 0 {
                list.reverse();
            }
            // With no turn, nothing tells their shape.
            let empty = || Tensor::full(Scalar::Int(0), DType::F32, &[0], call.device());
            self.carried.push(
                if list.is_empty() { empty()? } else { ops::stack(&list, nth(call, "scan_output_axes", at))? }.into(),
            );
        }
        Ok(self.carried)
    }
}

/// One number of a list that defaults to zeros.
fn nth(call: &Call, name: &str, at: usize) -> i64 {
    call.numbers(name).and_then(|numbers| numbers.get(at)).map_or(0, |number| number.to_i64())
}

fn repeat(call: &Call) -> Result<Vec<Value>> {
    let limit = call.number(0, "the trip count")?.map_or(i64::MAX, Scalar::to_i64);
    let condition = call.optional(1).cloned().unwrap_or_else(|| Value::scalar(Scalar::Bool(true), DType::Bool));
    let mut turns = Turns::new(call, [vec![condition], call.values(2)?].concat())?;
    for turn in 0..limit {
        if !holds(&turns.carried[0])? {
            break;
        }
        turns.turn(call, &[Value::scalar(Scalar::Int(turn), DType::I64)], &[])?;
    }
    Ok(turns.finish(call)?.split_off(1))
}

fn scan(call: &Call) -> Result<Vec<Value>> {
    ensure!(call.run.opset > 8, Unsupported, "its form in operator set 8 is not supported");
    let mut states = call.values(0)?;
    let first = needed(states.len().checked_sub(call.count("num_scan_inputs")? as usize), "more inputs")?;
    let mut scanned = Vec::new();
    for (at, input) in states.split_off(first).iter().enumerate() {
        let axis = shape::axis("scan_input_axes", nth(call, "scan_input_axes", at), input.rank())?;
        let (steps, count) = (input.tensor(call.device())?.moved(axis, 0)?, input.sizes()[axis]);
        scanned.push(if nth(call, "scan_input_directions", at) == 0 {
            steps
        } else {
            steps.cut(0, Span::backwards(count))?
        });
    }
    let mut turns = Turns::new(call, states)?;
    for step in 0..scanned.iter().map(|steps| steps.sizes()[0]).max().unwrap_or(0) {
        turns.turn(
            call,
            &[],
            &scanned.iter().map(|steps| Ok(steps.at(0, step)?.into())).collect::<Result<Vec<_>>>()?,
        )?;
    }
    turns.finish(call)
}
