"""Operators that rearrange, join and split, in ONNX's."""

from __future__ import annotations

from _arrays.engine import Any, as_tuple, axes_of
from mxnet._operators.shapes import EXTENSION_CODES, resolved
from mxnet.onnx._builder import Value, product, translates

translates("Reshape")(lambda x, *, shape, reverse: x.reshape(resolved(x.shape, shape, reverse)))
translates("_npx_reshape")(
    lambda x, *, newshape, reverse: x.reshape(resolved(x.shape, newshape, reverse, EXTENSION_CODES))
)
translates("_np_reshape")(lambda x, *, newshape, order="C": _in_rows(x, order).reshape(as_tuple(newshape)))
translates("Flatten")(lambda x: x.op("Flatten"))
translates("expand_dims")(lambda x, *, axis: x.unsqueeze(axis % (x.ndim + 1)))
translates("transpose _np_transpose")(lambda x, *, axes=(): x.transpose(axes_of(axes or range(x.ndim)[::-1], x.ndim)))
translates("shape_array")(lambda x: x.op("Shape", dtype="int64"))
translates("size_array")(lambda x: x.op("Size", dtype="int64").unsqueeze(0))
translates("depth_to_space")(lambda x, *, block_size: x.op("DepthToSpace", blocksize=block_size))
translates("space_to_depth")(lambda x, *, block_size: x.op("SpaceToDepth", blocksize=block_size))
translates("Concat _rnn_param_concat")(lambda x, *rest, dim: x.op("Concat", *rest, axis=dim % x.ndim))
translates("broadcast_to _npi_broadcast_to")(
    lambda x, *, shape: x.op("Expand", [max(size, 1) for size in as_tuple(shape)])
)
translates("_npi_tril")(lambda x, *, k=0: x.op("Trilu", x.graph.constant(k, "int64"), upper=0))


def _in_rows(x: Value, order: str) -> Value:
    if order != "C":
        raise NotImplementedError(f"the order {order!r} is not supported")
    return x


@translates("reshape_like")
def _reshape_like(
    x: Value, like: Value, *, lhs_begin: Any = None, lhs_end: Any = None, rhs_begin: Any = None, rhs_end: Any = None
) -> Value:
    sizes = list(x.shape)
    sizes[lhs_begin:lhs_end] = like.shape[rhs_begin:rhs_end]
    return x.reshape(sizes)


@translates("squeeze _np_squeeze")
def _squeeze(x: Value, *, axis: Any = None) -> Value:
    axes = [at for at in axes_of(axis, x.ndim) if x.shape[at] == 1]
    return x.squeeze(*axes).with_rank(x.ndim - len(axes))


@translates("SwapAxis")
def swapped(x: Value, *, dim1: int, dim2: int) -> Value:
    order = list(range(x.ndim))
    order[dim1], order[dim2] = order[dim2], order[dim1]
    return x.transpose(order)


@translates("reverse _npi_flip")
def _reverse(x: Value, *, axis: Any = None) -> Value:
    for each in axes_of(axis, x.ndim):
        x = x.cut(each, None, None, -1)
    return x


def _expanded(x: Value, sizes: dict[int, int]) -> Value:
    by_axis = {axis % x.ndim: size for axis, size in sizes.items()}
    return x.op("Expand", [by_axis.get(axis, 1) for axis in range(x.ndim)])


translates("broadcast_axis")(
    lambda x, *, axis, size: _expanded(x, dict(zip(as_tuple(axis), as_tuple(size), strict=True)))
)


@translates("broadcast_like")
def _broadcast_like(x: Value, like: Value, *, lhs_axes: Any = None, rhs_axes: Any = None) -> Value:
    pairs = zip(axes_of(lhs_axes, x.ndim), axes_of(rhs_axes, like.ndim), strict=True)
    return _expanded(x, {own: like.shape[other] for own, other in pairs})


@translates("tile")
def _tile(x: Value, *, reps: Any) -> Value:
    counts = as_tuple(reps)
    return x.unsqueeze(*range(len(counts) - x.ndim)).op("Tile", [1] * (x.ndim - len(counts)) + list(counts))


@translates("repeat")
def _repeat(x: Value, *, repeats: int, axis: int | None = None) -> Value:
    sizes, axis = ([product(x.shape)], 0) if axis is None else (list(x.shape), axis % x.ndim)
    before, after = sizes[: axis + 1], sizes[axis + 1 :]
    copies = x.reshape([*before, 1, *after]).op("Expand", [repeats] + [1] * len(after))
    return copies.reshape([*before[:-1], before[-1] * repeats, *after])


@translates("_npi_concatenate")
def _concatenate(*parts: Value, axis: int = 0, dim: int | None = None) -> Value:
    first, *rest = (part.cast(part.graph.dtype) for part in parts)
    return first.op("Concat", *rest, axis=(axis if dim is None else dim) % parts[0].ndim)


@translates("stack _npi_stack")
def _stack(*parts: Value, axis: int = 0) -> Value:
    axis %= parts[0].ndim + 1
    first, *rest = (part.unsqueeze(axis) for part in parts)
    return first.op("Concat", *rest, axis=axis)


@translates("SliceChannel _split_v2")
def _split(
    x: Value, *, axis: int, squeeze_axis: bool, num_outputs: int = 0, sections: int = 0, indices: Any = ()
) -> list[Value]:
    count, axis = num_outputs or sections, axis % x.ndim
    starts = [x.shape[axis] // count * part for part in range(count)] if count else [0, *indices[1:]]
    parts = [x.cut(axis, start, end) for start, end in zip(starts, [*starts[1:], None], strict=True)]
    return [part.squeeze(axis).with_rank(x.ndim - 1) for part in parts] if squeeze_axis else parts


@translates("Pad")
def _pad(x: Value, *, mode: str, pad_width: Any, constant_value: float) -> Value:
    return x.op("Pad", [*pad_width[::2], *pad_width[1::2]], constant_value if mode == "constant" else None, mode=mode)


translates("slice_axis")(lambda x, *, axis, begin=None, end=None: x.cut(axis, begin, end))


@translates("slice")
def _slice(x: Value, *, begin: Any, end: Any, step: Any = ()) -> Value:
    starts, ends, steps = (each if isinstance(each, tuple) else (each,) for each in (begin, end, step))
    for axis, (start, stop, stride) in enumerate(zip(starts, ends, steps or [None] * len(starts), strict=True)):
        x = x if (start, stop, stride) == (None, None, None) else x.cut(axis, start, stop, stride or 1)
    return x


@translates("slice_like")
def _slice_like(x: Value, like: Value, *, axes: Any) -> Value:
    axes = axes_of(axes, x.ndim) if axes != () else range(x.ndim)
    return x.op("Slice", [0] * len(axes), [like.shape[axis] for axis in axes], list(axes))


@translates("Crop")
def _crop(x: Value, like: Value | None = None, *, offset: Any, h_w: Any, center_crop: bool) -> Value:
    sizes = like.shape[2:] if like else h_w
    starts = [(whole - part) // 2 for whole, part in zip(x.shape[2:], sizes, strict=True)] if center_crop else offset
    return x.op("Slice", starts, [start + size for start, size in zip(starts, sizes, strict=True)], [2, 3])
