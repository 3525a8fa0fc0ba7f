"""Which rows and columns are shown, and the text of each cell. A cell starts with a space, or a minus sign."""

from __future__ import annotations

import math

import numpy as np
from _arrays.engine import Any

from . import _columns as columns
from ._options import display


def shown_positions(count: int, most: int | None, fewer: int | None = None) -> tuple[Any, int | None]:
    """The first and last few, and how many come before the gap if there is one."""
    if not most or count <= most:
        return slice(None), None
    half = max(min(fewer or most, most) // 2, 1)
    return np.array([*range(half), *range(count - half, count)]), half


def shown_rows(table: Any, is_brief: bool) -> tuple[Any, int | None]:
    positions, gap = shown_positions(len(table), display("max_rows") if is_brief else None, display("min_rows"))
    return table._take(positions), gap


def shown_columns(table: Any, is_brief: bool) -> tuple[Any, int | None]:
    positions, gap = shown_positions(len(table._data), display("max_columns") if is_brief else None)
    return table._take_columns(positions), gap


def float_cells(values: list[float]) -> list[str]:
    """All have the same number of decimals."""
    if custom := display("float_format"):
        return ["NaN" if math.isnan(value) else custom(value) for value in values]
    digits, sizes = display("precision"), [abs(value) for value in values if math.isfinite(value)]
    decimals = max([len(f"{size:.{digits}f}".rstrip("0").partition(".")[2]) for size in sizes] + [min(digits, 1)])
    is_long = any(size > 1e6 and len(f"{size: .{decimals}f}") > digits + 6 for size in sizes)
    style = f" .{digits}e" if is_long or any(0 < size < 10**-digits for size in sizes) else f" .{decimals}f"
    return ["NaN" if math.isnan(value) else format(value, style) for value in values]


def plain_text(value: Any) -> str:
    if isinstance(value, (list, tuple, set, np.ndarray)) and not hasattr(value, "_fields"):
        items = [plain_text(item) for item, _ in zip(value, range(100), strict=False)] + ["..."] * (len(value) > 100)
        brackets = "()" if isinstance(value, tuple) else "{}" if isinstance(value, set) else "[]"
        return brackets[0] + ", ".join(items) + "," * (brackets == "()" and len(value) == 1) + brackets[1]
    return str(value).replace("\t", r"\t").replace("\n", r"\n").replace("\r", r"\r")


def object_cell(value: Any) -> str:
    if not isinstance(value, (float, np.floating)):
        return " " + plain_text(value)
    if math.isnan(value) or display("float_format"):
        return " NaN" if math.isnan(value) else display("float_format")(value)
    text = f"{value: .{display('precision')}f}"
    return text.rstrip("0") + "0" * text.rstrip("0").endswith(".") if "." in text else text


def cells_of(column: Any, is_brief: bool = False) -> list[str]:
    if isinstance(column, columns.Coded) and columns.kind_of(column.dtype.categories._column) == "f":
        column = columns.cast(column, float)
    kind, values = columns.kind_of(column), columns.items_of(column)
    if kind == "f":
        return float_cells(values)
    cells = [f"{value: d}" for value in values] if kind in "iu" else list(map(object_cell, values))
    most = display("max_colwidth") if is_brief else None
    return [cell[: most - 3] + "..." if most and 3 < most < len(cell) else cell for cell in cells]


def label_cells(level: Any) -> list[str]:
    """They are aligned on the left."""
    if isinstance(level, list):
        return ["NaN" if label is not None and columns.is_missing(label) else plain_text(label) for label in level]
    cells = [" NaN" if cell == "NaN" else cell for cell in cells_of(level)]
    start, width = all(cell[0] == " " for cell in cells), max(map(len, cells), default=0)
    return [cell.ljust(width)[start:] for cell in cells]


def index_cells(index: Any) -> list[list[str]]:
    """One list for each level. An outer label is not repeated."""
    levels = list(map(label_cells, index._levels))
    rows = list(zip(*levels, strict=True))
    for at, level in enumerate(levels[:-1]):
        for row in range(1, len(rows)):
            if rows[row][: at + 1] == rows[row - 1][: at + 1]:
                level[row] = ""
    return levels


def name_text(name: Any) -> str:
    return "" if name is None else plain_text(name)
