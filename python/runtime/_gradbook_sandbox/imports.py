"""Imports the standard library, which a browser fetches on first use."""

from __future__ import annotations

import _frozen_importlib
import sys

import _gradbook_worker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType

# A package's name ends with a slash.
STANDARD = frozenset(_gradbook_worker.read_library("stdlib").decode().split())


class StandardImporter:
    """Stands where the frozen modules do natively, so a user's `random.py` hides nothing there or here."""

    @classmethod
    def find_spec(cls, name: str, path: object = None, target: object = None) -> _frozen_importlib.ModuleSpec | None:
        is_package = f"{name}/" in STANDARD
        if not is_package and name not in STANDARD:
            return None
        return _frozen_importlib.ModuleSpec(name, cls, origin="frozen", is_package=is_package)  # type: ignore[arg-type]

    @staticmethod
    def create_module(spec: object) -> None:
        """Leave it to the import system."""

    @classmethod
    def exec_module(cls, module: ModuleType) -> None:
        exec(cls.get_code(module.__name__), module.__dict__)

    @staticmethod
    def get_code(name: str) -> CodeType:
        # A failed download stays an OSError. Much code takes an ImportError to mean that a module does not exist.
        return _gradbook_worker.library_code(f"stdlib/{name}")

    @staticmethod
    def get_source(name: str) -> None:
        """Only bytecode is shipped."""


def install() -> None:
    sys.meta_path.append(StandardImporter)
    _frozen_importlib._install_external_importers()  # type: ignore[attr-defined]
