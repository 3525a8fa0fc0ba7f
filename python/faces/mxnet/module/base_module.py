"""The loops that every module has: `fit`, `score` and `predict`."""

from __future__ import annotations

import logging
import time
from itertools import islice

from _arrays.engine import Any
from mxnet import metric, ndarray
from mxnet.initializer import Uniform
from mxnet.io import DataBatch
from mxnet.model import BatchEndParam, read_params, write_params

DEFAULT_INITIALIZER = Uniform(0.01)
DEFAULT_OPTIONS = (("learning_rate", 0.01),)


def _call_each(callbacks: Any, *args: Any) -> None:
    for callback in [] if callbacks is None else callbacks if isinstance(callbacks, list) else [callbacks]:
        callback(*args)


class BaseModule:
    """A subclass defines `bind`, `init_params`, `get_params`, `init_optimizer`, `forward`, `backward`, `update`,
    `get_outputs` and `update_metric`.
    """

    bind: Any
    init_params: Any
    get_params: Any
    init_optimizer: Any
    forward: Any
    backward: Any
    update: Any
    get_outputs: Any
    update_metric: Any
    install_monitor: Any
    _param_names: Any = ()
    _aux_names: Any = ()

    def __init__(self, logger: Any = logging) -> None:
        self.logger = logger
        self.binded = self.for_training = self.inputs_need_grad = False
        self.params_initialized = self.optimizer_initialized = False
        self._symbol: Any = None

    @property
    def symbol(self) -> Any:
        return self._symbol

    def _require(self, params: bool = True, optimizer: bool = False) -> None:
        steps = {"bind": self.binded, "init_params": self.params_initialized or not params}
        for step, is_done in (steps | {"init_optimizer": self.optimizer_initialized or not optimizer}).items():
            if not is_done:
                raise AssertionError(f"call the module's {step} first")

    def prepare(self, data_batch: Any, sparse_row_id_fn: Any = None) -> None:
        """Get ready for a batch. Every row of a sparse parameter is always at hand, so none needs fetching."""

    def forward_backward(self, data_batch: Any) -> None:
        self.forward(data_batch, is_train=True)
        self.backward()

    def _measure(self, eval_metric: Any, batch: Any) -> None:
        if isinstance(batch, list):
            self.update_metric(eval_metric, [part.label for part in batch], pre_sliced=True)
        else:
            self.update_metric(eval_metric, batch.label)

    def _evaluated(self, batches: Any, limit: int | None, reset: bool, sparse_row_id_fn: Any) -> Any:
        """Each batch with its number, after its forward pass."""
        self._require()
        if reset:
            batches.reset()
        for number, batch in enumerate(islice(batches, limit)):
            self.prepare(batch, sparse_row_id_fn=sparse_row_id_fn)
            self.forward(batch, is_train=False)
            yield number, batch

    def score(
        self,
        eval_data: Any,
        eval_metric: Any,
        num_batch: int | None = None,
        batch_end_callback: Any = None,
        score_end_callback: Any = None,
        reset: bool = True,
        epoch: int = 0,
        sparse_row_id_fn: Any = None,
    ) -> list[tuple[str, float]]:
        """The names and values of a metric, over all batches or the first `num_batch`."""
        eval_metric, nbatch = metric.create(eval_metric), -1
        eval_metric.reset()
        for nbatch, eval_batch in self._evaluated(eval_data, num_batch, reset, sparse_row_id_fn):
            self._measure(eval_metric, eval_batch)
            if batch_end_callback is not None:
                _call_each(batch_end_callback, BatchEndParam(epoch, nbatch, eval_metric, locals()))
        _call_each(score_end_callback, BatchEndParam(epoch, nbatch + 1, eval_metric, locals()))
        return eval_metric.get_name_value()

    def iter_predict(
        self, eval_data: Any, num_batch: int | None = None, reset: bool = True, sparse_row_id_fn: Any = None
    ) -> Any:
        """For each batch: its outputs without the padding, its number, and itself."""
        for number, batch in self._evaluated(eval_data, num_batch, reset, sparse_row_id_fn):
            yield [output[: len(output) - (batch.pad or 0)].copy() for output in self.get_outputs()], number, batch

    def predict(
        self,
        eval_data: Any,
        num_batch: int | None = None,
        merge_batches: bool = True,
        reset: bool = True,
        always_output_list: bool = False,
        sparse_row_id_fn: Any = None,
    ) -> Any:
        """The outputs for an array, or for an iterator's batches: joined, or else as a list for each batch."""
        if hasattr(eval_data, "shape"):
            self.forward(DataBatch([eval_data]), is_train=False)
            outputs = [output.copy() for output in self.get_outputs()]
            return outputs if always_output_list else outputs[0]
        batches = [outputs for outputs, _, _ in self.iter_predict(eval_data, num_batch, reset, sparse_row_id_fn)]
        if not (batches and merge_batches):
            return batches
        joined = [ndarray.concat(*parts, dim=0) for parts in zip(*batches, strict=True)]
        return joined[0] if len(joined) == 1 and not always_output_list else joined

    def fit(
        self,
        train_data: Any,
        eval_data: Any = None,
        eval_metric: Any = "acc",
        epoch_end_callback: Any = None,
        batch_end_callback: Any = None,
        kvstore: Any = "local",
        optimizer: Any = "sgd",
        optimizer_params: Any = DEFAULT_OPTIONS,
        eval_end_callback: Any = None,
        eval_batch_end_callback: Any = None,
        initializer: Any = DEFAULT_INITIALIZER,
        arg_params: Any = None,
        aux_params: Any = None,
        allow_missing: bool = False,
        force_rebind: bool = False,
        force_init: bool = False,
        begin_epoch: int = 0,
        num_epoch: int | None = None,
        validation_metric: Any = None,
        monitor: Any = None,
        sparse_row_id_fn: Any = None,
    ) -> None:
        """Bind, initialize what is not initialized yet, and train from `begin_epoch` up to `num_epoch`."""
        if num_epoch is None:
            raise AssertionError("fit: give num_epoch")
        self.bind(train_data.provide_data, train_data.provide_label, for_training=True, force_rebind=force_rebind)
        self.init_params(initializer, arg_params, aux_params, allow_missing=allow_missing, force_init=force_init)
        self.init_optimizer(kvstore=kvstore, optimizer=optimizer, optimizer_params=optimizer_params)
        callbacks = batch_end_callback, epoch_end_callback, eval_batch_end_callback, eval_end_callback
        metrics = eval_metric, validation_metric
        self._train(train_data, eval_data, metrics, range(begin_epoch, num_epoch), callbacks, monitor, sparse_row_id_fn)

    def _train(
        self,
        train_data: Any,
        eval_data: Any,
        metrics: Any,
        epochs: range,
        callbacks: Any,
        monitor: Any,
        sparse_row_id_fn: Any = None,
    ) -> None:
        batch_end_callback, epoch_end_callback, each_scored, all_scored = callbacks
        eval_metric = metric.create(metrics[0])
        if monitor is not None:
            self.install_monitor(monitor)
        for epoch in epochs:
            start = time.perf_counter()
            eval_metric.reset()
            for nbatch, data_batch in enumerate(train_data):
                self.prepare(data_batch, sparse_row_id_fn=sparse_row_id_fn)
                if monitor is not None:
                    monitor.tic()
                self.forward_backward(data_batch)
                self.update()
                self._measure(eval_metric, data_batch)
                if monitor is not None:
                    monitor.toc_print()
                if batch_end_callback is not None:
                    _call_each(batch_end_callback, BatchEndParam(epoch, nbatch, eval_metric, locals()))
            for name, value in eval_metric.get_global_name_value():
                self.logger.info("Epoch[%d] Train-%s=%f", epoch, name, value)
            self.logger.info("Epoch[%d] Time cost=%.3f", epoch, time.perf_counter() - start)
            # This averages the auxiliary states of all contexts.
            params = self.get_params()
            self.set_params(*params)
            _call_each(epoch_end_callback, epoch, self.symbol, *params)
            if eval_data is not None:
                for name, value in self.score(
                    eval_data, metrics[1] or eval_metric, None, each_scored, all_scored, epoch=epoch
                ):
                    self.logger.info("Epoch[%d] Validation-%s=%f", epoch, name, value)
            train_data.reset()

    def set_params(
        self,
        arg_params: Any,
        aux_params: Any,
        allow_missing: bool = False,
        force_init: bool = True,
        allow_extra: bool = False,
    ) -> None:
        """Give the parameters these values. If any does not fit, none changes."""
        self.init_params(None, arg_params, aux_params, allow_missing, force_init, allow_extra)

    def save_params(self, fname: Any) -> None:
        write_params(fname, *self.get_params())

    def load_params(self, fname: Any) -> None:
        self.set_params(*read_params(fname))
