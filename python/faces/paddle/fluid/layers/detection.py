"""Boxes: priors, overlaps, coding and non-maximum suppression. A box is left, top, right, bottom."""

from __future__ import annotations

from _arrays.engine import Any, filled, ops
from _gradbook_unsupported import choice

from .._layer import Floats, Ragged, Rowwise, Tensor, layer
from .._values import detached, numbers, steps
from .._variable import Variable, as_list
from ..core import offsets_of
from ._shapes import transpose
from .ops import _between, _where, softmax


def _overlaps(x: Any, y: Any, normalized: bool) -> Any:
    """Of each box of `x` with each of `y`. Boxes in pixels include their last row and column."""
    x, y, extra = x[..., None, :], y[..., None, :, :], 0 if normalized else 1

    def area(low: Any, high: Any) -> Any:
        return ops.prod(ops.maximum(high - low + extra, 0), -1, False)

    shared = area(ops.maximum(x[..., :2], y[..., :2]), ops.minimum(x[..., 2:], y[..., 2:]))
    return _where(shared > 0, shared / (area(x[..., :2], x[..., 2:]) + area(y[..., :2], y[..., 2:]) - shared), 0)


@layer(stops=True)
def iou_similarity(x: Floats, y: Floats, box_normalized: bool = True, name: str | None = None) -> Rowwise:
    return _overlaps(x, y, box_normalized)


@layer
def _box_coder(
    target: Floats, prior: Floats, variance: Floats | None, factors: Any, encodes: bool, extra: int, axis: int
) -> Rowwise:
    variance = numbers(factors or [1] * 4, prior._dtype_name) if variance is None else variance
    if axis and not encodes:
        prior, variance = prior[:, None], variance[..., None, :]
    size = prior[..., 2:] - prior[..., :2] + extra
    centre = prior[..., :2] + size / 2
    if encodes:
        low, high = target[:, None, :2], target[:, None, 2:]
        return (
            ops.concatenate([((low + high) / 2 - centre) / size, ops.log(abs((high - low + extra) / size))], 2)
            / variance
        )
    target = target * variance
    centre, half = centre + target[..., :2] * size, ops.exp(target[..., 2:]) * size / 2
    return ops.concatenate([centre - half, centre + half - extra], -1)


def box_coder(
    prior_box: Any,
    prior_box_var: Any,
    target_box: Any,
    code_type: str = "encode_center_size",
    box_normalized: bool = True,
    name: str | None = None,
    axis: int = 0,
) -> Any:
    encodes = choice("code_type", code_type, ("encode_center_size", "decode_center_size")) == "encode_center_size"
    variance = (prior_box_var, None) if isinstance(prior_box_var, Variable) else (None, prior_box_var)
    return _box_coder(target_box, prior_box, *variance, encodes, int(not box_normalized), axis)


def _points(height: int, width: int, dtype: str) -> Any:
    """`[height, width, 2]`: each cell's column and row."""
    return ops.stack(
        [ops.broadcast_to(each, (height, width)) for each in (steps(width, dtype), steps(height, dtype)[:, None])], 2
    )


@layer(stops=True)
def prior_box(
    input: Floats,
    image: Floats,
    min_sizes: Any,
    max_sizes: Any = None,
    aspect_ratios: Any = (1.0,),
    variance: Any = (0.1, 0.1, 0.2, 0.2),
    flip: bool = False,
    clip: bool = False,
    steps: Any = (0.0, 0.0),
    offset: float = 0.5,
    name: str | None = None,
    min_max_aspect_ratios_order: bool = False,
) -> tuple[Tensor, Tensor]:
    ratios, sizes, dtype = [1.0], [], input._dtype_name
    for ratio in as_list(aspect_ratios):
        ratios += [] if any(abs(ratio - known) < 1e-6 for known in ratios) else [ratio] + [1 / ratio] * flip
    for at, least in enumerate(as_list(min_sizes)):
        shapes = [[least * ratio**0.5, least / ratio**0.5] for ratio in ratios]
        if max_sizes:
            shapes.insert(
                1 if min_max_aspect_ratios_order else len(shapes), [(least * as_list(max_sizes)[at]) ** 0.5] * 2
            )
        sizes += shapes
    extent, half = numbers(image.shape[:1:-1], dtype), numbers(sizes, dtype) / 2
    stride = numbers(steps, dtype) if all(steps) else extent / numbers(input.shape[:1:-1], dtype)
    centres = ((_points(input.shape[2], input.shape[3], dtype) + offset) * stride)[:, :, None]
    boxes = ops.concatenate([(centres - half) / extent, (centres + half) / extent], 3)
    return _between(boxes, 0, 1) if clip else boxes, ops.broadcast_to(numbers(variance, dtype), boxes.shape)


@layer(stops=True)
def yolo_box(
    x: Floats,
    img_size: Tensor,
    anchors: Any,
    class_num: int,
    conf_thresh: float,
    downsample_ratio: int,
    clip_bbox: bool = True,
    name: str | None = None,
    scale_x_y: float = 1.0,
) -> tuple[Tensor, Tensor]:
    (batch, _, height, width), dtype = x.shape, x._dtype_name
    cells = ops.transpose(ops.reshape(x, (batch, len(anchors) // 2, 5 + class_num, height, width)), (0, 1, 3, 4, 2))
    extent = ops.reshape(ops.cast(img_size[:, ::-1], dtype), (batch, 1, 1, 1, 2)) / numbers([width, height], dtype)
    centres = (ops.sigmoid(cells[..., :2]) * scale_x_y - (scale_x_y - 1) / 2 + _points(height, width, dtype)) * extent
    half = (
        ops.exp(cells[..., 2:4]) * ops.reshape(numbers(anchors, dtype), (-1, 1, 1, 2)) * extent / (2 * downsample_ratio)
    )
    low, high, confidence = centres - half, centres + half, ops.sigmoid(cells[..., 4:5])
    if clip_bbox:
        low, high = ops.maximum(low, 0), ops.minimum(high, extent * numbers([width, height], dtype) - 1)
    parts = ops.concatenate([low, high], 4), ops.sigmoid(cells[..., 5:]) * confidence
    return tuple(ops.reshape(_where(confidence >= conf_thresh, part, 0), (batch, -1, part.shape[4])) for part in parts)


def _detections(
    bboxes: Any, scores: Any, score_threshold: float, top_k: int, keep_top_k: int, background: int, rescore: Any
) -> Any:
    """Rows of a class, a score and a box, their places, and which are kept. `rescore` gives the others -inf."""
    if scores.ndim != 3:
        raise NotImplementedError("suppression is supported for scores of [batch, classes, boxes] only")
    batch, classes, count = scores.shape
    order = ops.argsort(detached(scores), 2, True, count if top_k < 0 else min(top_k, count))
    places = order + (steps(batch) * count)[:, None, None]
    boxes, best = (
        ops.take(ops.reshape(detached(bboxes), (-1, 4)), places, 0, "clip"),
        ops.take_along_axis(detached(scores), order, 2),
    )
    labels = ops.broadcast_to(steps(classes, scores._dtype_name)[:, None], best.shape)
    best = rescore(boxes, best, (best > score_threshold) & (labels != background))
    ranked = ops.argsort(ops.reshape(best, (batch, -1)), 1, True, None)[:, : None if keep_top_k < 0 else keep_top_k]
    is_kept = ops.take_along_axis(ops.reshape(best, (batch, -1)), ranked, 1) > float("-inf")
    chosen = (ranked + (steps(batch) * best[0].size)[:, None])[is_kept]
    rows = ops.reshape(ops.concatenate([labels[..., None], best[..., None], boxes], 3), (-1, 6))
    return (
        rows,
        ops.reshape(places, (-1, 1)),
        chosen,
        [offsets_of(ops.sum(ops.cast(is_kept, "int32"), 1, False).tolist())],
    )


def _picked(rows: Any, places: Any, chosen: Any, lod: Any) -> tuple[Any, Any]:
    return (ops.take(rows, chosen, 0, "clip"), lod), (ops.cast(ops.take(places, chosen, 0, "clip"), "int32"), lod)


def _detection_shapes(bboxes: Variable, *rest: Any) -> Any:
    return [((-1, 6), bboxes._dtype, 1), ((-1, 1), "int32", 1)]


@layer(infer=_detection_shapes, stops=True)
def _suppress(
    bboxes: Floats,
    scores: Floats,
    least: float,
    top_k: int,
    keep_top_k: int,
    limit: float,
    normalized: bool,
    eta: float,
    background: int,
) -> tuple[Ragged, Ragged]:
    def rescore(boxes: Any, best: Any, candidates: Any) -> Any:
        lines = ops.reshape(candidates, (-1, best.shape[2]))
        corners = ops.reshape(boxes if normalized else boxes + numbers([0, 0, 1, 1]), (*lines.shape, 4))
        kept = ops.suppress_overlaps(corners, lines, filled(lines, lines.shape, 0, "int64"), limit)
        return _where(ops.reshape(kept, best.shape), best, float("-inf"))

    choice("nms_eta", eta, [1.0])
    rows, places, chosen, lod = _detections(bboxes, scores, least, top_k, keep_top_k, background, rescore)
    if not chosen.size:
        return (filled(rows, (1, 1), -1), [[0, 1]]), (filled(rows, (0, 1), 0, "int32"), None)
    return _picked(rows, places, ops.sort(chosen, 0, False), lod)


def multiclass_nms(
    bboxes: Any,
    scores: Any,
    score_threshold: float,
    nms_top_k: int,
    keep_top_k: int,
    nms_threshold: float = 0.3,
    normalized: bool = True,
    nms_eta: float = 1.0,
    background_label: int = 0,
    name: str | None = None,
) -> Any:
    """Each image's detections by class. With none at all, the result is `[[-1]]`."""
    return _suppress(
        bboxes, scores, score_threshold, nms_top_k, keep_top_k, nms_threshold, normalized, nms_eta, background_label
    )[0]


@layer(infer=_detection_shapes, stops=True)
def _decay_overlaps(
    bboxes: Floats,
    scores: Floats,
    least: float,
    floor: float,
    top_k: int,
    keep_top_k: int,
    sigma: Any,
    background: int,
    normalized: bool,
) -> tuple[Ragged, Ragged]:
    def rescore(boxes: Any, best: Any, candidates: Any) -> Any:
        overlaps = ops.triangle(_overlaps(boxes, boxes, normalized), 1, True)
        worst = ops.max(overlaps, 2, False)[..., None]
        decays = (
            (1 - overlaps) / (1 - worst) if sigma is None else ops.exp((worst * worst - overlaps * overlaps) * sigma)
        )
        best = best * ops.min(ops.fmin(decays, 1), 2, False)
        return _where(candidates & (best > floor), best, float("-inf"))

    return _picked(*_detections(bboxes, scores, least, top_k, keep_top_k, background, rescore))


def matrix_nms(
    bboxes: Any,
    scores: Any,
    score_threshold: float,
    post_threshold: float,
    nms_top_k: int,
    keep_top_k: int,
    use_gaussian: bool = False,
    gaussian_sigma: float = 2.0,
    background_label: int = 0,
    normalized: bool = True,
    return_index: bool = False,
    name: str | None = None,
) -> Any:
    limits, sigma = (score_threshold, post_threshold, nms_top_k, keep_top_k), gaussian_sigma if use_gaussian else None
    results = _decay_overlaps(bboxes, scores, *limits, sigma, background_label, normalized)
    return results if return_index else results[0]


def detection_output(
    loc: Any,
    scores: Any,
    prior_box: Any,
    prior_box_var: Any,
    background_label: int = 0,
    nms_threshold: float = 0.3,
    nms_top_k: int = 400,
    keep_top_k: int = 200,
    score_threshold: float = 0.01,
    nms_eta: float = 1.0,
    return_index: bool = False,
) -> Any:
    boxes, chances = (
        box_coder(prior_box, prior_box_var, loc, "decode_center_size"),
        transpose(softmax(scores), [0, 2, 1]),
    )
    results = _suppress(
        boxes, chances, score_threshold, nms_top_k, keep_top_k, nms_threshold, True, nms_eta, background_label
    )
    return results if return_index else results[0]
