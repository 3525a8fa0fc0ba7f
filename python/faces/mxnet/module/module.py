"""`Module`: one symbol, bound on one or more contexts."""

from __future__ import annotations

import logging
import warnings

from _arrays.engine import Any
from mxnet import model
from mxnet.context import Context, cpu
from mxnet.executor import requests_by_name, write
from mxnet.io import DataDesc
from mxnet.module import _parameters
from mxnet.module._replicas import Replicas, merged
from mxnet.module._training import Training
from mxnet.module.base_module import DEFAULT_INITIALIZER, DEFAULT_OPTIONS, BaseModule


def _described(shapes: Any) -> list[DataDesc]:
    found = [each if isinstance(each, DataDesc) else DataDesc(*each) for each in shapes or ()]
    for name, shape in found:
        if not isinstance(shape, (tuple, list)):
            raise TypeError(f"the shape of {name!r} must be a tuple, not {type(shape).__name__}")
    return found


def _places(group2ctxs: Any, count: int) -> list[Any]:
    """Each replica's context for each `ctx_group`."""
    if isinstance(group2ctxs, list):
        places = group2ctxs
    else:
        lists = {group: [ctx] if isinstance(ctx, Context) else ctx for group, ctx in (group2ctxs or {}).items()}
        columns = [each * count if len(each) == 1 else each for each in lists.values()]
        places = [dict(zip(lists, row, strict=True)) for row in zip(*columns, strict=True)] or [None] * count
    if len(places) != count:
        raise AssertionError(f"group2ctxs must have one entry for each of the {count} contexts")
    return places


class Module(BaseModule):
    """A symbol's arguments are data, labels, states or parameters. Several contexts share each batch."""

    def __init__(
        self,
        symbol: Any,
        data_names: Any = ("data",),
        label_names: Any = ("softmax_label",),
        logger: Any = logging,
        context: Any = None,
        work_load_list: Any = None,
        fixed_param_names: Any = None,
        state_names: Any = None,
        group2ctxs: Any = None,
        compression_params: Any = None,
    ) -> None:
        super().__init__(logger)
        if compression_params:
            raise NotImplementedError("Module: compression_params is not supported by gradbook")
        self._symbol = symbol.as_nd_ndarray()
        self._context = [context or cpu()] if context is None or isinstance(context, Context) else list(context)
        self._workload, self._places = (
            work_load_list or [1] * len(self._context),
            _places(group2ctxs, len(self._context)),
        )
        if len(self._workload) != len(self._context):
            raise AssertionError("work_load_list must have one number for each context")
        self.data_names, self.label_names = list(data_names or ()), list(label_names or ())
        self._state_names, self._fixed_names = list(state_names or ()), list(fixed_param_names or ())
        arguments = symbol.list_arguments()
        for name in self.data_names + self._state_names + self._fixed_names + self.label_names:
            if name not in arguments:
                message = f"the symbol has no argument {name!r}; it has {', '.join(arguments)}"
                if name not in self.label_names:
                    raise ValueError(message)
                warnings.warn(f"{message}. If it takes no labels, pass label_names=None", stacklevel=2)
        inputs = {*self.data_names, *self.label_names, *self._state_names}
        self._param_names = [name for name in arguments if name not in inputs]
        self._aux_names, self.output_names = symbol.list_auxiliary_states(), symbol.list_outputs()
        # Values and a file that wait for `bind` and for `init_optimizer`.
        self._waiting_params: Any = None
        self._waiting_states: str | None = None
        self._replicas: Any = None
        self._training: Any = None
        self._monitors: list[Any] = []
        # The labels as last described, which a batch with none does not make the module forget.
        self._label_forms: list[DataDesc] = []

    @staticmethod
    def load(prefix: Any, epoch: int, load_optimizer_states: bool = False, **kwargs: Any) -> Module:
        """A module from a checkpoint, still to be bound. Further keywords are the constructor's."""
        symbol, *params = model.load_checkpoint(prefix, epoch)
        module = Module(symbol, **kwargs)
        module._waiting_params, module.params_initialized = params, True
        module._waiting_states = model.checkpoint_path(prefix, epoch, "states") if load_optimizer_states else None
        return module

    def save_checkpoint(
        self, prefix: Any, epoch: int, save_optimizer_states: bool = False, remove_amp_cast: bool = True
    ) -> None:
        self._require(optimizer=save_optimizer_states)
        model.save_checkpoint(prefix, epoch, self._symbol, *self.get_params(), remove_amp_cast)
        if save_optimizer_states:
            self.save_optimizer_states(model.checkpoint_path(prefix, epoch, "states"))

    @property
    def data_shapes(self) -> list[DataDesc]:
        self._require(params=False)
        return self._data

    @property
    def label_shapes(self) -> list[DataDesc] | None:
        self._require(params=False)
        return self._labels or None

    @property
    def output_shapes(self) -> list[tuple[str, tuple[int, ...]]]:
        self._require(params=False)
        return [(name, output.shape) for name, output in zip(self.output_names, self._outputs(True), strict=True)]

    def bind(
        self,
        data_shapes: Any,
        label_shapes: Any = None,
        for_training: bool = True,
        inputs_need_grad: bool = False,
        force_rebind: bool = False,
        shared_module: Module | None = None,
        grad_req: Any = "write",
    ) -> None:
        """Make the arrays, for inputs given as DataDescs or pairs of name and shape. Parameters keep their values."""
        if self.binded and not force_rebind:
            return self.logger.warning("the module is already bound; see force_rebind")
        if inputs_need_grad and not for_training:
            raise AssertionError("bind: inputs_need_grad needs for_training")
        if shared_module is not None:
            shared_module._require()
        elif self.binded and self.params_initialized:
            self._waiting_params = self.get_params()
        trained = {*self._param_names} - {*self._fixed_names} | {*(self.data_names if inputs_need_grad else ())}
        usual = dict.fromkeys(trained, grad_req if isinstance(grad_req, str) else "write") if for_training else {}
        asked = usual if isinstance(grad_req, str) else usual | grad_req if isinstance(grad_req, dict) else grad_req
        self._requests = requests_by_name(asked if for_training else "null", self._symbol.list_arguments())
        self._label_forms = []
        self._allocate(data_shapes, label_shapes, None if shared_module is None else shared_module._replicas)
        self.binded, self.for_training, self.inputs_need_grad = True, for_training, inputs_need_grad
        if shared_module is not None:
            self.params_initialized = True
            if shared_module.optimizer_initialized:
                self.borrow_optimizer(shared_module)
        elif self._waiting_params is not None:
            arguments, states = self._waiting_params
            self.set_params(arguments, states, allow_missing=self._lacks_only_labels(), allow_extra=True)
        self._waiting_params = None

    def _lacks_only_labels(self) -> bool:
        """Whether all that the waiting values lack are labels, which prediction can do without."""
        given = self._waiting_params[0] | self._waiting_params[1]
        return all(name in given or name.endswith("label") for name in self._param_names + self._aux_names)

    def _allocate(self, data_shapes: Any, label_shapes: Any, lender: Replicas | None) -> None:
        data, labels = _described(data_shapes), _described(label_shapes)
        if sorted(each.name for each in data) != sorted(self.data_names):
            raise ValueError(f"the module's data are {self.data_names}, not {[each.name for each in data]}")
        if labels and sorted(each.name for each in labels) != sorted(self.label_names):
            warnings.warn(f"the module's labels are {self.label_names}, not {[e.name for e in labels]}", stacklevel=3)
        # Known parameters tell shapes that the data may not, and must not change with them.
        known = lender.kept(0)[0] if lender else self._waiting_params[0] if self._waiting_params else {}
        is_settled = self.params_initialized or lender is not self._replicas
        hints = {n: known[n].shape for n in self._param_names if is_settled and n in known and not n.endswith("label")}
        where = self._context, self._workload, self._places
        self._replicas = Replicas(self._symbol, *where, data + labels, self._requests, hints, lender)
        self._data, self._labels, self._label_forms = data, labels, labels or self._label_forms
        for monitor in self._monitors:
            self._watch(monitor)

    def reshape(self, data_shapes: Any, label_shapes: Any = None) -> None:
        """Bind for inputs of other shapes, with the same parameters."""
        self._require(params=False)
        self._allocate(data_shapes, label_shapes, self._replicas)

    def init_params(
        self,
        initializer: Any = DEFAULT_INITIALIZER,
        arg_params: Any = None,
        aux_params: Any = None,
        allow_missing: bool = False,
        force_init: bool = False,
        allow_extra: bool = False,
    ) -> None:
        """Take the given values. With none, or with `allow_missing`, the initializer gives the others."""
        if self.params_initialized and not force_init:
            return warnings.warn("the parameters are already initialized; see force_init", stacklevel=2)
        self._require(params=False)
        groups = [(self._param_names, arg_params), (self._aux_names, aux_params)]
        _parameters.fill(self._symbol, self._replicas, groups, initializer, allow_missing, allow_extra)
        self.params_initialized = True

    def get_params(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Copies of the arguments and auxiliary states, on the CPU."""
        if self._waiting_params is not None:
            return tuple(self._waiting_params)
        self._require()
        arguments, states = ({n: self._replicas.average(n) for n in g} for g in (self._param_names, self._aux_names))
        return arguments, states

    def init_optimizer(
        self,
        kvstore: Any = "local",
        optimizer: Any = "sgd",
        optimizer_params: Any = DEFAULT_OPTIONS,
        force_init: bool = False,
    ) -> None:
        """An optimizer that is given by name divides gradients by the batch size, unless told otherwise."""
        self._require()
        if self.optimizer_initialized and not force_init:
            return self.logger.warning("the optimizer is already initialized; see force_init")
        self._training = Training(self._symbol, self._param_names, self._replicas, kvstore, optimizer, optimizer_params)
        self.optimizer_initialized = True
        if self._waiting_states is not None:
            self.load_optimizer_states(self._waiting_states)
            self._waiting_states = None

    def borrow_optimizer(self, shared_module: Module) -> None:
        """Use another module's optimizer and its states."""
        shared_module._require(optimizer=True)
        self._training, self.optimizer_initialized = shared_module._training, True

    @property
    def _optimizer(self) -> Any:
        """Programs reach for this to change the learning rate."""
        return self._training and self._training.optimizer

    def save_optimizer_states(self, fname: Any) -> None:
        self._require(optimizer=True)
        self._training.save(fname)

    def load_optimizer_states(self, fname: Any) -> None:
        self._require(optimizer=True)
        self._training.load(fname, self._context[0]._device)

    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        """Run a batch, or a list of each context's batch. Other shapes than the bound ones are bound first."""
        self._require()
        data, labels = (self._gathered(data_batch, part) for part in ("data", "label"))
        if len(data) != len(self._data):
            raise ValueError(f"the module takes {len(self._data)} data arrays, and the batch has {len(data)}")
        wanted = self._fitted(self._data, data), self._fitted(self._label_forms, labels)
        if wanted[0] != self._data or wanted[1] and wanted[1] != self._labels:
            self.reshape(*wanted)
        for description, array in (*zip(self._data, data, strict=True), *zip(self._labels, labels, strict=False)):
            self._replicas.load(description.name, array)
        for executor in self._replicas.executors:
            executor.forward(self.for_training if is_train is None else is_train)

    @staticmethod
    def _gathered(batch: Any, part: str) -> list[Any]:
        if isinstance(batch, list):
            return [list(shares) for shares in zip(*(getattr(each, part, None) or () for each in batch), strict=True)]
        return list(getattr(batch, part, None) or ())

    def _fitted(self, descriptions: list[DataDesc], arrays: list[Any]) -> list[DataDesc]:
        """The descriptions with these arrays' shapes."""
        pairs = (
            (old, a if not isinstance(a, list) else merged(a, DataDesc.get_batch_axis(old.layout)))
            for old, a in zip(descriptions, arrays, strict=False)
        )
        return [
            old if tuple(old.shape) == a.shape else DataDesc(old.name, a.shape, old.dtype, old.layout)
            for old, a in pairs
        ]

    def backward(self, out_grads: Any = None) -> None:
        """The outputs' gradients are needed unless they are those of loss operators."""
        self._require()
        if not self.for_training:
            raise AssertionError("backward: the module was not bound for_training")
        given = [] if out_grads is None else out_grads if isinstance(out_grads, (list, tuple)) else [out_grads]
        shares = [
            self._replicas.split(grad, axis) for grad, axis in zip(given, self._replicas.output_axes, strict=False)
        ]
        for at, executor in enumerate(self._replicas.executors):
            executor.backward([share[at] for share in shares])

    def update(self) -> None:
        """Change the parameters by their gradients."""
        self._require(optimizer=True)
        for executor in self._replicas.executors:
            executor._release()
        self._training.update(self._replicas, self._param_names)

    def _outputs(self, merge: bool) -> list[Any]:
        parts = [list(each) for each in zip(*(each.outputs for each in self._replicas.executors), strict=True)]
        return list(map(merged, parts, self._replicas.output_axes)) if merge else parts

    def get_outputs(self, merge_multi_context: bool = True) -> list[Any]:
        """The last pass's outputs: whole, or else each as a list of the contexts' shares."""
        self._require()
        return self._outputs(merge_multi_context)

    def get_input_grads(self, merge_multi_context: bool = True) -> list[Any]:
        self._require()
        if not self.inputs_need_grad:
            raise AssertionError("get_input_grads: the module was not bound with inputs_need_grad")
        parts = {name: [each.grad_dict[name] for each in self._replicas.executors] for name in self.data_names}
        return [
            merged(each, self._replicas.axes[name]) if merge_multi_context else each for name, each in parts.items()
        ]

    def get_states(self, merge_multi_context: bool = True) -> list[Any]:
        """The arrays of `state_names`."""
        self._require()
        parts = [self._replicas.copies(name) for name in self._state_names]
        return [merged(each, 0) for each in parts] if merge_multi_context else parts

    def set_states(self, states: Any = None, value: float | None = None) -> None:
        """Give the arrays of `state_names` these values, or all one number."""
        self._require()
        if (states is None) == (value is None):
            raise AssertionError("set_states: give either states or value")
        for name, state in zip(self._state_names, states or (), strict=states is not None):
            self._replicas.load(name, state)
        for array in (each for parts in self.get_states(False) for each in parts) if states is None else ():
            write(array, value)

    def update_metric(self, eval_metric: Any, labels: Any, pre_sliced: bool = False) -> None:
        """Count the last outputs against these labels, or with `pre_sliced` against each context's."""
        names = [each.name for each in self._labels] or self.label_names
        axes = [self._replicas.axes.get(name, 0) for name in names]
        if not pre_sliced:
            shares = [self._replicas.split(label, axis) for label, axis in zip(labels or (), axes, strict=False)]
            labels = [[share[at] for share in shares] for at in range(len(self._context))]
        for executor, own in zip(self._replicas.executors, labels, strict=True):
            outputs = dict(zip(self.output_names, executor.outputs, strict=True))
            eval_metric.update_dict(dict(zip(names, own, strict=False)), outputs)

    def install_monitor(self, mon: Any) -> None:
        self._require(params=False)
        self._monitors.append(mon)
        self._watch(mon)

    def _watch(self, monitor: Any) -> None:
        monitor.exes = [each for each in monitor.exes if each._symbol is not self._symbol]
        for executor in self._replicas.executors:
            monitor.install(executor)
