"""Measures that add up over batches, from fetched arrays."""

from __future__ import annotations

import numpy as np
from _arrays.engine import Any
from _gradbook_unsupported import choice, missing_from

from .layers.metric_op import _area

__getattr__ = missing_from(__name__)


def _ratio(part: Any, whole: Any) -> Any:
    return part / whole if whole else 0.0


class MetricBase:
    """Its states are its attributes whose names have no leading underscore. `_states` are those that start at 0."""

    _states: tuple[str, ...] = ()

    def __init__(self, name: str | None = None) -> None:
        self._name = name or type(self).__name__
        vars(self).update(dict.fromkeys(self._states, 0))

    def __str__(self) -> str:
        return self._name

    def _add(self, *amounts: Any) -> None:
        vars(self).update({key: vars(self)[key] + amount for key, amount in zip(self._states, amounts, strict=True)})

    def get_config(self) -> dict[str, Any]:
        return {"name": self._name, "states": {key: value for key, value in vars(self).items() if key[0] != "_"}}

    def reset(self) -> None:
        for key, value in self.get_config()["states"].items():
            setattr(self, key, np.zeros_like(value) if hasattr(value, "dtype") else type(value)())

    def _totals(self) -> list[Any]:
        return [vars(self)[key] for key in self._states]


class CompositeMetric(MetricBase):
    def __init__(self, name: str | None = None) -> None:
        super().__init__(name)
        self._metrics: list[Any] = []

    def add_metric(self, metric: MetricBase) -> None:
        if not isinstance(metric, MetricBase):
            raise ValueError(f"add_metric takes a metric, not {type(metric).__name__}")
        self._metrics.append(metric)

    def update(self, preds: Any, labels: Any) -> None:
        for metric in self._metrics:
            metric.update(preds, labels)

    def reset(self) -> None:
        for metric in self._metrics:
            metric.reset()

    def eval(self) -> list[Any]:
        return [metric.eval() for metric in self._metrics]


class Precision(MetricBase):
    _states = ("tp", "fp")

    def update(self, preds: Any, labels: Any) -> None:
        guessed, true = np.rint(preds).ravel() == 1, np.ravel(labels) == 1
        self._add(
            int((guessed & true).sum()), int(((guessed if "fp" in self._states else true) & (guessed ^ true)).sum())
        )

    def eval(self) -> float:
        hits, misses = self._totals()
        return _ratio(hits, hits + misses)


class Recall(Precision):
    _states = ("tp", "fn")


class Accuracy(MetricBase):
    _states = ("value", "weight")

    def update(self, value: Any, weight: Any) -> None:
        if weight < 0:
            raise ValueError("the weight cannot be negative")
        self._add(value * weight, weight)

    def eval(self) -> Any:
        total, weight = self._totals()
        if not weight:
            raise ValueError("Accuracy has not been updated")
        return total / weight


class ChunkEvaluator(MetricBase):
    _states = ("num_infer_chunks", "num_label_chunks", "num_correct_chunks")

    def update(self, num_infer_chunks: Any, num_label_chunks: Any, num_correct_chunks: Any) -> None:
        self._add(num_infer_chunks, num_label_chunks, num_correct_chunks)

    def eval(self) -> tuple[Any, Any, Any]:
        """Precision, recall and F1."""
        inferred, labelled, correct = self._totals()
        return _ratio(correct, inferred), _ratio(correct, labelled), _ratio(2 * correct, inferred + labelled)


class EditDistance(MetricBase):
    _states = ("total_distance", "seq_num", "instance_error")

    def update(self, distances: Any, seq_num: Any) -> None:
        self._add(np.sum(distances), seq_num, seq_num - np.sum(distances == 0))

    def eval(self) -> tuple[Any, Any]:
        """The mean distance, and the share of sequences with an error."""
        total, count, errors = self._totals()
        if not count:
            raise ValueError("EditDistance has not been updated")
        return total / count, errors / count


class Auc(MetricBase):
    _states = ("positives", "negatives")

    def __init__(self, name: str, curve: str = "ROC", num_thresholds: int = 4095) -> None:
        super().__init__(name)
        choice("curve", curve, ["ROC"])
        self._add(*np.zeros((2, num_thresholds + 1), "int64"))
        self._count = num_thresholds

    def update(self, preds: Any, labels: Any) -> None:
        buckets, true = (preds[:, 1] * self._count).astype("int64"), np.ravel(labels) != 0
        self._add(*(np.bincount(buckets[chosen], minlength=self._count + 1) for chosen in (true, ~true)))

    def eval(self) -> float:
        return float(_area(*self._totals())[0])
