"""Tables as text, laid out as pandas lays them out in a notebook."""

from __future__ import annotations

from collections import Counter

from _arrays.engine import Any

from . import _columns as columns
from ._cells import cells_of, index_cells, label_cells, name_text, plain_text, shown_columns, shown_rows
from ._options import display

MOST_LISTED = 100


def width_of(block: list[str]) -> int:
    return max(map(len, block), default=0)


def justified(block: list[str], justify: Any = str.rjust) -> list[str]:
    width = width_of(block)
    return [justify(cell, width) for cell in block]


def side_by_side(blocks: list[list[str]], gap: int) -> list[str]:
    return [(" " * gap).join(row) for row in zip(*(justified(block, str.ljust) for block in blocks), strict=True)]


def dots(width: int) -> str:
    return "..." if width > 3 else ".."


def listed(values: Any, edge: int, most: int) -> list[str]:
    items = list(values) if len(values) <= most else [*values[:edge], ..., *values[len(values) - edge :]]
    return ["..." if item is ... else repr(item) if isinstance(item, str) else label_cells([item])[0] for item in items]


def categories_text(dtype: Any) -> str:
    categories, kind = dtype.categories.tolist(), dtype.categories.dtype
    if categories and hasattr(categories[0], "closed"):
        kind = f"interval[{columns.inferred([categories[0].left]).dtype}, {categories[0].closed}]"
    opening, separator = f"Categories ({len(categories)}, {kind}): [", " < " if dtype.ordered else ", "
    return opening + separator.join(listed(categories, 4, 8)).replace(" < ... < ", " ... ") + "]"


def index_text(index: Any) -> str:
    name = "" if index.name is None else f", name={index.name!r}"
    if index._range is not None:
        return f"RangeIndex(start={index._range.start}, stop={index._range.stop}, step={index._range.step}{name})"
    is_cut = len(index) > MOST_LISTED
    parts = [list(map(repr, part)) for part in ([index[:10], index[-10:]] if is_cut else [index])]
    length = f", length={len(index)}" if is_cut else ""
    if index.nlevels > 1:
        rows = ",\n            ...\n            ".join(",\n            ".join(part) for part in parts)
        return f"MultiIndex([{rows}],\n           names={index.names}{length})"
    if columns.is_numeric(index._column) and (is_cut or len(", ".join(parts[0])) >= display("width")):
        parts = [[word.rjust(max(map(width_of, parts))) for word in part] for part in parts]
    lines = [""]
    for part in parts:
        for word in part:
            if lines[-1] and len("Index([" + lines[-1] + word) + 1 >= (display("width") or 80):
                lines.append("")
            lines[-1] += word + ", "
        lines += ["...", ""] if is_cut and part is parts[0] else []
    body = "\n       ".join(map(str.rstrip, lines)).removesuffix(",")
    gap = "\n      " if len(lines) > 1 or len(body) + 10 > (display("width") or 80) else " "
    return f"Index([{body}],{gap}dtype={str(index.dtype)!r}{name}{length})"


def series_text(series: Any, is_brief: bool, with_index: bool = True) -> str:
    part, gap = shown_rows(series, is_brief)
    facts = [] if series.name is None else [f"Name: {plain_text(series.name)}"]
    footer = ", ".join(facts + [f"Length: {len(series)}"] * (gap is not None) + [f"dtype: {series.dtype}"])
    if isinstance(series._column, columns.Coded):
        footer += "\n" + categories_text(series.dtype)
    if not len(series):
        return f"Series([], {footer if is_brief else ''})"
    names = list(map(name_text, series._index.names))
    headed = [[name, *level] for name, level in zip(names, index_cells(part._index), strict=True)]
    heading, *labels = side_by_side(headed, 2) if len(names) > 1 else headed[0]
    cells = justified(cells_of(part._column, is_brief))
    if gap is not None:
        cells.insert(gap, dots(len(cells[0])).center(len(cells[0])))
        labels.insert(gap, "")
    if not with_index:
        return "\n".join(justified([cell.strip() for cell in cells]))
    return "\n".join([heading] * any(names) + side_by_side([labels, cells], 3) + [footer] * is_brief)


def frame_text(table: Any, is_brief: bool, with_index: bool = True) -> str:
    if table.empty:
        across, down = (
            ", ".join([*map(plain_text, labels[:MOST_LISTED]), *["..."] * (len(labels) > MOST_LISTED)])
            for labels in (table._labels, table._index)
        )
        return f"Empty DataFrame\nColumns: [{across}]\nIndex: [{down}]"
    part, column_gap = shown_columns(table, is_brief)
    part, row_gap = shown_rows(part, is_brief)
    names = list(map(name_text, part._index.names))
    has_names = with_index and any(names)
    blocks = []
    headings = list(zip(*index_cells(part._labels), strict=True))
    for heading, column in zip(headings, part._data, strict=True):
        cells = cells_of(column, is_brief) if with_index else [cell.removeprefix(" ") for cell in cells_of(column)]
        margin = " " * (len(heading) == 1 and columns.is_numeric(column))
        blocks.append(justified([*(margin + label for label in heading), *[""] * has_names, *cells]))
    if column_gap is not None:
        blocks.insert(column_gap, [" ..."] * len(blocks[0]))
    levels = [[name] * has_names + level for name, level in zip(names, index_cells(part._index), strict=True)]
    labels = [*map(name_text, part._labels.names), *side_by_side(levels, 1)]
    if row_gap is not None:
        at = row_gap + part._labels.nlevels + has_names
        labels.insert(at, dots(len(labels[row_gap])))
        for block in blocks:
            block.insert(at, dots(len(block[0])).rjust(len(block[0])))
    if not with_index:
        return "\n".join(side_by_side(blocks, 1))
    room = display("width") if is_brief and display("expand_frame_repr") else None
    runs = wrapped(blocks, room - width_of(labels) - 1) if room else [blocks]
    if len(runs) > 1:
        for run in runs:
            run.append([" "] * len(labels) if run is runs[-1] else [" \\"] + [""] * (len(labels) - 1))
    text = "\n\n".join("\n".join(side_by_side([labels, *run], 1)) for run in runs)
    return (
        text
        if row_gap is None and column_gap is None
        else f"{text}\n\n[{len(table)} rows x {len(table._data)} columns]"
    )


def wrapped(blocks: list[list[str]], room: int) -> list[list[list[str]]]:
    """The columns in runs that fit the room, each with its mark of continuation."""
    runs, used = [list[list[str]]()], 0
    for block in blocks:
        used += width_of(block) + 1
        if runs[-1] and used + (1 if block is blocks[-1] else 2) > room:
            runs.append([])
            used = width_of(block) + 1
        runs[-1].append(block)
    return runs


def overview(table: Any) -> str:
    index, dtypes = table._index, list(map(str, table.dtypes))
    span = f", {plain_text(index[0])} to {plain_text(index[-1])}" if len(index) else ""
    blocks = [
        [" # ", "---", *(f" {at}" for at in range(len(dtypes)))],
        ["Column", "------", *map(plain_text, table)],
        ["Non-Null Count", "-" * 14, *(f"{count} non-null" for count in table.count())],
        ["Dtype", "-----", *dtypes],
    ]
    return "\n".join(
        [
            str(type(table)),
            f"{type(index).__name__}: {len(index)} entries{span}",
            f"Data columns (total {len(dtypes)} columns):",
            *side_by_side(blocks, 2),
            "dtypes: " + ", ".join(f"{name}({count})" for name, count in sorted(Counter(dtypes).items())),
        ]
    )
