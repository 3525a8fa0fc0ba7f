"""Decoders on padded batches, and `dynamic_decode`, which steps one until every sequence has finished."""

from __future__ import annotations

from collections import namedtuple

from _arrays.engine import Any, filled, ops

from .._layer import Bools, Floats, Ints, Tensor, layer
from .._values import modes, steps
from ._arithmetic import logical_and, logical_not, logical_or
from ._arrays import array_write, create_array, tensor_array_to_tensor
from ._beams import gather_tree
from ._cells import _or_else, _swapped_leading
from ._ragged import like, spread
from ._random import sampling_id
from ._reductions import argmax, reduce_all
from ._shapes import expand, reshape, unsqueeze
from .control_flow import _outside, while_loop
from .ops import clamp, softmax
from .tensor import assign, cast, fill_constant, fill_constant_batch_size_like, shape
from .utils import flatten, map_structure


class Decoder:
    """A subclass has `initialize(inits)` and `step(time, inputs, states)`, and may have `finalize`."""

    def finalize(self, outputs: Any, final_states: Any, sequence_lengths: Any) -> Any:
        return outputs, final_states


@layer(infer=like)
def _of_beams(x: Tensor, parents: Ints) -> Tensor:
    return ops.take_along_axis(x, spread(parents, x.ndim), 1)


@layer(stops=True)
def _best_beams(logits: Floats, totals: Floats, finished: Bools, end_token: int) -> tuple[Tensor, Tensor, Tensor]:
    """The scores, words and parents of the next beams. A finished beam can only repeat the end."""
    batch, size, words = logits.shape
    ending = ops.select(steps(words) == end_token, filled(logits, (), 0), filled(logits, (), -1e9))
    scores = ops.select(finished[..., None], ending, ops.log_softmax(logits, 2)) + totals[..., None]
    scores = ops.reshape(scores, (batch, size * words))
    best = ops.argsort(scores, 1, True, size)
    return ops.take_along_axis(scores, best, 1), best % words, best // words


class BeamSearchDecoder(Decoder):
    OutputWrapper = namedtuple("OutputWrapper", "scores predicted_ids parent_ids")
    StateWrapper = namedtuple("StateWrapper", "cell_states log_probs finished lengths")

    def __init__(
        self,
        cell: Any,
        start_token: int,
        end_token: int,
        beam_size: int,
        embedding_fn: Any = None,
        output_fn: Any = None,
    ) -> None:
        self.cell, self.start_token, self.end_token, self.beam_size = cell, start_token, end_token, beam_size
        self.embedding_fn, self.output_fn = embedding_fn or assign, output_fn or assign

    @staticmethod
    def tile_beam_merge_with_batch(x: Any, beam_size: int) -> Any:
        tiled = expand(unsqueeze(x, 1), [1, beam_size] + [1] * (x.ndim - 1))
        return reshape(
            tiled, [-1, *(size if size > 0 else shape(x)[axis] for axis, size in enumerate(x.shape) if axis)]
        )

    def _by_beam(self, nest: Any) -> Any:
        return map_structure(lambda x: reshape(x, [-1, self.beam_size, *x.shape[1:]]), nest)

    def initialize(self, initial_cell_states: Any) -> Any:
        def per_beam(value: Any, dtype: str) -> Any:
            return fill_constant_batch_size_like(flatten(initial_cell_states)[0], [-1, self.beam_size], dtype, value)

        states = map_structure(lambda x: self.tile_beam_merge_with_batch(x, self.beam_size), initial_cell_states)
        totals, finished = per_beam(-1e9, "float32"), per_beam(False, "bool")
        totals[:, 0] = 0
        state = self.StateWrapper(self._by_beam(states), totals, finished, per_beam(0, "int64"))
        return self.embedding_fn(per_beam(self.start_token, "int64")), state, finished

    def step(self, time: Any, inputs: Any, states: Any, **kwargs: Any) -> Any:
        merged = map_structure(lambda x: reshape(x, [-1, *x.shape[2:]]), [inputs, states.cell_states])
        outputs, cell_states = self._by_beam(self.cell(*merged, **kwargs))
        scores, words, parents = _best_beams(self.output_fn(outputs), states.log_probs, states.finished, self.end_token)
        cell_states, finished, lengths = map_structure(lambda x: _of_beams(x, parents), [cell_states, *states[2:]])
        lengths, finished = (
            lengths + cast(logical_not(finished), "int64"),
            logical_or(finished, words == self.end_token),
        )
        state = self.StateWrapper(cell_states, scores, finished, lengths)
        return self.OutputWrapper(scores, words, parents), state, self.embedding_fn(words), finished

    def finalize(self, outputs: Any, final_states: Any, sequence_lengths: Any) -> Any:
        return gather_tree(outputs.predicted_ids, outputs.parent_ids), final_states


class DecodeHelper:
    """Chooses each step's words, and the next inputs, for a BasicDecoder."""

    def sample(self, time: Any, outputs: Any, states: Any) -> Any:
        return argmax(outputs, -1)


class TrainingHelper(DecodeHelper):
    def __init__(self, inputs: Any, sequence_length: Any, time_major: bool = False) -> None:
        self._steps, self._lengths = inputs if time_major else _swapped_leading(inputs), cast(sequence_length, "int64")

    def initialize(self) -> Any:
        return map_structure(lambda x: x[0], self._steps), self._lengths == 0

    def next_inputs(self, time: Any, outputs: Any, states: Any, sample_ids: Any) -> Any:
        at = clamp(time + 1, max=shape(flatten(self._steps)[0])[0] - 1)
        return self._lengths <= time + 1, map_structure(lambda x: x[at], self._steps), states


class GreedyEmbeddingHelper(DecodeHelper):
    def __init__(self, embedding_fn: Any, start_tokens: Any, end_token: int) -> None:
        self.embedding_fn, self.start_tokens, self.end_token = embedding_fn, start_tokens, end_token

    def initialize(self) -> Any:
        return self.embedding_fn(self.start_tokens), fill_constant_batch_size_like(
            self.start_tokens, [-1], "bool", False
        )

    def next_inputs(self, time: Any, outputs: Any, states: Any, sample_ids: Any) -> Any:
        return sample_ids == self.end_token, self.embedding_fn(sample_ids), states


class SampleEmbeddingHelper(GreedyEmbeddingHelper):
    def __init__(
        self, embedding_fn: Any, start_tokens: Any, end_token: int, softmax_temperature: Any = None, seed: Any = None
    ) -> None:
        super().__init__(embedding_fn, start_tokens, end_token)
        self.softmax_temperature, self.seed = softmax_temperature or 1, seed or 0

    def sample(self, time: Any, outputs: Any, states: Any) -> Any:
        return sampling_id(softmax(outputs / self.softmax_temperature), seed=self.seed)


class BasicDecoder(Decoder):
    OutputWrapper = namedtuple("OutputWrapper", "cell_outputs sample_ids")

    def __init__(self, cell: Any, helper: Any, output_fn: Any = None) -> None:
        self.cell, self.helper, self.output_fn = cell, helper, output_fn or assign

    def initialize(self, initial_cell_states: Any) -> Any:
        inputs, finished = self.helper.initialize()
        return inputs, initial_cell_states, finished

    def step(self, time: Any, inputs: Any, states: Any, **kwargs: Any) -> Any:
        outputs, states = self.cell(inputs, states, **kwargs)
        words = self.helper.sample(time, outputs := self.output_fn(outputs), states)
        finished, inputs, states = self.helper.next_inputs(time, outputs, states, words)
        return self.OutputWrapper(outputs, words), states, inputs, finished


def dynamic_decode(
    decoder: Any,
    inits: Any = None,
    max_step_num: int | None = None,
    output_time_major: bool = False,
    impute_finished: bool = False,
    is_test: bool = False,
    return_length: bool = False,
    **kwargs: Any,
) -> Any:
    """The outputs and the last states. As in Paddle, it may take `max_step_num + 1` steps."""
    if modes.eager:
        raise NotImplementedError("dynamic_decode belongs to static programs")
    collected = []

    def is_going(time: Any, inputs: Any, states: Any, finished: Any, lengths: Any) -> Any:
        going = logical_not(reduce_all(finished))
        return going if max_step_num is None else logical_and(going, time <= max_step_num)

    def advance(time: Any, inputs: Any, states: Any, finished: Any, lengths: Any) -> Any:
        outputs, new_states, inputs, now_finished = decoder.step(time, inputs, states, **kwargs)
        if impute_finished:
            new_states = map_structure(lambda old, new: _or_else(old, finished, new), states, new_states)
        with _outside():
            collected.append(map_structure(lambda x: create_array(x.dtype), outputs))
        map_structure(lambda x, array: array_write(x, time, array), outputs, collected[0])
        return (
            time + 1,
            inputs,
            new_states,
            logical_or(now_finished, finished),
            lengths + cast(logical_not(finished), "int64"),
        )

    inputs, states, finished = map_structure(assign, decoder.initialize(inits))
    start = [fill_constant([1], "int64", 0), inputs, states, finished, cast(finished, "int64") * 0]
    _, _, states, _, lengths = while_loop(is_going, advance, start)
    outputs = map_structure(lambda array: tensor_array_to_tensor(array, 0, use_stack=True)[0], collected[0])
    outputs, states = decoder.finalize(outputs, states, lengths)
    return (outputs if output_time_major else _swapped_leading(outputs), states, lengths)[: 2 + return_length]
