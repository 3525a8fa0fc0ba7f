"""The tree of files, which starts as a lazy copy of what the Host provides. The Host holds each file's contents."""

from __future__ import annotations

import itertools
from _stat import S_IFCHR, S_IFDIR, S_IFREG

import _gradbook_system
import _gradbook_worker

from .clock import time_ns
from .errors import failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from os import PathLike

    type AnyPath = str | bytes | PathLike[str] | PathLike[bytes]

HOME = "/home/user"

inode_numbers = itertools.count(1)
# What journal.py has yet to report, in order.
changed_paths: dict[str, None] = {}


class Node:
    path: str | None = None  # Where it was last put or opened for writing.

    def __init__(self, mode: int) -> None:
        self.mode = mode
        self.inode = next(inode_numbers)
        self.accessed_ns = self.modified_ns = time_ns()

    def size(self) -> int:
        return 0

    def touch(self) -> None:
        # Always later than before: the import system notices new modules by their folder's time.
        self.modified_ns = max(time_ns(), self.modified_ns + 1000)


class Device(Node):
    """Reads as empty. Writes go to one of the Host's streams, or nowhere."""

    def __init__(self, stream: int | None = None) -> None:
        super().__init__(S_IFCHR | 0o666)
        self.stream = stream


class File(Node):
    def __init__(self, permissions: int, origin: tuple[str, int] | None = None) -> None:
        super().__init__(S_IFREG | permissions)
        self._origin = origin  # The Host's path and size, until the contents are fetched.
        self._contents: _gradbook_worker.Contents | None = None

    def size(self) -> int:
        return self._origin[1] if self._origin else self.contents().size()

    def contents(self) -> _gradbook_worker.Contents:
        if self._contents is None:
            self._contents = _gradbook_worker.hold_contents(self._origin[0] if self._origin else None)
            self._origin = None
        return self._contents

    def resize(self, length: int) -> None:
        if length == 0:
            self._origin = None
        self.contents().resize(length)
        self.touch()

    def touch(self) -> None:
        super().touch()
        if self.path:
            changed_paths[self.path] = None


class Folder(Node):
    def __init__(self, permissions: int, origin: str | None = None) -> None:
        super().__init__(S_IFDIR | permissions)
        self._origin = origin  # The Host's path with a final slash, until the entries are fetched.
        self._entries: dict[str, Node] = {}

    def entries(self) -> dict[str, Node]:
        if self._origin:
            for name, size in _gradbook_system.list_folder(self._origin):
                path = self._origin + name
                self._entries[name] = Folder(0o755, f"{path}/") if size is None else File(0o644, (path, size))
            self._origin = None
        return self._entries

    def put(self, name: str, node: Node) -> None:
        self.entries()[name] = node
        self.touch()

    def drop(self, name: str) -> None:
        del self.entries()[name]
        self.touch()


def note_arrival(node: Node, path: str) -> None:
    """Note that `node` and all below it are now at `path`. That copies them in, since the Host's may go."""
    node.path = path
    changed_paths[path] = None
    if isinstance(node, File):
        node.contents()
    elif isinstance(node, Folder):
        for name, child in node.entries().items():
            note_arrival(child, f"{path}/{name}")


def node_or_none(path: str) -> Node | None:
    """What is at a normalised absolute path."""
    node: Node | None = root
    for name in path.split("/")[1:]:
        node = node.entries().get(name) if isinstance(node, Folder) else None
    return node


def apply_host_change(path: str, kind: str, size: int) -> None:
    *parents, name = path.split("/")[1:]
    folder = root
    for parent in parents:
        child = folder.entries().get(parent)
        if not isinstance(child, Folder):
            if kind == "removed":
                return
            folder.put(parent, child := Folder(0o755))
        folder = child
    present = folder.entries().get(name)
    if kind == "file":
        folder.put(name, File(0o644, (path, size)))
    elif kind == "folder" and not isinstance(present, Folder):
        folder.put(name, Folder(0o755))
    elif kind == "removed" and present:
        folder.drop(name)


def fspath(path: object, /) -> str | bytes:
    if isinstance(path, str | bytes):
        return path
    if not hasattr(type(path), "__fspath__"):
        raise TypeError(f"expected str, bytes or os.PathLike object, not {type(path).__name__}")
    text = path.__fspath__()  # type: ignore[attr-defined]
    if not isinstance(text, str | bytes):
        raise TypeError(f"expected {type(path).__name__}.__fspath__() to return str or bytes")
    return text


class Place:
    """Where a path leads. Its folder exists; the last part may not."""

    def __init__(self, path: AnyPath) -> None:
        self.path = fspath(path)
        text = self.path if isinstance(self.path, str) else self.path.decode("utf-8", "surrogateescape")
        if "\0" in text:
            raise ValueError("embedded null byte")
        if not text:
            raise self.failure("ENOENT")

        for change in _gradbook_worker.take_file_changes():
            apply_host_change(*change)

        self.parts: list[str] = []
        self.trail: list[Node | None] = [root]
        for part in (text if text.startswith("/") else f"{process.folder}/{text}").split("/"):
            if not part:
                continue
            entries = self.folder().entries()
            if part == ".." and self.parts:
                del self.parts[-1], self.trail[-1]
            elif part not in (".", ".."):
                self.parts.append(part)
                self.trail.append(entries.get(part))
        self.wants_folder = text.endswith("/")
        if self.wants_folder and self.node:
            self.folder()

    @property
    def node(self) -> Node | None:
        return self.trail[-1]

    def absolute(self) -> str:
        return "/" + "/".join(self.parts)

    def existing(self) -> Node:
        if self.node is None:
            raise self.failure("ENOENT")
        return self.node

    def folder(self) -> Folder:
        node = self.existing()
        if not isinstance(node, Folder):
            raise self.failure("ENOTDIR")
        return node

    def put(self, node: Node) -> None:
        parent = self._parent()
        note_arrival(node, self.absolute())
        parent.put(self.parts[-1], node)
        self.trail[-1] = node

    def drop(self) -> None:
        self._parent().drop(self.parts[-1])
        changed_paths[self.absolute()] = None

    def failure(self, name: str) -> OSError:
        return failure(name, self.path)

    def _parent(self) -> Folder:
        parent = self.trail[-2] if self.parts else None
        if not isinstance(parent, Folder):
            raise self.failure("EBUSY")
        return parent


class Process:
    """The state that an operating system keeps for a process."""

    folder = "/"
    umask = 0o022


process = Process()
root = Folder(0o755, "/")

for standard in ("/tmp", "/dev", "/home", HOME):
    if (place := Place(standard)).node is None:
        place.put(Folder(0o755))
Place("/dev/null").put(Device())
