"""Arithmetic, comparison and logic between columns and single values."""

from __future__ import annotations

import operator
from itertools import repeat

import numpy as np
from _arrays.engine import Any
from _gradbook import Array

from ._columns import NAN, Coded, cast, inferred, items_of, kind_of, missing, positions_of, put, replaced, take
from ._matching import among, located

COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow")
LOGIC = ("and", "or", "xor")


class Single:
    """An operand that is the same for every row."""

    def __init__(self, value: Any) -> None:
        self.value = value


def combine(name: str, left: Any, right: Any) -> Any:
    """Each side is a column or a `Single`, and at least one is a column."""
    operation = getattr(operator, f"__{name}__")
    if name in LOGIC:
        left, right = as_logical(left), as_logical(right)
    a, b = (each.value if isinstance(each, Single) else each for each in (left, right))
    if not (isinstance(a, (int, float, Array)) and isinstance(b, (int, float, Array))):
        return with_objects(name, operation, left, right)
    if name in ("floordiv", "mod") and np.result_type(a, b).kind != "f" and np.any(b == 0):
        a = a * 1.0
    return operation(a, b)


def as_logical(side: Any) -> Any:
    """A missing value counts as false."""
    return cast(replaced(side, missing(side), [False]), bool) if type(side) is list else side


def is_of_dtypes(column: Any) -> bool:
    return isinstance(column, list) and bool(column) and hasattr(column[0], "kind")


def with_objects(name: str, operation: Any, left: Any, right: Any) -> Any:
    # Hashes are quicker, but a dtype equals strings that have other hashes.
    if name in ("eq", "ne") and isinstance(getattr(right, "value", None), str) and not is_of_dtypes(left):
        equal = among(left, [right.value]) if kind_of(left) == "O" else np.zeros(len(left), bool)
        return equal if name == "eq" else ~equal
    if name not in ("eq", "ne") and (isinstance(left, Coded) or isinstance(right, Coded)):
        return in_category_order(name, operation, left, right)
    columns = [side for side in (left, right) if not isinstance(side, Single)]
    there = positions_of(~(missing(columns[0]) | missing(columns[-1])))
    sides = [repeat(side.value) if isinstance(side, Single) else items_of(take(side, there)) for side in (left, right)]
    results = list(map(operation, *sides))
    if name in COMPARISONS:
        return put(np.full(len(columns[0]), name == "ne"), there, np.array(results, bool))
    return results if len(results) == len(columns[0]) else put([NAN] * len(columns[0]), there, results)


def in_category_order(name: str, operation: Any, left: Any, right: Any) -> Any:
    dtype = (left if isinstance(left, Coded) else right).dtype
    if name not in COMPARISONS or not dtype.ordered:
        raise TypeError(f"{'an ordered' if dtype.ordered else 'an unordered'} Categorical cannot perform {name}")
    columns = [inferred([side.value]) if isinstance(side, Single) else side for side in (left, right)]
    a, b = (located([dtype.categories._column], [column]) for column in columns)
    if isinstance(right, Single) and b[0] < 0:
        raise TypeError(f"{right.value!r} is not one of the categories")
    return operation(a, b) & (a >= 0) & (b >= 0)
