"""Handlers of an Estimator's events. They are called by rising `priority`, and one that gives True stops the loop."""

from __future__ import annotations

import math
import os
import re
import time

from _arrays.engine import Any
from _gradbook_unsupported import choice
from mxnet import metric

__all__ = [
    "BatchBegin", "BatchEnd", "CheckpointHandler", "EarlyStoppingHandler", "EpochBegin", "EpochEnd",
    "GradientUpdateHandler", "LoggingHandler", "MetricHandler", "StoppingHandler", "TrainBegin", "TrainEnd",
    "ValidationHandler",
]  # fmt: skip


def listed_metrics(given: Any) -> list[Any]:
    given = given.metrics if isinstance(given, metric.CompositeEvalMetric) else given
    if isinstance(given, (list, tuple)):
        return [each for part in given for each in listed_metrics(part)]
    if given is not None and not isinstance(given, metric.EvalMetric):
        raise ValueError(f"expected metrics, not {type(given).__name__}")
    return [] if given is None else [given]


class EventHandler:
    priority: float = 0


class TrainBegin(EventHandler):
    def train_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> Any:
        """Before the first epoch."""


class TrainEnd(EventHandler):
    def train_end(self, estimator: Any, *args: Any, **kwargs: Any) -> Any:
        """After the last epoch."""


class EpochBegin(EventHandler):
    def epoch_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> Any:
        """Before each epoch."""


class EpochEnd(EventHandler):
    def epoch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> Any:
        """After each epoch."""


class BatchBegin(EventHandler):
    def batch_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> Any:
        """The keyword is `batch`."""


class BatchEnd(EventHandler):
    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> Any:
        """The keywords are `batch`, `pred`, `label` and `loss`."""


class _Periodic(TrainBegin, BatchEnd, EpochEnd):
    """Calls `_act` after every `epoch_period` epochs and every `batch_period` batches."""

    epoch_period: int | None = None
    batch_period: int | None = None
    current_epoch = current_batch = 0
    _act: Any

    def train_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self.current_epoch = self.current_batch = 0

    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> Any:
        if self.batch_period and (self.current_batch + 1) % self.batch_period == 0:
            self._act(estimator)
        self.current_batch += 1

    def epoch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> Any:
        if self.epoch_period and (self.current_epoch + 1) % self.epoch_period == 0:
            self._act(estimator)
        self.current_epoch += 1


class StoppingHandler(_Periodic):
    """Stops at its own limits, or else at those of `fit`."""

    def __init__(self, max_epoch: int | None = None, max_batch: int | None = None) -> None:
        self.max_epoch, self.max_batch = max_epoch, max_batch

    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> bool:
        super().batch_end(estimator)
        return self.current_batch == (self.max_batch or estimator.max_batch)

    def epoch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> bool:
        super().epoch_end(estimator)
        limits = self.max_epoch or estimator.max_epoch, self.max_batch or estimator.max_batch
        return self.current_epoch == limits[0] or self.current_batch == limits[1]


class ValidationHandler(_Periodic):
    """Calls `eval_fn`, such as the estimator's `evaluate`."""

    def __init__(
        self,
        val_data: Any,
        eval_fn: Any,
        epoch_period: int | None = 1,
        batch_period: int | None = None,
        priority: float = -1000,
        event_handlers: Any = None,
    ) -> None:
        self.val_data, self.eval_fn, self.event_handlers = val_data, eval_fn, event_handlers
        self.epoch_period, self.batch_period, self.priority = epoch_period, batch_period, priority

    def _act(self, estimator: Any) -> None:
        self.eval_fn(val_data=self.val_data, batch_axis=estimator.batch_axis, event_handlers=self.event_handlers)


class GradientUpdateHandler(BatchEnd):
    """Takes the trainer's step."""

    def __init__(self, priority: float = -2000) -> None:
        self.priority = priority

    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        loss = kwargs["loss"]
        estimator.trainer.step(sum(map(len, loss)) if isinstance(loss, list) else len(loss))


class MetricHandler(EpochBegin, BatchEnd):
    """Keeps metrics over each epoch."""

    def __init__(self, metrics: Any, priority: float = -1000) -> None:
        self.metrics, self.priority = listed_metrics(metrics), priority

    def epoch_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        for each in self.metrics:
            each.reset()

    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        for each in self.metrics:
            each.update(kwargs["label"], kwargs["loss" if isinstance(each, metric.Loss) else "pred"])


class LoggingHandler(TrainBegin, TrainEnd, EpochBegin, EpochEnd, BatchEnd):
    """Logs metrics after each epoch, and if `log_interval` is a number, after every so many batches."""

    def __init__(self, log_interval: Any = "epoch", metrics: Any = None, priority: float = math.inf) -> None:
        self.log_interval = (
            log_interval if isinstance(log_interval, int) else choice("log_interval", log_interval, ["epoch"])
        )
        self.metrics, self.priority = listed_metrics(metrics), priority
        self.current_epoch = self.batch_index = 0

    def _log(self, estimator: Any, message: str) -> None:
        values = ("{}: {:.4f}".format(*each.get()) for each in self.metrics)
        estimator.logger.info(", ".join([message, *values]))

    def train_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self.current_epoch, self._train_start = 0, time.monotonic()
        length = f"{estimator.max_epoch} epochs" if estimator.max_epoch else f"{estimator.max_batch} batches"
        estimator.logger.info(f"Training for {length} with {type(estimator.trainer.optimizer).__name__}")

    def train_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self._log(estimator, f"Trained for {self.current_epoch} epochs in {time.monotonic() - self._train_start:.1f}s")

    def epoch_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self._epoch_start = time.monotonic()

    def batch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        if self.log_interval != "epoch" and self.batch_index % self.log_interval == 0:
            self._log(estimator, f"[Epoch {self.current_epoch}][Batch {self.batch_index}]")
        self.batch_index += 1

    def epoch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        stage = f"[Epoch {self.current_epoch}]" if hasattr(self, "_train_start") else "Validation"
        self._log(estimator, f"{stage} finished in {time.monotonic() - self._epoch_start:.3f}s")
        self.current_epoch, self.batch_index = self.current_epoch + 1, 0


class _Record:
    """A metric's best value. In `auto` mode, more is better for accuracies and F1, and less for all else."""

    def __init__(self, monitor: Any, mode: str, best: float | None = None) -> None:
        if not isinstance(monitor, metric.EvalMetric) or isinstance(monitor, metric.CompositeEvalMetric):
            raise ValueError(f"monitor must be one metric, not {type(monitor).__name__}")
        rises = any(word in monitor.name.lower() for word in ("acc", "f1"))
        self._monitor, self._sign = (
            monitor,
            {"auto": 1 if rises else -1, "max": 1, "min": -1}[choice("mode", mode, ("auto", "max", "min"))],
        )
        self.best = -self._sign * math.inf if best is None else best

    def is_beaten(self, margin: float = 0) -> bool:
        value = self._monitor.get()[1]
        is_better = self._sign * (value - self.best) > margin
        self.best = value if is_better else self.best
        return is_better


class EarlyStoppingHandler(TrainBegin, EpochEnd):
    """Stops when `monitor` has not beaten its best, or `baseline`, by over `min_delta` for `patience` epochs."""

    def __init__(
        self, monitor: Any, min_delta: float = 0, patience: int = 0, mode: str = "auto", baseline: float | None = None
    ) -> None:
        self.monitor, self.min_delta, self.patience, self._start = monitor, min_delta, patience, (mode, baseline)
        self.train_begin(None)

    def train_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        self._record = _Record(self.monitor, *self._start)
        self.wait = self.current_epoch = self.stopped_epoch = 0

    def epoch_end(self, estimator: Any, *args: Any, **kwargs: Any) -> bool:
        self.wait = 0 if self._record.is_beaten(self.min_delta) else self.wait + 1
        if is_stalled := self.wait >= max(self.patience, 1):
            estimator.logger.info(f"Stopping early, since {self.monitor.name} does not improve")
            self.stopped_epoch = self.current_epoch
        self.current_epoch += 1
        return is_stalled


class CheckpointHandler(_Periodic):
    """Saves `PREFIX-epochEbatchB.params` and `.states`, keeping the last `max_checkpoints`, and any `PREFIX-best`."""

    def __init__(
        self,
        model_dir: Any,
        model_prefix: str = "model",
        monitor: Any = None,
        verbose: int = 0,
        save_best: bool = False,
        mode: str = "auto",
        epoch_period: int | None = 1,
        batch_period: int | None = None,
        max_checkpoints: int = 5,
        resume_from_checkpoint: bool = False,
    ) -> None:
        os.makedirs(model_dir, exist_ok=True)
        self.model_dir, self.model_prefix, self.verbose = model_dir, model_prefix, verbose
        self.epoch_period, self.batch_period, self.max_checkpoints = epoch_period, batch_period, max_checkpoints
        self._record, self._resumes = _Record(monitor, mode) if save_best else None, resume_from_checkpoint
        self.saved_checkpoints: list[str] = []

    def _path(self, ending: str) -> str:
        return os.path.join(self.model_dir, f"{self.model_prefix}-{ending}")

    def train_begin(self, estimator: Any, *args: Any, **kwargs: Any) -> None:
        super().train_begin(estimator)
        pattern = re.compile(rf"{re.escape(self.model_prefix)}-epoch(\d+)batch(\d+)\.states")
        found = [(int(each[1]), int(each[2])) for each in map(pattern.fullmatch, os.listdir(self.model_dir)) if each]
        if not (self._resumes and found):
            return
        epoch, batch = max(found)
        # A save at the end of an epoch has counted its last batch already.
        self.current_epoch, self.current_batch = epoch + 1, batch + bool(self.batch_period)
        limit, done = ("max_epoch", self.current_epoch) if estimator.max_epoch else ("max_batch", self.current_batch)
        if getattr(estimator, limit) <= done:
            raise ValueError(
                f"the checkpoint in {self.model_dir} has already reached {limit}={getattr(estimator, limit)}"
            )
        estimator.net.load_parameters(self._path(f"epoch{epoch}batch{batch}.params"), estimator.context)
        estimator.trainer.load_states(self._path(f"epoch{epoch}batch{batch}.states"))
        setattr(estimator, limit, getattr(estimator, limit) - done)
        estimator.logger.info(f"Resuming from epoch {epoch}, batch {batch}")

    def _act(self, estimator: Any) -> None:
        name = f"epoch{self.current_epoch}batch{self.current_batch}"
        if getattr(estimator.net, "_input_form", None) is not None:
            from mxnet.gluon._symbolic import graph_of

            graph_of(estimator.net).save(self._path("symbol.json"))
        for ending in [name] + ["best"] * bool(self._record and self._record.is_beaten()):
            estimator.net.save_parameters(self._path(f"{ending}.params"))
            estimator.trainer.save_states(self._path(f"{ending}.states"))
            if self.verbose:
                estimator.logger.info(f"Saved {self._path(ending)}")
        self.saved_checkpoints.append(name)
        if len(self.saved_checkpoints) > self.max_checkpoints:
            oldest = self.saved_checkpoints.pop(0)
            for kind in ("states", "params"):
                os.remove(self._path(f"{oldest}.{kind}"))
