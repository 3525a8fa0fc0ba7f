"""`SequentialModule`: modules in a row, each on the outputs of the one before."""

from __future__ import annotations

import logging
from itertools import pairwise

from _arrays.engine import Any
from mxnet.io import DataBatch, DataDesc
from mxnet.module.base_module import DEFAULT_INITIALIZER, BaseModule


class SequentialModule(BaseModule):
    """The modules may be on different contexts. Their parameters need different names."""

    def __init__(self, logger: Any = logging) -> None:
        super().__init__(logger)
        self._modules: list[Any] = []
        self._labelled: list[Any] = []
        self._rewired: list[Any] = []

    def add(self, module: Any, take_labels: bool = False, auto_wiring: bool = False) -> SequentialModule:
        """With `auto_wiring`, its data need not have the names of the outputs before it."""
        self._modules.append(module)
        self._labelled += [module] * take_labels
        self._rewired += [module] * auto_wiring
        self.binded = self.params_initialized = self.optimizer_initialized = False
        return self

    def __getattr__(self, name: str) -> Any:
        if name in ("data_names", "data_shapes", "get_input_grads"):
            return getattr(self._modules[0], name)
        if name in ("output_names", "output_shapes", "get_outputs"):
            return getattr(self._modules[-1], name)
        raise AttributeError(f"SequentialModule has no attribute {name!r}")

    def bind(
        self,
        data_shapes: Any,
        label_shapes: Any = None,
        for_training: bool = True,
        inputs_need_grad: bool = False,
        force_rebind: bool = False,
        shared_module: None = None,
        grad_req: Any = "write",
    ) -> None:
        if self.binded and not force_rebind:
            return self.logger.warning("the module is already bound; see force_rebind")
        if shared_module is not None or not self._modules:
            raise AssertionError("a SequentialModule needs modules of its own, and cannot share another's parameters")
        for at, module in enumerate(self._modules):
            if module in self._rewired:
                pairs = zip(module.data_names, data_shapes, strict=True)
                data_shapes = [DataDesc(name, given[1], getattr(given, "dtype", "float32")) for name, given in pairs]
            labels, needs_grad = label_shapes if module in self._labelled else None, for_training and at > 0
            module.bind(data_shapes, labels, for_training, inputs_need_grad or needs_grad, force_rebind, None, grad_req)
            data_shapes = module.output_shapes
        self.binded, self.for_training, self.inputs_need_grad = True, for_training, inputs_need_grad
        self.label_shapes = label_shapes if self._labelled else None

    def init_params(
        self,
        initializer: Any = DEFAULT_INITIALIZER,
        arg_params: Any = None,
        aux_params: Any = None,
        allow_missing: bool = False,
        force_init: bool = False,
        allow_extra: bool = False,
    ) -> None:
        self._require(params=False)
        names = [name for module in self._modules for name in (*module._param_names, *module._aux_names)]
        if len(set(names)) != len(names):
            raise AssertionError(f"two modules have a parameter {max(names, key=names.count)!r}")
        extra = {*(arg_params or ()), *(aux_params or ())} - set(names)
        if extra and not allow_extra and initializer is None:
            raise ValueError(f"no module has the parameter {min(extra)!r}; see allow_extra")
        for module in self._modules:
            module.init_params(initializer, arg_params, aux_params, allow_missing, force_init, True)
        self.params_initialized = True

    def get_params(self) -> tuple[dict[str, Any], dict[str, Any]]:
        groups = zip(*(module.get_params() for module in self._modules), strict=True)
        arguments, states = ({name: array for part in group for name, array in part.items()} for group in groups)
        return arguments, states

    def init_optimizer(self, *args: Any, **kwargs: Any) -> None:
        """The arguments are those of Module's."""
        for module in self._modules:
            module.init_optimizer(*args, **kwargs)
        self.optimizer_initialized = True

    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        data = data_batch.data
        for module in self._modules:
            module.forward(DataBatch(data, getattr(data_batch, "label", None)), is_train)
            data = module.get_outputs()

    def backward(self, out_grads: Any = None) -> None:
        self._modules[-1].backward(out_grads)
        for later, module in pairwise(reversed(self._modules)):
            module.backward(later.get_input_grads())

    def update(self) -> None:
        for module in self._modules:
            module.update()

    def update_metric(self, eval_metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        for module in self._labelled:
            module.update_metric(eval_metric, labels, pre_sliced)

    def install_monitor(self, mon: Any) -> None:
        for module in self._modules:
            module.install_monitor(mon)
