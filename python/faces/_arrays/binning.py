"""Counting values into bins."""

from __future__ import annotations

import math

from _gradbook_unsupported import choice

from . import reductions
from .creation import Creator
from .engine import NUMPY, Any, beside, coerce, filled, ops, together
from .layout import ravel
from .ordering import searchsorted
from .statistics import percentile

__all__ = "bincount digitize histogram histogram2d histogram_bin_edges histogramdd".split()


def bincount(x: Any, weights: Any = None, minlength: int = 0) -> Any:
    x = coerce(x)
    if x.ndim != 1 or x.size and (x.dtype.kind == "f" and x._dialect == NUMPY or reductions.min(x) < 0):
        raise ValueError("bincount: needs one axis of integers that are not negative")
    amounts = filled(x, (), 1, "int64") if weights is None else together(weights, 1.0)[0]
    length = max(int(reductions.max(x)) + 1 if x.size else 0, minlength)
    return ops.put(filled(x, length, 0, amounts.dtype), x, beside(x, amounts), 0, True)


def digitize(x: Any, bins: Any, right: bool = False) -> Any:
    bins, side = coerce(bins), "left" if right else "right"
    if reductions.all(bins[1:] >= bins[:-1]):
        return searchsorted(bins, x, side)
    if reductions.all(bins[1:] <= bins[:-1]):
        return len(bins) - searchsorted(bins[::-1], x, side)
    raise ValueError("digitize: the bins must rise or fall throughout")


def estimated_width(values: Any, rule: str) -> float:
    count, spread = values.size, float(reductions.ptp(values))
    quartiles = percentile(values, [25, 75]).tolist()
    widths = {
        "sqrt": spread / math.sqrt(count),
        "sturges": spread / (math.log2(count) + 1),
        "rice": spread / (2 * count ** (1 / 3)),
        "scott": (24 * math.sqrt(math.pi) / count) ** (1 / 3) * float(reductions.std(values)),
        "fd": 2 * (quartiles[1] - quartiles[0]) * count ** (-1 / 3),
    }
    widths["auto"] = min(max(widths["fd"], widths["sqrt"] / 2), widths["sturges"])
    return widths[choice("bins", rule, widths)]


def histogram_bin_edges(a: Any, bins: Any = 10, range: Any = None) -> Any:
    a = ravel(a)
    if not isinstance(bins, str) and coerce(bins).ndim:
        edges = beside(a, bins)
        if reductions.any(edges[1:] < edges[:-1]):
            raise ValueError("histogram: the bins must not fall")
        return edges
    low, high = map(float, range if range is not None else (reductions.min(a), reductions.max(a)) if a.size else (0, 1))
    if not math.isfinite(high - low) or low > high:
        raise ValueError(f"histogram: the range [{low}, {high}] must be finite, and must not fall")
    if low == high:
        low, high = low - 0.5, high + 0.5
    if isinstance(bins, str):
        inside = a[(a >= low) & (a <= high)]
        width = estimated_width(inside, bins) if inside.size else 0
        bins = math.ceil((high - low) / (max(width, 1) if a.dtype.kind != "f" else width)) if width else 1
    if bins < 1:
        raise ValueError("histogram: there must be at least one bin")
    return Creator(a._dialect).linspace(low, high, int(bins) + 1, dtype=a.dtype if a.dtype.kind == "f" else None, ctx=a)


def counted(columns: list[Any], edges: list[Any], weights: Any, density: bool | None) -> Any:
    """The count in each cell of a grid, whose last bins hold their upper edges."""
    cell: Any = 0
    for column, line in zip(columns, edges, strict=True):
        cell = cell * (len(line) + 1) + searchsorted(line, column, "right") - ops.cast(column == line[-1], "int64")
    padded = [len(line) + 1 for line in edges]
    counts = bincount(cell, None if weights is None else ravel(weights), math.prod(padded))._reshape(padded)
    counts = ops.copy(counts[(slice(1, -1),) * len(edges)])
    if density:
        counts = counts / reductions.sum(counts)
        for axis, line in enumerate(edges):
            counts = counts / (line[1:] - line[:-1])._reshape((-1,) + (1,) * (len(edges) - axis - 1))
    return counts


def histogram(
    a: Any, bins: Any = 10, range: Any = None, density: bool | None = None, weights: Any = None
) -> tuple[Any, Any]:
    edges = histogram_bin_edges(a, bins, range)
    return counted([ravel(a)], [edges], weights, density), edges


def histogramdd(
    sample: Any, bins: Any = 10, range: Any = None, density: bool | None = None, weights: Any = None
) -> tuple[Any, list[Any]]:
    columns = list(sample._reshape((len(sample), -1)).T if hasattr(sample, "shape") else map(coerce, sample))
    settings = zip(
        columns,
        bins if hasattr(bins, "__len__") else [bins] * len(columns),
        range or [None] * len(columns),
        strict=True,
    )
    edges = [histogram_bin_edges(*each) for each in settings]
    return ops.cast(counted(columns, edges, weights, density), "float64"), edges


def histogram2d(
    x: Any, y: Any, bins: Any = 10, range: Any = None, density: bool | None = None, weights: Any = None
) -> tuple[Any, ...]:
    counts, edges = histogramdd(
        [x, y], [bins, bins] if hasattr(bins, "__len__") and len(bins) != 2 else bins, range, density, weights
    )
    return counts, *edges
