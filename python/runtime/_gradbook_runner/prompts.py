"""`input()` and `getpass()` where there is no standard input: they ask the front end."""

from __future__ import annotations

import builtins
import sys

import _gradbook_system

from .amendments import after_import

read_standard_input = builtins.input


def input(prompt: object = "", /) -> str:
    """Show the prompt, and read a line from the user."""
    if sys.stdin is not sys.__stdin__:  # The program has supplied its own.
        return read_standard_input(str(prompt))
    return _gradbook_system.read_line(str(prompt), False)


def getpass(prompt: str = "Password: ", stream: object = None) -> str:
    """Show the prompt, and read a line from the user without showing it."""
    if stream is not None:
        raise NotImplementedError("getpass: in a notebook the prompt cannot go to a stream")
    return _gradbook_system.read_line(str(prompt), True)


def install() -> None:
    if not _gradbook_system.has_standard_input():
        builtins.input = input
        after_import("getpass", lambda module: module.__dict__.update(getpass=getpass))
