"""Parameters to and from MXNet's `.params` files."""

from __future__ import annotations

import os

from mxnet import ndarray, numpy_extension
from mxnet._dialects import dtype_name
from mxnet.gluon.parameter import _contexts
from mxnet.util import is_np_array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mxnet.gluon.parameter import Parameter


def save(filename: Any, parameters: dict[str, Parameter]) -> None:
    arrays = {name: parameter._reduce() for name, parameter in parameters.items()}
    (numpy_extension if is_np_array() else ndarray).save(os.fspath(filename), arrays)


def read(filename: Any) -> dict[str, Any]:
    arrays = (numpy_extension if is_np_array() else ndarray).load(os.fspath(filename))
    if arrays and not isinstance(arrays, dict):
        raise ValueError(f"{filename}: its arrays have no names, so they are not parameters")
    return arrays or {}


def _some(names: Any) -> str:
    quoted = [repr(name) for name in names]
    return ", ".join(quoted if len(quoted) < 8 else [*quoted[:4], "...", *quoted[-3:]]) or "nothing"


def restore(
    parameters: dict[str, Parameter],
    arrays: dict[str, Any],
    source: Any,
    ctx: Any,
    allow_missing: bool,
    ignore_extra: bool,
    cast_dtype: bool,
    dtype_source: str,
) -> None:
    """Give each parameter the array of its name, after checking them all. A shared one needs only one of its names."""
    if dtype_source not in ("current", "saved"):
        raise AssertionError(f"dtype_source must be 'current' or 'saved', not {dtype_source!r}")
    pairs = [(name, parameters[name], array) for name, array in arrays.items() if name in parameters]
    served = {id(parameter) for _, parameter, _ in pairs}
    lacking = [name for name, parameter in parameters.items() if id(parameter) not in served]
    extra = [name for name in arrays if name not in parameters]
    if lacking and not allow_missing:
        raise AssertionError(f"{source} lacks {_some(lacking)}, and holds {_some(arrays)}; see allow_missing")
    if extra and not ignore_extra:
        raise AssertionError(f"{source} holds {_some(extra)}, which the network lacks; see ignore_extra")
    for name, parameter, array in pairs:
        if not parameter._accepts(array.shape):
            raise AssertionError(f"{source}: {name!r} has shape {array.shape}, but the network needs {parameter.shape}")
        wanted = dtype_name(parameter.dtype)
        if array._dtype_name != wanted and not cast_dtype:
            raise AssertionError(f"{source}: {name!r} is {array._dtype_name}, not {wanted}; see cast_dtype")
        if ctx is not None and parameter._ctx_list and set(_contexts(ctx)) != set(parameter._ctx_list):
            raise AssertionError(f"{source}: {name!r} cannot load on {ctx}, as it is on {parameter._ctx_list}")
    for _, parameter, array in pairs:
        parameter._load_init(array, ctx, cast_dtype, dtype_source)
