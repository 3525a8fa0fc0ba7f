"""Anchors, and the matching of true boxes to priors that SSD's loss needs."""

from __future__ import annotations

from itertools import pairwise

from _arrays.engine import Any, ops
from _gradbook_unsupported import choice

from .._layer import Floats, Ints, Ragged, Rowwise, Tensor, layer
from .._values import checked, detached, numbers, steps
from .._variable import as_list
from ._ragged import Sequences, levels_of
from .detection import _box_coder, _overlaps, _points
from .ops import _where


@layer(stops=True)
def anchor_generator(
    input: Floats,
    anchor_sizes: Any = None,
    aspect_ratios: Any = None,
    variance: Any = (0.1, 0.1, 0.2, 0.2),
    stride: Any = None,
    offset: float = 0.5,
    name: str | None = None,
) -> tuple[Tensor, Tensor]:
    sizes, dtype = [], input._dtype_name
    for ratio in as_list(aspect_ratios):
        width = int((stride[0] * stride[1] / ratio) ** 0.5 + 0.5)
        sizes += [
            [size / stride[0] * width, size / stride[1] * int(width * ratio + 0.5)] for size in as_list(anchor_sizes)
        ]
    cells, half = numbers(stride, dtype), (numbers(sizes, dtype) - 1) / 2
    centres = (_points(input.shape[2], input.shape[3], dtype) * cells + offset * (cells - 1))[:, :, None]
    anchors = ops.concatenate([centres - half, centres + half], 3)
    return anchors, ops.broadcast_to(numbers(variance, dtype), anchors.shape)


def _offsets(x: Any) -> list[int]:
    return (levels_of(x) or [[0, len(x[0])]])[-1]


@layer(infer=lambda input, *rest: [(input._shape, input._dtype, input.lod_level)])
def box_clip(input: Ragged, im_info: Floats, name: str | None = None) -> Rowwise:
    """`im_info` has each image's height, width and scale."""
    limits = ops.tile(ops.round_away(im_info[:, 1::-1] / im_info[:, 2:]) - 1, [1, 2])
    limits = ops.reshape(Sequences(_offsets(input)).for_rows(limits), (-1, *[1] * (input[0].ndim - 2), 4))
    return ops.maximum(ops.minimum(input[0], limits), 0)


def _matches(overlaps: Any, offsets: list[int], kind: str | None, threshold: float) -> tuple[Any, Any]:
    """For each image and column, its row or -1, and their overlap."""
    table = Sequences(offsets).padded(detached(overlaps), 0, max(1, *(end - start for start, end in pairwise(offsets))))
    rows = ops.match_greedily(table, 1e-6, None)[1]
    if choice("match_type", kind, ("bipartite", "per_prediction", None)) == "per_prediction":
        is_close = ops.max(table, 1, False) >= max(threshold, 1e-6)
        rows = ops.select((rows < 0) & is_close, ops.cast(ops.argmax(table, 1, False), "int32"), rows)
    return rows, _where(rows >= 0, ops.pick(table, rows, 1, False, "clip"), 0)


@layer(infer=lambda x, *rest: [((-1, x.shape[1]), dtype, 0) for dtype in ("int32", x._dtype)], stops=True)
def bipartite_match(
    dist_matrix: Ragged, match_type: str | None = None, dist_threshold: Any = None, name: Any = None
) -> tuple[Tensor, Tensor]:
    return _matches(
        dist_matrix[0], _offsets(dist_matrix), match_type, 0.5 if dist_threshold is None else dist_threshold
    )


@layer(infer=lambda location, *rest: [((location.shape[0], 1), location._dtype, 0)])
def ssd_loss(
    location: Floats,
    confidence: Floats,
    gt_box: Ragged,
    gt_label: Ints,
    prior_box: Floats,
    prior_box_var: Floats | None = None,
    background_label: int = 0,
    overlap_threshold: float = 0.5,
    neg_pos_ratio: float = 3.0,
    neg_overlap: float = 0.5,
    loc_loss_weight: float = 1.0,
    conf_loss_weight: float = 1.0,
    match_type: str = "per_prediction",
    mining_type: str = "max_negative",
    normalize: bool = True,
) -> Tensor:
    """For each image, the loss of its matched priors and of its hardest unmatched ones."""
    choice("mining_type", mining_type, ["max_negative"])
    boxes, offsets, count = detached(gt_box[0]), _offsets(gt_box), len(prior_box)
    rows, overlaps = _matches(_overlaps(boxes, prior_box, True), offsets, match_type, overlap_threshold)
    is_matched, rows = rows >= 0, rows + numbers(offsets[:-1])[:, None]
    labels = checked("ssd_loss", ops.reshape(gt_label, -1), confidence.shape[2])
    errors = ops.softmax_cross_entropy(
        confidence, _where(is_matched, ops.take(labels, rows, 0, "clip"), background_label), 2
    )[..., 0]
    matched, is_free = ops.sum(ops.cast(is_matched, "float32"), 1, True), ~is_matched & (overlaps < neg_overlap)
    ranks = ops.argsort(ops.argsort(_where(is_free, detached(errors), -1), 1, True, None), 1, False, None)
    is_hard = is_free & (ranks < ops.floor(matched * neg_pos_ratio))
    coded = ops.reshape(detached(_box_coder.compute(boxes, prior_box, prior_box_var, None, True, 0, 0)), (-1, 4))
    wanted = ops.take(coded, rows * count + steps(count), 0, "clip")
    misplaced = ops.sum(ops.huber(_where(is_matched[..., None], location - wanted, 0), 0, 1), 2, False)
    losses = ops.sum(_where(is_matched | is_hard, errors, 0) * conf_loss_weight + misplaced * loc_loss_weight, 1, True)
    return losses / ops.maximum(ops.sum(matched, None, False), 1) if normalize else losses
