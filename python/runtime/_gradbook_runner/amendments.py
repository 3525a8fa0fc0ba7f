"""Changes or replaces a module as it is imported. Importing it at start-up would slow every start."""

from __future__ import annotations

import sys
from _frozen_importlib import ModuleSpec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

# The face whose `amend` is given each module, once that has run.
AMENDED = {
    "json.scanner": "_gradbook_json",
    "multiprocessing": "_gradbook_pools.contexts",
    "tqdm.notebook": "_gradbook_pools.progress_bars",
    "tqdm.std": "_gradbook_pools.progress_bars",
    "urllib.request": "_gradbook_http.urls",
}
# The face whose `__all__` makes up each module.
REPLACED = {
    "concurrent.futures.process": "_gradbook_pools.executors",
    "concurrent.futures.thread": "_gradbook_pools.executors",
    "multiprocessing.pool": "_gradbook_pools.pools",
}

amendments: dict[str, Callable[[Any], object]] = {}


def after_import(name: str, amend: Callable[[Any], object]) -> None:
    amendments[name] = amend


def install() -> None:
    for name in AMENDED:
        after_import(name, lambda module: face(AMENDED[module.__name__]).amend(module))
    sys.meta_path.insert(0, AmendingFinder)


def face(name: str) -> Any:
    return __import__(name, fromlist=["_"])


class AmendingFinder:
    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        if name in REPLACED:
            return ModuleSpec(name, ReplacingLoader())  # type: ignore[arg-type]
        if name not in amendments:
            return None
        others: list[Any] = [finder for finder in sys.meta_path if finder is not cls]
        spec = next(filter(None, (finder.find_spec(name, path) for finder in others)), None)
        if spec is not None:
            spec.loader = AmendingLoader(spec.loader)
        return spec


class AmendingLoader:
    def __init__(self, loader: Any) -> None:
        self.loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "loader"), name)

    def exec_module(self, module: ModuleType) -> None:
        self.loader.exec_module(module)
        amendments[module.__name__](module)


class ReplacingLoader:
    def create_module(self, spec: ModuleSpec) -> None:
        """Leave it to the import system."""

    def exec_module(self, module: ModuleType) -> None:
        source = face(REPLACED[module.__name__])
        vars(module).update({name: getattr(source, name) for name in source.__all__})
