"""Applies an optimizer to a network's parameters."""

from __future__ import annotations

from _arrays.saving import parse_file, write_file
from mxnet import kvstore as kvstores
from mxnet._dialects import overwrite
from mxnet.gluon._shape_inference import arrays_in
from mxnet.gluon.parameter import Parameter
from mxnet.gluon.parameter_dict import ParameterDict
from mxnet.kvstore.replicas import Replicas
from mxnet.optimizer import Optimizer, Updater, create

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Trainer:
    """Updates `params` from their gradients, which are summed over contexts and workers unless `kvstore` is None."""

    def __init__(
        self,
        params: Any,
        optimizer: str | Optimizer,
        optimizer_params: dict[str, Any] | None = None,
        kvstore: Any = "device",
        compression_params: dict[str, Any] | None = None,
        update_on_kvstore: bool | None = None,
    ) -> None:
        # Saved states number the parameters in this order.
        listed = [params[name] for name in sorted(params)] if isinstance(params, (dict, ParameterDict)) else params
        if not isinstance(listed, (list, tuple)) or not all(isinstance(item, Parameter) for item in listed):
            raise ValueError("Trainer needs a list or dict of Parameters, such as net.collect_params()")
        store = kvstores.create(kvstore) if kvstore and isinstance(kvstore, str) else kvstore
        if compression_params or (store and not isinstance(store, kvstores.KVStore)):
            raise NotImplementedError("Trainer: a custom or compressing kvstore is not supported by gradbook")
        if update_on_kvstore and not kvstore:
            raise ValueError("update_on_kvstore needs a kvstore")
        self._params: list[Parameter] = list(dict.fromkeys(listed))
        self._sums_grads, self._update_on_kvstore = bool(kvstore), update_on_kvstore
        if len({tuple(parameter.list_ctx()) for parameter in self._params}) > 1:
            raise AssertionError("all of a Trainer's parameters must be initialized on the same contexts")
        if isinstance(optimizer, Optimizer) and optimizer_params:
            raise AssertionError("optimizer_params must be None when the optimizer is already made")
        self._adopt(optimizer if isinstance(optimizer, Optimizer) else create(optimizer, **(optimizer_params or {})))
        self._scale = self._optimizer.rescale_grad
        # One for each of a parameter's copies.
        self._updaters = [Updater(self._optimizer)]
        self._replicas = Replicas(self._params) if store and store.num_workers > 1 else None

    def _adopt(self, optimizer: Optimizer) -> None:
        self._optimizer = optimizer
        optimizer.param_dict = dict(enumerate(self._params))

    @property
    def optimizer(self) -> Optimizer:
        return self._optimizer

    @property
    def learning_rate(self) -> float:
        return self._optimizer.learning_rate

    def set_learning_rate(self, lr: float) -> None:
        self._optimizer.set_learning_rate(lr)

    def step(self, batch_size: float, ignore_stale_grad: bool = False) -> None:
        """Make one update, with the gradients divided by `batch_size`. Call it after `backward`, outside `record`."""
        if self._replicas:
            self._replicas.sum_grads(ignore_stale_grad)
        self._update(batch_size, ignore_stale_grad, self._sums_grads and not self._replicas)

    def allreduce_grads(self) -> None:
        """The first half of `step`: give each context the sum of all contexts' gradients."""
        self._check_split_step()
        if self._replicas:
            self._replicas.sum_grads(ignore_stale_grad=True)
        elif self._sums_grads:
            for parameter in self._params:
                _sum_grads(parameter)

    def update(self, batch_size: float, ignore_stale_grad: bool = False) -> None:
        """The second half of `step`, for after `allreduce_grads` and any change to the gradients."""
        self._check_split_step()
        self._update(batch_size, ignore_stale_grad, False)

    def _check_split_step(self) -> None:
        if self._update_on_kvstore:
            raise AssertionError("with update_on_kvstore=True, use step() and not allreduce_grads() or update()")

    def _update(self, batch_size: float, ignore_stale_grad: bool, sums_grads: bool) -> None:
        due: list[list[Any]] = [[]]
        for index, parameter in enumerate(self._params):
            grads = parameter._grads
            if not grads:
                if parameter._grad_req != "null" and not parameter._copies and not ignore_stale_grad:
                    raise parameter._absence()
                continue
            position = 0
            for device, weight in parameter._copies.items():
                if position == len(due):
                    due.append([])
                if weight._fresh_grad:
                    due[position].append((index, weight, grads[device]))
                elif not ignore_stale_grad:
                    raise UserWarning(
                        f"the gradient of Parameter {parameter.name!r} on {weight.context} has not been updated by "
                        "backward since the last step; if that is intended, pass ignore_stale_grad=True"
                    )
                position += 1
        optimizer = self._optimizer
        optimizer.rescale_grad = self._scale / batch_size
        if len(due) > 1:
            self._prepare_copies(len(due), sums_grads)
        for position, rows in enumerate(due):
            if len(due) > 1:
                optimizer._set_current_context(position)
            optimizer._update_all(rows, self._updaters[position].states_of(rows))
            for row in rows:
                row[1]._fresh_grad = False

    def _prepare_copies(self, copies: int, sums_grads: bool) -> None:
        counts = self._optimizer._all_index_update_counts
        while len(self._updaters) < copies:
            # A new copy carries on from the first one's state, which may have been loaded.
            counts[len(self._updaters)] = dict(counts[0])
            self._updaters.append(Updater(self._optimizer))
            self._updaters[-1].states = dict(self._updaters[0].states)
        if sums_grads:
            for parameter in self._params:
                _sum_grads(parameter)

    def save_states(self, fname: Any) -> None:
        """Save the optimizer and its states. The file is replaced whole or not at all."""
        write_file(fname, self._updaters[0].get_states(dump_optimizer=True))

    def load_states(self, fname: Any) -> None:
        """Restore what `save_states` saved."""
        updater = parse_file(fname, self._restored)
        self._updaters = [updater]
        self._adopt(updater.optimizer)
        self._optimizer._set_current_context(0)

    def _restored(self, data: bytes) -> Updater:
        updater = Updater(self._optimizer)
        updater.set_states(data)
        # A user's optimizer may keep arrays of any shape.
        if type(updater.optimizer).__module__.startswith("mxnet."):
            for index, state in updater.states.items():
                if index not in range(len(self._params)):
                    raise ValueError(f"it has a state for parameter {index}, but the Trainer has {len(self._params)}")
                for array in arrays_in(state):
                    if not (parameter := self._params[index])._accepts(array.shape):
                        raise ValueError(f"its state of shape {array.shape} does not fit {parameter!r}")
        return updater


def _sum_grads(parameter: Parameter) -> None:
    grads = list(parameter._grads.values())
    if len(grads) > 1:
        total = sum((grad.copyto(grads[0].context) for grad in grads[1:]), grads[0])
        for grad in grads:
            overwrite(grad, total)
