"""Metrics for predictions of numbers."""

from __future__ import annotations

import math

from mxnet.metric.base import Averaged, alias, check_label_shapes, host_pairs, register

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mxnet.metric.base import Names


def _errors(label: Any, pred: Any) -> Any:
    label, pred = (array.reshape(-1, 1) if array.ndim == 1 else array for array in (label, pred))
    return label.astype("float64") - pred


@register
class MAE(Averaged):
    """The mean, over batches, of the mean absolute error."""

    _default_name = "mae"

    def _measure(self, label: Any, pred: Any) -> tuple[Any, int]:
        return abs(_errors(label, pred)).mean(), 1


@register
class MSE(Averaged):
    """The mean, over batches, of the mean squared error."""

    _default_name = "mse"

    def _measure(self, label: Any, pred: Any) -> tuple[Any, int]:
        return (_errors(label, pred) ** 2).mean(), 1


@register
class RMSE(Averaged):
    """The mean, over batches, of the root mean squared error."""

    _default_name = "rmse"

    def _measure(self, label: Any, pred: Any) -> tuple[Any, int]:
        return math.sqrt((_errors(label, pred) ** 2).mean()), 1


class _Comoments:
    """The count, the two means, and the sums of products of deviations, merged batch by batch."""

    def __init__(self) -> None:
        self.count, self.means, self.sums = 0, [0.0, 0.0], {(0, 0): 0.0, (0, 1): 0.0, (1, 1): 0.0}

    def add(self, label: Any, pred: Any) -> _Comoments:
        sides = [side.astype("float64") for side in check_label_shapes(label, pred, shape=True)]
        means, share = [float(side.mean()) for side in sides], label.size / (self.count + label.size)
        shifts = [new - old for new, old in zip(means, self.means, strict=True)]
        for a, b in self.sums:
            within = float(((sides[a] - means[a]) * (sides[b] - means[b])).sum())
            self.sums[a, b] += within + shifts[a] * shifts[b] * self.count * share
        self.count += label.size
        self.means = [old + shift * share for old, shift in zip(self.means, shifts, strict=True)]
        return self

    def correlation(self) -> float:
        spread = math.sqrt(self.sums[0, 0] * self.sums[1, 1])
        return self.sums[0, 1] / spread if spread else math.nan


@register
@alias("pearsonr")
class PearsonCorrelation(Averaged):
    """The correlation of predictions with labels: its mean over batches (`macro`), or over all values (`micro`)."""

    def __init__(
        self, name: str = "pearsonr", output_names: Names = None, label_names: Names = None, average: str = "macro"
    ) -> None:
        if average not in ("macro", "micro"):
            raise ValueError(f"average must be 'macro' or 'micro', not {average!r}")
        super().__init__(name, output_names, label_names)
        self.average = self._kwargs["average"] = average

    def update(self, labels: Any, preds: Any) -> None:
        for label, pred in host_pairs(labels, preds):
            if self.average == "macro":
                self._add(_Comoments().add(label, pred).correlation(), 1)
            else:
                self._add(0, 1)
                self.sum_metric = self._local.add(label, pred).correlation() * self.num_inst
                self.global_sum_metric = self._global.add(label, pred).correlation() * self.global_num_inst

    def reset(self) -> None:
        super().reset()
        self._local, self._global = _Comoments(), _Comoments()

    def reset_local(self) -> None:
        super().reset_local()
        self._local = _Comoments()
