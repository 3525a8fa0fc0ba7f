"""The functions of `mx.sym` that are not simply one operator."""

from __future__ import annotations

from _arrays.engine import Any
from _arrays.saving import parse_file
from _gradbook_unsupported import choice
from mxnet._dialects import dtype_name
from mxnet._operators.registry import CLASSIC
from mxnet.base import MXNetError
from mxnet.symbol._arithmetic import combine
from mxnet.symbol._compose import compose, is_symbol, scoped_attributes
from mxnet.symbol._graph import Node, is_annotation
from mxnet.symbol._text import DTYPES, STORAGE, encode
from mxnet.symbol.symbol import Symbol

__all__ = "Group Variable full hypot load load_json maximum minimum ones pow power split_v2 var zeros".split()


def var(
    name: str,
    attr: dict[str, str] | None = None,
    shape: Any = None,
    lr_mult: float | None = None,
    wd_mult: float | None = None,
    dtype: Any = None,
    init: Any = None,
    stype: str | None = None,
    **kwargs: Any,
) -> Symbol:
    """An input of a graph. Further attributes have names such as `__layout__`."""
    if not isinstance(name, str):
        raise TypeError(f"a variable's name must be a string, not {type(name).__name__}")
    for key in kwargs:
        if not is_annotation(key):
            raise ValueError(f"var: there is no option {key!r}; an attribute of your own must be named __{key}__")
    given = {
        "__shape__": shape,
        "__lr_mult__": lr_mult,
        "__wd_mult__": wd_mult,
        "__dtype__": None if dtype is None else DTYPES.index(choice("dtype", dtype_name(dtype), DTYPES)),
        "__init__": init if init is None or isinstance(init, str) else init.dumps(),
        "__storage_type__": None if stype is None else STORAGE.index(choice("stype", stype, STORAGE)),
    }
    attrs = {key: encode("", value) for key, value in (given | kwargs).items() if value is not None}
    return Symbol(Node(None, name, scoped_attributes(attr) | attrs, []).entries())


Variable = var


def Group(symbols: Any) -> Symbol:
    """The outputs of all these symbols, as one."""
    symbols = list(symbols)
    if not symbols or not all(map(is_symbol, symbols)):
        raise TypeError("Group: needs a list of symbols")
    return type(symbols[0])([entry for symbol in symbols for entry in symbol._heads])


def load_json(json_str: str | bytes) -> Symbol:
    from mxnet.symbol._json import loads

    return Symbol(loads(json_str))


def load(fname: Any) -> Symbol:
    """The graph in a file that `Symbol.save` wrote."""

    def parse(data: bytes) -> Symbol:
        try:
            return load_json(data)
        except MXNetError as error:
            raise ValueError(str(error)) from None

    return parse_file(fname, parse)


def full(shape: Any, val: float, dtype: Any = None, **kwargs: Any) -> Symbol:
    """A size of 0 is inferred from how the result is used."""
    return Symbol(compose("_full", (), {"shape": shape, "value": float(val), "dtype": dtype or "float32", **kwargs}))


def zeros(shape: Any, dtype: Any = None, **kwargs: Any) -> Symbol:
    return Symbol(compose("_zeros", (), {"shape": shape, "dtype": dtype or "float32", **kwargs}))


def ones(shape: Any, dtype: Any = None, **kwargs: Any) -> Symbol:
    return Symbol(compose("_ones", (), {"shape": shape, "dtype": dtype or "float32", **kwargs}))


def split_v2(ary: Any, indices_or_sections: Any, axis: int = 0, squeeze_axis: bool = False) -> Symbol:
    is_count = isinstance(indices_or_sections, int)
    indices, sections = ([], indices_or_sections) if is_count else ([0, *indices_or_sections], 0)
    return Symbol(compose("_split_v2", (ary, indices, axis, squeeze_axis, sections), {}))


def _of_two(word: str, of_numbers: Any) -> Any:
    return lambda left, right: (
        combine(word, left, right) if is_symbol(left) or is_symbol(right) else of_numbers(left, right)
    )


maximum, minimum = _of_two("maximum", max), _of_two("minimum", min)
hypot = _of_two("hypot", lambda left, right: (left * left + right * right) ** 0.5)
pow = power = _of_two("power", lambda base, exponent: base**exponent)


def builder(published: str, kind: type = Symbol) -> Any:
    """The function that adds a node for the operator that the table has as `published`."""

    def build(*args: Any, **kwargs: Any) -> Any:
        return kind(compose(published, args, kwargs))

    build.__name__ = published.rpartition(".")[2]
    build.__doc__ = getattr(CLASSIC.get(published), "__doc__", None)
    return build


# These write to their inputs, or are functions that MXNet's files have no operator for.
_ONLY_IN_ND = ("_update", "moveaxis", ".isnan", ".isinf", ".isfinite")


def builders(submodule: str) -> dict[str, Any]:
    """The operators of one module of `mx.sym`."""
    parts = ((name, name.rpartition(".")) for name in CLASSIC if not name.endswith(_ONLY_IN_ND))
    return {short: builder(name) for name, (module, _, short) in parts if module == submodule}
