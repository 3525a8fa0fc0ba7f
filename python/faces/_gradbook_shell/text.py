"""A browser's commands that print text."""

from __future__ import annotations

import collections
import itertools
import os
import re

from .options import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO


def _inputs(paths: list[str], source: BinaryIO) -> Iterator[tuple[str, BinaryIO]]:
    for path in paths or ["-"]:
        if path == "-":
            yield "", source
        else:
            with open(path, "rb") as file:
                yield path, file


def _blocks(file: BinaryIO) -> Iterator[bytes]:
    return iter(lambda: file.read(1 << 20), b"")


def cat(words: list[str], source: BinaryIO) -> Iterator[bytes]:
    options, paths = parse(words, "n")
    numbers = itertools.count(1)
    for _, file in _inputs(paths, source):
        yield from (b"%6d\t%s" % (next(numbers), line) for line in file) if "n" in options else _blocks(file)


def _ends(words: list[str], source: BinaryIO, is_head: bool) -> Iterator[bytes]:
    if words and re.fullmatch(r"-\d+", words[0]):
        words = ["-n", words[0][1:], *words[1:]]
    options, paths = parse(words, "n:c:", {"lines": "n", "bytes": "c"})
    amount = options.get("c", options.get("n", "10"))
    if not re.fullmatch(r"[-+]?\d+", amount):
        raise ValueError(f"{amount!r} is not a count")
    count = abs(int(amount))
    if is_head:
        part = slice(-count or None) if amount[0] == "-" else slice(count)
    else:
        part = slice(max(count - 1, 0), None) if amount[0] == "+" else slice(-count, None) if count else slice(0)
    for index, (path, file) in enumerate(_inputs(paths, source)):
        if len(paths) > 1:
            yield os.fsencode("\n" * bool(index) + f"==> {path} <==\n")
        # The usual forms read no more of a large file than they must, and keep no more.
        if part == slice(count):
            yield file.read(count) if "c" in options else b"".join(itertools.islice(file, count))
        elif "c" in options:
            yield file.read()[part]
        else:
            yield b"".join(collections.deque(file, count) if part == slice(-count, None) else file.readlines()[part])


def head(words: list[str], source: BinaryIO) -> Iterator[bytes]:
    return _ends(words, source, True)


def tail(words: list[str], source: BinaryIO) -> Iterator[bytes]:
    return _ends(words, source, False)


def wc(words: list[str], source: BinaryIO) -> Iterator[bytes]:
    options, paths = parse(words, "lwc")
    kinds = [kind for kind in "lwc" if kind in options or not options]
    totals = collections.Counter[str]()
    for path, file in _inputs(paths, source):
        counts = collections.Counter[str]()
        for block in _blocks(file):
            block += file.readline()
            counts.update(l=block.count(b"\n"), w=len(block.split()) if "w" in kinds else 0, c=len(block))
        totals += counts
        yield os.fsencode(" ".join([*(str(counts[kind]) for kind in kinds), path]).rstrip() + "\n")
    if len(paths) > 1:
        yield " ".join([*(str(totals[kind]) for kind in kinds), "total\n"]).encode()


def echo(words: list[str], source: BinaryIO) -> Iterator[bytes]:
    yield os.fsencode(" ".join(words[1:]) if words[:1] == ["-n"] else " ".join(words) + "\n")


COMMANDS = {command.__name__: command for command in (cat, head, tail, wc, echo)}
