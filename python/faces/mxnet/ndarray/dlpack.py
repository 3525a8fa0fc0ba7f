"""DLPack's hand-over of arrays without a copy. No native library runs beside gradbook, so only `nd` takes a capsule."""

from __future__ import annotations

from _arrays.engine import ND, Any
from _gradbook import Array

__all__ = ["from_dlpack", "to_dlpack_for_read", "to_dlpack_for_write"]


class _Capsule:
    def __init__(self, array: Array) -> None:
        self.array: Any = array


def to_dlpack_for_write(data: Any) -> _Capsule:
    """A capsule of the array's own elements. Recorded work never sees a later write, so it serves for reading too."""
    if not isinstance(data, Array) or data._device < 0:
        raise TypeError(f"DLPack needs a dense NDArray, not {type(data).__name__}")
    return _Capsule(data._alias(ND, False))


to_dlpack_for_read = to_dlpack_for_write


def from_dlpack(dlpack: Any) -> Any:
    """An array that shares the capsule's elements."""
    if not isinstance(dlpack, _Capsule) or dlpack.array is None:
        raise ValueError("from_dlpack: needs a capsule from to_dlpack_for_read or to_dlpack_for_write, and only once")
    array, dlpack.array = dlpack.array, None
    return array
