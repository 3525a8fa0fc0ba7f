"""Arrays in text files."""

from __future__ import annotations

import io
import math
import os

import _gradbook
from _arrays.dtypes import dtype as dtype_of
from _arrays.engine import Any, as_tuple, ops, together
from _arrays.saving import parse_file, write_file

__all__ = ["genfromtxt", "loadtxt", "savetxt"]


def parse_number(word: str) -> float:
    return int(word) if word.strip().lstrip("+-").isdigit() else float(word)


def lines_of(source: Any, encoding: str | None) -> list[str]:
    if isinstance(source, (str, os.PathLike)):
        unpack = _gradbook.gunzip if os.fspath(source).endswith(".gz") else bytes
        return parse_file(source, lambda data: unpack(data).decode(encoding or "utf-8-sig")).splitlines()
    return [
        (line.decode(encoding or "utf-8") if isinstance(line, bytes) else line).removeprefix("\ufeff")
        for line in source
    ]


def table_of(
    numbered: Any, comments: Any, delimiter: str | None, usecols: Any, max_rows: int | None, convert: Any
) -> list[list[Any]]:
    rows: list[list[Any]] = []
    for number, line in numbered:
        for mark in [comments] if isinstance(comments, str) else comments or ():
            line = line.partition(mark)[0]
        if len(rows) == max_rows:
            break
        if not line.strip():
            continue
        words = line.rstrip("\r\n").split(delimiter)
        try:
            rows.append(
                [
                    convert(column, words[column])
                    for column in (range(len(words)) if usecols is None else as_tuple(usecols))
                ]
            )
        except (ValueError, IndexError) as error:
            raise ValueError(f"line {number}: {error}") from None
        if len(rows[-1]) != len(rows[0]):
            raise ValueError(f"line {number} has {len(rows[-1])} columns, but the first row has {len(rows[0])}")
    return rows


def plain_table(lines: list[str], dtype: Any, comments: Any, delimiter: Any, usecols: Any, max_rows: Any) -> Any:
    """The work of `table_of` in Rust, or None unless the rows have one length and hold only numbers."""
    import _gradbook_tables as rust

    if dtype_of(dtype).kind not in "iuf" or not all(
        mark is None or isinstance(mark, str) and len(mark) == 1 and mark.isascii() for mark in (comments, delimiter)
    ):
        return None
    syntax = {"separator": ord(delimiter or " "), "quote": None}
    clutter = {"comment": comments and ord(comments), "leading_spaces": False, "blank_runs": delimiter is None}
    text = rust.tidy("\n".join(lines), syntax, clutter | {"rows_before": 0, "rows": []})
    width = max(map(len, rust.first_rows(text, syntax, 1)), default=0)
    places = range(width) if usecols is None else list(map(int, as_tuple(usecols)))
    if not places or not all(0 <= at < width for at in places) or max_rows is not None and max_rows < 0:
        return None
    wanted = [{"position": at, "as_text": False, "missing": ["nan", "NaN"], "missing_numbers": []} for at in places]
    request = {"after": 0, "most_rows": max_rows and int(max_rows), "most_fields": width, "columns": wanted}
    columns, too_long = rust.read_columns(
        text, syntax, request | {"spelling": {"decimal": ".", "trues": [], "falses": []}}
    )
    if too_long or any(getattr(column, "_dtype_name", None) not in ("int64", "float64") for column in columns):
        return None
    # Python's numbers are checked against a narrow integer dtype, where a cast would wrap them.
    if dtype_of(dtype).kind != "f":
        return ops.stack(together(*columns), 1).tolist() if all(each.dtype == "int64" for each in columns) else None
    return ops.stack(together(*columns), 1)


def shaped(rows: Any, dtype: Any, ndmin: int, unpack: bool) -> Any:
    from . import asarray

    table = asarray(rows, dtype)
    if ndmin < 2:
        table = table.squeeze()
        table = table.reshape(-1) if table.ndim < ndmin else table
    return table.T if unpack else table


def converter_for(converters: Any, column: int, dtype: Any) -> Any:
    usual = str if dtype_of(dtype).kind in "OU" else parse_number
    return converters if callable(converters) else (converters or {}).get(column, usual)


def loadtxt(
    fname: Any,
    dtype: Any = float,
    comments: Any = "#",
    delimiter: str | None = None,
    converters: Any = None,
    skiprows: int = 0,
    usecols: Any = None,
    unpack: bool = False,
    ndmin: int = 0,
    encoding: str | None = None,
    max_rows: int | None = None,
) -> Any:
    def convert(column: int, word: str) -> Any:
        return converter_for(converters, column, dtype)(word)

    lines, layout = lines_of(fname, encoding)[skiprows:], (comments, delimiter, usecols, max_rows)
    rows = None if converters else plain_table(lines, dtype, *layout)
    rows = table_of(enumerate(lines, skiprows + 1), *layout, convert) if rows is None else rows
    return shaped(rows, dtype, ndmin, unpack)


def genfromtxt(
    fname: Any,
    dtype: Any = float,
    comments: Any = "#",
    delimiter: str | None = None,
    skip_header: int = 0,
    skip_footer: int = 0,
    converters: Any = None,
    filling_values: float | None = None,
    usecols: Any = None,
    unpack: bool = False,
    max_rows: int | None = None,
    encoding: str | None = None,
    ndmin: int = 0,
) -> Any:
    def convert(column: int, word: str) -> Any:
        try:
            return converter_for(converters, column, dtype)(word)
        except ValueError:
            return filling_values if filling_values is not None else math.nan if dtype_of(dtype).kind == "f" else -1

    lines, layout = lines_of(fname, encoding)[skip_header:], (comments, delimiter, usecols, max_rows)
    rows = None if converters else plain_table(lines, dtype, *layout)
    rows = table_of(enumerate(lines, skip_header + 1), *layout, convert) if rows is None else rows
    return shaped(rows[: len(rows) - skip_footer], dtype, ndmin, unpack)


def savetxt(
    fname: Any,
    X: Any,
    fmt: Any = "%.18e",
    delimiter: str = " ",
    newline: str = "\n",
    header: str = "",
    footer: str = "",
    comments: str = "# ",
    encoding: str | None = None,
) -> None:
    from . import asarray

    table = asarray(X)
    if table.ndim not in (1, 2):
        raise ValueError(f"savetxt: needs one or two axes, not shape {table.shape}")
    table = table[:, None] if table.ndim == 1 else table
    pattern = delimiter.join(
        fmt if not isinstance(fmt, str) else [fmt] * (table.shape[1] if fmt.count("%") == 1 else 1)
    )
    before, after = ([comments + line for line in text.split("\n")] if text else [] for text in (header, footer))
    text = "".join(line + newline for line in (*before, *(pattern % tuple(row) for row in table.tolist()), *after))
    if isinstance(fname, io.TextIOBase):
        fname.write(text)
    elif not hasattr(fname, "write") and os.fspath(fname).endswith(".gz"):
        import gzip

        write_file(fname, gzip.compress(text.encode(encoding or "utf-8")))
    else:
        write_file(fname, text.encode(encoding or "utf-8"))
