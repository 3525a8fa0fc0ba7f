"""Linear-chain conditional random fields. A transition matrix has a row for starts and one for ends, then the moves."""

from __future__ import annotations

from _arrays.engine import Any, ops

from .._layer import Floats, Ints, Ragged, Rowwise, Tensor, layer
from .._values import checked, detached, steps
from ..framework import default_main_program
from ._ragged import padded_batch, sequences_of
from ._reductions import logsumexp
from .nn import _helper
from .ops import _where


@layer(infer=lambda input, *rest: [((-1, 1), input._dtype, 0)])
def _crf_cost(input: Ragged, transition: Floats, label: Ragged, length: Ints | None) -> Tensor:
    scores, lengths = padded_batch(input, length, "linear_chain_crf")
    starts, ends, moves, count = transition[0], transition[1], transition[2:], scores.shape[2]
    live = steps(scores.shape[1]) < lengths[:, None]
    tags = ops.reshape(padded_batch(label, length, "linear_chain_crf")[0], live.shape)
    tags = checked("linear_chain_crf", _where(live, tags, 0), count)
    totals = starts + scores[:, 0]
    for step in range(1, scores.shape[1]):
        moved = logsumexp.compute(totals[:, :, None] + moves, 1) + scores[:, step]
        totals = ops.select(live[:, step, None], moved, totals)
    taken = ops.take(ops.reshape(moves, -1), tags[:, :-1] * count + tags[:, 1:], 0, "clip")
    path = ops.sum(_where(live, ops.pick(scores, tags, 2, False, "clip"), 0), 1, False)
    path = path + ops.sum(_where(live[:, 1:], taken, 0), 1, False) + ops.take(starts, tags[:, 0], 0, "clip")
    path = path + ops.take(ends, ops.pick(tags, lengths - 1, 1, False, "clip"), 0, "clip")
    return _where(lengths > 0, logsumexp.compute(totals + ends, 1) - path, 0)[:, None]


def linear_chain_crf(input: Any, label: Any, param_attr: Any = None, length: Any = None) -> Any:
    """Minus the log-likelihood of each sequence's labels."""
    helper, count = _helper("linear_chain_crf", None, input), input.shape[-1]
    return _crf_cost(input, helper.create_parameter(param_attr, [count + 2, count], input.dtype), label, length)


@layer(
    infer=lambda input, *rest: [(input._shape[:2] if input.ndim == 3 else (-1, 1), "int64", input.lod_level)],
    stops=True,
)
def _viterbi(input: Ragged, transition: Floats, label: Ints | None, length: Ints | None) -> Rowwise:
    scores, lengths = padded_batch((detached(input[0]), input[1]), length, "crf_decoding")
    transition, live = detached(transition), steps(scores.shape[1]) < lengths[:, None]
    best, sources = transition[0] + scores[:, 0], []
    for step in range(1, scores.shape[1]):
        options, is_live = best[:, :, None] + transition[2:], live[:, step, None]
        sources.append(ops.select(is_live, ops.argmax(options, 1, False), steps(scores.shape[2])))
        best = ops.select(is_live, ops.max(options, 1, False) + scores[:, step], best)
    tags = [ops.argmax(best + transition[1], 1, False)]
    for source in reversed(sources):
        tags.append(ops.pick(source, tags[-1], 1, False, "clip"))
    path = ops.stack(tags[::-1], 1)
    path = path if length is not None else sequences_of(input, "crf_decoding").unpadded(path)[:, None]
    path = path if label is None else ops.cast(path == ops.reshape(label, path.shape), "int64")
    return path if length is None else _where(live, path, 0)


def crf_decoding(input: Any, param_attr: Any, label: Any = None, length: Any = None) -> Any:
    """The best labels, or with `label`, whether each is right."""
    return _viterbi(input, default_main_program().global_block().var(param_attr.name), label, length)
