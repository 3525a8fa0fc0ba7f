"""The `posix` calls on paths. There are no links, so `follow_symlinks` has nothing to change."""

from __future__ import annotations

from . import descriptors, journal
from .clock import time_ns
from .tree import File, Folder, Node, Place, fspath, process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from .tree import AnyPath

F_OK, X_OK, W_OK, R_OK = 0, 1, 2, 4


class stat_result(tuple[int, ...]):
    def __new__(cls, node: Node) -> stat_result:
        fields = {"mode": node.mode, "ino": node.inode, "dev": 1, "nlink": 1, "uid": 0, "gid": 0, "size": node.size()}
        times = {"atime": node.accessed_ns, "mtime": node.modified_ns, "ctime": node.modified_ns}
        result = super().__new__(cls, (*fields.values(), *(ns // 10**9 for ns in times.values())))
        attributes = vars(result)
        attributes.update({f"st_{name}": value for name, value in fields.items()}, st_blksize=4096)
        for name, ns in times.items():
            attributes[f"st_{name}"], attributes[f"st_{name}_ns"] = ns / 1e9, ns
        return result


def node_at(path: AnyPath | int) -> Node:
    return descriptors.opened(path).node if isinstance(path, int) else Place(path).existing()


def stat(path: AnyPath | int, *, dir_fd: int | None = None, follow_symlinks: bool = True) -> stat_result:
    if dir_fd is not None:
        raise NotImplementedError("dir_fd is not supported in a browser")
    return stat_result(node_at(path))


def access(path: AnyPath, mode: int) -> bool:
    try:
        return (node_at(path).mode >> 6) & mode == mode
    except OSError:
        return False


def chmod(path: AnyPath | int, mode: int, *, follow_symlinks: bool = True) -> None:
    node = node_at(path)
    node.mode = node.mode & ~0o7777 | mode & 0o7777


def utime(
    path: AnyPath | int,
    times: tuple[float, float] | None = None,
    *,
    ns: tuple[int, int] | None = None,
    follow_symlinks: bool = True,
) -> None:
    if times and ns:
        raise ValueError("utime: give either 'times' or 'ns', not both")
    node = node_at(path)
    if times:
        ns = round(times[0] * 1e9), round(times[1] * 1e9)
    node.accessed_ns, node.modified_ns = ns or (time_ns(), time_ns())


def truncate(path: AnyPath | int, length: int) -> None:
    fd = descriptors.dup(path) if isinstance(path, int) else descriptors.open(path, descriptors.O_WRONLY)
    try:
        descriptors.ftruncate(fd, length)
    finally:
        descriptors.close(fd)


def readlink(path: AnyPath) -> NoReturn:
    place = Place(path)
    place.existing()
    raise place.failure("EINVAL")


def getcwd() -> str:
    return process.folder


def getcwdb() -> bytes:
    return process.folder.encode("utf-8", "surrogateescape")


def chdir(path: AnyPath) -> None:
    place = Place(path)
    place.folder()
    process.folder = place.absolute()


def mkdir(path: AnyPath, mode: int = 0o777) -> None:
    place = Place(path)
    if place.node:
        raise place.failure("EEXIST")
    place.put(Folder(mode & 0o777 & ~process.umask))
    descriptors.report_changes()


def rmdir(path: AnyPath) -> None:
    place = Place(path)
    if place.folder().entries():
        raise place.failure("ENOTEMPTY")
    place.drop()
    descriptors.report_changes()


def unlink(path: AnyPath) -> None:
    place = Place(path)
    if isinstance(place.existing(), Folder):
        raise place.failure("EISDIR")
    place.drop()
    descriptors.report_changes()


def rename(src: AnyPath, dst: AnyPath) -> None:
    source, target = Place(src), Place(dst)
    node = source.existing()
    if target.node is node:
        return
    if node in target.trail:
        raise source.failure("EINVAL")
    if isinstance(node, Folder):
        if target.node and target.folder().entries():
            raise target.failure("ENOTEMPTY")
    elif isinstance(target.node, Folder):
        raise target.failure("EISDIR")
    elif target.wants_folder:
        raise target.failure("ENOTDIR")
    target.put(node)
    source.drop()
    # Even a file that is open: the page is about to lose its old name.
    journal.report()


class DirEntry:
    def __init__(self, folder: str | bytes, name: str, node: Node) -> None:
        self._node = node
        self.name: Any
        if isinstance(folder, bytes):
            self.name = name.encode("utf-8", "surrogateescape")
            self.path = folder.removesuffix(b"/") + b"/" + self.name
        else:
            self.name = name
            self.path = f"{folder.removesuffix('/')}/{name}"

    def __fspath__(self) -> str | bytes:
        return self.path

    def __repr__(self) -> str:
        return f"<DirEntry {self.name!r}>"

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return isinstance(self._node, Folder)

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return isinstance(self._node, File)

    def is_symlink(self) -> bool:
        return False

    is_junction = is_symlink

    def inode(self) -> int:
        return self._node.inode

    def stat(self, *, follow_symlinks: bool = True) -> stat_result:
        return stat_result(self._node)


class scandir:
    def __init__(self, path: AnyPath | None = None) -> None:
        folder = fspath("." if path is None else path)
        self._entries = iter([DirEntry(folder, *entry) for entry in Place(folder).folder().entries().items()])

    def __iter__(self) -> scandir:
        return self

    __enter__ = __iter__

    def __next__(self) -> DirEntry:
        return next(self._entries)

    def close(self) -> None:
        self._entries = iter(())

    def __exit__(self, *exception: object) -> None:
        self.close()


def listdir(path: AnyPath | None = None) -> list[str | bytes]:
    return [entry.name for entry in scandir(path)]
