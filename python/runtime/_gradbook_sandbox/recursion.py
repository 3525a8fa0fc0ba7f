"""Keeps Python's recursion within the browser's call stack, whose overflow would end the kernel."""

import sys

DEEPEST = 100000

set_limit = sys.setrecursionlimit


def setrecursionlimit(limit: int, /) -> None:
    set_limit(min(limit, DEEPEST))


def install() -> None:
    setrecursionlimit(sys.getrecursionlimit())
    sys.setrecursionlimit = setrecursionlimit
