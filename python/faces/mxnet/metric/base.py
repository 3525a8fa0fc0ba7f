"""What all metrics share, and those that wrap other metrics, functions and losses."""

from __future__ import annotations

from _arrays.engine import NUMPY, ops
from mxnet._catalog import Catalog
from mxnet._dialects import as_array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any

    Names = Sequence[str] | None


def check_label_shapes(labels: Any, preds: Any, wrap: bool = False, shape: bool = False) -> tuple[Any, Any]:
    """Check that the two have one length, or one `shape`. With `wrap`, a lone array comes back in a list."""
    sizes = [each.shape if shape else len(each) for each in (labels, preds)]
    if sizes[0] != sizes[1]:
        raise ValueError(f"the labels have shape {sizes[0]}, but the predictions {sizes[1]}")
    return (_listed(labels), _listed(preds)) if wrap else (labels, preds)


def _listed(arrays: Any) -> Any:
    return [arrays] if hasattr(arrays, "_device") else arrays


def host_pairs(labels: Any, preds: Any) -> Iterator[tuple[Any, Any]]:
    """Each array of labels with its predictions, as NumPy arrays."""
    for label, pred in zip(*check_label_shapes(_listed(labels), _listed(preds)), strict=True):
        yield as_array(label, NUMPY), as_array(pred, NUMPY)


class EvalMetric:
    """The base class. A subclass's `update` adds to `sum_metric` and `num_inst`, whose ratio is the score.

    The `global_` totals are kept by `reset_local`, which starts a new stretch within an epoch.
    """

    def __init__(self, name: str, output_names: Names = None, label_names: Names = None, **kwargs: Any) -> None:
        self.name, self.output_names, self.label_names = str(name), output_names, label_names
        self._has_global_stats, self._kwargs = kwargs.pop("has_global_stats", False), kwargs
        self.reset()

    def __str__(self) -> str:
        return f"EvalMetric: {dict(self.get_name_value())}"

    def get_config(self) -> dict[str, Any]:
        """The keywords from which `create` makes such a metric."""
        names = {"name": self.name, "output_names": self.output_names, "label_names": self.label_names}
        return self._kwargs | {"metric": type(self).__name__} | names

    def update(self, labels: Any, preds: Any) -> None:
        """Count a batch, given as two arrays or two lists of them."""
        raise NotImplementedError(f"{type(self).__name__} must define update")

    def update_dict(self, label: dict[str, Any], pred: dict[str, Any]) -> None:
        """`update` with the arrays that `label_names` and `output_names` choose, or with all."""
        self.update(list(_chosen(label, self.label_names).values()), list(_chosen(pred, self.output_names).values()))

    def _add(self, total: Any, count: int) -> None:
        self.sum_metric += float(total)
        self.global_sum_metric += float(total)
        self.num_inst += count
        self.global_num_inst += count

    def reset(self) -> None:
        self.num_inst = self.global_num_inst = 0
        self.sum_metric = self.global_sum_metric = 0.0

    def reset_local(self) -> None:
        self.num_inst, self.sum_metric = 0, 0.0

    def _score(self, total: float, count: int) -> float:
        return total / count if count else float("nan")

    def get(self) -> tuple[Any, Any]:
        """The name and the score."""
        return self.name, self._score(self.sum_metric, self.num_inst)

    def get_global(self) -> tuple[Any, Any]:
        """As `get`, since the last `reset`."""
        if not self._has_global_stats:
            return self.get()
        return self.name, self._score(self.global_sum_metric, self.global_num_inst)

    def get_name_value(self) -> list[tuple[str, Any]]:
        return _paired(*self.get())

    def get_global_name_value(self) -> list[tuple[str, Any]]:
        return _paired(*self.get_global())


def _chosen(arrays: dict[str, Any], names: Names) -> dict[str, Any]:
    return arrays if names is None else {name: arrays[name] for name in names}


def _paired(names: Any, values: Any) -> list[tuple[str, Any]]:
    return list(zip(names, values, strict=True)) if isinstance(names, list) else [(names, values)]


_catalog = Catalog(EvalMetric, "metric")
register, alias = _catalog.register, _catalog.alias


def create(metric: Any, *args: Any, **kwargs: Any) -> EvalMetric:
    """A metric from its name or configuration, a function of labels and predictions, or a list of these."""
    if isinstance(metric, list):
        return CompositeEvalMetric([create(each, *args, **kwargs) for each in metric])
    return CustomMetric(metric, *args, **kwargs) if callable(metric) else _catalog.create(metric, *args, **kwargs)


@register
@alias("composite")
class CompositeEvalMetric(EvalMetric):
    """Several metrics, updated together."""

    def __init__(
        self, metrics: Any = None, name: str = "composite", output_names: Names = None, label_names: Names = None
    ) -> None:
        self.metrics = [create(metric) for metric in metrics or ()]
        self.name, self.output_names, self.label_names, self._kwargs = name, output_names, label_names, {}

    def add(self, metric: Any) -> None:
        self.metrics.append(create(metric))

    def get_metric(self, index: int) -> EvalMetric:
        return self.metrics[index]

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"metrics": [metric.get_config() for metric in self.metrics]}

    def update(self, labels: Any, preds: Any) -> None:
        for metric in self.metrics:
            metric.update(labels, preds)

    def update_dict(self, label: dict[str, Any], pred: dict[str, Any]) -> None:
        for metric in self.metrics:
            metric.update_dict(_chosen(label, self.label_names), _chosen(pred, self.output_names))

    def reset(self) -> None:
        for metric in self.metrics:
            metric.reset()

    def reset_local(self) -> None:
        for metric in self.metrics:
            metric.reset_local()

    def get(self) -> tuple[Any, Any]:
        return _unzipped([pair for metric in self.metrics for pair in metric.get_name_value()])

    def get_global(self) -> tuple[Any, Any]:
        return _unzipped([pair for metric in self.metrics for pair in metric.get_global_name_value()])


def _unzipped(pairs: list[tuple[str, Any]]) -> tuple[list[str], list[Any]]:
    return [name for name, _ in pairs], [value for _, value in pairs]


class Averaged(EvalMetric):
    """A metric that `_measure` defines, for one array of labels and one of predictions."""

    _default_name: str

    def __init__(self, name: str | None = None, output_names: Names = None, label_names: Names = None) -> None:
        super().__init__(name or self._default_name, output_names, label_names, has_global_stats=True)

    def _measure(self, label: Any, pred: Any) -> tuple[Any, int]:
        """What to add to the total and to the count."""
        raise NotImplementedError

    def update(self, labels: Any, preds: Any) -> None:
        for label, pred in host_pairs(labels, preds):
            self._add(*self._measure(label, pred))


@register
class Loss(Averaged):
    """The mean of the predictions, which are losses. It uses no labels."""

    _default_name = "loss"

    def update(self, labels: Any, preds: Any) -> None:
        for pred in _listed(preds):
            self._add(ops.sum(as_array(pred, NUMPY, "float64"), None, False), pred.size)


@register
class Torch(Loss):
    """Loss under another name."""

    _default_name = "torch"


@register
class Caffe(Loss):
    """Loss under another name."""

    _default_name = "caffe"


@register
class CustomMetric(Averaged):
    """The mean of `feval(label, pred)`, which takes NumPy arrays and gives a score, or a total and a count."""

    def __init__(
        self,
        feval: Callable[[Any, Any], Any],
        name: str | None = None,
        allow_extra_outputs: bool = False,
        output_names: Names = None,
        label_names: Names = None,
    ) -> None:
        name = name or feval.__name__
        super().__init__(f"custom({name})" if name == "<lambda>" else name, output_names, label_names)
        self._feval, self._allow_extra_outputs = feval, allow_extra_outputs

    def update(self, labels: Any, preds: Any) -> None:
        super().update(labels, _listed(preds)[: len(_listed(labels))] if self._allow_extra_outputs else preds)

    def _measure(self, label: Any, pred: Any) -> tuple[Any, int]:
        result = self._feval(label, pred)
        return result if isinstance(result, tuple) else (result, 1)

    def get_config(self) -> dict[str, Any]:
        raise NotImplementedError("a CustomMetric holds a function, so it has no configuration")


def np(
    numpy_feval: Callable[[Any, Any], Any], name: str | None = None, allow_extra_outputs: bool = False
) -> CustomMetric:
    """A CustomMetric."""
    return CustomMetric(numpy_feval, name, allow_extra_outputs)
