"""`mx.model.FeedForward`: the interface before Module, as a layer over it."""

from __future__ import annotations

import logging

import numpy
from _arrays.engine import Any
from mxnet import io, model
from mxnet.module.base_module import DEFAULT_INITIALIZER
from mxnet.module.module import Module

_FIT_OPTIONS = """
    eval_data eval_metric epoch_end_callback batch_end_callback kvstore logger work_load_list eval_end_callback
    eval_batch_end_callback
""".split()


class FeedForward:
    """A symbol and its parameters. Further keywords are the optimizer's. Data is an iterator, or arrays."""

    def __init__(
        self,
        symbol: Any,
        ctx: Any = None,
        num_epoch: int | None = None,
        epoch_size: int | None = None,
        optimizer: Any = "sgd",
        initializer: Any = DEFAULT_INITIALIZER,
        numpy_batch_size: int = 128,
        arg_params: Any = None,
        aux_params: Any = None,
        allow_extra_params: bool = False,
        begin_epoch: int = 0,
        **kwargs: Any,
    ) -> None:
        self.symbol, self.ctx, self.optimizer, self.initializer, self.kwargs = (
            symbol,
            ctx,
            optimizer,
            initializer,
            kwargs,
        )
        self.num_epoch, self.begin_epoch, self.epoch_size = num_epoch, begin_epoch, epoch_size
        self.arg_params, self.aux_params, self.allow_extra_params = arg_params, aux_params, allow_extra_params
        self.numpy_batch_size = numpy_batch_size

    def _batches(self, X: Any, y: Any = None, is_train: bool = False) -> Any:
        if not hasattr(X, "shape"):
            return X
        if y is None and is_train:
            raise ValueError("FeedForward: to train on an array, give its labels as y")
        ending = "roll_over" if is_train else "pad"
        return io.NDArrayIter(
            X, y if y is None else y.reshape(-1), min(len(X), self.numpy_batch_size), is_train, ending
        )

    def _module(self, batches: Any, is_train: bool, **options: Any) -> Module:
        data, labels = [each[0] for each in batches.provide_data], batches.provide_label or None
        names = [name for name in self.symbol.list_arguments() if name.endswith("label")]
        module = Module(
            self.symbol, data, [each[0] for each in labels] if labels else names, context=self.ctx, **options
        )
        module.bind(batches.provide_data, labels, is_train)
        module.init_params(self.initializer, self.arg_params, self.aux_params, is_train, False, self.allow_extra_params)
        return module

    def fit(
        self,
        X: Any,
        y: Any = None,
        eval_data: Any = None,
        eval_metric: Any = "acc",
        epoch_end_callback: Any = None,
        batch_end_callback: Any = None,
        kvstore: Any = "local",
        logger: Any = None,
        work_load_list: Any = None,
        monitor: Any = None,
        eval_end_callback: Any = None,
        eval_batch_end_callback: Any = None,
    ) -> None:
        """Train up to `num_epoch`. `eval_data` may be a pair of arrays."""
        if self.num_epoch is None:
            raise ValueError("FeedForward: to train, give num_epoch")
        batches = self._batches(X, y, True)
        batches = io.ResizeIter(batches, self.epoch_size, False) if self.epoch_size else batches
        module = self._module(batches, True, logger=logger or logging, work_load_list=work_load_list)
        module.init_optimizer(kvstore, self.optimizer, self.kwargs)
        module._train(
            batches,
            self._batches(*eval_data) if isinstance(eval_data, (tuple, list)) else eval_data,
            (eval_metric, None),
            range(self.begin_epoch, self.num_epoch),
            (batch_end_callback, epoch_end_callback, eval_batch_end_callback, eval_end_callback),
            monitor,
        )
        self.arg_params, self.aux_params = module.get_params()

    def predict(self, X: Any, num_batch: int | None = None, return_data: bool = False, reset: bool = True) -> Any:
        """The outputs as NumPy arrays, and with `return_data` also the data and the labels."""
        batches = self._batches(X)
        rows = [
            [
                [array[: len(outputs[0])].asnumpy() for array in group or ()]
                for group in (outputs, batch.data, batch.label)
            ]
            for outputs, _, batch in self._module(batches, False).iter_predict(batches, num_batch, reset)
        ]
        groups = [[numpy.concatenate(parts) for parts in zip(*group, strict=True)] for group in zip(*rows, strict=True)]
        results = tuple(group[0] if len(group) == 1 else group for group in groups)
        return results if return_data else results[0]

    def score(
        self,
        X: Any,
        eval_metric: Any = "acc",
        num_batch: int | None = None,
        batch_end_callback: Any = None,
        reset: bool = True,
    ) -> Any:
        """The metric's value, or its values if it has several."""
        values = [
            value
            for _, value in self._module(X, False).score(X, eval_metric, num_batch, batch_end_callback, reset=reset)
        ]
        return values[0] if len(values) == 1 else values

    def save(self, prefix: Any, epoch: int | None = None, remove_amp_cast: bool = True) -> None:
        epoch = self.num_epoch or 0 if epoch is None else epoch
        model.save_checkpoint(prefix, epoch, self.symbol, self.arg_params, self.aux_params, remove_amp_cast)

    @staticmethod
    def load(prefix: Any, epoch: int, ctx: Any = None, **kwargs: Any) -> FeedForward:
        symbol, arguments, states = model.load_checkpoint(prefix, epoch)
        return FeedForward(symbol, ctx, arg_params=arguments, aux_params=states, begin_epoch=epoch, **kwargs)

    @staticmethod
    def create(symbol: Any, X: Any, y: Any = None, *args: Any, **kwargs: Any) -> FeedForward:
        """A trained model. It takes the arguments of the constructor, and by name those of `fit`."""
        options = {name: kwargs.pop(name) for name in _FIT_OPTIONS if name in kwargs}
        trained = FeedForward(symbol, *args, **kwargs)
        trained.fit(X, y, **options)
        return trained
