"""Convolution, pooling and resizing, on weights that are given."""

from __future__ import annotations

from math import prod

from _arrays.engine import Any, filled, ops
from _gradbook_unsupported import choice, reject

from .._layer import Floats, Rowwise, Tensor, layer
from .._values import numbers, steps
from .._variable import Variable
from .tensor import _sizes


def _each_axis(value: Any, count: int) -> list[Any]:
    values = list(value) if isinstance(value, (list, tuple)) else [value] * count
    if len(values) != count:
        raise ValueError(f"expected one number or {count}, not {value}")
    return values


def _is_channels_last(data_format: str) -> bool:
    formats = ("NCHW", "NHWC", "NCDHW", "NDHWC", "AnyLayout")
    return choice("data_format", data_format, formats).endswith("C")


def _channels_first(x: Any, is_last: bool) -> Any:
    return ops.transpose(x, [0, x.ndim - 1, *range(1, x.ndim - 1)]) if is_last else x


def _channels_back(x: Any, is_last: bool) -> Any:
    return ops.transpose(x, [0, *range(2, x.ndim), 1]) if is_last else x


def _padding(padding: Any, count: int, is_last: bool) -> Any:
    """`SAME`, or the widths before and after each axis, from any of Fluid's ways of writing them."""
    if isinstance(padding, str):
        return "SAME" if choice("padding", padding.upper(), ("SAME", "VALID")) == "SAME" else [0, 0] * count
    if isinstance(padding, (list, tuple)) and isinstance(padding[0], (list, tuple)):
        if any(padding[0]) or any(padding[-1 if is_last else 1]):
            raise ValueError(f"the batch and the channels cannot be padded, but the padding is {padding}")
        return [width for pair in (padding[1:-1] if is_last else padding[2:]) for width in pair]
    if isinstance(padding, (list, tuple)) and len(padding) == 2 * count:
        return list(padding)
    return [width for width in _each_axis(padding, count) for _ in range(2)]


def _widths(padding: Any, sizes: Any, window: Any, stride: Any) -> list[int]:
    if padding != "SAME":
        return padding
    totals = [
        max((-(-size // step) - 1) * step + span - size, 0)
        for size, span, step in zip(sizes, window, stride, strict=True)
    ]
    return [width for total in totals for width in (total // 2, total - total // 2)]


def _spans(weight: Any, dilation: Any) -> list[int]:
    return [(size - 1) * gap + 1 for size, gap in zip(weight.shape[2:], dilation, strict=True)]


def _geometry(count: int, stride: Any, padding: Any, dilation: Any, groups: Any, data_format: str) -> tuple[Any, ...]:
    """The last arguments of both convolutions. `SAME` takes no dilation."""
    is_last = _is_channels_last(data_format)
    padding = _padding(padding, count, is_last)
    return (
        _each_axis(stride, count),
        padding,
        _each_axis(1 if padding == "SAME" else dilation, count),
        groups or 1,
        is_last,
    )


@layer
def _convolve(
    x: Floats,
    weight: Floats,
    bias: Floats | None,
    act: str | None,
    stride: Any,
    padding: Any,
    dilation: Any,
    groups: int,
    is_last: bool,
) -> Rowwise:
    x = _channels_first(x, is_last)
    widths = _widths(padding, x.shape[2:], weight.shape[2:], stride)
    if widths[::2] != widths[1::2]:
        x, widths = ops.pad(x, [0, 0, 0, 0, *widths], 0), [0] * len(widths)
    return _channels_back(ops.convolution(x, weight, bias, stride, widths[::2], dilation, groups), is_last)


@layer
def _convolve_back(
    x: Floats,
    weight: Floats,
    bias: Floats | None,
    act: str | None,
    output_size: Any,
    stride: Any,
    padding: Any,
    dilation: Any,
    groups: int,
    is_last: bool,
) -> Rowwise:
    x = _channels_first(x, is_last)
    widths = _widths(padding, x.shape[2:], weight.shape[2:], stride)
    befores, afters = widths[::2], widths[1::2]
    axes = zip(x.shape[2:], stride, _spans(weight, dilation), befores, afters, strict=True)
    natural = [(size - 1) * step + span - before - after for size, step, span, before, after in axes]
    sizes = output_size or natural
    extra = [size - least for size, least in zip(sizes, natural, strict=True)]
    if any(not 0 <= more < step for more, step in zip(extra, stride, strict=True)):
        raise ValueError(f"the output size {sizes} must be from {natural} to less than a stride more")
    shared = list(map(min, befores, afters))
    y = ops.transposed_convolution(x, weight, bias, stride, shared, dilation, groups, extra)
    window = (
        slice(before - cut, before - cut + size) for before, cut, size in zip(befores, shared, sizes, strict=True)
    )
    return _channels_back(y if befores == afters else y[(..., *window)], is_last)


@layer
def _pool(
    x: Floats, kind: str, size: Any, stride: Any, padding: Any, ceil: bool, exclusive: bool, is_last: bool, name: Any
) -> Rowwise:
    """With no size, it pools each whole channel."""
    x = _channels_first(x, is_last)
    if size is None:
        return _channels_back((ops.max if kind == "max" else ops.mean)(x, range(2, x.ndim), True), is_last)
    widths, method = _widths(padding, x.shape[2:], size, stride), "max" if kind == "max" else "average"
    if widths[::2] == widths[1::2] and (kind == "max" or exclusive):
        return _channels_back(ops.pooling(x, method, size, stride, widths[::2], ceil), is_last)

    def pooled(x: Any, method: str, filler: float) -> Any:
        return ops.pooling(ops.pad(x, [0, 0, 0, 0, *widths], filler), method, size, stride, [0] * len(size), ceil)

    if kind == "max":
        return _channels_back(pooled(x, "max", float("-inf")), is_last)
    counts = pooled(filled(x, (1, 1, *x.shape[2:]), 1), "sum", 0) if exclusive else prod(size)
    return _channels_back(pooled(x, "sum", 0) / counts, is_last)


def _pooling(count: int) -> Any:
    def pool(
        input: Any,
        pool_size: Any = -1,
        pool_type: str = "max",
        pool_stride: Any = 1,
        pool_padding: Any = 0,
        global_pooling: bool = False,
        use_cudnn: bool = True,
        ceil_mode: bool = False,
        name: str | None = None,
        exclusive: bool = True,
        data_format: str = "NCHW",
    ) -> Any:
        if pool_size == -1 and not global_pooling:
            raise ValueError("pooling needs a pool_size, or global_pooling")
        size, is_last = None if global_pooling else _each_axis(pool_size, count), _is_channels_last(data_format)
        geometry = size, _each_axis(pool_stride, count), _padding(pool_padding, count, is_last)
        return _pool(
            input, choice("pool_type", pool_type, ("max", "avg")), *geometry, ceil_mode, exclusive, is_last, name
        )

    return pool


pool2d, pool3d = _pooling(2), _pooling(3)


@layer
def _adaptive_pool(x: Floats, sizes: Any, kind: str, name: str | None) -> Rowwise:
    if kind == "avg":
        return ops.resize(x, range(2, x.ndim), sizes, "bins")
    for axis, count in enumerate(sizes, 2):
        bins = [range(at * x.shape[axis] // count, -(-(at + 1) * x.shape[axis] // count)) for at in range(count)]
        # Short bins repeat their last pixel, and only the first greatest has the gradient.
        places = numbers([[*each, *[each[-1]] * (max(map(len, bins)) - len(each))] for each in bins])
        parts = ops.take(x, places, axis, "clip")
        x = ops.pick(parts, ops.argmax(parts, axis + 1, False), axis + 1, False, "clip")
    return x


def adaptive_pool2d(
    input: Any, pool_size: Any, pool_type: str = "max", require_index: bool = False, name: Any = None
) -> Any:
    reject("adaptive_pool", {"require_index": True} if require_index else {})
    return _adaptive_pool(
        input, _each_axis(pool_size, input.ndim - 2), choice("pool_type", pool_type, ("max", "avg")), name
    )


adaptive_pool3d = adaptive_pool2d


@layer
def _resize(
    x: Tensor, sizes: Any, scale: Any, is_nearest: bool, align_corners: bool, align_mode: int, is_last: bool
) -> Rowwise:
    x = _channels_first(x, is_last)
    for axis, new in enumerate(sizes or [int(size * scale) for size in x.shape[2:]], 2):
        old = x.shape[axis]
        if not align_corners if is_nearest else align_corners or align_mode == 0:
            x = ops.resize(x, axis, new, "nearest" if is_nearest else "linear_aligned" if align_corners else "linear")
        elif is_nearest:
            x = ops.take(x, (steps(new) * (2 * old - 2) + new - 1) // max(2 * new - 2, 1), axis, "clip")
        else:
            before = steps(new) * old // new
            share = ops.reshape(ops.cast(steps(new) * old % new, x._dtype_name) / new, [-1] + [1] * (x.ndim - 1 - axis))
            x = ops.take(x, before, axis, "clip") * (1 - share) + ops.take(x, before + 1, axis, "clip") * share
    return _channels_back(x, is_last)


def image_resize(
    input: Any,
    out_shape: Any = None,
    scale: Any = None,
    name: str | None = None,
    resample: str = "BILINEAR",
    actual_shape: Any = None,
    align_corners: bool = True,
    align_mode: int = 1,
    data_format: str = "NCHW",
) -> Any:
    shape = out_shape if actual_shape is None else actual_shape
    if shape is None and scale is None:
        raise ValueError("resizing needs out_shape or scale")
    is_nearest = choice("resample", resample.upper(), ("BILINEAR", "TRILINEAR", "NEAREST")) == "NEAREST"
    sizes = None if shape is None else _sizes(shape, "image_resize")
    choice("align_mode", align_mode, (0, 1))
    return _resize(input, sizes, scale, is_nearest, bool(align_corners), align_mode, _is_channels_last(data_format))


interpolate = image_resize


def resize_bilinear(
    input: Any, out_shape: Any = None, scale: Any = None, name: Any = None, *args: Any, **kwargs: Any
) -> Any:
    return image_resize(input, out_shape, scale, name, "BILINEAR", *args, **kwargs)


resize_trilinear = resize_bilinear


def resize_nearest(
    input: Any,
    out_shape: Any = None,
    scale: Any = None,
    name: str | None = None,
    actual_shape: Any = None,
    align_corners: bool = True,
    data_format: str = "NCHW",
) -> Any:
    return image_resize(input, out_shape, scale, name, "NEAREST", actual_shape, align_corners, 1, data_format)


def image_resize_short(input: Variable, out_short_len: int, resample: str = "BILINEAR") -> Any:
    sizes = input.shape[2:]
    return image_resize(input, [int(size * out_short_len / min(sizes) + 0.5) for size in sizes], resample=resample)
