"""Convolutions whose taps are moved by learned offsets."""

from __future__ import annotations

from _arrays.engine import Any, counting, ops
from _arrays.errors import BadValue
from _gradbook_unsupported import choice

from .layers import chosen_bias
from .registry import operator

_NAME = "DeformableConvolution"


def _convolved(
    data: Any, offset: Any, mask: Any, weight: Any, bias: Any, window: Any, groups: tuple[int, int], layout: Any
) -> Any:
    """`window` is the kernel, stride, dilate and pad, and `groups` counts those of the weights and of the offsets."""
    choice(f"{_NAME}: layout", layout, (None, "NCHW"), BadValue)
    if (
        data.ndim != 4
        or len(window[0]) != 2
        or min(groups) < 1
        or data.shape[1] % groups[0]
        or data.shape[1] % groups[1]
    ):
        raise BadValue(
            f"{_NAME}: shape {data.shape} is not a batch of pictures for the kernel {window[0]} and {groups} groups"
        )
    (batch, channels, *sides), kernel = data.shape, window[0]
    settings = [given or default for given, default in zip(window, ((), (1, 1), (1, 1), (0, 0)), strict=True)]
    steps = [
        (side + 2 * pad - gap * (size - 1) - 1) // max(step, 1) + 1
        for side, size, step, gap, pad in zip(sides, *settings, strict=True)
    ]
    taps = kernel[0] * kernel[1]
    if offset.shape != (needed := (batch, groups[1] * taps * 2, *steps)):
        raise BadValue(f"{_NAME}: the offsets need shape {needed}, not {offset.shape}")
    moves = offset._reshape((batch * groups[1], *kernel, 2, *steps))
    grid: list[Any] = []
    scale: Any = 1
    for axis, (side, size, step, gap, pad) in enumerate(zip(sides, *settings, strict=True)):
        within = (counting(data, size) * gap)._reshape((-1, *[1] * (3 - axis)))
        corners = (counting(data, steps[axis]) * step - pad)._reshape((-1, *[1] * (1 - axis)))
        place = moves[:, :, :, axis] + ops.cast(within + corners, data.dtype)
        if mask is None:
            # The first version of the operator ends sharply at the edges, where the second fades.
            scale, place = scale * ops.cast((place >= 0) & (place < side), data.dtype), ops.minimum(place, side - 1)
        grid.insert(0, (place + 1) * (2 / (side + 1)) - 1)
    bordered = ops.pad(data._reshape((batch * groups[1], -1, *sides)), (0, 0, 0, 0, 1, 1, 1, 1), 0)
    columns = ops.grid_sample(bordered, ops.stack(grid, 1)._reshape((batch * groups[1], 2, taps, -1)))
    columns = columns * (scale if mask is None else mask)._reshape((batch * groups[1], 1, taps, -1))
    rows = weight._reshape((groups[0], -1, channels // groups[0] * taps))
    result = ops.matmul(rows, columns._reshape((batch, groups[0], rows.shape[2], -1)))._reshape((batch, -1, *steps))
    return result if bias is None else result + bias._reshape((-1, 1, 1))


@operator("contrib.ModulatedDeformableConvolution")
def modulated_deformable_convolution(
    data: Any,
    offset: Any,
    mask: Any,
    weight: Any,
    bias: Any = None,
    *,
    kernel: Any,
    num_filter: int,
    stride: Any = (),
    dilate: Any = (),
    pad: Any = (),
    num_group: int = 1,
    num_deformable_group: int = 1,
    no_bias: bool = False,
    layout: str | None = None,
    workspace: int = 1024,
    im2col_step: int = 64,
) -> Any:
    """As DeformableConvolution, with each tap scaled by `mask`."""
    if weight.shape[:1] + weight.shape[2:] != (num_filter, *kernel):
        raise BadValue(f"{_NAME}: a weight of shape {weight.shape} is not {num_filter} filters of size {kernel}")
    bias, groups = chosen_bias(_NAME, bias, no_bias), (num_group, num_deformable_group)
    return _convolved(data, offset, mask, weight, bias, (kernel, stride, dilate, pad), groups, layout)


@operator("contrib.DeformableConvolution")
def deformable_convolution(
    data: Any, offset: Any, weight: Any, bias: Any = None, *, no_bias: bool = False, **options: Any
) -> Any:
    """A convolution of pictures. For each group, tap and output pixel, `offset` has a move down and one across."""
    return modulated_deformable_convolution(data, offset, None, weight, bias, no_bias=no_bias, **options)
