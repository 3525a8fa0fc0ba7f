"""The pandas face's work on every row, from python/src/binding/tables.

A column is a flat `numpy` array or a list. None and NaN are missing values. A dictionary of options has the fields of
the Rust struct of its name.
"""

from collections.abc import Sequence
from typing import Any

def tidy(text: str, syntax: dict[str, Any], clutter: dict[str, Any], /) -> str:
    """The text without comments, skipped rows and extra spaces."""

def first_rows(text: str, syntax: dict[str, Any], count: int, /) -> list[list[str]]: ...
def read_columns(text: str, syntax: dict[str, Any], request: dict[str, Any], /) -> tuple[list[Any], list[Any]]:
    """The columns, with None for any that must be read again as text, and the line and length of each long row."""

def write_rows(columns: Sequence[Any], style: dict[str, Any], /) -> bytes: ...
def factorize(column: Any, /) -> tuple[Any, Any]:
    """Each row's group, numbered in order of appearance or -1 if it is missing, and each group's first row."""

def least_of_groups(values: Any, codes: Any, count: int, /) -> Any:
    """The first row with the least value in each group, or -1."""

def gather(items: list[Any], positions: Any, fill: Any, /) -> list[Any]:
    """The items at the positions, and `fill` for a negative one."""

def missing(items: list[Any], /) -> Any: ...
