"""Arrays in .npy, .npz, text and raw files."""

from __future__ import annotations

import io
import math
import os

import _gradbook
from _arrays.dtypes import dtype as dtype_of
from _arrays.engine import NUMPY, Any, as_tuple, coerce
from _arrays.layout import squeeze
from _arrays.saving import parse_file, write_file
from _gradbook_unsupported import choice

__all__ = "frombuffer fromfile fromstring genfromtxt load loadtxt save savetxt savez savez_compressed".split()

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
    a = coerce(array)._converted(NUMPY, None, None)
    header = f"{{'descr': {a.dtype.str!r}, 'fortran_order': False, 'shape': {a.shape}, }}"
    # The elements start at a multiple of 64 bytes.
    header += " " * (-(len(MAGIC) + 5 + len(header)) % 64) + "\n"
    return MAGIC + b"\1\0" + len(header).to_bytes(2, "little") + header.encode() + a.tobytes()


def parse_npy(data: bytes) -> Any:
    from ast import literal_eval

    if not data.startswith(MAGIC):
        raise ValueError("it is not a .npy or .npz file")
    start = 10 if data[6:7] == b"\1" else 12
    end = start + int.from_bytes(data[8:start], "little")
    try:
        header = literal_eval(data[start:end].decode())
        dtype, shape, is_fortran = header["descr"], tuple(header["shape"]), header["fortran_order"]
        elements = frombuffer(data, dtype, math.prod(shape), end)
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


def parse_number(word: str) -> float:
    return int(word) if word.strip().lstrip("+-").isdigit() else float(word)


def lines_of(source: Any, encoding: str | None) -> list[str]:
    if isinstance(source, (str, os.PathLike)):
        unpack = _gradbook.gunzip if os.fspath(source).endswith(".gz") else bytes
        return parse_file(source, lambda data: unpack(data).decode(encoding or "utf-8-sig")).splitlines()
    return [
        (line.decode(encoding or "utf-8") if isinstance(line, bytes) else line).removeprefix("\ufeff")
        for line in source
    ]


def table_of(
    numbered: Any, comments: Any, delimiter: str | None, usecols: Any, max_rows: int | None, convert: Any
) -> list[list[Any]]:
    rows: list[list[Any]] = []
    for number, line in numbered:
        for mark in [comments] if isinstance(comments, str) else comments or ():
            line = line.partition(mark)[0]
        if len(rows) == max_rows:
            break
        if not line.strip():
            continue
        words = line.rstrip("\r\n").split(delimiter)
        try:
            rows.append(
                [
                    convert(column, words[column])
                    for column in (range(len(words)) if usecols is None else as_tuple(usecols))
                ]
            )
        except (ValueError, IndexError) as error:
            raise ValueError(f"line {number}: {error}") from None
        if len(rows[-1]) != len(rows[0]):
            raise ValueError(f"line {number} has {len(rows[-1])} columns, but the first row has {len(rows[0])}")
    return rows


def shaped(rows: list[list[Any]], dtype: Any, ndmin: int, unpack: bool) -> Any:
    table = _gradbook.from_nested(NUMPY, rows, dtype, None)
    if ndmin < 2:
        table = squeeze(table)
        table = table.reshape(-1) if table.ndim < ndmin else table
    return table.T if unpack else table


def converter_for(converters: Any, column: int) -> Any:
    return converters if callable(converters) else (converters or {}).get(column, parse_number)


def loadtxt(
    fname: Any,
    dtype: Any = float,
    comments: Any = "#",
    delimiter: str | None = None,
    converters: Any = None,
    skiprows: int = 0,
    usecols: Any = None,
    unpack: bool = False,
    ndmin: int = 0,
    encoding: str | None = None,
    max_rows: int | None = None,
) -> Any:
    numbered = list(enumerate(lines_of(fname, encoding), 1))[skiprows:]
    rows = table_of(
        numbered, comments, delimiter, usecols, max_rows, lambda column, word: converter_for(converters, column)(word)
    )
    return shaped(rows, dtype, ndmin, unpack)


def genfromtxt(
    fname: Any,
    dtype: Any = float,
    comments: Any = "#",
    delimiter: str | None = None,
    skip_header: int = 0,
    skip_footer: int = 0,
    converters: Any = None,
    filling_values: float | None = None,
    usecols: Any = None,
    unpack: bool = False,
    max_rows: int | None = None,
    encoding: str | None = None,
    ndmin: int = 0,
) -> Any:
    def convert(column: int, word: str) -> Any:
        try:
            return converter_for(converters, column)(word)
        except ValueError:
            return filling_values if filling_values is not None else math.nan if dtype_of(dtype).kind == "f" else -1

    rows = table_of(
        list(enumerate(lines_of(fname, encoding), 1))[skip_header:], comments, delimiter, usecols, max_rows, convert
    )
    return shaped(rows[: len(rows) - skip_footer], dtype, ndmin, unpack)


def savetxt(
    fname: Any,
    X: Any,
    fmt: Any = "%.18e",
    delimiter: str = " ",
    newline: str = "\n",
    header: str = "",
    footer: str = "",
    comments: str = "# ",
    encoding: str | None = None,
) -> None:
    table = coerce(X)
    if table.ndim not in (1, 2):
        raise ValueError(f"savetxt: needs one or two axes, not shape {table.shape}")
    table = table[:, None] if table.ndim == 1 else table
    pattern = delimiter.join(
        fmt if not isinstance(fmt, str) else [fmt] * (table.shape[1] if fmt.count("%") == 1 else 1)
    )
    before, after = ([comments + line for line in text.split("\n")] if text else [] for text in (header, footer))
    text = "".join(line + newline for line in (*before, *(pattern % tuple(row) for row in table.tolist()), *after))
    if isinstance(fname, io.TextIOBase):
        fname.write(text)
    elif not hasattr(fname, "write") and os.fspath(fname).endswith(".gz"):
        import gzip

        write_file(fname, gzip.compress(text.encode(encoding or "utf-8")))
    else:
        write_file(fname, text.encode(encoding or "utf-8"))
