"""`input()` and `getpass()` where there is no standard input: they ask the front end."""

from __future__ import annotations

import builtins
import sys

import _gradbook_system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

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


class GetpassImporter:
    """Imports the standard `getpass` and replaces its function. Importing it at start-up would slow every start."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != "getpass":
            return None
        others: list[Any] = [finder for finder in sys.meta_path if finder is not self]
        spec = next(filter(None, (finder.find_spec(name, None) for finder in others)), None)
        if spec is not None:
            self.loader, spec.loader = spec.loader, self
        return spec

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "loader"), name)

    def exec_module(self, module: ModuleType) -> None:
        self.loader.exec_module(module)
        module.getpass = getpass  # type: ignore[attr-defined]


def install() -> None:
    if not _gradbook_system.has_standard_input():
        builtins.input = input
        sys.meta_path.insert(0, GetpassImporter())
