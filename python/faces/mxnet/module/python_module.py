"""Modules without parameters that are written in Python, for use in a SequentialModule."""

from __future__ import annotations

import logging

from _arrays.engine import Any
from _gradbook_unsupported import choice
from mxnet import ndarray
from mxnet.module.base_module import BaseModule


class PythonModule(BaseModule):
    """A subclass defines `_compute_output_shapes`, `forward`, `get_outputs`, `backward` and `get_input_grads`."""

    _compute_output_shapes: Any

    def __init__(self, data_names: Any, label_names: Any, output_names: Any, logger: Any = logging) -> None:
        super().__init__(logger)
        self.data_names, self.label_names, self.output_names = list(data_names), list(label_names or ()), output_names

    data_shapes = property(lambda self: self._data_shapes)
    label_shapes = property(lambda self: self._label_shapes)

    def bind(
        self,
        data_shapes: Any,
        label_shapes: Any = None,
        for_training: bool = True,
        inputs_need_grad: bool = False,
        force_rebind: bool = False,
        shared_module: None = None,
        grad_req: str = "write",
    ) -> None:
        if self.binded and not force_rebind:
            return self.logger.warning("the module is already bound; see force_rebind")
        choice("shared_module", shared_module, [None])
        choice("grad_req", grad_req, ["write"])
        if (names := [each[0] for each in data_shapes]) != self.data_names:
            raise AssertionError(f"the module takes {self.data_names}, not {names}")
        self._data_shapes, self._label_shapes = data_shapes, label_shapes
        self.binded, self.for_training, self.inputs_need_grad = True, for_training, inputs_need_grad
        self.output_shapes = self._compute_output_shapes()

    def get_params(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return {}, {}

    def init_params(self, *args: Any, **kwargs: Any) -> None:
        """There are no parameters to give values."""
        self.params_initialized = True

    def init_optimizer(self, *args: Any, **kwargs: Any) -> None:
        """There are no parameters to optimize."""
        self.optimizer_initialized = True

    def update(self) -> None:
        """There are no parameters to change."""

    def update_metric(self, eval_metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        choice("pre_sliced", pre_sliced, [False])
        if self._label_shapes is not None:
            eval_metric.update(labels, self.get_outputs())


class PythonLossModule(PythonModule):
    """Gives its scores on unchanged. Their gradient is `grad_func(scores, labels)`."""

    def __init__(
        self,
        name: str = "pyloss",
        data_names: Any = ("data",),
        label_names: Any = ("softmax_label",),
        logger: Any = logging,
        grad_func: Any = None,
    ) -> None:
        super().__init__(data_names, label_names, [f"{name}_output"], logger)
        self._grad_func = grad_func

    def _compute_output_shapes(self) -> list[Any]:
        return [(self.output_names[0], self._data_shapes[0][1])]

    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        self._scores = data_batch.data[0]
        if self.for_training if is_train is None else is_train:
            self._labels = data_batch.label[0]

    def get_outputs(self, merge_multi_context: bool = True) -> list[Any]:
        return [self._scores if merge_multi_context else [self._scores]]

    def backward(self, out_grads: None = None) -> None:
        choice("out_grads", out_grads, [None])
        self._backward_impl()

    def _backward_impl(self) -> None:
        if self._grad_func is None:
            raise NotImplementedError("PythonLossModule: give a grad_func, or define _backward_impl")
        self._scores_grad = ndarray.array(self._grad_func(self._scores, self._labels))

    def get_input_grads(self, merge_multi_context: bool = True) -> list[Any]:
        return [self._scores_grad if merge_multi_context else [self._scores_grad]]
