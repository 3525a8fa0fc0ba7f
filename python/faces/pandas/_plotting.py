"""`plot` and `hist`, through matplotlib. Keywords that are not pandas' own go to it."""

from __future__ import annotations

import math
from functools import partial

import numpy as np
from _arrays.engine import Any
from _gradbook_unsupported import choice, missing, reject
from matplotlib import pyplot as plt

from ._cells import name_text, plain_text
from ._columns import is_numeric


def label_positions(set_ticks: Any, set_labels: Any, index: Any, step: int, rotation: Any) -> None:
    set_ticks(list(range(0, len(index), step)))
    set_labels(list(map(plain_text, index[::step])), rotation=rotation or 0)


def line(ax: Any, table: Any, rot: Any, style: str = "", **options: Any) -> None:
    is_scale = is_numeric(table.index._column)
    across = table.index.values if is_scale else np.arange(len(table))
    for label, series in table.items():
        ax.plot(across, series.values, *[style] * bool(style), **{"label": plain_text(label)} | options)
    if not is_scale:
        label_positions(ax.set_xticks, ax.set_xticklabels, table.index, len(table) // 8 + 1, rot)
    elif rot is not None:
        ax.tick_params(axis="x", labelrotation=rot)
    ax.set_xlabel(name_text(table.index.name))


def bar(
    ax: Any, table: Any, rot: Any, stacked: bool = False, width: float = 0.5, upright: bool = True, **options: Any
) -> None:
    draw, count = ax.bar if upright else ax.barh, 1 if stacked else table.shape[1]
    above = below = np.zeros(len(table))
    for at, (label, series) in enumerate(table.fillna(0).items()):
        places, lengths = np.arange(len(table)) + (at % count - (count - 1) / 2) * width / count, series.values
        draw(
            places,
            lengths,
            width / count,
            np.where(lengths < 0, below, above),
            **{"label": plain_text(label)} | options,
        )
        if stacked:
            above, below = above + np.maximum(lengths, 0), below + np.minimum(lengths, 0)
    if upright:
        label_positions(ax.set_xticks, ax.set_xticklabels, table.index, 1, 90 if rot is None else rot)
    else:
        label_positions(ax.set_yticks, ax.set_yticklabels, table.index, 1, rot)
    (ax.set_xlabel if upright else ax.set_ylabel)(name_text(table.index.name))


def hist(ax: Any, table: Any, rot: Any, bins: Any = 10, **options: Any) -> None:
    choice("rot", rot, [None])
    edges = np.histogram(table.stack().values, bins, options.pop("range", None))[1]
    for label, series in table.items():
        ax.hist(series.dropna().values, edges, **{"label": plain_text(label)} | options)
    ax.set_ylabel("Frequency")


def scatter(ax: Any, table: Any, x: Any, y: Any, **options: Any) -> None:
    given = {
        name: table[key].values if isinstance(key, str) and key in table else key
        for name, key in options.items()
        if name in ("s", "c")
    }
    ax.scatter(table[x].values, table[y].values, **options | given)
    ax.set(xlabel=plain_text(x), ylabel=plain_text(y))


DRAWERS: dict[str, Any] = {"line": line, "bar": bar, "barh": partial(bar, upright=False), "hist": hist}
KINDS = (*DRAWERS, "scatter")


class Plots:
    def __init__(self, owner: Any) -> None:
        self._owner = owner

    def __getattr__(self, kind: str) -> Any:
        if kind not in KINDS:
            raise missing("plot", kind)
        return partial(self, kind=kind)

    def __call__(
        self,
        x: Any = None,
        y: Any = None,
        kind: str = "line",
        *,
        ax: Any = None,
        figsize: Any = None,
        legend: bool | None = None,
        grid: bool | None = None,
        rot: Any = None,
        logx: bool = False,
        logy: bool = False,
        **options: Any,
    ) -> Any:
        choice("kind", kind, KINDS)
        reject("plot", {name: None for name in ("subplots", "secondary_y", "colormap", "layout") if name in options})
        is_one = self._owner.ndim == 1
        table = self._owner.to_frame() if is_one else self._owner
        settings = {
            name: options.pop(name) for name in ("title", "xlabel", "ylabel", "xlim", "ylim") if name in options
        }
        if ax is None:
            ax = plt.gca() if is_one and figsize is None else plt.subplots(figsize=figsize)[1]
        if kind == "scatter":
            scatter(ax, table, x, y, **options | ({} if rot is None else {"rot": rot}))
        else:
            table = table if x is None else table.set_index(x)
            table = (table if y is None else table[y if isinstance(y, list) else [y]]).select_dtypes("number")
            if not table.shape[1]:
                raise TypeError("no numeric data to plot")
            DRAWERS[kind](ax, table, rot, **options)
        ax.set(**settings | {f"{axis}scale": "log" for axis, wanted in (("x", logx), ("y", logy)) if wanted})
        if grid is not None:
            ax.grid(grid)
        if legend or legend is None and not is_one and kind != "scatter":
            ax.legend()
        return ax


def histograms(
    owner: Any, column: Any = None, *, ax: Any = None, figsize: Any = None, grid: bool = True, **options: Any
) -> Any:
    """One for a Series, or a grid of them for a DataFrame's numeric columns."""
    if owner.ndim == 1:
        ax = ax or (plt.gca() if figsize is None else plt.subplots(figsize=figsize)[1])
        ax.hist(owner.dropna().values, **options)
        ax.grid(grid)
        return ax
    choice("ax", ax, [None])
    table = (owner if column is None else owner[column if isinstance(column, list) else [column]]).select_dtypes(
        "number"
    )
    if not table.shape[1]:
        raise ValueError("hist method requires numerical columns, nothing to plot.")
    across = math.ceil(math.sqrt(table.shape[1]))
    figure, down = plt.figure(figsize=figsize), math.ceil(table.shape[1] / across)
    panels = [figure.add_subplot(down, across, at + 1) for at in range(table.shape[1])]
    for panel, (label, series) in zip(panels, table.items(), strict=True):
        histograms(series, ax=panel, grid=grid, **options).set_title(plain_text(label))
    return panels
