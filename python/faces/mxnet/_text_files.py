"""Reading the text files of data sets, with errors that name the file and the line."""

from __future__ import annotations

import os

from _arrays.engine import Any
from _arrays.errors import BadValue


def parse_text(path: Any, parse: Any) -> Any:
    """`parse` of a UTF-8 file's text, whose ValueError starts with the line's number."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            return parse(file.read())
    except UnicodeDecodeError as error:
        raise BadValue(f"{path} is not UTF-8 text, at byte {error.start}; save it as UTF-8") from None
    except ValueError as error:
        raise BadValue(f"{path}, {error}") from None


def parse_each(path: Any, parse: Any) -> list[Any]:
    """`parse_text` of a file, or of each file in a folder."""
    paths = [os.path.join(path, name) for name in sorted(os.listdir(path))] if os.path.isdir(path) else [path]
    if not paths:
        raise BadValue(f"the folder {path} is empty")
    return [parse_text(each, parse) for each in paths]


def tabbed_lines(path: Any, read: Any, expected: str) -> list[Any]:
    """`read(*fields)` of each line that is not blank. It raises TypeError or ValueError for a bad one."""

    def parse(text: str) -> list[Any]:
        rows = []
        for number, line in enumerate(text.split("\n"), 1):
            try:
                rows += [read(*line.strip().split("\t"))] if line.strip() else []
            except (TypeError, ValueError):
                raise ValueError(f"line {number}: expected {expected}, with tabs between them") from None
        return rows

    return parse_text(path, parse)
