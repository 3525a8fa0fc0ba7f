"""Optimizer states as bytes. The format is MXNet's pickle, so that its files load here, and ours there."""

from __future__ import annotations

import io
import pickle
import struct

import _gradbook
from _arrays.engine import ND, NP
from mxnet import optimizer
from mxnet._dialects import as_array
from mxnet.util import is_np_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# An array is pickled as its entry in a `.params` file. These make a whole file of one entry.
_BEFORE, _AFTER = struct.pack("<3Q", 0x112, 0, 1), bytes(8)
_OPTIMIZERS = "mxnet.optimizer.optimizer"


class _StoredNd:
    """Takes the place of an array in the pickle."""

    dialect, path = ND, ("mxnet.ndarray.ndarray", "NDArray")
    handle: bytearray

    def __init__(self, handle: None) -> None:
        """The pickle sets `handle` afterwards."""


class _StoredNp(_StoredNd):
    dialect, path = NP, ("mxnet.numpy", "ndarray")


_STAND_INS = (_StoredNd, _StoredNp)


class _Writer(pickle._Pickler):
    def reducer_override(self, value: Any) -> Any:
        if not isinstance(value, _gradbook.Array) or value._device < 0:
            return NotImplemented
        file = _gradbook.write_mxnet([(value.shape, [value])], [], is_np_shape())
        entry = bytearray(file[len(_BEFORE) : -len(_AFTER)])
        return _StoredNp if value._dialect == NP else _StoredNd, (None,), {"handle": entry}

    def save_global(self, value: Any, name: str | None = None) -> None:
        if value in _STAND_INS:
            path = value.path
        elif any(value is known for known in vars(optimizer).values()):
            path = _OPTIMIZERS, value.__name__
        else:
            return super().save_global(value, name)  # type: ignore[misc]
        self.write(pickle.GLOBAL + "{}\n{}\n".format(*path).encode())  # type: ignore[attr-defined]
        self.memoize(value)  # type: ignore[attr-defined]


class _Reader(pickle._Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module == _OPTIMIZERS:
            return getattr(optimizer, name)
        return next((kind for kind in _STAND_INS if kind.path == (module, name)), None) or super().find_class(
            module, name
        )


def _with_arrays(value: Any) -> Any:
    if isinstance(value, _StoredNd):
        ((_, (elements,), _),), _ = _gradbook.parse_mxnet(_BEFORE + value.handle + _AFTER)
        return as_array(elements, value.dialect)
    if type(value) in (list, tuple):
        return type(value)(map(_with_arrays, value))
    if isinstance(value, dict):
        # In place, since an optimizer holds its counts under two names.
        value.update({key: _with_arrays(item) for key, item in value.items()})
    return value


def encode(states: Any) -> bytes:
    file = io.BytesIO()
    _Writer(file, 4).dump(states)
    return file.getvalue()


def decode(data: bytes) -> tuple[dict[Any, Any], optimizer.Optimizer | None]:
    """The states, and the optimizer if it was saved with them. Raises ValueError."""
    try:
        loaded = _Reader(io.BytesIO(data)).load()
        states, saved = loaded if isinstance(loaded, tuple) else (loaded, None)
        if not isinstance(states, dict) or not isinstance(saved, optimizer.Optimizer | None):
            raise ValueError("it holds something else")
        if saved is not None:
            _with_arrays(vars(saved))
        return _with_arrays(states), saved
    except Exception as error:  # A damaged pickle can raise anything.
        raise ValueError(f"these are not complete optimizer states: {str(error) or 'they end too early'}") from error
