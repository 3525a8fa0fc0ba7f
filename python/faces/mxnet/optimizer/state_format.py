"""Optimizer states as bytes. The format is MXNet's pickle, so that its files load here, and ours there."""

from __future__ import annotations

import io
import os
import pickle
import struct
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from functools import partial

import _gradbook
import numpy
from _arrays.engine import ND, NP
from _arrays.host_array import restore
from mxnet import lr_scheduler, optimizer
from mxnet._dialects import as_array
from mxnet.context import current_context
from mxnet.ndarray.files import parse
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
        if getattr(value, "stype", "default") != "default":
            value = value.tostype("default")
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


def _byte_array(data: Any = b"", *encoding: str) -> bytearray:
    """`bytearray`, which cannot be asked for a size."""
    return bytearray(data.encode(*encoding) if isinstance(data, str) else memoryview(data))


def _numpy_scalar(dtype: _StoredDtype, data: bytes) -> Any:
    return numpy.frombuffer(data, dtype.name)[0]


class _StoredDtype:
    """Takes the place of a dtype, which real NumPy pickles with more than its name."""

    def __init__(self, name: str, *flags: bool) -> None:
        self.name = name

    def __setstate__(self, layout: object) -> None:
        """The name says all."""


# What a file may name, besides optimizers, schedules, NumPy's numbers and the program's own code.
_KNOWN: dict[tuple[str, str], Any] = {
    **{kind.path: kind for kind in _STAND_INS},
    **{(module, "bytearray"): _byte_array for module in ("builtins", "__builtin__")},
    **{(module, "scalar"): _numpy_scalar for module in ("numpy.core.multiarray", "numpy._core.multiarray")},
    **{(kind.__module__, kind.__name__): kind for kind in (Counter, OrderedDict, defaultdict, deque, partial)},
    **{("builtins", kind.__name__): kind for kind in (complex, dict, float, frozenset, int, list, set, slice)},
    ("mxnet.ndarray.sparse", "RowSparseNDArray"): _StoredNd,
    ("numpy", "dtype"): _StoredDtype,
    ("_codecs", "encode"): str.encode,
    ("_arrays.host_array", "restore"): restore,
}
_FACES = ("_arrays", "_gradbook", "gradbook", "IPython", "matplotlib", "mxnet", "numpy", "paddle", "pandas")


def _is_library(module: Any) -> bool:
    package = str(module).partition(".")[0]
    return package in sys.stdlib_module_names or package in _FACES or package.startswith(("_gradbook", "__builtin__"))


class _Reader(pickle._Unpickler):
    """A pickle could call anything that it can name, so it may name no function of a library."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _KNOWN:
            return _KNOWN[module, name]
        home = {_OPTIMIZERS: optimizer, "mxnet.lr_scheduler": lr_scheduler, "numpy": numpy}.get(module)
        home = home or (optimizer if module.startswith("mxnet.optimizer") else None)
        if home is None and not _is_library(module):
            found = super().find_class(module, name)
            if not _is_library(getattr(found, "__module__", None) or "builtins"):
                return found
        found = getattr(home, name, None)
        if isinstance(found, type) and issubclass(found, (optimizer.Optimizer, lr_scheduler.LRScheduler, numpy.number)):
            return found
        if os.environ.get("GRADBOOK_TRUST_STATES") == "1":
            return super().find_class(module, name)
        raise ValueError(
            f"they name {module}.{name}, which could run code; if you trust them, set GRADBOOK_TRUST_STATES=1"
        )

    def _load_byte_array(self) -> None:
        """Unlike pickle's own, it sets aside no more than the file holds."""
        self.load_binbytes8()  # type: ignore[attr-defined]
        self.stack[-1] = bytearray(self.stack[-1])  # type: ignore[attr-defined]

    dispatch = pickle._Unpickler.dispatch | {pickle.BYTEARRAY8[0]: _load_byte_array}  # type: ignore[assignment]


def _with_arrays(value: Any) -> Any:
    if isinstance(value, _StoredNd):
        (array,) = parse(_BEFORE + value.handle + _AFTER)
        return as_array(array, value.dialect, ctx=current_context())
    if type(value) in (list, tuple):
        return type(value)(map(_with_arrays, value))
    if isinstance(value, dict):
        # In place, since an optimizer holds its counts under two names.
        value.update({key: _with_arrays(item) for key, item in value.items()})
    return value


def _check_attributes(saved: optimizer.Optimizer) -> None:
    model = type(saved)() if type(saved).__module__.startswith("mxnet.") else optimizer.Optimizer()
    for name, value in vars(model).items():
        if name != "param_dict" and not isinstance(getattr(saved, name), dict if type(value) is dict else object):
            raise ValueError(f"the optimizer's {name} is not a dict")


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
            _check_attributes(saved)
            _with_arrays(vars(saved))
        return _with_arrays(states), saved
    except Exception as error:  # A damaged pickle can raise anything.
        raise ValueError(f"these are not complete optimizer states: {str(error) or 'they end too early'}") from error
