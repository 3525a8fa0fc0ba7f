"""`read_csv`. Rust splits the text and finds the columns' types."""

from __future__ import annotations

import math
import re
import warnings

import _gradbook_tables as rust
from _arrays.engine import Any
from _gradbook_unsupported import choice

from . import _columns as columns
from ._files import byte_of, contents
from ._frame import DataFrame, frame_of
from ._index import Index, RangeIndex, index_of
from ._keywords import strict, unsupported
from .errors import EmptyDataError, ParserError, ParserWarning

USUALLY_MISSING = [
    "",
    *"NA N/A n/a NaN nan -NaN -nan NULL null None <NA> #N/A #NA 1.#IND -1.#IND 1.#QNAN -1.#QNAN".split(),
    "#N/A N/A",
]
QUOTE_NONE = 3
# It takes the place of a separator that is longer than a character.
UNIT_SEPARATOR = "\x1f"


def parsed(function: Any, *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except ValueError as error:
        raise ParserError(f"Error tokenizing data: {error}") from None


def with_one_separator(text: str, sep: str) -> str:
    if UNIT_SEPARATOR in text:
        raise unsupported(f"sep={sep!r} in text that holds the character {UNIT_SEPARATOR!r}")
    if re.fullmatch(r"[^\\.^$*+?{}\[\]|()]+", sep):
        return text.replace(sep, UNIT_SEPARATOR)
    pattern = re.compile(sep)
    return "\n".join(pattern.sub(UNIT_SEPARATOR, line.strip()) for line in text.split("\n"))


def skipped_rows(skiprows: Any, text: str) -> dict[str, Any]:
    if callable(skiprows):
        skiprows = list(filter(skiprows, range(max(text.count("\n"), text.count("\r")) + 1)))
    if columns.is_list_like(skiprows):
        return {"rows_before": 0, "rows": sorted(map(int, skiprows))}
    return {"rows_before": int(skiprows or 0), "rows": []}


def distinct_names(header: list[str]) -> list[str]:
    names, taken, counts = [], set(header), dict[str, int]()
    for at, name in enumerate(header):
        base = name = name or f"Unnamed: {at}"
        if base in counts:
            while name in taken:
                counts[base] += 1
                name = f"{base}.{counts[base]}"
        counts.setdefault(base, 0)
        taken.add(name)
        names.append(name)
    return names


def chosen_positions(usecols: Any, labels: list[Any]) -> list[int]:
    if usecols is None or callable(usecols):
        return [at for at, label in enumerate(labels) if usecols is None or usecols(label)]
    wanted = list(usecols)
    known = labels if any(isinstance(each, str) for each in wanted) else list(range(len(labels)))
    if absent := [each for each in wanted if each not in known]:
        raise ValueError(f"Usecols do not match columns, columns expected but not found: {absent}")
    return sorted({known.index(each) for each in wanted})


def setting_for(setting: Any, label: Any, position: int) -> Any:
    """A setting may be given by column."""
    if not isinstance(setting, dict):
        return setting
    if label not in setting and position in setting:
        return setting[position]
    return setting[label] if label in setting or hasattr(setting, "__missing__") else None


def missing_words(given: Any, usual: list[str]) -> dict[str, Any]:
    words = [] if given is None else list(map(str, given if columns.is_list_like(given) else [given]))
    numbers = []
    for word in words:
        if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", word) and math.isfinite(float(word)):
            numbers.append(float(word))
    return {"missing": usual + words, "missing_numbers": numbers}


@strict
def read_csv(
    filepath_or_buffer: Any,
    sep: Any = ",",
    *,
    delimiter: str | None = None,
    header: Any = "infer",
    names: Any = None,
    index_col: Any = None,
    usecols: Any = None,
    dtype: Any = None,
    converters: dict[Any, Any] | None = None,
    true_values: Any = None,
    false_values: Any = None,
    skipinitialspace: bool = False,
    skiprows: Any = None,
    skipfooter: int = 0,
    nrows: int | None = None,
    na_values: Any = None,
    keep_default_na: bool = True,
    na_filter: bool = True,
    skip_blank_lines: bool = True,
    compression: str | None = "infer",
    thousands: str | None = None,
    decimal: str = ".",
    quotechar: str = '"',
    quoting: int = 0,
    comment: str | None = None,
    encoding: str | None = None,
    encoding_errors: str = "strict",
    on_bad_lines: str = "error",
    delim_whitespace: bool = False,
    engine: str | None = None,
    low_memory: bool = True,
    memory_map: bool = False,
    float_precision: str | None = None,
) -> DataFrame:
    """The last four keywords only tune pandas. Here a column has one type, and a float is always the nearest."""
    choice("skip_blank_lines", skip_blank_lines, [True])
    choice("on_bad_lines", on_bad_lines, ("error", "warn", "skip"))
    text = contents(filepath_or_buffer, compression)
    text = text if isinstance(text, str) else text.decode(encoding or "utf-8", encoding_errors)
    if text.startswith("\ufeff"):
        text = text[1:]
    sep = r"\s+" if delim_whitespace else delimiter or sep
    if not sep:
        raise unsupported("guessing the separator")
    sep = {r"\t": "\t", r"\s+": None}.get(sep, sep)
    is_quoted = choice("quoting", quoting, (0, 1, QUOTE_NONE)) != QUOTE_NONE
    clutter = {"comment": byte_of("comment", comment), "leading_spaces": bool(skipinitialspace), "blank_runs": not sep}
    clutter |= skipped_rows(skiprows, text)
    if sep and not (len(sep) == 1 and sep.isascii()):
        text, sep, is_quoted = with_one_separator(text, sep), UNIT_SEPARATOR, False
    syntax = {"separator": ord(sep or " "), "quote": byte_of("quotechar", quotechar) if is_quoted else None}
    if any(clutter.values()):
        text = parsed(rust.tidy, text, syntax, clutter)
    if skipfooter:
        text = "\n".join(text.removesuffix("\n").split("\n")[:-skipfooter])

    if header == "infer":
        header = 0 if names is None else None
    if header is not None and (type(header) is not int or header < 0):
        raise unsupported(f"header={header!r}, which is neither one row's number nor None,")
    after = 0 if header is None else header + 1
    first = parsed(rust.first_rows, text, syntax, after + 1)
    if not first and names is None:
        raise EmptyDataError("No columns to parse from file")
    if first and len(first) < after:
        raise ParserError(f"Passed header={header}, but only {len(first)} lines in file")
    width = len(first[after]) if len(first) > after else 0
    labels = list(names) if names is not None else distinct_names(first[header]) if after else list(range(width))
    if len(set(labels)) < len(labels):
        raise ValueError("Duplicate names are not allowed.")

    # Where rows are longer than the header, their first fields are the index.
    extra = max(width - len(labels), 0) if index_col is not False else 0
    if usecols is not None and names is not None and not callable(usecols) and len(usecols) == len(labels) < width:
        extra, chosen = 0, list(zip(chosen_positions(usecols, list(range(width))), labels, strict=True))
    else:
        extra = extra if usecols is None or names is None and len(labels) < width else 0
        chosen = [(at, None) for at in range(extra)]
        chosen += [(at + extra, labels[at]) for at in chosen_positions(usecols, labels)]

    wanted, finishers = [], list[Any]()
    for at, label in chosen:
        converter, kind = setting_for(converters, label, at), setting_for(dtype, label, at)
        is_filtered = na_filter and converter is None
        usual = USUALLY_MISSING if is_filtered and keep_default_na else []
        as_text = (
            converter is not None
            or kind is not None
            and (kind == "category" or kind in (str, object, "str", "object", "O"))
        )
        words = missing_words(setting_for(na_values, label, at) if is_filtered else None, usual)
        wanted.append({"position": at, "as_text": as_text} | words)
        finishers.append(converter or (None if as_text and kind != "category" else kind))
    spelling = {"decimal": decimal, "thousands": thousands, "trues": true_values or [], "falses": false_values or []}
    request = {"after": after, "most_rows": None if nrows is None else int(nrows), "spelling": spelling}
    request["most_fields"] = None if usecols is not None or index_col is False else len(labels) + extra
    data = read_columns(text, syntax, request, wanted, on_bad_lines)

    for at, (finisher, (position, label)) in enumerate(zip(finishers, chosen, strict=True)):
        if setting_for(converters, label, position) is not None:
            data[at] = columns.inferred(list(map(finisher, data[at])))
        elif finisher is not None:
            data[at] = exactly_cast(data[at], finisher, label)
    return indexed(data, [label for _, label in chosen], extra, index_col)


def read_columns(text: str, syntax: Any, request: Any, wanted: list[Any], on_bad_lines: str) -> list[Any]:
    data, too_long = parsed(rust.read_columns, text, syntax, request | {"columns": wanted})
    for line, count in too_long if on_bad_lines != "skip" else ():
        complaint = f"Expected {request['most_fields']} fields in line {line}, saw {count}"
        if on_bad_lines == "error":
            raise ParserError(f"Error tokenizing data. {complaint}")
        warnings.warn(f"Skipping a line: {complaint}", ParserWarning, stacklevel=4)
    mixed = [each | {"as_text": True} for each, column in zip(wanted, data, strict=True) if column is None]
    again = iter(parsed(rust.read_columns, text, syntax, request | {"columns": mixed})[0] if mixed else ())
    return [next(again) if column is None else column for column in data]


def exactly_cast(column: Any, dtype: Any, label: Any) -> Any:
    result = columns.cast(column, dtype)
    if columns.kind_of(result) in "iub" and (columns.missing(column).any() or (result != column).any()):
        raise ValueError(f"column {label!r} has missing values or others that {result.dtype} cannot hold")
    return result


def indexed(data: list[Any], labels: list[Any], extra: int, index_col: Any) -> DataFrame:
    keys = range(extra) if index_col is None or index_col is False else columns.as_list(index_col)
    if absent := [key for key in keys if key not in labels and not (isinstance(key, int) and key < len(labels))]:
        raise ValueError(f"Index {absent[0]} invalid")
    places = [key % len(labels) if isinstance(key, int) else labels.index(key) for key in keys]
    others = [at for at in range(len(data)) if at not in places]
    names = [None if str(labels[at]).startswith("Unnamed: ") else labels[at] for at in places]
    index = index_of([data[at] for at in places], names) if places else RangeIndex(len(data[0]) if data else 0)
    return frame_of([data[at] for at in others], index, Index([labels[at] for at in others]))


def read_table(filepath_or_buffer: Any, sep: Any = "\t", **options: Any) -> DataFrame:
    return read_csv(filepath_or_buffer, sep, **options)
