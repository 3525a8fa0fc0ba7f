"""Operators that slide a window over images: convolution, pooling and resampling."""

from __future__ import annotations

from _arrays.engine import ops
from _arrays.errors import BadValue
from _gradbook_unsupported import choice
from mxnet._operators.layers import chosen_bias
from mxnet._operators.registry import operator
from mxnet.base import MXNetError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mxnet.numpy import ndarray

_LAYOUTS = {3: (None, "NCW", "NWC"), 4: (None, "NCHW", "NHWC"), 5: (None, "NCDHW", "NDHWC")}


def _has_channels_last(name: str, data: ndarray, layout: str | None) -> bool:
    if layout not in _LAYOUTS.get(data.ndim, ()):
        raise MXNetError(f"{name}: input of shape {data.shape} is not a batch of images in layout {layout or 'NC...'}")
    return layout is not None and layout[-1] == "C"


def _channels_first(array: ndarray) -> ndarray:
    return ops.transpose(array, (0, -1, *range(1, array.ndim - 1)))


def _channels_last(array: ndarray) -> ndarray:
    return ops.transpose(array, (0, *range(2, array.ndim), 1))


def _check_weights(name: str, weight: ndarray, kernel: Any, filters: int, num_filter: int | None) -> None:
    sizes = (kernel,) if isinstance(kernel, int) else tuple(kernel)
    if (sizes and weight.shape[2:] != sizes) or (num_filter is not None and filters != num_filter):
        raise MXNetError(f"{name}: {num_filter} filters of size {sizes} cannot take weights of shape {weight.shape}")


@operator("Convolution", npx="convolution")
def convolution(
    data: ndarray,
    weight: ndarray,
    bias: ndarray | None = None,
    kernel: Any = (),
    stride: Any = (),
    dilate: Any = (),
    pad: Any = (),
    num_filter: int | None = None,
    num_group: int = 1,
    workspace: int = 1024,
    no_bias: bool = False,
    cudnn_tune: str | None = None,
    cudnn_off: bool = False,
    layout: str | None = None,
) -> ndarray:
    """Cross-correlates images of one to three axes with each filter of `weight`."""
    is_last, rank = _has_channels_last("Convolution", data, layout), data.ndim - 2
    if is_last:
        data, weight = _channels_first(data), _channels_first(weight)
    _check_weights("Convolution", weight, kernel, weight.shape[0], num_filter)
    bias, ones = chosen_bias("Convolution", bias, no_bias), (1,) * rank
    result = ops.convolution(data, weight, bias, stride or ones, pad or (0,) * rank, dilate or ones, num_group)
    return _channels_last(result) if is_last else result


@operator("Deconvolution", npx="deconvolution")
def deconvolution(
    data: ndarray,
    weight: ndarray,
    bias: ndarray | None = None,
    kernel: Any = (),
    stride: Any = (),
    dilate: Any = (),
    pad: Any = (),
    adj: Any = (),
    target_shape: Any = (),
    num_filter: int | None = None,
    num_group: int = 1,
    workspace: int = 512,
    no_bias: bool = True,
    cudnn_tune: str | None = None,
    cudnn_off: bool = False,
    layout: str | None = None,
) -> ndarray:
    """The transpose of `Convolution`. `adj` lengthens the result; `target_shape` chooses both it and `pad`."""
    is_last, rank = _has_channels_last("Deconvolution", data, layout), data.ndim - 2
    if is_last:
        data, weight = _channels_first(data), _channels_first(weight)
    _check_weights("Deconvolution", weight, kernel, weight.shape[1] * num_group, num_filter)
    stride, dilate, zeros = stride or (1,) * rank, dilate or (1,) * rank, (0,) * rank
    bias = chosen_bias("Deconvolution", bias, no_bias)
    if not any(target_shape):
        result = ops.transposed_convolution(data, weight, bias, stride, pad or zeros, dilate, num_group, adj or zeros)
    else:
        whole = ops.transposed_convolution(data, weight, bias, stride, zeros, dilate, num_group, zeros)
        spare = [size - wanted for size, wanted in zip(whole.shape[2:], target_shape, strict=True)]
        if min(spare) < 0:
            raise MXNetError(f"Deconvolution: target_shape {target_shape} is larger than {whole.shape[2:]}")
        result = whole[
            :, :, *(slice((cut + 1) // 2, size - cut // 2) for cut, size in zip(spare, whole.shape[2:], strict=True))
        ]
    return _channels_last(result) if is_last else result


@operator("Pooling", npx="pooling")
def pooling(
    data: ndarray,
    kernel: Any = (),
    pool_type: str = "max",
    global_pool: bool = False,
    cudnn_off: bool = False,
    pooling_convention: str = "valid",
    stride: Any = (),
    pad: Any = (),
    p_value: int | None = None,
    count_include_pad: bool | None = None,
    layout: str | None = None,
) -> ndarray:
    """The `max`, `avg`, `sum` or `lp` norm of each window. The convention `full` keeps a last, partial window."""
    is_last, rank = _has_channels_last("Pooling", data, layout), data.ndim - 2
    if is_last:
        data = _channels_first(data)
    if pool_type not in ("max", "avg") or pooling_convention not in ("valid", "full"):
        choice("Pooling: pool_type", pool_type, ("max", "avg", "sum", "lp"), BadValue)
        choice("Pooling: pooling_convention", pooling_convention, ("valid", "full", "same"), BadValue)
    if global_pool:
        kernel, stride, pad = data.shape[2:], (), ()
    elif pooling_convention == "same":
        data = _padded_to_keep_length(data, pool_type, kernel, stride or 1, pad)
    window = kernel, stride or (1,) * rank, pad or (0,) * rank, pooling_convention == "full"
    if pool_type == "avg" and global_pool:
        result = ops.mean(data, range(2, data.ndim), True)
    elif pool_type == "avg":
        result = ops.pooling(data, "average_with_padding" if count_include_pad in (None, True) else "average", *window)
    elif pool_type == "lp":
        choice("Pooling: p_value", p_value, (1, 2, 3), BadValue)
        total = ops.pooling(data ** (p_value or 1), "sum", *window)
        result = total if p_value == 1 else ops.sqrt(total) if p_value == 2 else ops.cbrt(total)
    else:
        result = ops.pooling(data, pool_type, *window)
    return _channels_last(result) if is_last else result


def _padded_to_keep_length(data: ndarray, pool_type: str, kernel: Any, stride: Any, pad: Any) -> ndarray:
    size, step, padding = (value if isinstance(value, int) else value[0] for value in (kernel, stride, pad or 0))
    if data.ndim != 3 or pool_type != "max" or padding:
        raise MXNetError("Pooling: the convention 'same' is only for max pooling over one axis, with no padding")
    missing = (data.shape[2] - 1) // step * step + size - data.shape[2]
    return ops.pad(data, (0, 0, 0, 0, 0, max(missing, 0)), float("-inf"))


@operator("UpSampling")
def up_sampling(
    *data: ndarray,
    scale: int,
    sample_type: str,
    num_filter: int = 0,
    multi_input_mode: str = "concat",
    num_args: int | None = None,
    workspace: int = 512,
) -> ndarray:
    """Enlarges images: by `nearest`, all to the first one's new size, or by `bilinear` with given kernels."""
    choice("UpSampling: sample_type", sample_type, ("nearest", "bilinear"), BadValue)
    choice("UpSampling: multi_input_mode", multi_input_mode, ("concat", "sum"), BadValue)
    if sample_type == "bilinear":
        images, kernels = data
        steps, padding, channels = (scale, scale), (scale // 2,) * 2, num_filter or images.shape[1]
        return deconvolution(
            images, kernels, None, (2 * scale - scale % 2,) * 2, steps, pad=padding, num_group=channels
        )
    size = [side * scale for side in data[0].shape[2:]]
    parts = [ops.resize(images, (2, 3), size, "nearest") for images in data]
    return ops.concatenate(parts, 1) if multi_input_mode == "concat" else sum(parts[1:], parts[0])


@operator("BilinearSampler")
def bilinear_sampler(data: ndarray, grid: ndarray, cudnn_off: bool = False) -> ndarray:
    """Interpolates images at the points `grid[:, 0]` across and `grid[:, 1]` down, each from -1 to 1."""
    return ops.grid_sample(data, grid)


@operator("contrib.BilinearResize2D")
def bilinear_resize(
    data: ndarray,
    like: ndarray | None = None,
    height: int = 1,
    width: int = 1,
    scale_height: float | None = None,
    scale_width: float | None = None,
    mode: str = "size",
    align_corners: bool = True,
) -> ndarray:
    """Resizes images to a `size` or by scales, `like` others, or in a mode that makes their sides odd or even."""
    nudges = {"to_even_down": (1, -1), "to_even_up": (1, 1), "to_odd_down": (0, -1), "to_odd_up": (0, 1)}
    choice("BilinearResize2D: mode", mode, ("size", "like", "odd_scale", *nudges), BadValue)
    if (like is None) == (mode == "like"):
        raise MXNetError("BilinearResize2D: like goes with mode='like', and with no other")

    def side(old: int, given: int, scale: float | None) -> int:
        if mode in nudges:
            return old + nudges[mode][1] * (old % 2 == nudges[mode][0])
        if scale is None:
            return given
        return int((old - 1) * scale) + 1 if mode == "odd_scale" and old % 2 else int(old * scale)

    size = side(data.shape[-2], height, scale_height), side(data.shape[-1], width, scale_width)
    return ops.resize(
        data, (2, 3), size if like is None else like.shape[2:], "linear_aligned" if align_corners else "linear"
    )


@operator("contrib.AdaptiveAvgPooling2D")
def adaptive_average_pooling(data: ndarray, output_size: Any = ()) -> ndarray:
    """Averages images down to `output_size`: one side, or a height and a width."""
    sizes = (output_size,) if isinstance(output_size, int) else tuple(output_size) or (1,)
    return ops.resize(data, (2, 3), sizes * 2 if len(sizes) == 1 else sizes, "bins")
