"""Measures of predictions. Those that go through sequences label by label do so on the host."""

from __future__ import annotations

from itertools import groupby

from _arrays.engine import Any, filled, ops
from _gradbook_unsupported import choice

from .._layer import Floats, Ints, Out, Ragged, Tensor, layer
from .._values import checked, constant, detached, numbers, solid, steps
from ..core import offsets_of
from ._ragged import as_lists


@layer(stops=True)
def _accuracy(input: Floats, label: Ints, k: int, out: Out) -> tuple[Tensor, Tensor, Tensor]:
    best = ops.argmax(input, -1, True) if k == 1 else ops.argsort(input, -1, True, k)
    hits = ops.cast(ops.reshape(best, (len(input), k)) == ops.reshape(label, (len(input), 1)), "int32")
    correct = ops.reshape(ops.sum(hits, None, False), 1)
    return correct / max(len(input), 1), correct, constant(1, len(input), "int32")


def accuracy(input: Any, label: Any, k: int = 1, correct: Any = None, total: Any = None) -> Any:
    return _accuracy(input, label, k, [None, correct, total])[0]


def _area(positives: Any, negatives: Any) -> Any:
    """Under the ROC curve, from the counts in rising buckets of score."""
    positives, negatives = ops.cast(positives, "float64"), ops.cast(negatives, "float64")
    below = ops.cumulative(negatives, "sum", 0) - negatives / 2
    pairs = ops.sum(positives, 0, True) * ops.sum(negatives, 0, True)
    return ops.sum(positives * below, 0, True) / ops.maximum(pairs, 1)


@layer(stops=True)
def _auc(input: Floats, label: Ints, positives: Ints, negatives: Ints, out: Out) -> tuple[Tensor, Tensor, Tensor]:
    """The counts have one row for all batches, or one for each of the last few."""
    buckets = ops.cast(detached(input)[:, -1] * (positives.shape[-1] - 1), "int64")
    is_positive, counts = ops.reshape(label, -1) > 0, []
    for old, chosen in ((positives, is_positive), (negatives, ~is_positive)):
        new = ops.put(filled(old, old.shape[-1], 0), buckets, ops.cast(chosen, "int64"), 0, True)
        counts.append(old + new if old.ndim == 1 else ops.concatenate([old[1:], new[None]], 0))
    return _area(*(each if each.ndim == 1 else ops.sum(each, 0, False) for each in counts)), counts[0], counts[1]


def auc(
    input: Any, label: Any, curve: str = "ROC", num_thresholds: int = 4095, topk: int = 1, slide_steps: int = 1
) -> Any:
    """The area over all batches, that over the last `slide_steps`, and the variables that hold their counts."""
    from .tensor import create_global_var

    choice("curve", curve, ["ROC"]), choice("topk", topk, [1])
    shapes = [slide_steps] * bool(slide_steps) + [num_thresholds + 1], [num_thresholds + 1]
    states = [create_global_var(shape, 0, "int64", True) for shape in shapes for _ in range(2)]
    recent, overall = (_auc(input, label, *pair, [None, *pair])[0] for pair in (states[:2], states[2:]))
    return overall, recent, states


@layer(stops=True)
def mean_iou(input: Ints, label: Ints, num_classes: int) -> tuple[Tensor, Tensor, Tensor]:
    """The mean over the classes that occur, and each class's misses and hits."""
    guessed, true = (
        ops.reshape(checked("mean_iou", x, num_classes), (-1, 1)) == steps(num_classes) for x in (input, label)
    )
    wrong, correct = (ops.sum(ops.cast(each, "int32"), 0, False) for each in (guessed ^ true, guessed & true))
    present = ops.sum(ops.cast(wrong + correct > 0, "float32"), None, False)
    return solid(ops.sum(correct / ops.maximum(wrong + correct, 1), None, False) / present), wrong, correct


def _edits(a: list[int], b: list[int]) -> int:
    """Myers's bit-parallel distance, which makes one pass over `b`."""
    places: dict[int, int] = {}
    for at, token in enumerate(a):
        places[token] = places.get(token, 0) | 1 << at
    mask = (1 << len(a)) - 1
    rises, falls = mask, 0
    for token in b:
        same = places.get(token, 0)
        diagonal = (((same & rises) + rises) ^ rises) | same | falls
        more, less = (falls | ~(diagonal | rises)) << 1 | 1, (rises & diagonal) << 1
        rises, falls = (less | ~(diagonal | more)) & mask, more & diagonal & mask
    return len(b) + rises.bit_count() - falls.bit_count()


@layer(infer=lambda *arguments: [((-1, 1), "float32", 0), ((1,), "int64", 0)], stops=True)
def edit_distance(
    input: Ragged,
    label: Ragged,
    normalized: bool = True,
    ignored_tokens: Any = None,
    input_length: Ints | None = None,
    label_length: Ints | None = None,
) -> tuple[Tensor, Tensor]:
    guesses, truths = (
        [[token for token in row if token not in (ignored_tokens or ())] for row in as_lists(*pair, "edit_distance")]
        for pair in ((input, input_length), (label, label_length))
    )
    distances = [[_edits(a, b) / (len(b) if normalized else 1)] for a, b in zip(guesses, truths, strict=True)]
    return numbers(distances, "float32"), constant(1, len(distances), "int64")


@layer(infer=lambda *arguments: [((-1, 1), "int64", 1), ((-1, 1), "int64", 0)], stops=True)
def _collapse(input: Ragged, blank: int, lengths: Ints | None, padding_value: int) -> tuple[Ragged, Tensor]:
    best = ops.argmax(input[0], -1, False)
    paths = as_lists((best, input[1]), lengths, "ctc_greedy_decoder")
    paths = [[token for token, _ in groupby(path) if token != blank] for path in paths]
    sizes = numbers([[len(path)] for path in paths])
    if lengths is not None:
        return (numbers([path + [padding_value] * (best.shape[1] - len(path)) for path in paths]), None), sizes
    return (numbers([[token] for path in paths for token in path] or [[-1]]), [offsets_of(map(len, paths))]), sizes


def ctc_greedy_decoder(
    input: Any, blank: int, input_length: Any = None, padding_value: int = 0, name: Any = None
) -> Any:
    results = _collapse(input, blank, input_length, padding_value)
    return results[0] if input_length is None else results


_TAGS = {"IOB": "BI", "IOE": "IE", "IOBES": "BIES", "plain": "S"}


def _chunks(labels: list[int], tags: str, kinds: int) -> set[tuple[int, int, int]]:
    """Each as its kind, its first position and its last."""
    found, start = set(), 0
    steps = [(label // len(tags), tags[label % len(tags)]) for label in labels]
    for at, ((kind, tag), (next_kind, next_tag)) in enumerate(zip(steps, [*steps[1:], (-1, "B")], strict=False)):
        if kind != next_kind or tag in "ES" or next_tag in "BS":
            found |= {(kind, start, at)} if kind < kinds else set()
            start = at + 1
    return found


@layer(infer=lambda *arguments: [((1,), dtype, 0) for dtype in ["float32"] * 3 + ["int64"] * 3], stops=True)
def chunk_eval(
    input: Ragged,
    label: Ragged,
    chunk_scheme: str,
    num_chunk_types: int,
    excluded_chunk_types: Any = None,
    seq_length: Ints | None = None,
) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor, Tensor]:
    """Precision, recall and F1, and the numbers of inferred, labelled and correct chunks."""
    tags = _TAGS[choice("chunk_scheme", chunk_scheme, _TAGS)]
    guessed, true = (
        {
            (row, *chunk)
            for row, labels in enumerate(as_lists(each, seq_length, "chunk_eval"))
            for chunk in _chunks(labels, tags, num_chunk_types)
            if chunk[0] not in (excluded_chunk_types or ())
        }
        for each in (input, label)
    )
    counts = inferred, labelled, correct = len(guessed), len(true), len(guessed & true)
    rates = (correct / max(inferred, 1), correct / max(labelled, 1), 2 * correct / max(inferred + labelled, 1))
    return (*(constant(1, rate, "float32") for rate in rates), *(constant(1, count, "int64") for count in counts))
