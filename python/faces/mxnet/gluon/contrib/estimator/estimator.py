"""The loops that train and evaluate, and tell handlers of each event."""

from __future__ import annotations

import copy
import logging
import sys
import warnings

from _arrays.engine import Any
from mxnet import metric
from mxnet.context import Context, cpu, gpu, num_gpus
from mxnet.gluon import Trainer
from mxnet.gluon import loss as losses
from mxnet.gluon.contrib.estimator import event_handler as handlers
from mxnet.gluon.contrib.estimator.batch_processor import BatchProcessor

__all__ = ["Estimator"]


def _checked(value: Any, kind: Any, name: str) -> Any:
    if not isinstance(value, kind):
        raise ValueError(f"Estimator: {name} must be a {kind.__name__}, not {type(value).__name__}")
    return value


class Estimator:
    """Trains `net` on pairs of data and labels: by default with SGD, on the first GPU if there is one."""

    def __init__(
        self,
        net: Any,
        loss: Any,
        train_metrics: Any = None,
        val_metrics: Any = None,
        initializer: Any = None,
        trainer: Any = None,
        context: Any = None,
        val_net: Any = None,
        val_loss: Any = None,
        batch_processor: Any = None,
    ) -> None:
        self.net, self.val_net = net, net if val_net is None else val_net
        self.loss, self.val_loss = (_checked(each, losses.Loss, "a loss") for each in (loss, val_loss or loss))
        usual = [metric.Accuracy()] * isinstance(loss, losses.SoftmaxCELoss)
        self.train_metrics = handlers.listed_metrics(train_metrics) or [
            *usual,
            metric.Loss(loss.name.rstrip("0123456789")),
        ]
        self.val_metrics = handlers.listed_metrics(val_metrics) or copy.deepcopy(self.train_metrics)
        for stage, metrics in (("training", self.train_metrics), ("validation", self.val_metrics)):
            for each in metrics:
                each.name = f"{stage} {each.name.removeprefix('training ')}"
        self.logger = logging.Logger("Estimator", logging.INFO)
        self.logger.addHandler(logging.StreamHandler(sys.stdout))
        contexts = context if isinstance(context, list) else [context or (gpu() if num_gpus() else cpu())]
        self.context = [_checked(each, Context, "a context") for each in contexts]
        if not all(parameter._ctx_list for parameter in net.collect_params().values()):
            net.initialize(initializer, self.context)
        elif initializer:
            warnings.warn("Estimator: the network is already initialized, so the initializer is not used", stacklevel=2)
        if trainer is None:
            warnings.warn("Estimator: no trainer is given, so it uses SGD at a rate of 0.001", stacklevel=2)
        self.trainer = _checked(
            trainer or Trainer(net.collect_params(), "sgd", {"learning_rate": 0.001}), Trainer, "trainer"
        )
        self.batch_processor = batch_processor or BatchProcessor()

    def evaluate(self, val_data: Any, batch_axis: int = 0, event_handlers: Any = None) -> None:
        """Measure `val_metrics` over the batches."""
        usual = [handlers.MetricHandler(self.val_metrics), handlers.LoggingHandler(metrics=self.val_metrics)]
        for each in self.val_metrics:
            each.reset()
        self._epoch(_in_order(event_handlers, usual), val_data, self.batch_processor.evaluate_batch, batch_axis)

    def fit(
        self,
        train_data: Any,
        val_data: Any = None,
        epochs: int | None = None,
        event_handlers: Any = None,
        batches: int | None = None,
        batch_axis: int = 0,
    ) -> None:
        """Train for a number of either `epochs` or `batches`. A given handler replaces the usual one of its kind."""
        if (not epochs) == (not batches):
            raise ValueError("fit: give either epochs or batches")
        self.max_epoch, self.max_batch, self.batch_axis = epochs, batches, batch_axis
        usual = [
            handlers.GradientUpdateHandler(),
            handlers.MetricHandler(self.train_metrics),
            *([] if val_data is None else [handlers.ValidationHandler(val_data, self.evaluate)]),
            handlers.LoggingHandler(metrics=self.train_metrics),
        ]
        listeners = _in_order([*_in_order(event_handlers, []), handlers.StoppingHandler()], usual)
        self._tell(listeners, "train_begin")
        while not self._epoch(listeners, train_data, self.batch_processor.fit_batch, batch_axis):
            pass
        self._tell(listeners, "train_end")

    def _epoch(self, listeners: list[Any], batches: Any, process: Any, batch_axis: int) -> bool:
        if hasattr(batches, "provide_data") or hasattr(batches, "shape"):
            raise ValueError(f"Estimator: give a DataLoader, not {type(batches).__name__}")
        self._tell(listeners, "epoch_begin")
        batch = None
        for batch in batches:
            self._tell(listeners, "batch_begin", batch=batch)
            _, label, pred, loss = process(self, batch, batch_axis)
            if self._tell(listeners, "batch_end", batch=batch, pred=pred, label=label, loss=loss):
                break
        if batch is None:
            raise ValueError("Estimator: there are no batches; give a DataLoader, which starts again for each epoch")
        return self._tell(listeners, "epoch_end")

    def _tell(self, listeners: list[Any], event: str, **details: Any) -> bool:
        """Whether any handler asks to stop."""
        answers = [getattr(each, event)(self, **details) for each in listeners if hasattr(each, event)]
        return any(answers)


def _in_order(given: Any, usual: list[Any]) -> list[Any]:
    listed = list(given) if isinstance(given, (list, tuple)) else [given] if given else []
    listed = [_checked(each, handlers.EventHandler, "a handler") for each in listed]
    listed += [each for each in usual if not any(isinstance(other, type(each)) for other in listed)]
    return sorted(listed, key=lambda each: each.priority)
