"""What is installed. In format `v1`, each package is a folder under its normalised name.

The folder holds the unpacked wheel and `.gradbook-files`, which lists its files, one a line. It is filled elsewhere
and then renamed, so it is whole or absent. `.skipped/NAME` holds the reason why a dependency could not be installed.
"""

from __future__ import annotations

import os
import sys

from _gradbook_runner import packages

from .markers import normalized
from .requirements import PipError, Requirement
from .versions import version_or_none

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

FILE_LIST = ".gradbook-files"


class Package:
    """A package's metadata. `wheel` is the file to install it from, unless it is installed."""

    def __init__(self, metadata: str, wheel: str | None = None) -> None:
        self.wheel = wheel
        self.fields: dict[str, list[str]] = {}
        for line in metadata.replace("\r\n", "\n").partition("\n\n")[0].split("\n"):
            name, _, value = line.partition(":")
            self.fields.setdefault(name.lower(), []).append(value.strip())
        self.title, version = self.field("name"), version_or_none(self.field("version"))
        if not self.title or version is None:
            raise PipError(f"the metadata of {os.path.basename(wheel or self.title)} lacks a name or a version")
        self.name, self.version = normalized(self.title), version

    def __str__(self) -> str:
        return f"{self.title}-{self.version}"

    def field(self, name: str) -> str:
        return self.fields.get(name, [""])[0]

    def requirements(self, extras: set[str]) -> list[Requirement]:
        listed = map(Requirement, self.fields.get("requires-dist", []))
        return [requirement for requirement in listed if requirement.applies(extras)]


def folder_of(name: str) -> str:
    return os.path.join(packages.FOLDER, name)


def _read(*parts: str) -> str:
    with open(os.path.join(packages.FOLDER, *parts), encoding="utf-8", errors="replace") as file:
        return file.read()


def installed(name: str) -> Package | None:
    """None also if files have gone, as they may when a browser's storage fills."""
    try:
        files = _read(name, FILE_LIST).splitlines()
        if not all(os.path.exists(os.path.join(packages.FOLDER, name, path)) for path in files):
            return None
        metadata = next((path for path in files if path.endswith(".dist-info/METADATA") and path.count("/") == 1), "")
        return Package(_read(name, metadata))
    except OSError:
        return None


def all_installed() -> list[Package]:
    return list(filter(None, map(installed, packages.names())))


def put(name: str, unpack: Callable[[str], list[str]]) -> None:
    """Install or replace a package. `unpack` fills a folder, and gives the paths of its files."""
    import tempfile

    os.makedirs(packages.FOLDER, exist_ok=True)
    # In a page, only what reaches the home folder is stored, and a rename stores it all at once.
    with tempfile.TemporaryDirectory(prefix=".", dir=None if sys.platform == "wasi" else packages.FOLDER) as scratch:
        staged, earlier = os.path.join(scratch, "new"), os.path.join(scratch, "old")
        files = unpack(staged)
        with open(os.path.join(staged, FILE_LIST), "w", encoding="utf-8") as file:
            file.writelines(f"{path}\n" for path in files)
        try:
            if os.path.exists(folder_of(name)):
                os.rename(folder_of(name), earlier)
            os.rename(staged, folder_of(name))
        except OSError:
            # Another process may have installed it meanwhile.
            if os.path.exists(earlier) or not installed(name):
                raise
        finally:
            if os.path.exists(earlier) and not os.path.exists(folder_of(name)):
                os.rename(earlier, folder_of(name))
    _refresh_imports(name)


def remove(name: str) -> None:
    import tempfile

    with tempfile.TemporaryDirectory(prefix=".", dir=None if sys.platform == "wasi" else packages.FOLDER) as scratch:
        os.rename(folder_of(name), os.path.join(scratch, "old"))
    _refresh_imports(name)


def _refresh_imports(name: str) -> None:
    packages.add_to_path()
    for folder in [folder for folder in sys.path_importer_cache if folder.startswith(folder_of(name))]:
        del sys.path_importer_cache[folder]


def reason_skipped(name: str) -> str | None:
    try:
        return _read(".skipped", name) or None
    except OSError:
        return None


def note_skipped(name: str, reason: str) -> None:
    from _gradbook_replacing import replacing

    os.makedirs(folder_of(".skipped"), exist_ok=True)
    with replacing(os.path.join(folder_of(".skipped"), name)) as partial, open(partial, "w") as file:
        file.write(reason)
