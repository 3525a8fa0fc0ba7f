"""Changes a standard module as it is imported. Importing it at start-up to change it would slow every start."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

    type Amendment = Callable[[Any], object]

amendments: dict[str, Amendment] = {}


def after_import(name: str, amend: Amendment) -> None:
    if not amendments:
        sys.meta_path.insert(0, AmendingFinder)
    amendments[name] = amend


class AmendingFinder:
    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        if name not in amendments:
            return None
        others: list[Any] = [finder for finder in sys.meta_path if finder is not cls]
        spec = next(filter(None, (finder.find_spec(name, path) for finder in others)), None)
        if spec is not None:
            spec.loader = AmendingLoader(spec.loader, amendments[name])
        return spec


class AmendingLoader:
    def __init__(self, loader: Any, amend: Amendment) -> None:
        self.loader, self.amend = loader, amend

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "loader"), name)

    def exec_module(self, module: ModuleType) -> None:
        self.loader.exec_module(module)
        self.amend(module)
