"""Gives Variable its operators. An integer Variable keeps its dtype, and the right operand takes the left one's."""

from __future__ import annotations

import numpy as np
from _arrays.engine import Any

from .._layer import plain
from .._values import FLOATS
from .._variable import Variable
from . import _arithmetic, _indexing, tensor

_ARITHMETIC = {"truediv": "div"} | {name: name for name in ("add", "sub", "mul", "floordiv", "mod", "pow")}
_COMPARISONS = {
    "lt": "less_than",
    "le": "less_equal",
    "gt": "greater_than",
    "ge": "greater_equal",
    "eq": "equal",
    "ne": "not_equal",
}


def _operator(kind: str, combine: Any, is_reflected: bool) -> Any:
    def method(self: Variable, other: Any) -> Any:
        if isinstance(other, np.ndarray):
            other = tensor.assign(other)
        if isinstance(other, Variable):
            if other._dtype != self._dtype and kind not in _COMPARISONS:
                other = tensor.cast(other, self._dtype)
            return combine(other, self) if is_reflected else combine(self, other)
        if not isinstance(number := plain(other), (int, float)):
            return NotImplemented
        if kind not in _COMPARISONS and self._dtype not in FLOATS:
            if number != int(number):
                raise AssertionError(f"a Variable of {self._dtype} cannot be combined with {number}: cast it first")
            number = int(number)
        return _arithmetic._with_number(self, kind, number, is_reflected)

    return method


def _install() -> None:
    methods = {
        "__neg__": lambda self: self * -1,
        "__matmul__": _arithmetic.matmul,
        "__getitem__": _indexing._get_item,
        "__setitem__": _indexing._set_item,
        "astype": tensor.cast,
    }
    for name, kind in _ARITHMETIC.items():
        combine = getattr(_arithmetic, "elementwise_" + kind)
        methods |= {f"__{name}__": _operator(kind, combine, False), f"__r{name}__": _operator(kind, combine, True)}
    for kind, name in _COMPARISONS.items():
        methods[f"__{kind}__"] = _operator(kind, getattr(_arithmetic, name), False)
    for name, method in methods.items():
        setattr(Variable, name, method)


_install()
