"""The `posix` module, from which `os` takes every name in `__all__`."""

from __future__ import annotations

import _gradbook_system

from .descriptors import (
    O_ACCMODE,
    O_APPEND,
    O_CREAT,
    O_EXCL,
    O_RDONLY,
    O_RDWR,
    O_TRUNC,
    O_WRONLY,
    close,
    dup,
    dup2,
    fsync,
    ftruncate,
    isatty,
    lseek,
    open,
    read,
    write,
)
from .errors import failure, strerror
from .paths import (
    F_OK,
    R_OK,
    W_OK,
    X_OK,
    DirEntry,
    access,
    chdir,
    chmod,
    getcwd,
    getcwdb,
    listdir,
    mkdir,
    readlink,
    rename,
    rmdir,
    scandir,
    stat,
    stat_result,
    truncate,
    unlink,
    utime,
)
from .tree import HOME, fspath, process

# fmt: off
__all__ = [
    "F_OK", "R_OK", "W_OK", "X_OK",
    "O_ACCMODE", "O_APPEND", "O_CREAT", "O_EXCL", "O_RDONLY", "O_RDWR", "O_TRUNC", "O_WRONLY",
    "close", "dup", "dup2", "fstat", "fsync", "ftruncate", "isatty", "lseek", "open", "read", "write",
    "DirEntry", "access", "chdir", "chmod", "fspath", "getcwd", "getcwdb", "listdir", "lstat", "mkdir", "readlink",
    "remove", "rename", "replace", "rmdir", "scandir", "stat", "stat_result", "truncate", "unlink", "utime",
    "cpu_count", "environ", "error", "get_terminal_size", "getpid", "putenv", "strerror", "terminal_size", "umask",
    "unsetenv", "urandom",
]
# fmt: on

# `os` works out from this which calls take a `dir_fd`: none.
_have_functions: list[str] = []

error = OSError
fstat = lstat = stat
remove = unlink
replace = rename

environ = {b"HOME": HOME.encode(), b"USER": b"user"}


def putenv(name: bytes, value: bytes, /) -> None:
    """`os.environ` is the only copy, since there are no other processes."""


def unsetenv(name: bytes, /) -> None:
    """As for `putenv`."""


def getpid() -> int:
    return 1


def cpu_count() -> int:
    return 1


def umask(mask: int, /) -> int:
    previous, process.umask = process.umask, mask & 0o777
    return previous


def urandom(size: int, /) -> bytes:
    if size < 0:
        raise ValueError("negative argument not allowed")
    return _gradbook_system.random_bytes(size)


class terminal_size(tuple[int, int]):
    columns = property(lambda self: self[0])
    lines = property(lambda self: self[1])


def get_terminal_size(fd: int = 1, /) -> terminal_size:
    raise failure("ENOTTY")
