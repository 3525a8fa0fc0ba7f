"""Layers that make, convert, join and describe tensors."""

from __future__ import annotations

from math import ceil

import numpy as np
from _arrays.engine import NP, Any, filled, ops
from _gradbook_unsupported import choice

from .. import unique_name
from .._eager import VarBase
from .._layer import DType, Kept, Numbers, Out, Ragged, Rowwise, Tensor, Tensors, layer
from .._values import constant, from_host, modes, numbers
from .._variable import Variable
from ..core import VarType, convert_dtype
from ..framework import default_main_program


def _sizes(shape: Any, layer_name: str) -> list[Any]:
    """From a list of integers and Variables, or from one Variable that holds them all."""
    if isinstance(shape, Variable):
        if shape._dtype not in ("int32", "int64") or shape.ndim != 1:
            raise TypeError(f"{layer_name}: sizes must be a vector of integers, not {shape}")
        return shape._value.tolist() if isinstance(shape, VarBase) else list(shape)
    if not isinstance(shape, (list, tuple, np.ndarray)):
        raise TypeError(f"{layer_name}: sizes must be a list, a tuple or a Variable, not {type(shape).__name__}")
    return list(shape)


def create_tensor(dtype: Any, name: str | None = None, persistable: bool = False) -> Any:
    """A variable for a layer to write to."""
    if modes.eager:
        return VarBase(constant(0, 0, convert_dtype(dtype)))
    name = name or unique_name.generate("create_tensor")
    return Variable(default_main_program().current_block(), name=name, dtype=dtype, persistable=persistable)


def create_parameter(
    shape: Any, dtype: Any, name: Any = None, attr: Any = None, is_bias: bool = False, default_initializer: Any = None
) -> Any:
    from ..layer_helper import LayerHelper

    helper = LayerHelper("create_parameter", name=name)
    shape = _sizes(shape, "create_parameter")
    return helper.create_parameter(name if attr is None else attr, shape, dtype, is_bias, default_initializer)


def create_global_var(
    shape: Any, value: float, dtype: Any, persistable: bool = False, force_cpu: bool = False, name: Any = None
) -> Any:
    """The startup program gives it its value. It keeps its value between runs, whatever `persistable` says."""
    from ..initializer import Constant
    from ..layer_helper import initialized

    name = name or unique_name.generate("global_var")
    return initialized(name, _sizes(shape, "create_global_var"), dtype, Constant(value))


def _whole(value: Any, dtype: str) -> Any:
    return value if dtype.startswith("float") else int(value)


@layer(host=lambda shape, dtype, value, out: value, stops=True)
def _fill_constant(shape: Any, dtype: DType, value: Any, out: Out) -> Tensor:
    return constant(shape or 1, _whole(value, dtype), dtype)


def fill_constant(shape: Any, dtype: Any, value: Any, force_cpu: bool = False, out: Any = None) -> Any:
    return _fill_constant(_sizes(shape, "fill_constant"), dtype, float(value) if isinstance(value, str) else value, out)


def zeros(shape: Any, dtype: Any, force_cpu: bool = False) -> Any:
    return fill_constant(shape, dtype, 0)


def ones(shape: Any, dtype: Any, force_cpu: bool = False) -> Any:
    return fill_constant(shape, dtype, 1)


def _flagged(variable: Any, device: str | None, stop_gradient: bool) -> Any:
    choice("device", device, ("cpu", "gpu", None))
    variable.stop_gradient = stop_gradient
    return variable


def full(
    shape: Any,
    fill_value: Any,
    out: Any = None,
    dtype: Any = None,
    device: str | None = None,
    stop_gradient: bool = True,
    name: str | None = None,
) -> Any:
    return _flagged(fill_constant(shape, dtype or "float32", fill_value, out=out), device, stop_gradient)


@layer(stops=True)
def _filled_like(x: Tensor, value: Any, dtype: DType | None, out: Out) -> Rowwise:
    return filled(x, x.shape, _whole(value, dtype or x._dtype_name), dtype)


def full_like(
    input: Any,
    fill_value: Any,
    out: Any = None,
    dtype: Any = None,
    device: str | None = None,
    stop_gradient: bool = True,
    name: str | None = None,
) -> Any:
    return _flagged(_filled_like(input, fill_value, dtype or "float32", out), device, stop_gradient)


def zeros_like(x: Any, out: Any = None) -> Any:
    return _filled_like(x, 0, None, out)


def ones_like(x: Any, out: Any = None) -> Any:
    return _filled_like(x, 1, None, out)


def _with_batch(input: Any, lod: Any, shape: list[int], input_dim_idx: int, output_dim_idx: int) -> list[int]:
    """A batch of sequences counts its sequences, not its rows."""
    is_ragged = lod and input_dim_idx == 0 and lod[-1][-1] == len(input)
    size = len(lod[-1]) - 1 if is_ragged else input.shape[input_dim_idx]
    return [size if axis == output_dim_idx else each for axis, each in enumerate(shape)]


@layer(stops=True)
def fill_constant_batch_size_like(
    input: Ragged,
    shape: Any,
    dtype: DType,
    value: Any,
    input_dim_idx: int = 0,
    output_dim_idx: int = 0,
    force_cpu: bool = False,
) -> Tensor:
    return constant(_with_batch(input[0], input[1], shape, input_dim_idx, output_dim_idx), _whole(value, dtype), dtype)


@layer(host=lambda x, dtype: x)
def cast(x: Tensor, dtype: DType) -> Rowwise:
    return ops.cast(x, dtype)


@layer(host=lambda input, output: input)
def _assign(input: Tensor, output: Out) -> Rowwise:
    return ops.copy(input)


@layer
def _literal(values: Kept, output: Out) -> Tensor:
    return from_host(values, modes.place)


def assign(input: Any, output: Any = None) -> Any:
    """A copy of a Variable, or of a NumPy array."""
    if isinstance(input, np.ndarray):
        return _literal(input.copy(), output)
    if isinstance(input, Variable) and input.type is VarType.LOD_TENSOR_ARRAY:
        from ._arrays import _copy_array

        return _copy_array(input, output)
    return _assign(input, output)


@layer
def _concat(input: Tensors, axis: Any, name: str | None) -> Rowwise:
    # An empty part need not have the others' shape.
    return ops.concatenate([part for part in input if part.size] or input, axis)


def concat(input: Any, axis: Any = 0, name: str | None = None) -> Any:
    if isinstance(input, Variable) and input.type is VarType.LOD_TENSOR_ARRAY:
        from ._arrays import tensor_array_to_tensor

        return tensor_array_to_tensor(input, axis, name)[0]
    return _concat(input, axis, name)


def _range_shape(start: Any, end: Any, step: Any, dtype: str) -> Any:
    is_known = not any(isinstance(each, Variable) for each in (start, end, step))
    return [([len(range_.compute(start, end, step, dtype)) if is_known else -1], dtype, 0)]


@layer(infer=_range_shape, stops=True)
def range_(start: Any, end: Any, step: Any, dtype: DType) -> Tensor:
    if not step:
        raise ValueError("range: the step cannot be 0")
    return ops.sequence(start, step, max(ceil((end - start) / step), 0), dtype, modes.place, dialect=NP)


def arange(start: Any, end: Any, step: Any = 1, dtype: Any = None, name: str | None = None) -> Any:
    return range_(start, end, step, dtype or "float32")


@layer(stops=True)
def linspace(start: Any, stop: Any, num: Any, dtype: DType) -> Tensor:
    return ops.sequence(start, (stop - start) / max(num - 1, 1), num, dtype, modes.place, dialect=NP)


@layer(stops=True)
def eye(num_rows: int, num_columns: int | None = None, batch_shape: Any = None, dtype: DType = "float32") -> Tensor:
    matrix = ops.eye(num_rows, num_rows if num_columns is None else num_columns, 0, dtype, modes.place, dialect=NP)
    return ops.broadcast_to(matrix, [*(batch_shape or ()), *matrix.shape])


def diag(diagonal: Any) -> Any:
    return diag_embed(diagonal)


def diag_embed(input: Any, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Any:
    return _diag_embed(assign(input) if isinstance(input, np.ndarray) else input, offset, dim1, dim2)


@layer
def _diag_embed(input: Numbers, offset: int, dim1: int, dim2: int) -> Tensor:
    rank = input.ndim + 1
    places = {dim1 % rank: rank - 2, dim2 % rank: rank - 1}
    others = iter(range(rank))
    order = [places[axis] if axis in places else next(others) for axis in range(rank)]
    return ops.transpose(ops.diagonal_matrix(input, offset), order)


@layer
def tril(input: Tensor, diagonal: int = 0, name: str | None = None) -> Tensor:
    return ops.triangle(input, diagonal, False)


@layer
def triu(input: Tensor, diagonal: int = 0, name: str | None = None) -> Tensor:
    return ops.triangle(input, diagonal, True)


@layer(stops=True)
def shape(input: Tensor) -> Tensor:
    return numbers(input.shape, "int32")


@layer(stops=True)
def rank(input: Tensor) -> Tensor:
    return constant(1, input.ndim, "int32")


@layer(stops=True)
def size(input: Tensor) -> Tensor:
    return constant(1, input.size, "int64")
