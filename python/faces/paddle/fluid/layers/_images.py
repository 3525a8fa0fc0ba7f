"""Layers that rearrange or sample batches of images."""

from __future__ import annotations

from itertools import product

from _arrays.engine import Any, filled, ops

from .._layer import Floats, Ints, Ragged, Rowwise, Tensor, layer
from .._values import numbers, steps
from ..core import lengths_of, offsets_of
from ._windows import _channels_back, _channels_first, _each_axis, _is_channels_last
from .tensor import _sizes


def _regrouped(x: Any, sizes: Any, order: Any, result: Any) -> Any:
    return ops.reshape(ops.transpose(ops.reshape(x, sizes), order), result)


@layer
def pixel_shuffle(x: Tensor, upscale_factor: int) -> Tensor:
    (n, c, h, w), r = x.shape, upscale_factor
    return _regrouped(x, (n, c // (r * r), r, r, h, w), (0, 1, 4, 2, 5, 3), (n, c // (r * r), h * r, w * r))


@layer
def space_to_depth(x: Tensor, blocksize: int, name: str | None = None) -> Tensor:
    """In Darknet's order, which reads the input as if it were the result."""
    (n, c, h, w), r = x.shape, blocksize
    return _regrouped(x, (n, r, r, c // (r * r), h, w), (0, 3, 4, 1, 5, 2), (n, c * r * r, h // r, w // r))


@layer
def shuffle_channel(x: Tensor, group: int, name: str | None = None) -> Tensor:
    n, c, h, w = x.shape
    return _regrouped(x, (n, group, c // group, h, w), (0, 2, 1, 3, 4), x.shape)


@layer
def temporal_shift(x: Tensor, seg_num: int, shift_ratio: float = 0.25, name: str | None = None) -> Tensor:
    clips = ops.pad(ops.reshape(x, (-1, seg_num, *x.shape[1:])), [0, 0, 1, 1, 0, 0, 0, 0, 0, 0], 0)
    first, second = int(x.shape[1] * shift_ratio), int(x.shape[1] * 2 * shift_ratio)
    parts = [clips[:, :-2, :first], clips[:, 2:, first:second], clips[:, 1:-1, second:]]
    return ops.reshape(ops.concatenate(parts, 2), x.shape)


@layer
def maxout(x: Floats, groups: int, name: str | None = None, axis: int = 1) -> Tensor:
    axis %= x.ndim
    return ops.max(ops.reshape(x, (*x.shape[:axis], -1, groups, *x.shape[axis + 1 :])), axis + 1, False)


@layer
def affine_channel(
    x: Floats, scale: Floats = None, bias: Floats = None, data_layout: str = "NCHW", name: Any = None, act: Any = None
) -> Rowwise:
    sizes = [-1] + [1] * (0 if _is_channels_last(data_layout) else x.ndim - 2)
    return x * ops.reshape(scale, sizes) + ops.reshape(bias, sizes)


@layer
def lrn(
    input: Floats,
    n: int = 5,
    k: float = 1.0,
    alpha: float = 1e-4,
    beta: float = 0.75,
    name: str | None = None,
    data_format: str = "NCHW",
) -> Rowwise:
    is_last = _is_channels_last(data_format)
    return _channels_back(ops.local_response_norm(_channels_first(input, is_last), n, alpha * n, beta, k), is_last)


@layer
def fsp_matrix(x: Floats, y: Floats) -> Tensor:
    return ops.einsum("bihw,bjhw->bij", [x, y]) / (x.shape[2] * x.shape[3])


def _patches(x: Any, size: Any, stride: Any, padding: Any, dilation: Any) -> Any:
    """`[batch, channels * window, places]`. The padding is top, left, bottom, right."""
    size, stride, dilation = (_each_axis(each, 2) for each in (size, stride, dilation))
    top, left, bottom, right = (
        padding if isinstance(padding, list) and len(padding) == 4 else _each_axis(padding, 2) * 2
    )
    x = ops.pad(x, [0, 0, 0, 0, top, bottom, left, right], 0)
    axes = zip(x.shape[2:], size, stride, dilation, strict=True)
    shifts = [
        [slice(at * gap, full - (span - 1 - at) * gap, step) for at in range(span)] for full, span, step, gap in axes
    ]
    stacked = ops.stack([x[:, :, rows, columns] for rows, columns in product(*shifts)], 2)
    return ops.reshape(stacked, (len(x), x.shape[1] * stacked.shape[2], stacked.shape[3] * stacked.shape[4]))


@layer
def unfold(
    x: Floats, kernel_sizes: Any, strides: Any = 1, paddings: Any = 0, dilations: Any = 1, name: Any = None
) -> Tensor:
    return _patches(x, kernel_sizes, strides, paddings, dilations)


@layer
def im2sequence(input: Floats, filter_size: Any = 1, stride: Any = 1, padding: Any = 0, name: Any = None) -> Ragged:
    """Each image's windows as the rows of a sequence."""
    patches = _patches(input, filter_size, stride, padding, 1)
    batch, width, count = patches.shape
    return ops.reshape(ops.transpose(patches, (0, 2, 1)), (batch * count, width)), [offsets_of([count] * batch)]


@layer
def _affine_grid(theta: Floats, out_shape: Any, name: str | None) -> Tensor:
    height, width = out_shape[2:]
    rows, columns = (steps(size, theta._dtype_name) * (2 / max(size - 1, 1)) - 1 for size in (height, width))
    points = [ops.broadcast_to(each, (height, width)) for each in (columns, rows[:, None], filled(theta, (), 1))]
    return ops.einsum("hwk,nck->nhwc", [ops.stack(points, 2), theta])


def affine_grid(theta: Any, out_shape: Any, name: str | None = None) -> Any:
    return _affine_grid(theta, _sizes(out_shape, "affine_grid"), name)


@layer
def grid_sampler(x: Floats, grid: Floats, name: str | None = None) -> Tensor:
    return ops.grid_sample(x, _channels_first(grid, True))


@layer
def add_position_encoding(input: Floats, alpha: float, beta: float, name: str | None = None) -> Tensor:
    if input.ndim != 3:
        raise ValueError(f"add_position_encoding: needs [batch, time, features], not shape {input.shape}")
    half, dtype = input.shape[2] // 2, input._dtype_name
    rates = 10000.0 ** (-steps(half, dtype) / (half - 1)) if half > 1 else 1e-4
    angles = steps(input.shape[1], dtype)[:, None] * rates
    return input * alpha + ops.concatenate([ops.sin(angles), ops.cos(angles)], 1) * beta


def _regions(rois: Any, rois_lod: Any) -> Any:
    """Each box after the number of its image."""
    boxes, lod = rois
    offsets = rois_lod.tolist() if rois_lod is not None else lod[-1] if lod else [0, len(boxes)]
    images = [image for image, count in enumerate(lengths_of(offsets)) for _ in range(count)]
    return ops.concatenate([numbers(images, boxes._dtype_name)[:, None], boxes], 1)


def _region_shape(input: Any, rois: Any, height: int, width: int, *rest: Any) -> Any:
    return [([rois.shape[0], input.shape[1], height, width], input._dtype, 0)]


@layer(infer=_region_shape)
def roi_pool(
    input: Floats,
    rois: Ragged,
    pooled_height: int = 1,
    pooled_width: int = 1,
    spatial_scale: float = 1.0,
    rois_lod: Ints | None = None,
) -> Tensor:
    return ops.roi_pooling(input, _regions(rois, rois_lod), (pooled_height, pooled_width), spatial_scale)


@layer(infer=_region_shape)
def roi_align(
    input: Floats,
    rois: Ragged,
    pooled_height: int = 1,
    pooled_width: int = 1,
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    name: str | None = None,
    rois_lod: Ints | None = None,
) -> Tensor:
    samples = sampling_ratio if sampling_ratio > 0 else None
    return ops.roi_align(input, _regions(rois, rois_lod), (pooled_height, pooled_width), spatial_scale, samples, False)
