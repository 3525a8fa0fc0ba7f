"""Operators on bounding boxes. A box is `corner` (left, top, right, bottom) or `center` (x, y, width, height)."""

from __future__ import annotations

import math

from _arrays.engine import Any, beside, counting, filled, ops
from _arrays.errors import BadValue
from _gradbook_unsupported import choice

from .registry import operator


def reformatted(boxes: Any, old: str, new: str) -> Any:
    if boxes.shape[-1:] != (4,):
        raise BadValue(f"a box is four numbers, on the last axis, but the shape is {boxes.shape}")
    if choice("format", old, ("corner", "center")) == choice("format", new, ("corner", "center")):
        return boxes
    first, second = boxes[..., :2], boxes[..., 2:]
    halves = [(first + second) / 2, second - first] if new == "center" else [first - second / 2, first + second / 2]
    return ops.concatenate(halves, -1)


def overlaps(a: Any, b: Any) -> Any:
    """Intersection over union, of corners that broadcast together."""

    def area(low: Any, high: Any) -> Any:
        sides = ops.maximum(high - low, 0)
        return sides[..., 0] * sides[..., 1]

    shared = area(ops.maximum(a[..., :2], b[..., :2]), ops.minimum(a[..., 2:], b[..., 2:]))
    ratio = shared / (area(a[..., :2], a[..., 2:]) + area(b[..., :2], b[..., 2:]) - shared)
    return chosen_or(shared > 0, ratio, 0)


def chosen_or(mask: Any, values: Any, filler: float) -> Any:
    """`values` where `mask`, which has their leading axes, holds."""
    return ops.select(mask._reshape(mask.shape + (1,) * (values.ndim - mask.ndim)), values, filled(values, (), filler))


def offsets(anchors: Any, targets: Any) -> Any:
    """What leads from each anchor to its target, both corners: shifts in anchor sides, and logarithms of scales."""
    anchors, targets = reformatted(anchors, "corner", "center"), reformatted(targets, "corner", "center")
    sides = anchors[..., 2:]
    return ops.concatenate([(targets[..., :2] - anchors[..., :2]) / sides, ops.log(targets[..., 2:] / sides)], -1)


def moved(anchors: Any, shifts: Any, scales: Any) -> Any:
    """The reverse of `offsets`, for anchors given by their centres."""
    centred = [anchors[..., :2] + shifts * anchors[..., 2:], ops.exp(scales) * anchors[..., 2:]]
    return reformatted(ops.concatenate(centred, -1), "center", "corner")


def in_order(rows: Any, order: Any) -> Any:
    """Each batch item's rows, at that item's positions."""
    return ops.take_along_axis(rows, order if rows.ndim == 2 else order[:, :, None], 1)


def best_first(rows: Any, scores: Any, valid: Any) -> tuple[Any, Any]:
    """The valid rows by falling score, then the others; and which are now valid."""
    order = ops.argsort(chosen_or(valid, scores, -math.inf), 1, True, None)
    return in_order(rows, order), in_order(valid, order)


def among_first(valid: Any, count: int) -> Any:
    return valid & (counting(valid, valid.shape[1]) < count) if count > 0 else valid


@operator("contrib.box_iou")
def box_iou(lhs: Any, rhs: Any, format: str = "corner") -> Any:
    """The overlap of every box of `lhs` with every box of `rhs`."""
    lhs, rhs = reformatted(lhs, format, "corner"), reformatted(rhs, format, "corner")
    return overlaps(lhs._reshape((*lhs.shape[:-1], *[1] * (rhs.ndim - 1), 4)), rhs).detach()


@operator("contrib.box_nms", "contrib.box_non_maximum_suppression")
def box_nms(
    data: Any,
    overlap_thresh: float = 0.5,
    valid_thresh: float = 0,
    topk: int = -1,
    coord_start: int = 2,
    score_index: int = 1,
    id_index: int = -1,
    background_id: int = -1,
    force_suppress: bool = False,
    in_format: str = "corner",
    out_format: str = "corner",
) -> Any:
    """The rows that no better row of their class overlaps, the best first, and then rows of -1."""
    box = range(coord_start, coord_start + 4)
    fields = [*box, score_index, *[id_index] * (id_index >= 0)]
    if data.ndim < 2 or len(set(fields)) < len(fields) or not 0 <= min(fields) <= max(fields) < data.shape[-1]:
        raise BadValue(f"box_nms: rows of shape {data.shape} cannot hold a box, a score and an id at {fields}")
    rows = data._reshape((math.prod(data.shape[:-2]), *data.shape[-2:]))
    valid = rows[:, :, score_index] > valid_thresh
    if id_index >= 0:
        valid = valid & (rows[:, :, id_index] != background_id)
    rows, valid = best_first(rows, rows[:, :, score_index], valid)
    boxes = rows[:, :, box.start : box.stop]
    groups = filled(rows, valid.shape, 0) if force_suppress or id_index < 0 else rows[:, :, id_index]
    kept = ops.suppress_overlaps(
        reformatted(boxes, in_format, "corner"), among_first(valid, topk), groups, overlap_thresh
    )
    rows = ops.concatenate(
        [rows[:, :, : box.start], reformatted(boxes, in_format, out_format), rows[:, :, box.stop :]], 2
    )
    rows, kept = best_first(rows, filled(rows, kept.shape, 0), kept)
    return chosen_or(kept, rows, -1)._reshape(data.shape)


@operator("contrib.box_encode")
def box_encode(samples: Any, matches: Any, anchors: Any, refs: Any, means: Any, stds: Any) -> Any:
    """The offsets from each anchor to the reference that it matches, and a mask of the positive samples."""
    if anchors.ndim != 3 or refs.ndim != 3 or not samples.shape == matches.shape == anchors.shape[:2]:
        raise BadValue(f"box_encode: samples of shape {samples.shape} do not fit anchors of shape {anchors.shape}")
    targets = (offsets(anchors, in_order(refs, matches)) - means) / stds
    return [chosen_or(samples > 0.5, each, 0).detach() for each in (targets, filled(targets, targets.shape, 1))]


@operator("contrib.box_decode")
def box_decode(
    data: Any,
    anchors: Any,
    std0: float = 1,
    std1: float = 1,
    std2: float = 1,
    std3: float = 1,
    clip: float = -1,
    format: str = "center",
) -> Any:
    """The corners that offsets lead to. `clip` bounds the logarithm of a scale."""
    steps = data * beside(data, [std0, std1, std2, std3], data.dtype)
    scales = ops.minimum(steps[..., 2:], clip) if clip > 0 else steps[..., 2:]
    return moved(reformatted(anchors, format, "center"), steps[..., :2], scales).detach()


@operator("contrib.bipartite_matching")
def bipartite_matching(data: Any, is_ascend: bool = False, threshold: float | None = None, topk: int = -1) -> Any:
    """Pairs rows with columns, the best score first. It gives each row's column and each column's row, or -1."""
    if threshold is None or data.ndim < 2:
        raise BadValue("bipartite_matching: needs matrices of scores, and a threshold")
    sign, scores = -1 if is_ascend else 1, data._reshape((math.prod(data.shape[:-2]), *data.shape[-2:]))
    # A score that was written as the threshold must not pass it by rounding.
    bound = float(filled(data, (), threshold)) if data.dtype.kind == "f" else threshold
    pairs = ops.match_greedily(scores * sign, bound * sign, topk if topk > 0 else None)
    return [ops.cast(each, data.dtype)._reshape((*data.shape[:-2], each.shape[1])) for each in pairs]
