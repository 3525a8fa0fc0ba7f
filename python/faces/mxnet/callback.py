"""What `Module.fit` can call after each batch or epoch. Reports go to `logging`, at the level INFO."""

from __future__ import annotations

import logging
import math
import time

from _arrays.engine import Any
from _gradbook_unsupported import missing_from
from mxnet.model import save_checkpoint

__getattr__ = missing_from(__name__)


def _every(period: int, save: Any) -> Any:
    def callback(epoch: int, symbol: Any = None, arg_params: Any = None, aux_params: Any = None) -> None:
        if (epoch + 1) % max(int(period), 1) == 0:
            save(epoch + 1, symbol, arg_params, aux_params)

    return callback


def do_checkpoint(prefix: Any, period: int = 1) -> Any:
    """An epoch's callback that saves a checkpoint every `period` epochs."""
    return _every(period, lambda *parts: save_checkpoint(prefix, *parts))


def module_checkpoint(mod: Any, prefix: Any, period: int = 1, save_optimizer_states: bool = False) -> Any:
    """As `do_checkpoint`, through the module, which can save its optimizer's states too."""
    return _every(period, lambda epoch, *_: mod.save_checkpoint(prefix, epoch, save_optimizer_states))


def _scores(param: Any) -> list[tuple[str, float]]:
    return [] if param.eval_metric is None else param.eval_metric.get_name_value()


def log_train_metric(period: int, auto_reset: bool = False) -> Any:
    """A batch's callback that reports the metric every `period` batches."""

    def callback(param: Any) -> None:
        if param.nbatch % period == 0 and param.eval_metric is not None:
            for name, value in _scores(param):
                logging.info("Iter[%d] Batch[%d] Train-%s=%f", param.epoch, param.nbatch, name, value)
            if auto_reset:
                param.eval_metric.reset_local()

    return callback


class Speedometer:
    """Reports the samples a second and the metric every `frequent` batches. `auto_reset` then restarts the metric."""

    def __init__(self, batch_size: int, frequent: int = 50, auto_reset: bool = True) -> None:
        self.batch_size, self.frequent, self.auto_reset = batch_size, frequent, auto_reset
        self._since, self._last_batch = 0.0, math.inf

    def __call__(self, param: Any) -> None:
        is_first, self._last_batch = param.nbatch < self._last_batch, param.nbatch
        if not is_first and param.nbatch % self.frequent:
            return
        if not is_first:
            scores = "".join(f"\t{name}={value:f}" for name, value in _scores(param))
            speed = self.frequent * self.batch_size / max(time.perf_counter() - self._since, 1e-9)
            start = param.nbatch - self.frequent if self.auto_reset else 0
            logging.info(
                "Epoch[%d] Batch [%d-%d]\tSpeed: %.2f samples/sec%s", param.epoch, start, param.nbatch, speed, scores
            )
            if self.auto_reset and param.eval_metric is not None:
                param.eval_metric.reset_local()
        self._since = time.perf_counter()


class ProgressBar:
    """Reports how far an epoch of `total` batches has come."""

    def __init__(self, total: int, length: int = 80) -> None:
        self.total, self.bar_len = total, length

    def __call__(self, param: Any) -> None:
        share = param.nbatch / self.total
        logging.info(
            "[%s] %d%%\r", ("=" * round(share * self.bar_len)).ljust(self.bar_len, "-"), math.ceil(100 * share)
        )


class LogValidationMetricsCallback:
    """Reports the metric at the end of an evaluation."""

    def __call__(self, param: Any) -> None:
        for name, value in _scores(param):
            logging.info("Epoch[%d] Validation-%s=%f", param.epoch, name, value)
