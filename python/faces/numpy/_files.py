"""Arrays in .npy, .npz and raw files."""

from __future__ import annotations

import io
import math
import os

import _gradbook
from _arrays.dtypes import dtype as dtype_of
from _arrays.engine import NUMPY, Any
from _arrays.saving import parse_file, write_file
from _gradbook_unsupported import choice

from ._text_files import parse_number

__all__ = "frombuffer fromfile fromstring load save savez savez_compressed".split()

MAGIC = b"\x93NUMPY"


def frombuffer(buffer: Any, dtype: Any = float, count: int = -1, offset: int = 0) -> Any:
    """A snapshot of the bytes. Those of a big-endian dtype are swapped."""
    is_big = isinstance(dtype, str) and dtype.startswith(">")
    dtype, data = dtype_of(dtype[1:] if is_big else dtype), memoryview(buffer).tobytes()[offset:]
    data, count = (data, len(data) // dtype.itemsize) if count < 0 else (data[: count * dtype.itemsize], count)
    if is_big:
        data = _gradbook.from_bytes(NUMPY, data, "uint8", (count, dtype.itemsize), None)[:, ::-1].tobytes()
    return _gradbook.from_bytes(NUMPY, data, dtype, count, None)


def fromstring(string: Any, dtype: Any = float, count: int = -1, sep: str = "") -> Any:
    if not sep:
        return frombuffer(string, dtype, count)
    text = string.decode() if isinstance(string, bytes) else string
    words = text.replace(sep.strip() or " ", " ").split()
    return _gradbook.from_nested(
        NUMPY, [parse_number(word) for word in words[: count if count >= 0 else None]], dtype, None
    )


def fromfile(file: Any, dtype: Any = float, count: int = -1, sep: str = "", offset: int = 0) -> Any:
    return parse_file(file, lambda data: fromstring(data[offset:], dtype, count, sep))


def npy_bytes(array: Any) -> bytes:
    from . import asarray

    a = asarray(array)
    if a.dtype.kind not in "biufU":
        raise NotImplementedError(f"saving an array of dtype {a.dtype} is not supported by gradbook")
    width = a.dtype.itemsize // 4
    data = (
        "".join(each.ljust(width, "\0") for each in a.elements()).encode("utf-32-le")
        if a.dtype.kind == "U"
        else a.tobytes()
    )
    header = f"{{'descr': {a.dtype.str!r}, 'fortran_order': False, 'shape': {a.shape}, }}"
    # The elements start at a multiple of 64 bytes.
    header += " " * (-(len(MAGIC) + 5 + len(header)) % 64) + "\n"
    return MAGIC + b"\1\0" + len(header).to_bytes(2, "little") + header.encode() + data


def texts_of(data: bytes, dtype: str, count: int, offset: int) -> Any:
    from _arrays.objects import array_of

    text, width = data[offset:].decode("utf-32-le"), dtype_of(dtype).itemsize // 4
    if not width or len(text) != count * width:
        raise ValueError(f"it holds {len(text)} characters, not {count} strings of {width}")
    return array_of([text[at : at + width].rstrip("\0") for at in range(0, len(text), width)], count, dtype)


def parse_npy(data: bytes) -> Any:
    from ast import literal_eval

    if not data.startswith(MAGIC):
        raise ValueError("it is not a .npy or .npz file")
    start = 10 if data[6:7] == b"\1" else 12
    end = start + int.from_bytes(data[8:start], "little")
    try:
        header = literal_eval(data[start:end].decode())
        dtype, shape, is_fortran = header["descr"], tuple(header["shape"]), header["fortran_order"]
        if dtype == "|O":
            raise ValueError("it holds pickled objects, which are not supported by gradbook")
        read = texts_of if isinstance(dtype, str) and dtype.startswith("<U") else frombuffer
        elements = read(data, dtype, math.prod(shape), end)
    except (SyntaxError, KeyError, TypeError) as error:
        raise ValueError(f"its header cannot be used: {error}") from None
    return elements.reshape(shape, order="F" if is_fortran else "C")


class NpzFile(dict[str, Any]):
    """The arrays of a .npz file, by name."""

    @property
    def files(self) -> list[str]:
        return list(self)

    def close(self) -> None:
        """The file was read whole and is closed already."""

    def __enter__(self) -> NpzFile:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()


def parse_npy_or_npz(data: bytes) -> Any:
    if not data.startswith(b"PK"):
        return parse_npy(data)
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return NpzFile({name.removesuffix(".npy"): parse_npy(archive.read(name)) for name in archive.namelist()})
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise ValueError(f"the archive is damaged: {error}") from None


def load(file: Any, mmap_mode: str | None = None, allow_pickle: bool = False) -> Any:
    """Arrays of objects are not supported, so nothing is ever unpickled, whatever `allow_pickle` permits."""
    choice("mmap_mode", mmap_mode, (None, "r", "c"))
    return parse_file(file, parse_npy_or_npz)


def with_suffix(file: Any, suffix: str) -> Any:
    return file if hasattr(file, "write") or os.fspath(file).endswith(suffix) else os.fspath(file) + suffix


def save(file: Any, arr: Any, allow_pickle: bool = True) -> None:
    """Nothing is ever pickled, whatever `allow_pickle` permits."""
    write_file(with_suffix(file, ".npy"), npy_bytes(arr))


def write_npz(file: Any, unnamed: tuple[Any, ...], named: dict[str, Any], compress: bool) -> None:
    import zipfile

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED) as archive:
        for name, array in (*named.items(), *((f"arr_{number}", each) for number, each in enumerate(unnamed))):
            archive.writestr(name + ".npy", npy_bytes(array))
    write_file(with_suffix(file, ".npz"), buffer.getvalue())


def savez(file: Any, *args: Any, **kwds: Any) -> None:
    write_npz(file, args, kwds, False)


def savez_compressed(file: Any, *args: Any, **kwds: Any) -> None:
    write_npz(file, args, kwds, True)
