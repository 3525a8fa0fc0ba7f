"""Layers that rearrange elements."""

from __future__ import annotations

from math import prod

from _arrays.engine import Any, along, axis_of, ops
from _gradbook_unsupported import choice

from .._layer import Rowwise, Tensor, Tensors, layer
from .._values import solid
from .._variable import Variable, as_list
from ._arithmetic import _matrix
from .tensor import _sizes


def _copied_sizes(old: Any, shape: list[Any]) -> list[Any]:
    if 0 in [size for size in shape[len(old) :] if type(size) is int]:
        raise AssertionError(f"reshape: a 0 in {shape} has no size to copy from {old}")
    return [old[axis] if type(size) is int and size == 0 else size for axis, size in enumerate(shape)]


def _reshaped_shape(x: Variable, shape: list[Any], *rest: Any) -> Any:
    sizes = [-1 if isinstance(size, Variable) else size for size in _copied_sizes(x._shape, shape)]
    if -1 not in x._shape and not any(isinstance(size, Variable) for size in shape):
        count, known = prod(x._shape), prod(size for size in sizes if size != -1)
        sizes = [count // max(known, 1) if size == -1 else size for size in sizes]
        if prod(sizes) != count:
            raise ValueError(f"reshape: cannot give shape {x._shape} the shape {shape}")
    return [(sizes, x._dtype, x.lod_level)]


@layer(infer=_reshaped_shape, host=lambda x, *rest: x)
def _reshape(x: Tensor, shape: Any, act: str | None, name: str | None) -> Rowwise:
    return ops.reshape(x, _copied_sizes(x.shape, shape) if 0 in shape else shape)


def reshape(
    x: Any, shape: Any, actual_shape: Any = None, act: Any = None, inplace: bool = False, name: Any = None
) -> Any:
    """A size of 0 is the input's on that axis, and one size may be -1. Nothing is copied, even without `inplace`."""
    sizes = _sizes(shape if actual_shape is None else actual_shape, "reshape")
    negative = [size for size in sizes if not isinstance(size, Variable) and size < 0]
    if negative not in ([], [-1]):
        raise AssertionError(f"reshape: only one size can be negative, and it must be -1, but the shape is {sizes}")
    result = _reshape(x, sizes, act, name)
    if actual_shape is not None and result.block is not None:
        result._shape = tuple(_reshaped_shape(x, list(shape))[0][0])
    return result


def _without_ones(shape: Any, axes: list[int], ones: tuple[int, ...]) -> list[int]:
    chosen = [axis_of(axis, len(shape)) for axis in axes]
    kept = [size for axis, size in enumerate(shape) if not (axis in chosen and size in ones or not axes and size == 1)]
    return kept or [1]


@layer(infer=lambda input, axes, name: [(_without_ones(input._shape, axes, (1, -1)), input._dtype, input.lod_level)])
def squeeze(input: Tensor, axes: Any, name: str | None = None) -> Rowwise:
    return ops.reshape(input, _without_ones(input.shape, axes, (1,)))


@layer
def unsqueeze(input: Tensor, axes: Any, name: str | None = None) -> Rowwise:
    sizes = list(input.shape)
    for axis in as_list(axes):
        sizes.insert(axis_of(axis, len(sizes) + 1), 1)
    return ops.reshape(input, sizes)


@layer
def flatten(x: Tensor, axis: int = 1, name: str | None = None) -> Rowwise:
    if not 0 <= axis <= x.ndim:
        raise ValueError(f"flatten: the axis must be from 0 to {x.ndim}, not {axis}")
    return ops.copy(_matrix(x, axis))


@layer
def transpose(x: Tensor, perm: Any, name: str | None = None) -> Tensor:
    return ops.transpose(x, perm)


@layer
def t(input: Tensor, name: str | None = None) -> Tensor:
    if input.ndim > 2:
        raise ValueError(f"t: shape {input.shape} has more than two axes")
    return ops.transpose(input, None)


def _split_shapes(input: Variable, sections: Any, dim: Any, name: str | None) -> Any:
    shape, axis = input._shape, axis_of(dim, input.ndim)
    if isinstance(sections, int):
        if shape[axis] > 0 and shape[axis] % sections:
            raise AssertionError(f"split: a size of {shape[axis]} has no {sections} equal parts")
        sizes = [shape[axis] // sections] * sections
    else:
        sizes = [-1 if isinstance(each, Variable) else each for each in sections]
        if sizes.count(-1) == 1 and shape[axis] >= 0:
            sizes[sizes.index(-1)] = shape[axis] - sum(sizes) - 1
    return [((*shape[:axis], size, *shape[axis + 1 :]), input._dtype, input.lod_level) for size in sizes]


@layer(infer=_split_shapes)
def _split(input: Tensor, sections: Any, dim: Any, name: str | None) -> Tensors:
    axis, start, parts = axis_of(dim, input.ndim), 0, []
    size = input.shape[axis]
    if isinstance(sections, int):
        sizes = [size // sections] * sections
    else:
        sizes = [size - sum(sections) - 1 if each == -1 else each for each in sections]
    if sum(sizes) != size or min(sizes) < 0:
        raise ValueError(f"split: cannot split a size of {size} into {sections}")
    for each in sizes:
        parts.append(ops.copy(input[along(axis, slice(start, start := start + each))]))
    return parts


def split(input: Any, num_or_sections: Any, dim: int = -1, name: str | None = None) -> list[Any]:
    return _split(input, num_or_sections, dim, name)


@layer
def _stack(x: Tensors, axis: int) -> Tensor:
    return ops.stack(x, axis)


def stack(x: Any, axis: int = 0) -> Any:
    from ._arrays import _is_array, tensor_array_to_tensor

    parts = as_list(x)
    return tensor_array_to_tensor(parts[0], axis, use_stack=True)[0] if _is_array(parts[0]) else _stack(parts, axis)


def _unstacked_shapes(x: Variable, axis: int, num: int) -> Any:
    return [([size for at, size in enumerate(x._shape) if at != axis_of(axis, x.ndim)] or [1], x._dtype, 0)] * num


@layer(infer=_unstacked_shapes)
def _unstack(x: Tensor, axis: int, num: int) -> Tensors:
    axis = axis_of(axis, x.ndim)
    if x.shape[axis] != num:
        raise ValueError(f"unstack: axis {axis} of shape {x.shape} does not have {num} parts")
    return [solid(ops.copy(x[along(axis, at)])) for at in range(num)]


def unstack(x: Any, axis: int = 0, num: int | None = None) -> list[Any]:
    if num is None and x.shape[axis] < 0:
        raise ValueError("unstack: num is needed where the size of the axis is unknown")
    return _unstack(x, axis, num or x.shape[axis])


@layer
def _expand(x: Tensor, expand_times: Any, name: str | None) -> Rowwise:
    if len(expand_times) != x.ndim:
        raise ValueError(f"expand: shape {x.shape} needs {x.ndim} counts, not {expand_times}")
    return ops.tile(x, expand_times)


def expand(x: Any, expand_times: Any, name: str | None = None) -> Any:
    """Tiles."""
    return _expand(x, _sizes(expand_times, "expand"), name)


@layer(infer=lambda x, target, name: [(target._shape, x._dtype, 0)])
def expand_as(x: Tensor, target_tensor: Tensor, name: str | None = None) -> Tensor:
    counts = [wanted // size for wanted, size in zip(target_tensor.shape, x.shape, strict=True)]
    return ops.reshape(ops.tile(x, counts), target_tensor.shape)


@layer
def meshgrid(input: Tensors, name: str | None = None) -> Tensors:
    sizes = [each.size for each in input]
    lines = (ops.reshape(each, [-1] + [1] * (len(sizes) - 1 - axis)) for axis, each in enumerate(input))
    return [ops.broadcast_to(line, sizes) for line in lines]


@layer
def reverse(x: Tensor, axis: Any) -> Rowwise:
    axes = [axis_of(each, x.ndim) for each in as_list(axis)]
    return ops.copy(x[tuple(slice(None, None, -1 if at in axes else 1) for at in range(x.ndim))])


def flip(input: Any, dims: Any, name: str | None = None) -> Any:
    return reverse(input, dims)


@layer
def roll(input: Tensor, shifts: Any, dims: Any = None) -> Rowwise:
    x = ops.reshape(input, -1) if dims is None else input
    for shift, axis in zip(as_list(shifts), as_list(dims or 0), strict=True):
        axis, cut = axis_of(axis, x.ndim), -shift % max(x.shape[axis], 1)
        x = ops.concatenate([x[along(axis, slice(cut, None))], x[along(axis, slice(cut))]], axis)
    return ops.reshape(x, input.shape)


@layer
def pad(x: Tensor, paddings: Any, pad_value: float = 0.0, name: str | None = None) -> Rowwise:
    return ops.pad(x, paddings, pad_value)


@layer
def pad_constant_like(x: Tensor, y: Tensor, pad_value: float = 0.0, name: str | None = None) -> Tensor:
    return ops.pad(y, [width for a, b in zip(x.shape, y.shape, strict=True) for width in (0, a - b)], pad_value)


@layer
def _pad2d(input: Tensor, paddings: Any, mode: str, pad_value: float, data_format: str, name: str | None) -> Rowwise:
    widths = (
        [0, 0, 0, 0, *paddings]
        if choice("data_format", data_format, ("NCHW", "NHWC")) == "NCHW"
        else [0, 0, *paddings, 0, 0]
    )
    is_constant = choice("mode", mode, ("constant", "reflect", "edge")) == "constant"
    return ops.pad(input, widths, pad_value) if is_constant else ops.extend(input, widths, mode)


def pad2d(
    input: Any,
    paddings: Any = (0, 0, 0, 0),
    mode: str = "constant",
    pad_value: float = 0.0,
    data_format: str = "NCHW",
    name: str | None = None,
) -> Any:
    return _pad2d(input, _sizes(paddings, "pad2d"), mode, pad_value, data_format, name)
