"""Imports the faces from inside the binary, as one more entry of `sys.path`."""

from __future__ import annotations

import os
import sys
from _frozen_importlib import ModuleSpec

import _gradbook_embedded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType, ModuleType

ROOT = "<gradbook>"
FILES = frozenset(f"{ROOT}/{path}" for path in _gradbook_embedded.paths())


def embedded_name(path: str) -> str:
    return os.path.normpath(path).replace(os.sep, "/").removeprefix(f"{ROOT}/")


class FaceLoader:
    """Loads one embedded module, and gives its source to tracebacks and its data files to `pkgutil`."""

    def __init__(self, path: str) -> None:
        self.path = path

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave it to the import system."""

    def exec_module(self, module: ModuleType) -> None:
        exec(self.get_code(module.__name__), module.__dict__)

    def get_code(self, name: str) -> CodeType:
        code = _gradbook_embedded.code(embedded_name(self.path))
        assert code is not None, "the finder saw this file"
        return code

    def get_source(self, name: str) -> str:
        return self.get_data(self.path).decode()

    def get_data(self, path: str) -> bytes:
        data = _gradbook_embedded.data(embedded_name(path))
        if data is None:
            raise FileNotFoundError(2, "No such file or directory", path)
        return data


class FaceFinder:
    """Finds modules in one embedded folder. The class is a `sys.path_hooks` entry."""

    def __init__(self, folder: str) -> None:
        if folder.partition("/")[0] != ROOT:
            raise ImportError("not an embedded folder", path=folder)
        self.folder = folder

    def find_spec(self, name: str, target: ModuleType | None = None) -> ModuleSpec | None:
        stem = f"{self.folder}/{name.rpartition('.')[2]}"
        for path, search_locations in ((f"{stem}/__init__.py", [stem]), (f"{stem}.py", None)):
            if path in FILES:
                spec = ModuleSpec(name, FaceLoader(path), origin=path)  # type: ignore[arg-type]
                spec.submodule_search_locations = search_locations
                spec.has_location = True
                return spec
        return None

    def iter_modules(self, prefix: str = "") -> Iterator[tuple[str, bool]]:
        """Each module's name and whether it is a package, for `pkgutil`."""
        for path in sorted(FILES):
            folder, _, name = path.removesuffix("/__init__.py").rpartition("/")
            if folder == self.folder and path.endswith(".py"):
                yield prefix + name.removesuffix(".py"), path.endswith("/__init__.py")


def install() -> None:
    """Make `sys.path` the folders in GRADBOOK_PATH, then the faces."""
    extra = os.environ.get("GRADBOOK_PATH", "").split(os.pathsep)
    sys.path[:] = [*(os.path.abspath(folder) for folder in extra if folder), ROOT]
    sys.path_hooks.insert(0, FaceFinder)
