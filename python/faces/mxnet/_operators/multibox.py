"""The operators of the single shot detector: anchors, their training targets, and detections. None has a gradient."""

from __future__ import annotations

import math

from _arrays.engine import Any, as_tuple, beside, counting, filled, ops
from _arrays.errors import BadValue

from .boxes import among_first, best_first, chosen_or, in_order, moved, offsets, overlaps, reformatted
from .registry import operator

VARIANCES = (0.1, 0.1, 0.2, 0.2)
# An anchor must touch an object by more than this to be its best one.
LEAST_OVERLAP = 1e-6


@operator("contrib.MultiBoxPrior", npx="multibox_prior")
def multibox_prior(
    data: Any,
    sizes: Any = (1,),
    ratios: Any = (1,),
    clip: bool = False,
    steps: Any = (-1, -1),
    offsets: Any = (0.5, 0.5),
) -> Any:
    """Anchors around each pixel: every size at the first ratio, then the first size at the other ratios."""
    sizes, ratios = as_tuple(sizes), as_tuple(ratios)
    if data.ndim < 4 or not data.shape[2] * data.shape[3] or not sizes or not ratios:
        raise BadValue(f"MultiBoxPrior: needs a size, a ratio and a batch of images, not shape {data.shape}")
    height, width = data.shape[2:4]
    shapes = [(size, ratios[0]) for size in sizes] + [(sizes[0], ratio) for ratio in ratios[1:]]
    sides = beside(data, [(size * height / width * ratio**0.5, size / ratio**0.5) for size, ratio in shapes], "float32")
    down, across = (
        (ops.cast(counting(data, count), "float32") + offset) * (step if step > 0 else 1 / count)
        for count, step, offset in zip((height, width), steps, offsets, strict=True)
    )
    centres = ops.stack([ops.broadcast_to(each, (height, width)) for each in (across, down[:, None])], 2)[:, :, None]
    anchors = ops.concatenate([centres - sides / 2, centres + sides / 2], 3)._reshape((1, -1, 4))
    return ops.cast(anchors.clip(0, 1) if clip else anchors, data.dtype)


def _hardest(candidates: Any, cls_pred: Any, counts: Any) -> Any:
    """Of each image's candidate anchors, as many as its count, that look least like background."""
    background = chosen_or(candidates, ops.softmax(cls_pred, 1)[:, 0], math.inf)
    ranks = ops.argsort(ops.argsort(background, 1, False, None), 1, False, None)
    return candidates & (ranks < ops.cast(counts, "int64")[:, None])


@operator("contrib.MultiBoxTarget", npx="multibox_target")
def multibox_target(
    anchor: Any,
    label: Any,
    cls_pred: Any,
    overlap_threshold: float = 0.5,
    ignore_label: float = -1,
    negative_mining_ratio: float = -1,
    negative_mining_thresh: float = 0.5,
    minimum_negative_samples: int = 0,
    variances: Any = VARIANCES,
) -> Any:
    """Each anchor's offsets to its object, their mask, and its class: 0 for background, or the object's plus 1.

    A label is a class and a box. An image's labels end at the first class of -1.
    """
    fits = anchor.ndim == label.ndim == cls_pred.ndim == 3 and label.shape[1] > 0 and label.shape[2] >= 5
    if not fits or anchor.shape != (1, cls_pred.shape[2], 4) or len(label) != len(cls_pred):
        raise BadValue(f"MultiBoxTarget: shapes {anchor.shape}, {label.shape} and {cls_pred.shape} do not fit together")
    anchor, label = anchor.detach(), label.detach()
    present = ops.cumulative(ops.cast(label[:, :, 0] == -1, "int32"), "sum", 1) == 0
    scores = chosen_or(present[:, None], overlaps(anchor[:, :, None], label[:, None, :, 1:5]), -1)
    paired, best = ops.match_greedily(scores, LEAST_OVERLAP, None)[0], scores.max(2)
    positive = (paired >= 0) | (best > overlap_threshold) if overlap_threshold > 0 else paired >= 0
    objects = in_order(label, ops.select(paired >= 0, paired, ops.cast(scores.argmax(2), "int32")))
    # As in MXNet, an image without objects teaches nothing.
    negative = ~positive & present[:, :1]
    if negative_mining_ratio > 0:
        counts = ops.maximum(ops.cast(positive, "float32").sum(1) * negative_mining_ratio, minimum_negative_samples)
        negative = _hardest(negative & (best < negative_mining_thresh), cls_pred.detach(), counts)
    steps = offsets(anchor, objects[:, :, 1:5]) / beside(anchor, variances, anchor.dtype)
    classes = ops.select(
        positive, objects[:, :, 0] + 1, chosen_or(negative, filled(anchor, positive.shape, 0), ignore_label)
    )
    masked = (
        chosen_or(positive, each, 0)._reshape((len(label), -1)) for each in (steps, filled(steps, steps.shape, 1))
    )
    return [*masked, classes]


@operator("contrib.MultiBoxDetection", npx="multibox_detection")
def multibox_detection(
    cls_prob: Any,
    loc_pred: Any,
    anchor: Any,
    clip: bool = True,
    threshold: float = 0.01,
    background_id: int = 0,
    nms_threshold: float = 0.5,
    force_suppress: bool = False,
    variances: Any = VARIANCES,
    nms_topk: int = -1,
) -> Any:
    """Rows of class, probability and box, the likeliest first. A suppressed row has the class -1."""
    fits = cls_prob.ndim == 3 and 0 <= background_id < cls_prob.shape[1] > 1
    if not fits or anchor.shape != (1, cls_prob.shape[2], 4) or loc_pred.shape != (len(cls_prob), anchor.size):
        raise BadValue(
            f"MultiBoxDetection: shapes {cls_prob.shape}, {loc_pred.shape} and {anchor.shape} do not fit together"
        )
    objects = ops.concatenate([cls_prob[:, :background_id], cls_prob[:, background_id + 1 :]], 1)
    scores, classes = objects.max(1), ops.cast(objects.argmax(1), cls_prob.dtype)
    steps = loc_pred._reshape((len(cls_prob), -1, 4)) * beside(anchor, variances, anchor.dtype)
    boxes = moved(reformatted(anchor, "corner", "center"), steps[..., :2], steps[..., 2:])
    rows = ops.concatenate([classes[:, :, None], scores[:, :, None], boxes.clip(0, 1) if clip else boxes], 2).detach()
    suppresses = 0 < nms_threshold <= 1
    rows, valid = best_first(rows, scores.detach() * int(suppresses), scores >= threshold)
    if suppresses:
        groups = rows[:, :, 0] * int(not force_suppress)
        # Here an overlap that equals the threshold suppresses too.
        kept = ops.suppress_overlaps(
            rows[:, :, 2:], among_first(valid, nms_topk), groups, math.nextafter(nms_threshold, 0)
        )
        rows = ops.concatenate([chosen_or(kept, rows[:, :, :1], -1), rows[:, :, 1:]], 2)
    return chosen_or(valid, rows, -1)
