"""KVStore. Across machines, every worker holds all the values and applies the same update to them."""

from __future__ import annotations

from _arrays.saving import parse_file, write_file
from mxnet import autograd
from mxnet.base import MXNetError
from mxnet.kvstore import workers
from mxnet.kvstore.arrays import assign, is_dense, total
from mxnet.ndarray import NDArray
from mxnet.numpy import ndarray

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LOCAL = ("local", "device", "nccl", "local_allreduce_cpu", "local_allreduce_device", "local_update_cpu")
_DISTRIBUTED = ("dist", "dist_sync", "dist_device_sync", "dist_sync_device")


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _pairs(key: Any, value: Any) -> list[tuple[Any, Any]]:
    """Each array with its key. A key may have one array, or a list of them."""
    if isinstance(key, list | tuple):
        if not isinstance(value, list | tuple) or len(key) != len(value):
            raise AssertionError(f"kvstore: {len(key)} keys need a list of {len(key)} values")
        return [pair for one_key, one_value in zip(key, value, strict=True) for pair in _pairs(one_key, one_value)]
    if not isinstance(key, int | str):
        raise AssertionError(f"kvstore: a key is an int or a str, not {type(key).__name__}")
    arrays = _listed(value)
    if not arrays or not all(isinstance(array, NDArray | ndarray) for array in arrays):
        raise AssertionError(f"kvstore: key {key!r} needs an array or a list of arrays")
    return [(key, array) for array in arrays]


class KVStore:
    """Arrays by key, made by `create`. `priority` is only a hint, since the engine orders the work itself."""

    OPTIMIZER = "optimizer"

    def __init__(self, name: str) -> None:
        self._type = name
        self._rank, self._num_workers = workers.join() if name in _DISTRIBUTED else (0, 1)
        self._values: dict[Any, Any] = {}
        self._updater: Any = None

    @property
    def type(self) -> str:
        return self._type

    @property
    def rank(self) -> int:
        return self._rank

    @property
    def num_workers(self) -> int:
        return self._num_workers

    @staticmethod
    def is_capable(capability: str) -> bool:
        if capability.lower() != KVStore.OPTIMIZER:
            raise ValueError(f"kvstore: there is no capability {capability!r}")
        return True

    def init(self, key: Any, value: Any) -> None:
        """Give each key its first value, once. Every worker gets that of worker 0."""
        pairs, known = _pairs(key, value), set(self._values)
        for name, _ in pairs:
            if name in known:
                raise MXNetError(f"kvstore: key {name!r} is initialized twice")
            if known and isinstance(name, str) != isinstance(next(iter(known)), str):
                raise MXNetError("kvstore: the keys must be all int or all str")
            known.add(name)
        values = {name: total([array], array) for name, array in pairs}
        if self._num_workers > 1:
            workers.broadcast(list(values), list(values.values()))
        self._values.update(values)

    def _checked(self, key: Any, value: Any) -> list[tuple[Any, Any]]:
        """The pairs, all checked before any is used."""
        pairs = _pairs(key, value)
        for name, array in pairs:
            if name not in self._values:
                raise MXNetError(f"kvstore: key {name!r} has not been initialized")
            if array.shape != self._values[name].shape:
                raise MXNetError(f"kvstore: key {name!r} has shape {self._values[name].shape}, not {array.shape}")
        return pairs

    def push(self, key: Any, value: Any, priority: int = 0) -> None:
        """Sum each key's arrays over contexts and workers. The sum goes to the optimizer, or else becomes the value."""
        grouped: dict[Any, list[Any]] = {}
        for name, array in self._checked(key, value):
            grouped.setdefault(name, []).append(array)
        sums = {name: total(arrays, self._values[name]) for name, arrays in grouped.items()}
        if self._num_workers > 1:
            workers.add_up(list(sums), list(sums.values()))
        with autograd.pause():
            for name, summed in sums.items():
                if self._updater is None:
                    assign(self._values[name], summed)
                else:
                    self._updater(name, summed, self._values[name])

    def pull(self, key: Any, out: Any = None, priority: int = 0, ignore_sparse: bool = True) -> None:
        """Copy each key's value to its arrays in `out`. Sparse ones are passed over unless `ignore_sparse` is false."""
        for name, array in self._checked(key, out):
            if is_dense(array) or not ignore_sparse:
                assign(array, self._values[name])

    def pushpull(self, key: Any, value: Any, out: Any = None, priority: int = 0) -> None:
        """`push`, then `pull` to `out`, or else back to `value`."""
        out = value if out is None else out
        self._checked(key, out)
        self.push(key, value)
        self.pull(key, out)

    def broadcast(self, key: Any, value: Any, out: Any, priority: int = 0) -> None:
        """`init`, then `pull`."""
        self.init(key, value)
        self.pull(key, out)

    def row_sparse_pull(self, key: Any, out: Any = None, priority: int = 0, row_ids: Any = None) -> None:
        """Pull only some rows. `row_ids` is one array for all of `out`, or a list with one for each."""
        pairs = self._checked(key, out)
        rows = _listed(row_ids) if isinstance(row_ids, list | tuple) else [row_ids] * len(pairs)
        if len(rows) != len(pairs) or not all(isinstance(ids, NDArray) for ids in rows):
            raise AssertionError("row_sparse_pull: row_ids must be an NDArray, or a list with one for each output")
        for name, array in pairs:
            if {getattr(array, "stype", None), getattr(self._values[name], "stype", None)} != {"row_sparse"}:
                raise MXNetError(f"row_sparse_pull: the value of key {name!r} and its outputs must be row_sparse")
        with autograd.pause():
            for (name, array), ids in zip(pairs, rows, strict=True):
                stored = self._values[name]
                assign(array, stored.retain(ids.reshape(-1).as_in_context(stored.context)))

    def set_optimizer(self, optimizer: Any) -> None:
        """From now on, treat what is pushed as gradients of the values."""
        from mxnet.optimizer import Optimizer, get_updater

        if not isinstance(optimizer, Optimizer):
            raise TypeError(f"set_optimizer needs an Optimizer, not {type(optimizer).__name__}")
        self._set_updater(get_updater(optimizer))

    def _set_updater(self, updater: Any) -> None:
        """From now on, a push calls `updater(key, summed, value)`, which changes `value` in place."""
        self._updater = updater

    def _optimizing(self) -> Any:
        if not hasattr(self._updater, "get_states"):
            raise AssertionError("the kvstore has no optimizer states: call set_optimizer first")
        return self._updater

    def save_optimizer_states(self, fname: Any, dump_optimizer: bool = False) -> None:
        """Save the optimizer's states, and on request the optimizer too. The file is replaced whole or not at all."""
        write_file(fname, self._optimizing().get_states(dump_optimizer))

    def load_optimizer_states(self, fname: Any) -> None:
        """Restore what `save_optimizer_states` saved."""
        parse_file(fname, self._optimizing().set_states)

    def set_gradient_compression(self, compression_params: Any) -> None:
        raise NotImplementedError("gradient compression is not supported by gradbook")

    def _barrier(self) -> None:
        """Wait for every worker."""
        if self._num_workers > 1:
            workers.barrier()


def create(name: str = "local") -> KVStore:
    """A store for one process (`local`, `device`, `nccl`) or for all those of one `mpirun` (`dist_sync`)."""
    if not isinstance(name, str):
        raise TypeError("the name of a kvstore must be a string")
    if name.lower() in ("dist_async", "horovod", "byteps"):
        raise NotImplementedError(f"the kvstore {name!r} is not supported by gradbook: use 'dist_sync'")
    if name.lower() not in _LOCAL + _DISTRIBUTED:
        raise ValueError(f"there is no kvstore {name!r}: choose local, device, nccl or dist_sync")
    return KVStore(name.lower())
