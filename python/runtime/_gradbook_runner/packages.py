"""Puts what pip has installed on `sys.path`, after the faces. _gradbook_pip/store.py has the format."""

from __future__ import annotations

import os
import sys
from _frozen_importlib_external import PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec

FORMAT = "v1"


def folder() -> str:
    data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser(os.path.join("~", ".local", "share"))
    packages = os.environ.get("GRADBOOK_PACKAGES") or os.path.join(data, "gradbook", "packages")
    return os.path.join(os.path.abspath(packages), FORMAT)


# Fixed at the start, since a notebook then moves to its own folder.
FOLDER = folder()


def names() -> list[str]:
    try:
        return sorted(name for name in os.listdir(FOLDER) if not name.startswith("."))
    except OSError:
        return []


def add_to_path() -> bool:
    """Say whether any were new."""
    paths = [os.path.join(FOLDER, name) for name in names()]
    new = [path for path in paths if path not in sys.path]
    sys.path += new
    return bool(new)


class LateArrivalFinder:
    """The last resort of an import: another process may have installed the package since this one started."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name) if path is None and add_to_path() else None


def install() -> None:
    add_to_path()
    sys.meta_path.append(LateArrivalFinder)
