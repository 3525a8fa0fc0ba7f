"""Python's operators on symbols. Each is a node that depends on which operands are numbers."""

from __future__ import annotations

from _arrays.engine import Any
from mxnet.base import numeric_types
from mxnet.symbol._compose import compose, is_symbol

# The method, MXNet's classic word, and NumPy's.
OPERATIONS = [
    each.split(":")
    for each in """
    add:plus:add sub:minus:subtract mul:mul:multiply truediv:div:true_divide mod:mod:mod pow:power:power
    eq:equal:equal ne:not_equal:not_equal gt:greater:greater ge:greater_equal:greater_equal lt:lesser:less
    le:lesser_equal:less_equal
    """.split()
]
_ORDERED = {"minus", "subtract", "div", "true_divide", "mod", "power", "arctan2", "copysign", "ldexp"}
_MIRRORED = {"greater": "less", "less": "greater", "greater_equal": "less_equal", "less_equal": "greater_equal"}
# Automatic names of these have no underscore before `scalar`.
_RUN_TOGETHER = {"plus", "minus", "rminus", "mul", "div", "rdiv", "mod", "rmod", "power", "maximum", "minimum"}


def combine(word: str, left: Any, right: Any, is_numpy: bool = False) -> Any:
    """An operation on two symbols, or on a symbol and a number in either order."""
    symbol, other = (left, right) if is_symbol(left) else (right, left)
    start = "_npi_" if is_numpy else "_"
    if is_symbol(other):
        return type(symbol)(compose(start + word, (left, right), {}))
    if not (is_symbol(symbol) and isinstance(other, numeric_types)):
        raise TypeError(f"{word}: needs symbols or numbers, not {type(left).__name__} and {type(right).__name__}")
    if symbol is right:
        word = f"r{word}" if word in _ORDERED else _MIRRORED.get(word, word)
    number: Any = int(other) if isinstance(other, bool) else other
    options = {"scalar": float(number), "is_int": isinstance(other, int)} if is_numpy else {"scalar": number}
    hint = f"_{word}scalar" if word in _RUN_TOGETHER and not is_numpy else None
    return type(symbol)(compose(f"{start}{word}_scalar", (symbol,), options, hint))


def give_operators(cls: type, is_numpy: bool) -> None:
    def give(method: str, word: str) -> None:
        setattr(cls, f"__{method}__", lambda self, other: combine(word, self, other, is_numpy))
        setattr(cls, f"__r{method}__", lambda self, other: combine(word, other, self, is_numpy))

    for method, classic, modern in OPERATIONS:
        give(method, modern if is_numpy else classic)
