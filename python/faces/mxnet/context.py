"""The devices that arrays live on."""

from __future__ import annotations

import _gradbook
from _arrays.engine import Any
from _gradbook_unsupported import missing_from

__getattr__ = missing_from(__name__)


class _Current:
    def __get__(self, instance: object, owner: type) -> Context:
        return current_context()


class Context:
    """A device. In a `with` block it is where new arrays go.

    `cpu_pinned` and `cpu_shared` keep their names, and are ordinary host memory.
    """

    default_ctx = _Current()
    devtype2str = {1: "cpu", 2: "gpu", 3: "cpu_pinned", 5: "cpu_shared"}
    devstr2type = {name: number for number, name in devtype2str.items()}

    def __init__(self, device_type: str | Context, device_id: int = 0) -> None:
        if isinstance(device_type, Context):
            device_id, device_type = device_type.device_id, device_type.device_type
        if device_type not in self.devstr2type or not 0 <= device_id < KIND_STEP:
            raise ValueError(f"there is no context {device_type}({device_id})")
        self.device_type: str = device_type
        self.device_id: int = device_id.__index__()
        self.device_typeid = self.devstr2type[device_type]
        # To the engine, the other kinds of host memory are CPUs with high numbers.
        self._device = 2 * (self.device_id + KIND_STEP * max(self.device_typeid - 2, 0)) + (device_type == "gpu")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Context) and self._device == other._device

    def __hash__(self) -> int:
        return self._device

    def __repr__(self) -> str:
        return f"{self.device_type}({self.device_id})"

    def __reduce__(self) -> Any:
        return Context, (self.device_type, self.device_id)

    def empty_cache(self) -> None:
        """Only a hint: the engine bounds its own pool of buffers."""

    def __enter__(self) -> Context:
        _entered.append(self)
        _gradbook.set_default_device(self._device)
        return self

    def __exit__(self, *failure: object) -> None:
        _entered.pop()
        _gradbook.set_default_device(_entered[-1]._device)


KIND_STEP = 1 << 20
_entered = [Context("cpu")]
_by_code: dict[int, Context] = {}


def context_of(code: int) -> Context:
    """The context of an array's `_device`."""
    if code not in _by_code:
        kind, number = divmod(max(code, 0) >> 1, KIND_STEP)
        _by_code[code] = Context(
            Context.devtype2str[kind + 2] if kind else "gpu" if code > 0 and code & 1 else "cpu", number
        )
    return _by_code[code]


def cpu(device_id: int = 0) -> Context:
    return Context("cpu", device_id)


def cpu_pinned(device_id: int = 0) -> Context:
    return Context("cpu_pinned", device_id)


def gpu(device_id: int = 0) -> Context:
    return Context("gpu", device_id)


def num_gpus() -> int:
    return _gradbook.gpu_count()


def current_context() -> Context:
    return _entered[-1]
