"""Paddle's files of tensors: its own binary format, and pickles of NumPy's arrays."""

from __future__ import annotations

import io
import pickle
import struct
from collections import OrderedDict
from math import prod

import _gradbook
import numpy as np
from _arrays.engine import NUMPY, Any

from .._values import from_host, modes
from ..core import VAR_TYPES, LoDTensor, convert_dtype
from .protobuf import Cursor, Message, integer_field


def encode_tensor(tensor: LoDTensor) -> bytes:
    value, parts = tensor._value, [struct.pack("<IQ", 0, len(tensor._lod))]
    parts += [struct.pack(f"<{len(level) + 1}Q", 8 * len(level), *level) for level in tensor._lod]
    header = integer_field(1, VAR_TYPES[value._dtype_name].value) + b"".join(
        integer_field(2, size) for size in value.shape
    )
    return b"".join([*parts, struct.pack("<II", 0, len(header)), header, value.tobytes()])


def decode_tensors(data: bytes) -> list[LoDTensor]:
    cursor, tensors = Cursor(data), []
    while cursor.has_more():
        if cursor.fixed(4):
            raise ValueError("it is not a tensor that Paddle saved")
        lod = [np.frombuffer(cursor.take(cursor.fixed(8)), "int64").tolist() for _ in range(cursor.fixed(8))]
        version, header = cursor.fixed(4), Message(cursor.take(cursor.fixed(4)))
        if version or len(header[1]) != 1 or not all(type(each) is int for each in header[1] + header[2]):
            raise ValueError("a tensor's header is damaged")
        dtype, shape = (
            convert_dtype(header[1][0]) if header[1][0] in (each.value for each in VAR_TYPES.values()) else "",
            header[2],
        )
        if not dtype:
            raise ValueError(f"there is no dtype number {header[1][0]}")
        elements = _gradbook.from_bytes(NUMPY, cursor.take(prod(shape) * np.dtype(dtype).itemsize), dtype, shape, None)
        tensors.append(LoDTensor._of(from_host(elements, modes.place)))
        tensors[-1].set_lod(lod)
    return tensors


class _Dtype:
    def __init__(self, code: str, *flags: Any) -> None:
        self.code = code

    def __setstate__(self, state: Any) -> None:
        if state[1] == ">":
            raise ValueError("its numbers are big-endian")


def _elements(dtype: _Dtype, data: Any, shape: Any = ()) -> Any:
    # Python 2 wrote bytes as text.
    data = data.encode("latin1") if isinstance(data, str) else data
    return _gradbook.from_bytes(NUMPY, data, convert_dtype(dtype.code), shape, None)


class _Array:
    def __init__(self, *placeholders: Any) -> None:
        """The pickle gives the state afterwards."""

    def __setstate__(self, state: Any) -> None:
        *_, shape, dtype, by_columns, data = state
        self.array = _elements(dtype, data, shape[::-1]).T if by_columns else _elements(dtype, data, shape)


_ALLOWED = {
    ("multiarray", "_reconstruct"): _Array,
    ("multiarray", "scalar"): lambda dtype, data: _elements(dtype, data).item(),
    ("numpy", "ndarray"): _Array,
    ("numpy", "dtype"): _Dtype,
    ("_codecs", "encode"): lambda text, encoding: text.encode("latin1"),
    ("__builtin__", "bytes"): lambda: b"",
    ("collections", "OrderedDict"): OrderedDict,
}


class _Reader(pickle._Unpickler):
    """It builds arrays and containers, and calls nothing else."""

    def find_class(self, module: str, name: str) -> Any:
        if (key := (module.rpartition(".")[2], name)) not in _ALLOWED:
            raise ValueError(f"it asks for {module}.{name}, where only arrays are allowed")
        return _ALLOWED[key]


def _with_arrays(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_arrays(item) for key, item in value.items()}
    return value.array if isinstance(value, _Array) else value


def decode_state(data: bytes) -> dict[str, Any]:
    try:
        state = _with_arrays(_Reader(io.BytesIO(data), encoding="latin1").load())
    except Exception as error:  # A damaged pickle can raise anything.
        raise ValueError(f"it is not a complete pickle of arrays: {str(error) or 'it ends too early'}") from None
    if not isinstance(state, dict):
        raise ValueError("it holds no dictionary")
    return state


def _pickled(value: Any) -> bytes:
    """The instructions that build it with the real NumPy. They use no memo, so they can be joined."""
    if isinstance(value, dict):
        return b"}(" + b"".join(_pickled(key) + _pickled(item) for key, item in value.items()) + b"u"
    if isinstance(value, tuple):
        return b"(" + b"".join(map(_pickled, value)) + b"t"
    if isinstance(value, np.ndarray):
        code, data = (np.dtype(value.dtype).kind + str(value.itemsize), False, True), value.tobytes()
        dtype = b"cnumpy\ndtype\n" + _pickled(code) + b"R" + _pickled((3, "<", None, None, None, -1, -1, 0)) + b"b"
        empty = b"cnumpy.core.multiarray\n_reconstruct\n(cnumpy\nndarray\n" + _pickled((0,)) + b"C\x01btR"
        return b"".join(
            [empty, b"(K\x01", _pickled(value.shape), dtype, b"\x89\x8e", struct.pack("<Q", len(data)), data, b"tb"]
        )
    if isinstance(value, str):
        return b"X" + struct.pack("<I", len(value.encode())) + value.encode()
    value = value.item() if hasattr(value, "item") else value
    if not isinstance(value, int | float | None):
        raise TypeError(f"cannot save a {type(value).__name__} among parameters")
    return pickle.dumps(value, 2)[2:-1]


def encode_state(state: dict[str, Any]) -> bytes:
    return b"\x80\x04" + _pickled(state) + b"."
