"""A module's optimizer and its states, which modules that share parameters share too."""

from __future__ import annotations

import warnings

from _arrays.engine import Any
from _arrays.saving import parse_file, write_file
from mxnet import optimizer as optimizers
from mxnet.executor import write
from mxnet.module._replicas import Replicas
from mxnet.optimizer.state_format import decode, encode

# MXNet saves only the states, so Adam and schedules would start counting again. It ignores this extra entry.
_COUNTS = "__update_counts__"


class Training:
    """Gradients are summed on the first context, which updates the weights and hands them to the others."""

    def __init__(
        self, symbol: Any, names: list[str], replicas: Replicas, kvstore: Any, optimizer: Any, options: Any
    ) -> None:
        kind = kvstore if kvstore is None or isinstance(kvstore, str) else kvstore.type
        if kind is not None and not kind.startswith(("local", "device", "nccl")):
            raise NotImplementedError(f"the kvstore {kind!r} is not supported by gradbook")
        self.names, self.copies = names, len(replicas.executors)
        # MXNet keeps the states by name where a kvstore updates, and otherwise by position.
        self.saves_by_name = kind is not None and (self.copies > 1 or kind is not kvstore)
        rescale = 1 / replicas.batch_size
        if isinstance(optimizer, str):
            options = {"rescale_grad": rescale} | dict(options)
            optimizer = optimizers.create(optimizer, sym=symbol, param_idx2name=dict(enumerate(names)), **options)
        else:
            if optimizer.rescale_grad != rescale:
                message = f"the optimizer's rescale_grad is {optimizer.rescale_grad}, not 1 / batch_size = {rescale}"
                warnings.warn(message, stacklevel=3)
            optimizer.idx2name = optimizer.idx2name or dict(enumerate(names))
        self.optimizer, self.updater = optimizer, optimizers.get_updater(optimizer)
        self._positions = {name: at for at, name in enumerate(names)}

    def update(self, replicas: Replicas, names: list[str]) -> None:
        for name in names:
            if (gradient := replicas.gradient(name)) is not None:
                weight, *others = replicas.copies(name)
                if name not in self._positions:
                    raise ValueError(f"the optimizer was made for a symbol that has no parameter {name!r}")
                dense = weight if weight.stype == "default" else weight.tostype("default")
                self.updater(self._positions[name], gradient, dense)
                for target in others if dense is weight else (weight, *others):
                    write(target, dense)

    def save(self, path: Any) -> None:
        states: dict[Any, Any] = {}
        for at, state in self.updater.states.items():
            keys = [self.names[at]] if self.saves_by_name else range(at * self.copies, (at + 1) * self.copies)
            states |= dict.fromkeys(keys, state)
        counts = {self.names[at]: count for at, count in self.optimizer._index_update_count.items()}
        write_file(path, encode(states | {_COUNTS: counts}))

    def load(self, path: Any, device: int) -> None:
        saved, _ = parse_file(path, decode)
        counts = saved.pop(_COUNTS, {})
        if unknown := [key for key in (*saved, *counts) if isinstance(key, str) and key not in self._positions]:
            raise ValueError(f"{path} holds a state for {unknown[0]!r}, which is not a parameter here")
        copies = max((key for key in saved if isinstance(key, int)), default=0) // max(len(self.names), 1) + 1
        self.updater = optimizers.get_updater(self.optimizer)
        for key, state in saved.items():
            self.updater.states.setdefault(self._positions[key] if isinstance(key, str) else key // copies, state)
        self.optimizer._set_current_context(device >> 1)
        self.optimizer._index_update_count.update({self._positions[name]: count for name, count in counts.items()})
        self.optimizer.num_update = max([self.optimizer.begin_num_update, *counts.values()])
