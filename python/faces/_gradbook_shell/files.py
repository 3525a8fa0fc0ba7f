"""A browser's commands on files and folders."""

from __future__ import annotations

import os
import shutil
import stat
import time

from .options import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO


def _size(count: float, is_rounded: bool) -> str:
    unit = ""
    for larger in "KMGT" if is_rounded else "":
        if count >= 1024:
            count, unit = count / 1024, larger
    return f"{count:.1f}{unit}" if unit and count < 10 else f"{count:.0f}{unit}"


def ls(words: list[str], source: BinaryIO) -> Iterator[bytes]:
    options, paths = parse(words, "1aAdFhlrSt")
    paths = paths or ["."]
    folders = [path for path in paths if stat.S_ISDIR(os.stat(path).st_mode) and "d" not in options]
    sections = [_listing("", [path for path in paths if path not in folders], options)]
    for folder in folders:
        names = [name for name in os.listdir(folder) if not name.startswith(".") or options.keys() & {"a", "A"}]
        listing = _listing(folder, names + [".", ".."] * ("a" in options), options)
        sections.append(f"{folder}:\n{listing}" if len(paths) > 1 else listing)
    yield os.fsencode("\n".join(filter(None, sections)))


def _listing(folder: str, names: list[str], options: dict[str, str]) -> str:
    entries = [(name, os.stat(os.path.join(folder, name))) for name in sorted(names)]
    if "t" in options or "S" in options:
        entries.sort(key=lambda entry: -(entry[1].st_size if "S" in options else entry[1].st_mtime))
    lines = []
    for name, status in entries[:: -1 if "r" in options else 1]:
        name += "/" * ("F" in options and stat.S_ISDIR(status.st_mode))
        if "l" in options:
            modified = time.strftime("%b %d %H:%M", time.localtime(status.st_mtime))
            size = _size(status.st_size, "h" in options)
            name = f"{stat.filemode(status.st_mode)} 1 user user {size:>9} {modified} {name}"
        lines.append(f"{name}\n")
    return "".join(lines)


def pwd(words: list[str], source: BinaryIO) -> Iterator[bytes]:
    parse(words, "")
    yield os.getcwdb() + b"\n"


def cd(words: list[str], source: BinaryIO) -> None:
    os.chdir([*parse(words, "")[1], os.path.expanduser("~")][0])


def mkdir(words: list[str], source: BinaryIO) -> None:
    options, paths = parse(words, "p", {"parents": "p"})
    for path in paths:
        os.makedirs(path, exist_ok=True) if "p" in options else os.mkdir(path)


def rm(words: list[str], source: BinaryIO) -> None:
    options, paths = parse(words, "frR")
    for path in paths:
        if os.path.basename(path.rstrip("/")) in ("", ".", ".."):
            raise ValueError(f"refusing to remove {path!r}")
        if os.path.isdir(path) and options.keys() & {"r", "R"}:
            shutil.rmtree(path)
        elif "f" not in options or os.path.exists(path):
            os.remove(path)


def _moves(paths: list[str]) -> list[tuple[str, str]]:
    if len(paths) < 2 or len(paths) > 2 and not os.path.isdir(paths[-1]):
        raise ValueError("give a source and its new name, or sources and a folder")
    *origins, target = paths
    if not os.path.isdir(target):
        return [(origins[0], target)]
    return [(path, os.path.join(target, os.path.basename(path.rstrip("/")))) for path in origins]


def cp(words: list[str], source: BinaryIO) -> None:
    options, paths = parse(words, "frR")
    for origin, target in _moves(paths):
        if os.path.isdir(origin) and options.keys() & {"r", "R"}:
            if (os.path.abspath(target) + "/").startswith(os.path.abspath(origin) + "/"):
                raise ValueError(f"cannot copy {origin} into itself")
            shutil.copytree(origin, target, dirs_exist_ok=True)
        else:
            shutil.copy(origin, target)


def mv(words: list[str], source: BinaryIO) -> None:
    for origin, target in _moves(parse(words, "f")[1]):
        os.replace(origin, target)


COMMANDS = {command.__name__: command for command in (ls, pwd, cd, mkdir, rm, cp, mv)}
