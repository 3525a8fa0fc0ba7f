//! Recurrent cells and layers, and operators on batches of sequences of different lengths.

use super::create::positions;
use super::registry::operators;
use super::{dense, sigmoid, tanh};
use crate::layout::Span;
use crate::shape::{self, Shape, Tuple};
use crate::{DType, Result, Scalar, Tensor, bail, ensure};

/// The `N` equal runs of the second axis.
fn gates<const N: usize>(name: &str, x: &Tensor) -> Result<[Tensor; N]> {
    ensure!(
        x.rank() >= 2 && x.shape()[1].is_multiple_of(N),
        Value,
        "{name}: shape {} does not hold {N} gates",
        Tuple(x.shape())
    );
    let width = x.shape()[1] / N;
    Ok(std::array::from_fn(|gate| x.narrow(1, Span::run(gate * width, width))))
}

/// The new output and cell state. The cell state stays within `limits`.
fn lstm_step(sums: &Tensor, cell: &Tensor, limits: [Option<f64>; 2]) -> Result<[Tensor; 2]> {
    let [input, forget, candidate, output] = gates("lstm_cell", sums)?;
    let mut cell = sigmoid(&forget)?.mul(cell)?.add(sigmoid(&input)?.mul(tanh(&candidate)?)?)?;
    if let [Some(least), Some(most)] = limits {
        cell = cell.max(least)?.min(most)?;
    }
    Ok([sigmoid(&output)?.mul(tanh(&cell)?)?, cell])
}

/// Each step's position and each sequence's length, shaped to broadcast with `x`, whose first two axes are `time`
/// and the batch. With no lengths, all are whole.
fn steps_and_lengths(name: &str, x: &Tensor, lengths: Option<&Tensor>, time: i64) -> Result<(Tensor, Tensor)> {
    ensure!(x.rank() >= 2 && (0..2).contains(&time), Value, "{name}: time and the batch must be the first two axes");
    let (time, batch) = (time as usize, x.shape()[1 - time as usize]);
    let longest = Tensor::full(Scalar::Int(x.shape()[time] as i64), DType::I32, &[batch], x.device)?;
    let lengths = lengths.unwrap_or(&longest);
    x.check_device(name, lengths)?;
    ensure!(
        lengths.shape() == [batch],
        Value,
        "{name}: {batch} sequences cannot take lengths of shape {}",
        Tuple(lengths.shape())
    );
    let mut shape = Shape::from_elem(1, x.rank());
    shape[1 - time] = batch;
    let steps = positions(x.shape()[time], time, x.rank(), x.device)?.cast(DType::I32)?;
    Ok((steps, lengths.detach().cast(DType::I32)?.min(&longest)?.reshape(&shape)?))
}

/// From time-major `x`, the row at each of `steps`, which is `[count, batch, 1..]`.
fn at_steps(x: &Tensor, steps: &Tensor) -> Result<Tensor> {
    let (time, batch) = (x.shape()[0], x.shape()[1]);
    let steps = steps.reshape(&steps.shape()[..2])?.max(0.0)?;
    let rows = steps.mul(batch as f64)?.add(positions(batch, 1, 2, x.device)?.cast(DType::I32)?)?;
    super::take(&x.reshape(&shape::splice(&x.shape()[1..], 0, &[time * batch]))?, &rows, 0, "clip")
}

operators! {
    /// The new output and cell state, from the summed inputs of the input, forget, cell and output gates.
    fn lstm_cell(sums: &Tensor, cell: &Tensor) -> Vec<Tensor> {
        Ok(lstm_step(sums, cell, [None; 2])?.into())
    }

    /// The new state, from what the input and the state give the reset, update and candidate gates.
    fn gru_cell(from_input: &Tensor, from_state: &Tensor, state: &Tensor) -> Tensor {
        let ([reset_x, update_x, new_x], [reset_h, update_h, new_h]) = (gates("gru_cell", from_input)?, gates("gru_cell", from_state)?);
        let candidate = tanh(&sigmoid(&reset_x.add(reset_h)?)?.mul(new_h)?.add(new_x)?)?;
        state.sub(&candidate)?.mul(sigmoid(&update_x.add(update_h)?)?)?.add(candidate)
    }

    /// Runs a cell of `kind` `relu`, `tanh`, `gru` or `lstm` over `[time, batch, features]`, and gives the outputs,
    /// then the last states. `weights` is those of the input and the state, their biases, and any projection of an
    /// LSTM's output. Past its length, a sequence keeps its state and gives zeros.
    fn recurrent(
        x: &Tensor,
        kind: &str,
        weights: &[Tensor],
        states: &[Tensor],
        reverse: bool,
        lengths: Option<&Tensor>,
        least_cell: Option<f64>,
        most_cell: Option<f64>,
    ) -> Vec<Tensor> {
        const NAME: &str = "recurrent";
        ensure!(x.rank() == 3 && x.shape()[0] > 0, Value, "{NAME}: needs steps of a batch of features, not shape {}", Tuple(x.shape()));
        let [input_weight, state_weight, input_bias, state_bias, projection @ ..] = weights else {
            bail!(Value, "{NAME}: needs two weights and two biases");
        };
        let (time, batch, count) = (x.shape()[0], x.shape()[1], 1 + usize::from(kind == "lstm"));
        let fit = states.len() == count && states.iter().all(|state| state.rank() == 2 && state.shape()[0] == batch);
        ensure!(fit, Value, "{NAME}: needs {count} states, each with {batch} rows");
        let live = lengths.map(|lengths| steps_and_lengths(NAME, x, Some(lengths), 0).and_then(|(steps, lengths)| steps.lt(lengths))).transpose()?;
        let row = |x: &Tensor, step| x.narrow(0, Span::run(step, 1)).reshape(&x.shape()[1..]);
        // The input's part of all steps is one product.
        let from_inputs = dense(x, input_weight, Some(input_bias), false)?;
        let (mut states, mut outputs) = (states.to_vec(), Vec::with_capacity(time));
        for step in (0..time).map(|step| if reverse { time - 1 - step } else { step }) {
            let (from_input, from_state) = (row(&from_inputs, step)?, dense(&states[0], state_weight, Some(state_bias), false)?);
            let mut next = match kind {
                "relu" => vec![super::relu(&from_input.add(from_state)?)?],
                "tanh" => vec![tanh(&from_input.add(from_state)?)?],
                "gru" => vec![gru_cell(&from_input, &from_state, &states[0])?],
                "lstm" => lstm_step(&from_input.add(from_state)?, &states[1], [least_cell, most_cell])?.into(),
                _ => bail!(Value, "{NAME}: there is no kind {kind:?}"),
            };
            if let Some(projection) = projection.first() {
                next[0] = dense(&next[0], projection, None, false)?;
            }
            outputs.push(next[0].clone());
            if let Some(live) = &live {
                let live = row(live, step)?;
                next = next.iter().zip(&states).map(|(new, old)| new.or_else(&live, old)).collect::<Result<_>>()?;
            }
            states = next;
        }
        if reverse {
            outputs.reverse();
        }
        let y = super::stack(&outputs, 0)?;
        states.insert(0, live.map_or_else(|| Ok(y.clone()), |live| y.or_else(&live, 0.0))?);
        Ok(states)
    }

    /// Puts `value` past the end of each sequence. The first two axes are the batch and, at `axis`, time.
    fn sequence_mask(x: &Tensor, lengths: &Tensor, value: f64, axis: i64) -> Tensor {
        let (steps, lengths) = steps_and_lengths("sequence_mask", x, Some(lengths), axis)?;
        x.or_else(&steps.lt(lengths)?, value)
    }

    /// Reverses each sequence of `[time, batch, ..]`, and leaves what is past its end.
    fn sequence_reverse(x: &Tensor, lengths: Option<&Tensor>) -> Tensor {
        let (steps, lengths) = steps_and_lengths("sequence_reverse", x, lengths, 0)?;
        at_steps(x, &lengths.sub(1.0)?.sub(&steps)?.or_else(&steps.lt(&lengths)?, &steps)?)
    }

    /// The last step of each sequence of `[time, batch, ..]`.
    fn sequence_last(x: &Tensor, lengths: Option<&Tensor>) -> Tensor {
        let (_, lengths) = steps_and_lengths("sequence_last", x, lengths, 0)?;
        at_steps(x, &lengths.sub(1.0)?)?.reshape(&x.shape()[1..])
    }
}
