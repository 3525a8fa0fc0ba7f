//! Recurrent layers. ONNX's have more options than the core's: any activations, clipping and peepholes.

use super::activation::by_name;
use super::control::spend_turns;
use super::{Operator, several};
use crate::arranging::{Arranging, Span};
use crate::call::Call;
use gradbook_core::{Result, Scalar, Tensor, ensure, ops};

macro_rules! options {
    ($($own:literal)?) => {
        concat!("activation_alpha activation_beta activations clip direction hidden_size layout", $(" ", $own)?)
    };
}

pub const OPERATORS: &[Operator] = &[
    several("RNN", options!(), |call| layer(call, &["Tanh"], 1, plain)),
    several("GRU", options!("linear_before_reset"), |call| layer(call, &["Sigmoid", "Tanh"], 1, gru)),
    several("LSTM", options!("input_forget"), |call| layer(call, &["Sigmoid", "Tanh", "Tanh"], 2, lstm)),
];

/// A function's name, with its alpha and beta.
type Activation<'a> = (&'a str, Option<f64>, Option<f64>);

/// One direction of a layer.
struct Cell<'a> {
    call: &'a Call<'a>,
    activations: &'a [Activation<'a>],
    width: i64,
    state_weight: Tensor,
    state_bias: Option<Tensor>,
    peepholes: Option<Tensor>,
}

/// The new states, from the input's part of the gates and the old states.
type Rule = fn(&Cell, &Tensor, &[Tensor]) -> Result<Vec<Tensor>>;

impl Cell<'_> {
    /// `count` gates from `first` on, along an axis.
    fn gates(&self, x: &Tensor, axis: usize, first: i64, count: i64) -> Result<Tensor> {
        x.cut(axis, Span::run(first * self.width, count * self.width))
    }

    /// The state's part of some gates.
    fn weighted(&self, state: &Tensor, first: i64, count: i64) -> Result<Tensor> {
        let bias = self.state_bias.as_ref().map(|bias| self.gates(bias, 0, first, count)).transpose()?;
        ops::dense(state, &self.gates(&self.state_weight, 0, first, count)?, bias.as_ref(), false)
    }

    fn activate(&self, which: usize, x: &Tensor) -> Result<Tensor> {
        let ((name, alpha, beta), limit) = (self.activations[which], self.call.float("clip", f64::INFINITY));
        // The third is for an LSTM's cell state, which is not a gate's sum.
        by_name(name, &if limit.is_finite() && which < 2 { x.max(-limit)?.min(limit)? } else { x.clone() }, alpha, beta)
    }
}

fn plain(cell: &Cell, input: &Tensor, states: &[Tensor]) -> Result<Vec<Tensor>> {
    Ok(vec![cell.activate(0, &input.add(cell.weighted(&states[0], 0, 1)?)?)?])
}

/// The gates are update, reset and candidate.
fn gru(cell: &Cell, input: &Tensor, states: &[Tensor]) -> Result<Vec<Tensor>> {
    let (state, is_reset_late) = (&states[0], cell.call.flag("linear_before_reset"));
    let own = cell.weighted(state, 0, 2 + i64::from(is_reset_late))?;
    let gate = |at| cell.activate(0, &cell.gates(input, 1, at, 1)?.add(cell.gates(&own, 1, at, 1)?)?);
    let recalled = if is_reset_late {
        cell.gates(&own, 1, 2, 1)?.mul(gate(1)?)?
    } else {
        cell.weighted(&state.mul(gate(1)?)?, 2, 1)?
    };
    let candidate = cell.activate(1, &cell.gates(input, 1, 2, 1)?.add(recalled)?)?;
    Ok(vec![state.sub(&candidate)?.mul(gate(0)?)?.add(candidate)?])
}

/// The gates are input, output, forget and candidate.
fn lstm(cell: &Cell, input: &Tensor, states: &[Tensor]) -> Result<Vec<Tensor>> {
    let sums = input.add(cell.weighted(&states[0], 0, 4)?)?;
    let gate = |at, memory: &Tensor| {
        let sum = cell.gates(&sums, 1, at, 1)?;
        cell.activate(
            0,
            &cell.peepholes.as_ref().map_or(Ok(sum.clone()), |all| sum.add(memory.mul(cell.gates(all, 0, at, 1)?)?))?,
        )
    };
    let admitted = gate(0, &states[1])?;
    let kept = if cell.call.flag("input_forget") { admitted.sub_from(1.0)? } else { gate(2, &states[1])? };
    let memory = kept.mul(&states[1])?.add(admitted.mul(cell.activate(1, &cell.gates(&sums, 1, 3, 1)?)?)?)?;
    Ok(vec![gate(1, &memory)?.mul(cell.activate(2, &memory)?)?, memory])
}

/// Those of all directions. Each function takes the next alpha and beta, if it has them.
fn activations<'a>(call: &'a Call, defaults: &[&'a str], directions: usize) -> Result<Vec<Activation<'a>>> {
    let stated: Vec<&str> = call.texts("activations").iter().map(String::as_str).collect();
    let names = if stated.is_empty() { defaults.repeat(directions) } else { stated };
    ensure!(names.len() >= defaults.len() * directions, Value, "it needs {} activations", defaults.len() * directions);
    let [mut alphas, mut betas] = ["activation_alpha", "activation_beta"]
        .map(|name| call.numbers(name).unwrap_or_default().iter().map(|x| x.to_f64()));
    let with_parameters = |name| match name {
        "Affine" | "HardSigmoid" | "ScaledTanh" => (name, alphas.next(), betas.next()),
        "Elu" | "LeakyRelu" | "ThresholdedRelu" => (name, alphas.next(), None),
        _ => (name, None, None),
    };
    Ok(names.into_iter().map(with_parameters).collect())
}

/// Runs one direction forwards over `[time, batch, features]`, and gives the outputs and then the last states.
fn unroll(
    cell: &Cell,
    rule: Rule,
    inputs: &Tensor,
    mut states: Vec<Tensor>,
    lengths: Option<&Tensor>,
) -> Result<Vec<Tensor>> {
    let ([time, _, _], mut outputs) = (inputs.exactly()?, Vec::new());
    spend_turns(cell.call, time)?;
    for step in 0..time {
        let mut next = rule(cell, &inputs.at(0, step)?, &states)?;
        outputs.push(next[0].clone());
        if let Some(lengths) = lengths {
            let is_live = lengths.gt(step as f64)?.trailed(1)?;
            next = next.iter().zip(&states).map(|(new, old)| new.or_else(&is_live, old)).collect::<Result<_>>()?;
        }
        states = next;
    }
    let y = ops::stack(&outputs, 0)?;
    states.insert(0, lengths.map_or(Ok(y.clone()), |lengths| ops::sequence_mask(&y, lengths, 0.0, 0))?);
    Ok(states)
}

fn layer(call: &Call, defaults: &[&str], state_count: usize, rule: Rule) -> Result<Vec<Tensor>> {
    let batch_axis = usize::from(!call.flag("layout"));
    let (x, lengths, state_weights) =
        (call.tensor(0)?.moved(batch_axis, 1)?, call.optional_tensor(4)?, call.tensor(2)?);
    let ([_, batch, _], [_, rows, width]) = (x.exactly()?, state_weights.exactly()?);
    ensure!(call.int("hidden_size", width) == width, Value, "hidden_size is not its weights'");
    let directions: &[bool] = match call.choice("direction", &["forward", "reverse", "bidirectional"])? {
        "forward" => &[false],
        "reverse" => &[true],
        _ => &[false, true],
    };
    let (activations, mut runs) = (activations(call, defaults, directions.len())?, Vec::new());
    for ((at, &is_backwards), activations) in (0..).zip(directions).zip(activations.chunks(defaults.len())) {
        let own = |input| call.optional_tensor(input)?.map(|all| all.at(0, at)).transpose();
        let bias = |half: i64| own(3)?.map(|both| both.cut(0, Span::run(half * rows, rows))).transpose();
        let cell = Cell {
            call,
            activations,
            width,
            state_weight: state_weights.at(0, at)?,
            state_bias: bias(1)?,
            peepholes: own(7)?,
        };
        let first = |input| match call.optional_tensor(input)? {
            Some(all) => all.at(1 - batch_axis, at),
            None => ops::full(&[batch, width], Scalar::Int(0), x.dtype(), call.device()),
        };
        let ordered =
            |x: &Tensor| if is_backwards { ops::sequence_reverse(x, lengths.as_ref()) } else { Ok(x.clone()) };
        // The input's part of all steps is one product.
        let inputs = ops::dense(&ordered(&x)?, &call.tensor(1)?.at(0, at)?, bias(0)?.as_ref(), false)?;
        let mut run =
            unroll(&cell, rule, &inputs, (5..5 + state_count).map(first).collect::<Result<_>>()?, lengths.as_ref())?;
        run[0] = ordered(&run[0])?;
        runs.push(run);
    }
    let joined = |output: usize| {
        let axis = usize::from(output == 0);
        let all = ops::stack(&runs.iter().map(|run| run[output].clone()).collect::<Vec<_>>(), axis as i64)?;
        if call.flag("layout") { all.moved(axis + 1, 0) } else { Ok(all) }
    };
    (0..=state_count).map(joined).collect()
}
