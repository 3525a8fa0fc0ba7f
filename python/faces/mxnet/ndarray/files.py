"""Lists and dictionaries of arrays in MXNet's own format."""

from __future__ import annotations

import _gradbook
from _arrays.engine import ND, NUMPY, Any
from _arrays.saving import parse_file, write_file
from _gradbook import Array

from ..base import MXNetError
from ..context import context_of, cpu, num_gpus
from ..util import is_np_shape

__all__ = ["load", "load_frombuffer", "save"]


def entry_of(array: Any) -> tuple[tuple[int, ...], list[Any]]:
    if hasattr(array, "_parts"):
        return array.shape, array._parts()
    if not isinstance(array, Array) or array._dialect == NUMPY:
        raise TypeError(f"save: needs MXNet's arrays, not {type(array).__name__}")
    return array.shape, [array]


def save(fname: Any, data: Any) -> None:
    """Save an array, a list of arrays, or a dictionary of them by name."""
    names, arrays = (
        (list(data), data.values())
        if isinstance(data, dict)
        else ([], data if isinstance(data, (list, tuple)) else [data])
    )
    if not all(isinstance(name, str) for name in names):
        raise TypeError("save: the keys must be strings")
    write_file(fname, _gradbook.write_mxnet([entry_of(each) for each in arrays], names, is_np_shape()))


def restored(shape: tuple[int, ...], parts: list[Any], device: int, dialect: int) -> Any:
    """On the context that it was saved from, or on the CPU if this machine lacks that."""
    ctx = context_of(device) if device & 1 and device >> 1 < num_gpus() else cpu()
    parts = [part._converted(dialect, None, ctx) for part in parts]
    if len(parts) == 1:
        return parts[0]
    from .sparse import from_parts

    try:
        array = from_parts(shape, parts)
        # This raises the error of a malformed array.
        array._storage  # noqa: B018
    except (MXNetError, MemoryError) as error:
        raise ValueError(str(error)) from None
    return array


def parse(data: bytes, dialect: int = ND) -> Any:
    entries, names = _gradbook.parse_mxnet(data)
    arrays = [restored(*entry, dialect) for entry in entries]
    return dict(zip(names, arrays, strict=True)) if names else arrays


def load_frombuffer(buf: bytes) -> Any:
    return parse(buf)


def load(fname: Any) -> Any:
    """The list or dictionary that `save` wrote."""
    return parse_file(fname, parse)
