"""Beam search. The first level of offsets groups prefixes by source, and the second groups words by prefix."""

from __future__ import annotations

from itertools import pairwise

from _arrays.engine import Any, filled, ops
from _gradbook_unsupported import choice

from .._layer import Floats, Ints, Ragged, Shelf, Tensor, layer
from .._values import checked, numbers
from ..core import offsets_of
from ._ragged import levels_of


def _beam_shapes(pre_ids: Any, pre_scores: Any, ids: Any, scores: Any, *rest: Any) -> Any:
    return [((-1, 1), "int64", 2), ((-1, 1), scores._dtype, 2), ((-1,), "int32", 0)]


@layer(infer=_beam_shapes, stops=True)
def _beam_step(
    pre_ids: Ragged,
    pre_scores: Floats | None,
    ids: Ints | None,
    scores: Ragged,
    size: int,
    end_id: int,
    is_accumulated: bool,
) -> tuple[Ragged, Ragged, Tensor]:
    levels, values = levels_of(scores) or levels_of(pre_ids, "beam_search"), scores[0]
    sources, last_words = [levels[1][at] for at in levels[0]], ops.reshape(pre_ids[0], -1).tolist()
    before = filled(values, (len(values), 1), 0) if pre_scores is None else ops.reshape(pre_scores, (-1, 1))
    values = values if is_accumulated else ops.log(values) + before
    # Only each prefix's best few can be kept, so only they come to the host.
    order = ops.argsort(values, 1, True, min(size, values.shape[1]))
    words, totals = order if ids is None else ops.take_along_axis(ids, order, 1), ops.take_along_axis(values, order, 1)
    options = [
        [(total, end_id)] if last == end_id else list(zip(row_totals, row_words, strict=True))
        for last, (total,), row_totals, row_words in zip(
            last_words, before.tolist(), totals.tolist(), words.tolist(), strict=True
        )
    ]
    kept, counts = [], [0] * len(options)
    for start, end in pairwise(sources):
        candidates = [(total, row, word) for row in range(start, end) for total, word in options[row]]
        best = sorted(candidates, key=lambda each: each[:2], reverse=True)[:size]
        if any(last_words[row] != end_id for _, row, _ in best):
            kept += sorted(best, key=lambda each: each[1])
    for _, row, _ in kept:
        counts[row] += 1
    lod = [sources, offsets_of(counts)]
    chosen = [
        numbers([each[at] for each in kept], dtype) for at, dtype in enumerate((values._dtype_name, "int32", "int64"))
    ]
    return (chosen[2][:, None], lod), (chosen[0][:, None], lod), chosen[1]


def beam_search(
    pre_ids: Any,
    pre_scores: Any,
    ids: Any,
    scores: Any,
    beam_size: int | None = None,
    end_id: int = -1,
    level: int = 0,
    is_accumulated: bool = True,
    name: str | None = None,
    return_parent_idx: bool = False,
) -> Any:
    """The best words for each source, and their scores. Programs from before 0.14 may leave out `pre_scores`."""
    choice("level", level, [0])
    if beam_size is None:
        pre_scores, ids, scores, beam_size = None, pre_scores, ids, scores
    return _beam_step(pre_ids, pre_scores, ids, scores, beam_size, end_id, is_accumulated)[: 2 + return_parent_idx]


@layer(infer=lambda ids, scores, *rest: [((-1,), "int64", 2), ((-1,), scores._dtype, 2)], stops=True)
def beam_search_decode(
    ids: Shelf, scores: Shelf, beam_size: int | None = None, end_id: int | None = None, name: str | None = None
) -> tuple[Ragged, Ragged]:
    """Each source's sentences, the best first, with the score at each word. It follows every beam that there is."""
    beams: list[list[tuple[int, list[tuple[int, float]]]]] = [[] for _ in ids[0][1][0][1:]]
    for (words, (sources, prefixes)), (totals, _) in zip(ids[::-1], scores[::-1], strict=True):
        items = list(zip(ops.reshape(words, -1).tolist(), ops.reshape(totals, -1).tolist(), strict=True))
        parents = [prefix for prefix, (start, end) in enumerate(pairwise(prefixes)) for _ in range(start, end)]
        for at, (start, end) in enumerate(pairwise(sources)):
            going = beams[at] or [(row, []) for row in range(prefixes[start], prefixes[end])]
            for row, path in going:
                if not path or items[row][0] != end_id:
                    path.append(items[row])
            beams[at] = [(parents[row], path) for row, path in going]
    paths = [path[::-1] for beam in beams for _, path in sorted(beam, key=lambda each: -each[1][0][1])]
    lod = [offsets_of(map(len, beams)), offsets_of(map(len, paths))]
    words, totals = ([item[at] for path in paths for item in path] for at in range(2))
    return (numbers(words), lod), (numbers(totals, scores[0][0]._dtype_name), lod)


@layer(stops=True)
def gather_tree(ids: Ints, parents: Ints) -> Tensor:
    """Whole paths, from each step's `[batch, beam]` words and the beams that they came from."""
    words, beams = [ids[-1]], checked("gather_tree", parents, ids.shape[2])[-1]
    for step in range(len(ids) - 2, -1, -1):
        words.append(ops.take_along_axis(ids[step], beams, 1))
        beams = ops.take_along_axis(parents[step], beams, 1)
    return ops.stack(words[::-1], 0)
