"""Metrics for predictions of classes."""

from __future__ import annotations

import math
from collections import Counter

from _arrays.engine import ops
from mxnet.metric.base import Averaged, alias, check_label_shapes, host_pairs, register

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mxnet.metric.base import Names


def _classes(array: Any) -> Any:
    return array.astype("int64").reshape(-1)


def _chances(label: Any, pred: Any, axis: int) -> Any:
    """The probability that is given to each label."""
    if label.size * pred.shape[axis] != pred.size:
        raise ValueError(f"labels of shape {label.shape} do not fit predictions of shape {pred.shape}")
    lines = pred.transpose(*_others(pred, axis), axis)
    return ops.pick(lines.reshape(label.size, -1).astype("float64"), _classes(label), 1, False, "clip")


def _others(array: Any, axis: int) -> list[int]:
    return [other for other in range(array.ndim) if other != axis % array.ndim]


@register
@alias("acc")
class Accuracy(Averaged):
    """The share of right predictions, which are scores along `axis`, or else classes in the labels' shape."""

    def __init__(
        self, axis: int = 1, name: str = "accuracy", output_names: Names = None, label_names: Names = None
    ) -> None:
        super().__init__(name, output_names, label_names)
        self.axis = self._kwargs["axis"] = axis

    def _measure(self, label: Any, pred: Any) -> tuple[Any, int]:
        guesses = pred if pred.shape == label.shape else pred.argmax(self.axis)
        label, guesses = check_label_shapes(_classes(label), _classes(guesses))
        return (label == guesses).sum(), len(label)


@register
@alias("top_k_accuracy", "top_k_acc")
class TopKAccuracy(Averaged):
    """The share of rows whose label is among the `top_k` highest scores."""

    def __init__(
        self, top_k: int = 1, name: str = "top_k_accuracy", output_names: Names = None, label_names: Names = None
    ) -> None:
        if top_k < 2:
            raise AssertionError("top_k must be at least 2; for 1, use Accuracy")
        super().__init__(f"{name}_{top_k}", output_names, label_names)
        self.top_k = self._kwargs["top_k"] = top_k

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"name": self.name.rpartition("_")[0]}

    def _measure(self, label: Any, pred: Any) -> tuple[Any, int]:
        if pred.ndim != 2:
            raise AssertionError(f"TopKAccuracy needs a row of scores for each label, not shape {pred.shape}")
        label, pred = check_label_shapes(_classes(label), pred)
        best = ops.argsort(pred, 1, True, min(self.top_k, pred.shape[1]))
        return (best == label.reshape(-1, 1)).sum(), len(label)


@register
@alias("ce")
class CrossEntropy(Averaged):
    """The mean of `-log(p + eps)`, where p is the probability given to the label."""

    _default_name = "cross-entropy"

    def __init__(
        self, eps: float = 1e-12, name: str | None = None, output_names: Names = None, label_names: Names = None
    ) -> None:
        super().__init__(name, output_names, label_names)
        self.eps = self._kwargs["eps"] = eps

    def _measure(self, label: Any, pred: Any) -> tuple[Any, int]:
        return -ops.log(_chances(label, pred, -1) + self.eps).sum(), label.size


@register
@alias("nll_loss")
class NegativeLogLikelihood(CrossEntropy):
    """CrossEntropy under another name."""

    _default_name = "nll-loss"


@register
class Perplexity(Averaged):
    """The exponential of the mean cross-entropy, over the labels other than `ignore_label`."""

    def __init__(
        self,
        ignore_label: int | None,
        axis: int = -1,
        name: str = "perplexity",
        output_names: Names = None,
        label_names: Names = None,
    ) -> None:
        super().__init__(name, output_names, label_names)
        self.ignore_label, self.axis = ignore_label, axis
        self._kwargs |= {"ignore_label": ignore_label, "axis": axis}

    def _measure(self, label: Any, pred: Any) -> tuple[Any, int]:
        logs = ops.log(ops.maximum(_chances(label, pred, self.axis), 1e-10))
        if self.ignore_label is not None:
            logs = logs[_classes(label) != self.ignore_label]
        return -logs.sum(), logs.size

    def _score(self, total: float, count: int) -> float:
        return math.exp(super()._score(total, count))


class _Confusion(Averaged):
    """A score of the counts of each pair of label and guess: for each update (`macro`), or of all so far (`micro`)."""

    _is_binary = True

    def __init__(
        self, name: str | None = None, output_names: Names = None, label_names: Names = None, average: str = "macro"
    ) -> None:
        if average not in ("macro", "micro"):
            raise ValueError(f"average must be 'macro' or 'micro', not {average!r}")
        super().__init__(name, output_names, label_names)
        self.average = average
        if self._is_binary:
            self._kwargs["average"] = average

    def _of(self, counts: Counter[tuple[int, int]]) -> float:
        raise NotImplementedError

    def update(self, labels: Any, preds: Any) -> None:
        counts: Counter[tuple[int, int]] = Counter()
        for label, pred in host_pairs(labels, preds):
            guesses = pred if pred.shape == label.shape and not self._is_binary else pred.argmax(1)
            label, guesses = check_label_shapes(_classes(label), _classes(guesses))
            if self._is_binary:
                if len(set(label.tolist())) > 2:
                    raise ValueError(f"{type(self).__name__} is only for two classes")
                label, guesses = label == 1, guesses == 1
            counts.update(zip(label.tolist(), guesses.tolist(), strict=True))
        if self.average == "macro":
            return self._add(self._of(counts), 1)
        self._local.update(counts)
        self._global.update(counts)
        self.num_inst, self.global_num_inst = self._local.total(), self._global.total()
        self.sum_metric = self._of(self._local) * self.num_inst
        self.global_sum_metric = self._of(self._global) * self.global_num_inst

    def reset(self) -> None:
        super().reset()
        self._local: Counter[tuple[int, int]] = Counter()
        self._global: Counter[tuple[int, int]] = Counter()

    def reset_local(self) -> None:
        super().reset_local()
        self._local = Counter()


@register
class F1(_Confusion):
    """The harmonic mean of precision and recall, for two classes."""

    _default_name = "f1"

    def _of(self, counts: Counter[tuple[int, int]]) -> float:
        hits = 2 * counts[1, 1]
        return hits / (hits + counts[0, 1] + counts[1, 0]) if hits else 0.0


def _correlation(counts: Counter[tuple[int, int]], undefined: float) -> float:
    labels: Counter[int] = Counter()
    guesses: Counter[int] = Counter()
    for (label, guess), count in counts.items():
        labels[label] += count
        guesses[guess] += count
    total = counts.total()
    covariance = sum(total * counts[kind, kind] - count * guesses[kind] for kind, count in labels.items())
    spread = math.prod(sum(count * (total - count) for count in side.values()) for side in (labels, guesses))
    return covariance / math.sqrt(spread) if spread else undefined


@register
class MCC(_Confusion):
    """The Matthews correlation coefficient, for two classes."""

    _default_name = "mcc"

    def _of(self, counts: Counter[tuple[int, int]]) -> float:
        return _correlation(counts, 0.0)


@register
class PCC(_Confusion):
    """MCC for any number of classes, over all updates so far."""

    _default_name, _is_binary = "pcc", False

    def __init__(
        self, name: str = "pcc", output_names: Names = None, label_names: Names = None, has_global_stats: bool = True
    ) -> None:
        super().__init__(name, output_names, label_names, "micro")
        self._has_global_stats = has_global_stats

    def _of(self, counts: Counter[tuple[int, int]]) -> float:
        return _correlation(counts, math.nan)
