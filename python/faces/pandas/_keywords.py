"""What every public function shares: refusing the keywords that we lack, `inplace`, and `axis`."""

from __future__ import annotations

from functools import wraps
from types import FunctionType

from _arrays.engine import Any
from _gradbook_unsupported import reject

TAKES_ANY_KEYWORD = 0x08


def strict(function: Any) -> Any:
    """Says that any other keyword is not supported. `copy` only lets pandas save time, and copies are free here."""
    code = function.__code__
    if code.co_flags & TAKES_ANY_KEYWORD:
        return function
    known = set(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])

    @wraps(function)
    def checked(*args: Any, **keywords: Any) -> Any:
        if keywords and not known.issuperset(keywords):
            keywords.pop("copy", None)
            reject(function.__name__, {name: None for name in keywords if name not in known})
        return function(*args, **keywords)

    return checked


def strict_methods(cls: Any) -> Any:
    for name, method in list(vars(cls).items()):
        if isinstance(method, FunctionType) and not name.startswith("_"):
            setattr(cls, name, strict(method))
    return cls


def in_place(method: Any) -> Any:
    """Adds the keyword `inplace`."""
    checked = strict(method)

    @wraps(method)
    def either_way(self: Any, *args: Any, inplace: bool = False, **keywords: Any) -> Any:
        result = checked(self, *args, **keywords)
        return self._become(result) if inplace else result

    return either_way


def is_across(axis: Any) -> bool:
    """Whether the axis is that of the columns."""
    if axis not in (None, 0, "index", "rows", 1, "columns"):
        raise ValueError(f"No axis named {axis}")
    return axis in (1, "columns")


def unsupported(what: str) -> NotImplementedError:
    return NotImplementedError(f"{what} is not supported by gradbook")
