"""A DataFrame as an HTML table. Every label and value is escaped."""

from __future__ import annotations

from _arrays.engine import Any

from ._cells import cells_of, index_cells, name_text, shown_columns, shown_rows

ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def row_html(heads: list[str], cells: list[str]) -> str:
    tagged = [*(("th", text) for text in heads), *(("td", text) for text in cells)]
    return "<tr>" + "".join(f"<{tag}>{text.strip().translate(ESCAPES)}</{tag}>" for tag, text in tagged) + "</tr>"


def frame_html(table: Any, is_brief: bool, with_index: bool = True) -> str:
    part, column_gap = shown_columns(table, is_brief)
    part, row_gap = shown_rows(part, is_brief)
    headings, blocks = index_cells(part._labels), [cells_of(column, is_brief) for column in part._data]
    if column_gap is not None:
        for labels in headings:
            labels.insert(column_gap, "...")
        blocks.insert(column_gap, ["..."] * len(part))
    levels = index_cells(part._index) if with_index else []
    names = list(map(name_text, part._index.names)) if with_index else []
    head = [
        row_html([*[""] * (len(levels) - 1), *[name_text(name)] * with_index, *labels], [])
        for name, labels in zip(part._labels.names, headings, strict=True)
    ]
    if any(names):
        head.append(row_html(names + [""] * len(blocks), []))
    body = [row_html([level[at] for level in levels], [block[at] for block in blocks]) for at in range(len(part))]
    if row_gap is not None:
        body.insert(row_gap, row_html(["..."] * len(levels), ["..."] * len(blocks)))
    lines = ['<table class="dataframe">', "<thead>", *head, "</thead>", "<tbody>", *body, "</tbody>", "</table>"]
    if row_gap is not None or column_gap is not None:
        lines.append(f"<p>{len(table)} rows × {len(table._data)} columns</p>")
    return "\n".join(lines)
