"""`FileIO` and `open`, over the sandbox's descriptors. RustPython's buffering and text layers go on top."""

from __future__ import annotations

import _io

from . import descriptors
from .descriptors import O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_TRUNC, O_WRONLY
from .errors import failure
from .tree import Folder, fspath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from _typeshed import ReadableBuffer, WriteableBuffer

    from .tree import AnyPath

    type Opener = Callable[[Any, int], int]

# Not `sys.maxsize`, which is less than a file can hold.
TO_THE_END = 2**62
CREATION_FLAGS = {"r": 0, "w": O_CREAT | O_TRUNC, "x": O_CREAT | O_EXCL, "a": O_CREAT | O_APPEND}


class FileIO(_io._RawIOBase):
    _fd: int | None = None

    def __init__(self, file: AnyPath | int, mode: str = "r", closefd: bool = True, opener: Opener | None = None):
        kind = mode.replace("b", "", 1).replace("+", "", 1)
        if kind not in CREATION_FLAGS:
            raise ValueError(f"invalid mode: {mode!r}")
        updating = "+" in mode
        self._readable, self._writable = updating or kind == "r", updating or kind != "r"
        self.mode = ("r" if kind == "w" and updating else kind) + ("b+" if updating else "b")
        self.name, self.closefd = file, closefd

        if isinstance(file, int):
            fd = file
        elif not closefd:
            raise ValueError("Cannot use closefd=False with file name")
        else:
            flags = CREATION_FLAGS[kind] | (O_RDWR if updating else O_RDONLY if kind == "r" else O_WRONLY)
            fd = opener(file, flags) if opener else descriptors.open(file, flags, 0o666)
        if isinstance(descriptors.opened(fd).node, Folder):
            if not isinstance(file, int):
                descriptors.close(fd)
            raise failure("EISDIR", file)
        self._fd = fd
        if kind == "a":
            self.seek(0, 2)

    def __repr__(self) -> str:
        return "<_io.FileIO [closed]>" if self.closed else f"<_io.FileIO name={self.name!r} mode={self.mode!r}>"

    def fileno(self) -> int:
        if self._fd is None:
            raise ValueError("I/O operation on closed file")
        return self._fd

    def close(self) -> None:
        try:
            super().close()
        finally:
            fd, self._fd = self._fd, None
            if fd is not None and self.closefd:
                descriptors.close(fd)

    def readable(self) -> bool:
        return self.seekable() and self._readable

    def writable(self) -> bool:
        return self.seekable() and self._writable

    def seekable(self) -> bool:
        self.fileno()
        return True

    def read(self, size: int | None = -1) -> bytes:
        if not self.readable():
            raise _io.UnsupportedOperation("File not open for reading")
        return descriptors.read(self.fileno(), TO_THE_END if size is None or size < 0 else size)

    def readall(self) -> bytes:
        return self.read()

    def readinto(self, buffer: WriteableBuffer) -> int:
        with memoryview(buffer) as whole, whole.cast("B") as view:
            chunk = self.read(len(view))
            view[: len(chunk)] = chunk
        return len(chunk)

    def write(self, data: ReadableBuffer) -> int:
        return descriptors.write(self._fd_for_writing(), data)

    def seek(self, position: int, whence: int = 0) -> int:
        return descriptors.lseek(self.fileno(), position, whence)

    def tell(self) -> int:
        return self.seek(0, 1)

    def truncate(self, size: int | None = None) -> int:
        size = self.tell() if size is None else size
        descriptors.ftruncate(self._fd_for_writing(), size)
        return size

    def _fd_for_writing(self) -> int:
        if not self.writable():
            raise _io.UnsupportedOperation("File not open for writing")
        return self.fileno()


def open(
    file: AnyPath | int,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    closefd: bool = True,
    opener: Opener | None = None,
) -> Any:
    """Open a file and give a stream, as Python's `open` does."""
    binary = "b" in mode
    if binary and "t" in mode:
        raise ValueError("can't have text and binary mode at once")
    for name, value in (("an encoding", encoding), ("an errors", errors), ("a newline", newline)):
        if binary and value is not None:
            raise ValueError(f"binary mode doesn't take {name} argument")
    if buffering == 0 and not binary:
        raise ValueError("can't have unbuffered text I/O")

    raw = FileIO(file if isinstance(file, int) else fspath(file), mode.replace("t", "", 1), closefd, opener)
    if buffering == 0:
        return raw
    try:
        layer: type = _io.BufferedRandom if "+" in mode else _io.BufferedReader if "r" in mode else _io.BufferedWriter
        buffered = layer(raw, buffering if buffering > 1 else _io.DEFAULT_BUFFER_SIZE)
        if binary:
            return buffered
        encoding = "utf-8" if encoding in (None, "locale") else encoding
        text = _io.TextIOWrapper(buffered, encoding, errors, newline, line_buffering=buffering == 1)
        text.mode = mode  # type: ignore[misc]
        return text
    except BaseException:
        raw.close()
        raise


def open_code(path: str) -> Any:
    return open(path, "rb")
