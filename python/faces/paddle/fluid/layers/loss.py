"""Losses, mostly one for each row."""

from __future__ import annotations

from _arrays.engine import Any, filled, ops
from _gradbook_unsupported import choice

from .._layer import DType, Floats, Ints, Ragged, Rowwise, Tensor, layer
from .._values import checked, detached, solid, steps
from ._ragged import padded_batch
from .ops import _where, softmax


def _labels(layer_name: str, label: Any, scores: Any, axis: int, ignore_index: int) -> Any:
    """In the shape of the scores, with size 1 on `axis`."""
    if label._dtype_name.startswith("float"):
        raise TypeError(f"{layer_name}: labels must be integers, unless soft_label is set")
    sizes = list(scores.shape)
    classes, sizes[axis] = sizes[axis], 1
    return ops.reshape(checked(layer_name, label, classes, ignore_index), sizes)


@layer
def cross_entropy(input: Floats, label: Tensor, soft_label: bool = False, ignore_index: int = -100) -> Rowwise:
    """Of probabilities."""
    if soft_label:
        return -ops.sum(label * ops.log(_where(label != 0, input, 1)), -1, True)
    label = _labels("cross_entropy", label, input, -1, ignore_index)
    chances = _where(label != ignore_index, ops.pick(input, label, -1, True, "clip"), 1)
    return -ops.log(ops.maximum(chances, 1e-38))


@layer
def _logit_entropy(logits: Floats, label: Tensor, soft_label: bool, ignore_index: int, axis: int) -> Rowwise:
    if soft_label:
        return -ops.sum(detached(label) * ops.log_softmax(logits, axis), axis, True)
    label = _labels("softmax_with_cross_entropy", label, logits, axis, ignore_index)
    return _where(label != ignore_index, ops.softmax_cross_entropy(logits, label, axis), 0)


def softmax_with_cross_entropy(
    logits: Any,
    label: Any,
    soft_label: bool = False,
    ignore_index: int = -100,
    numeric_stable_mode: bool = True,
    return_softmax: bool = False,
    axis: int = -1,
) -> Any:
    loss = _logit_entropy(logits, label, soft_label, ignore_index, axis)
    return (loss, softmax(logits, axis=axis)) if return_softmax else loss


@layer
def sigmoid_cross_entropy_with_logits(
    x: Floats, label: Floats, ignore_index: int = -100, name: str | None = None, normalize: bool = False
) -> Rowwise:
    counted = label != ignore_index
    loss = _where(counted, ops.sigmoid_cross_entropy(x, detached(label), None), 0)
    return loss / ops.maximum(ops.sum(ops.cast(counted, x._dtype_name), None, False), 1e-5) if normalize else loss


@layer
def square_error_cost(input: Floats, label: Floats) -> Rowwise:
    return ops.square(input - label)


@layer
def mse_loss(input: Floats, label: Floats) -> Tensor:
    return solid(ops.mean(ops.square(input - label), None, False))


@layer
def smooth_l1(
    x: Floats, y: Floats, inside_weight: Floats | None = None, outside_weight: Floats | None = None, sigma: Any = None
) -> Rowwise:
    gap = x - y if inside_weight is None else (x - y) * inside_weight
    losses = ops.huber(gap, 0, 1 / (sigma or 1) ** 2)
    return ops.sum(ops.reshape(losses if outside_weight is None else losses * outside_weight, (len(x), -1)), 1, True)


@layer
def huber_loss(input: Floats, label: Floats, delta: float) -> Rowwise:
    return ops.huber(input, label, delta) * delta


@layer
def log_loss(input: Floats, label: Floats, epsilon: float = 1e-4, name: str | None = None) -> Rowwise:
    return ops.binary_cross_entropy(input, label, None, epsilon)


def _reduced(losses: Any, reduction: str) -> Any:
    if choice("reduction", reduction, ("none", "mean", "sum")) == "none":
        return losses
    return solid((ops.mean if reduction == "mean" else ops.sum)(losses, None, False))


@layer
def kldiv_loss(x: Floats, target: Floats, reduction: str = "mean", name: str | None = None) -> Tensor:
    losses = _where(target > 0, ops.kl_divergence(x, _where(target > 0, detached(target), 1), 0), 0)
    return _reduced(losses, "sum") / len(x) if reduction == "batchmean" else _reduced(losses, reduction)


@layer
def _pointwise_loss(input: Floats, label: Floats, weight: Floats | None, kind: str, reduction: str) -> Tensor:
    if kind == "bce":
        losses = ops.binary_cross_entropy(input, label, None, 1e-38)
    else:
        losses = abs(input - label) if kind == "l1" else ops.square(input - label)
    return _reduced(losses if weight is None else losses * weight, reduction)


@layer
def _nll_loss(input: Floats, label: Ints, weight: Floats | None, reduction: str, ignore_index: int) -> Tensor:
    label = _labels("NLLLoss", label, input, 1, ignore_index)[:, 0]
    weights = filled(input, label.shape, 1) if weight is None else ops.take(weight, label, 0, "clip")
    weights = _where(label != ignore_index, weights, 0)
    losses = -ops.pick(input, label, 1, False, "clip") * weights
    return _reduced(losses, "sum") / _reduced(weights, "sum") if reduction == "mean" else _reduced(losses, reduction)


@layer
def rank_loss(label: Floats, left: Floats, right: Floats, name: str | None = None) -> Rowwise:
    return ops.softplus(left - right) - label * (left - right)


@layer
def margin_rank_loss(label: Floats, left: Floats, right: Floats, margin: float = 0.1, name: Any = None) -> Rowwise:
    return ops.hinge(left - right, label, margin)


@layer
def bpr_loss(input: Floats, label: Ints, name: str | None = None) -> Rowwise:
    label, classes = _labels("bpr_loss", label, input, -1, -100), input.shape[-1]
    losses = ops.softplus(input - ops.pick(input, label, -1, True, "clip"))
    return ops.sum(_where(steps(classes) != label, losses, 0), -1, True) / (classes - 1)


@layer
def dice_loss(input: Floats, label: Ints, epsilon: float = 1e-5, name: str | None = None) -> Tensor:
    hits = ops.cast(steps(input.shape[-1]) == _labels("dice_loss", label, input, -1, -100), input._dtype_name)
    shared, both = (ops.sum(each, range(1, input.ndim), False) for each in (input * hits, input + hits))
    return _reduced(1 - 2 * shared / (both + epsilon), "mean")


@layer
def npair_loss(anchor: Floats, positive: Floats, labels: Tensor, l2_reg: float = 0.002) -> Tensor:
    same = ops.cast(ops.reshape(labels, (-1, 1)) == ops.reshape(labels, -1), anchor._dtype_name)
    logs = ops.log_softmax(anchor @ ops.transpose(positive, None), 1)
    penalty = (ops.square(anchor) + ops.square(positive)) * (l2_reg / 4)
    return (_reduced(penalty, "sum") - _reduced(same / ops.sum(same, 1, True) * logs, "sum")) / len(anchor)


@layer
def label_smooth(
    label: Floats, prior_dist: Floats | None = None, epsilon: float = 0.1, dtype: DType = "float32", name: Any = None
) -> Rowwise:
    return ops.cast(
        label * (1 - epsilon) + epsilon * (1 / label.shape[-1] if prior_dist is None else prior_dist), dtype
    )


@layer
def sigmoid_focal_loss(x: Floats, label: Ints, fg_num: Ints, gamma: float = 2.0, alpha: float = 0.25) -> Rowwise:
    """Label 0 is the background, and -1 is not counted."""
    hit = ops.sigmoid(-x) ** gamma * ops.softplus(-x) * alpha
    miss = _where(label != -1, ops.sigmoid(x) ** gamma * ops.softplus(x) * (1 - alpha), 0)
    return ops.select(steps(x.shape[1]) + 1 == label, hit, miss) / ops.maximum(fg_num, 1)


@layer(infer=lambda input, *rest: [((-1, 1), input._dtype, 0)])
def warpctc(
    input: Ragged,
    label: Ragged,
    blank: int = 0,
    norm_by_times: bool = False,
    input_length: Ints | None = None,
    label_length: Ints | None = None,
) -> Tensor:
    """`norm_by_times` divides the gradient, and not the loss, by each sequence's length."""
    logits, frames = padded_batch(input, input_length, "warpctc")
    labels, lengths = padded_batch(label, label_length, "warpctc")
    logits = logits if input_length is not None else ops.transpose(logits, (1, 0, 2))
    loss = ops.ctc_loss(logits, ops.reshape(labels, (len(labels), -1)), frames, lengths, blank)
    return (detached(loss) + (loss - detached(loss)) / frames if norm_by_times else loss)[:, None]
