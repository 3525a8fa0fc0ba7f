"""`sys.stdout` and `sys.stderr`. They hold nothing back, so all outputs arrive in order and as they happen."""

from __future__ import annotations

import _io
import sys

import _gradbook_system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class HostStream(_io._RawIOBase):
    """The bytes under a standard stream."""

    mode = "wb"

    def __init__(self, name: str, descriptor: int) -> None:
        self.name = f"<{name}>"
        self._descriptor = descriptor

    def writable(self) -> bool:
        return True

    def write(self, data: ReadableBuffer) -> int:
        return _gradbook_system.write(self._descriptor, data)

    def fileno(self) -> int:
        return self._descriptor

    def isatty(self) -> bool:
        return _gradbook_system.is_terminal(self._descriptor)


def install() -> None:
    for name, descriptor, errors in (("stdout", 1, "surrogateescape"), ("stderr", 2, "backslashreplace")):
        raw = HostStream(name, descriptor)
        stream = _io.TextIOWrapper(raw, "utf-8", errors, "\n", write_through=True)
        stream.mode = "w"  # type: ignore[misc]
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
