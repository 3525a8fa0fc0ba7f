"""Operators that read patches of images: regions, sliding windows, and warped grids."""

from __future__ import annotations

import math
from itertools import product

from _arrays.engine import Any, as_tuple, counting, filled, ops
from _arrays.errors import BadValue
from _gradbook_unsupported import choice

from .registry import operator


@operator("ROIPooling", npx="roi_pooling")
def roi_pooling(data: Any, rois: Any, pooled_size: Any, spatial_scale: float) -> Any:
    """Max pooling of each region to one size. A region is an image's number, then left, top, right and bottom."""
    return ops.roi_pooling(data, rois, pooled_size, spatial_scale)


@operator("contrib.ROIAlign")
def roi_align(
    data: Any,
    rois: Any,
    pooled_size: Any,
    spatial_scale: float,
    sample_ratio: int = -1,
    position_sensitive: bool = False,
    aligned: bool = False,
) -> Any:
    """As ROIPooling, by averaging bilinear samples. With `position_sensitive`, each cell has channels of its own."""
    pooled = ops.roi_align(data, rois, pooled_size, spatial_scale, sample_ratio if sample_ratio > 0 else None, aligned)
    if not position_sensitive:
        return pooled
    cells = math.prod(pooled_size)
    if data.shape[1] % cells:
        raise BadValue(f"ROIAlign: {data.shape[1]} channels cannot be shared among {cells} cells")
    shape = len(rois), data.shape[1] // cells
    return ops.diagonal(pooled._reshape((*shape, cells, cells)), 0, 2, 3)._reshape((*shape, *pooled_size))


class _Windows:
    """The windows that slide over a padded image."""

    def __init__(self, model: Any, sizes: Any, kernel: Any, stride: Any, dilate: Any, pad: Any) -> None:
        rank = len(sizes)
        settings = [as_tuple(kernel), as_tuple(stride) or (1,) * rank, as_tuple(dilate) or (1,) * rank]
        self.pads = as_tuple(pad) or (0,) * rank
        if (
            not rank
            or any(len(each) != rank for each in (*settings, self.pads))
            or min(map(min, settings)) < 1
            or min(self.pads) < 0
        ):
            raise BadValue(f"the kernel, stride, dilate and pad must each fit an image of size {tuple(sizes)}")
        self.padded = [size + 2 * margin for size, margin in zip(sizes, self.pads, strict=True)]
        within = corners = counting(model, 1)
        for size, side, step, gap in zip(self.padded, *settings, strict=True):
            count = (size - (side - 1) * gap - 1) // step + 1
            if count < 1:
                raise BadValue(f"the kernel {kernel} is larger than an image of size {tuple(sizes)}")
            within = (within[:, None] * size + counting(model, side) * gap)._reshape(-1)
            corners = (corners[:, None] * size + counting(model, count) * step)._reshape(-1)
        # By a window's element, and then by window.
        self.positions = within[:, None] + corners


@operator("im2col")
def im2col(data: Any, kernel: Any, stride: Any = (), dilate: Any = (), pad: Any = ()) -> Any:
    """Each sliding window, with all its channels, as a column."""
    windows = _Windows(data, data.shape[2:], kernel, stride, dilate, pad)
    padded = ops.pad(data, [margin for margin in (0, 0, *windows.pads) for _ in "ab"], 0)
    columns = ops.take(padded._reshape((*data.shape[:2], math.prod(windows.padded))), windows.positions, 2, "clip")
    return columns._reshape((len(data), data.shape[1] * columns.shape[2], columns.shape[3]))


@operator("col2im")
def col2im(data: Any, output_size: Any, kernel: Any, stride: Any = (), dilate: Any = (), pad: Any = ()) -> Any:
    """Adds each column to the window that `im2col` would take it from."""
    windows = _Windows(data, as_tuple(output_size), kernel, stride, dilate, pad)
    side, count = windows.positions.shape
    if data.ndim != 3 or data.shape[1] % side or data.shape[2] != count:
        raise BadValue(f"col2im: shape {data.shape} does not hold {count} windows of {side} elements")
    leading = len(data), data.shape[1] // side
    sums = ops.put(
        filled(data, (*leading, math.prod(windows.padded)), 0),
        windows.positions,
        data._reshape((*leading, side, count)),
        2,
        True,
    )
    inside = (slice(margin, size - margin) for margin, size in zip(windows.pads, windows.padded, strict=True))
    return sums._reshape((*leading, *windows.padded))[(..., *inside)]


def _pixel_coordinates(model: Any, height: int, width: int) -> Any:
    """Across and then down, from -1 to 1."""
    across, down = (
        ops.cast(counting(model, size), model.dtype) * (2 / max(size - 1, 1)) - 1 for size in (width, height)
    )
    return ops.stack([ops.broadcast_to(each, (height, width)) for each in (across, down[:, None])], 0)


@operator("GridGenerator")
def grid_generator(data: Any, transform_type: str, target_shape: Any = (0, 0)) -> Any:
    """A grid for BilinearSampler: from affine maps of six numbers, or from a flow, which gives the size itself."""
    if choice("transform_type", transform_type, ("affine", "warp")) == "warp":
        if data.ndim != 4 or data.shape[1] != 2:
            raise BadValue(f"GridGenerator: a flow has shape (batch, 2, height, width), not {data.shape}")
        steps = [data[:, axis] * (2 / max(data.shape[3 - axis] - 1, 1)) for axis in range(2)]
        return ops.stack(steps, 1) + _pixel_coordinates(data, *data.shape[2:])
    if data.shape[1:] != (6,) or len(target_shape) != 2 or min(target_shape) < 1:
        raise BadValue(
            f"GridGenerator: needs maps of shape (batch, 6) and a target_shape, not {data.shape} and {target_shape}"
        )
    maps, points = data._reshape((-1, 2, 3)), _pixel_coordinates(data, *target_shape)._reshape((2, -1))
    return (ops.matmul(maps[:, :, :2], points) + maps[:, :, 2:])._reshape((len(data), 2, *target_shape))


@operator("SpatialTransformer")
def spatial_transformer(
    data: Any,
    loc: Any,
    target_shape: Any = (0, 0),
    transform_type: str = "affine",
    sampler_type: str = "bilinear",
    cudnn_off: bool | None = None,
) -> Any:
    """Each image, sampled through its affine map."""
    choice("sampler_type", sampler_type, ["bilinear"])
    return ops.grid_sample(
        data, grid_generator(loc, choice("transform_type", transform_type, ["affine"]), target_shape)
    )


@operator("Correlation")
def correlation(
    data1: Any,
    data2: Any,
    kernel_size: int = 1,
    max_displacement: int = 1,
    stride1: int = 1,
    stride2: int = 1,
    pad_size: int = 0,
    is_multiply: bool = True,
) -> Any:
    """For each displacement, the mean product, or absolute difference, of patches of the two batches."""
    if (
        data1.ndim != 4
        or data1.shape != data2.shape
        or kernel_size % 2 == 0
        or min(stride1, stride2, max_displacement + 1) < 1
    ):
        raise BadValue("Correlation: needs two batches of images of one shape, an odd kernel_size and positive strides")
    first, second = (ops.pad(each, [0] * 4 + [pad_size] * 4, 0) for each in (data1, data2))
    reach = max_displacement
    height, width = (size - 2 * reach for size in first.shape[2:])
    if min(height, width) < kernel_size:
        raise BadValue(f"Correlation: images of shape {data1.shape} are too small for the kernel and the displacement")

    def shifted(images: Any, down: int, across: int) -> Any:
        return images[:, :, reach + down : reach + down + height, reach + across : reach + across + width]

    moves, still = range(-(reach // stride2) * stride2, reach + 1, stride2), shifted(first, 0, 0)
    others = (shifted(second, *move) for move in product(moves, moves))
    maps = ops.stack([(still * other if is_multiply else abs(still - other)).mean(1) for other in others], 1)
    positions = _Windows(maps, (height, width), (kernel_size,) * 2, (stride1,) * 2, (), ()).positions
    means = ops.take(maps._reshape((*maps.shape[:2], -1)), positions, 2, "clip").mean(2)
    return means._reshape((*maps.shape[:2], (height - kernel_size) // stride1 + 1, -1))


@operator("Crop")
def crop(
    *data: Any, offset: Any = (0, 0), h_w: Any = (0, 0), center_crop: bool = False, num_args: int | None = None
) -> Any:
    """Cuts images to the size `h_w`, or to that of a second batch."""
    images, *like = data[:num_args]
    size = like[0].shape[2:] if like else h_w
    room = [whole - part for whole, part in zip(images.shape[2:], size, strict=False)]
    corner = [spare // 2 for spare in room] if center_crop else offset
    if (
        images.ndim != 4
        or len(size) != 2
        or min(size) < 1
        or not all(0 <= at <= spare for at, spare in zip(corner, room, strict=True))
    ):
        raise BadValue(
            f"Crop: a size of {tuple(size)} at {tuple(corner)} does not lie in images of shape {images.shape}"
        )
    return images[:, :, corner[0] : corner[0] + size[0], corner[1] : corner[1] + size[1]]
