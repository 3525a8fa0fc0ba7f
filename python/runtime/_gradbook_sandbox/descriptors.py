"""The `posix` calls on open files."""

from __future__ import annotations

import itertools

import _gradbook_system

from . import journal
from .errors import failure
from .tree import Device, File, Folder, Node, Place, changed_paths, process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

    from .tree import AnyPath

O_RDONLY, O_WRONLY, O_RDWR, O_ACCMODE = 0, 1, 2, 3
O_CREAT, O_EXCL, O_TRUNC, O_APPEND = 0o100, 0o200, 0o1000, 0o2000


class OpenFile:
    def __init__(self, node: Node, flags: int) -> None:
        self.node = node
        self.flags = flags
        self.position = 0


table = {0: OpenFile(Device(), O_RDONLY), 1: OpenFile(Device(1), O_WRONLY), 2: OpenFile(Device(2), O_WRONLY)}


def opened(fd: int, forbidden_access: int | None = None) -> OpenFile:
    file = table.get(fd)
    if file is None or file.flags & O_ACCMODE == forbidden_access:
        raise failure("EBADF")
    return file


def register(file: OpenFile) -> int:
    fd = next(number for number in itertools.count() if number not in table)
    table[fd] = file
    return fd


def open(path: AnyPath, flags: int, mode: int = 0o777) -> int:
    place = Place(path)
    writes = flags & O_ACCMODE != O_RDONLY
    if place.node is None and flags & O_CREAT:
        if place.wants_folder:
            raise place.failure("EISDIR")
        place.put(File(mode & 0o777 & ~process.umask))
    elif flags & O_CREAT and flags & O_EXCL:
        raise place.failure("EEXIST")
    node = place.existing()
    if writes and isinstance(node, Folder):
        raise place.failure("EISDIR")
    if writes:
        node.path = place.absolute()
    if writes and flags & O_TRUNC and isinstance(node, File):
        node.resize(0)
    return register(OpenFile(node, flags))


def close(fd: int) -> None:
    opened(fd)
    del table[fd]
    report_changes()


def report_changes() -> None:
    """A file that is still being written waits, so that the page keeps its old contents until the new are whole."""
    if changed_paths:
        journal.report([file.node for file in table.values() if file.flags & O_ACCMODE != O_RDONLY])


def dup(fd: int, /) -> int:
    return register(opened(fd))


def dup2(fd: int, fd2: int) -> int:
    table[fd2] = opened(fd)
    return fd2


def read(fd: int, length: int, /) -> bytes:
    file = opened(fd, O_WRONLY)
    if length < 0:
        raise failure("EINVAL")
    if isinstance(file.node, Folder):
        raise failure("EISDIR")
    if not isinstance(file.node, File):
        return b""
    chunk = file.node.contents().read(file.position, length)
    file.position += len(chunk)
    return chunk


def write(fd: int, data: ReadableBuffer, /) -> int:
    file = opened(fd, O_RDONLY)
    node, length = file.node, memoryview(data).nbytes
    if isinstance(node, Device) and node.stream:
        _gradbook_system.write(node.stream, data)
    elif isinstance(node, File) and length:
        start = node.size() if file.flags & O_APPEND else file.position
        file.position = start + node.contents().write(start, data)
        node.touch()
    return length


def lseek(fd: int, position: int, whence: int, /) -> int:
    file = opened(fd)
    origin = {0: 0, 1: file.position, 2: file.node.size()}.get(whence)
    if origin is None or origin + position < 0:
        raise failure("EINVAL")
    file.position = origin + position.__index__()
    return file.position


def ftruncate(fd: int, length: int, /) -> None:
    node = opened(fd, O_RDONLY).node
    if length < 0 or not isinstance(node, File):
        raise failure("EINVAL")
    node.resize(length)


def fsync(fd: int) -> None:
    opened(fd)
    journal.report()


def isatty(fd: int, /) -> bool:
    return False
