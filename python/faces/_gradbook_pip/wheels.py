"""Reads and unpacks a wheel, which is trusted with nothing outside its own folder."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import zipfile
import zlib

from .requirements import PipError
from .store import Package

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MOST_UNPACKED_BYTES = 2 << 30
MOST_METADATA_BYTES = 16 << 20

_UNSAFE_PATH = re.compile(r"^/|^\w:|\\|(^|/)\.\.(/|$)|[\0-\x1f\x85\u2028\u2029]")
_LIBRARY_DATA = re.compile(r"^[^/]+\.data/(purelib|platlib)/+")


@contextlib.contextmanager
def _opened(path: str) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise PipError(f"{os.path.basename(path)} is not a sound wheel: {error}") from None


def describe(path: str) -> Package:
    """Check what can be checked before anything is installed."""
    with _opened(path) as archive:
        members = archive.infolist()
        if unsafe := next((member.filename for member in members if _UNSAFE_PATH.search(member.filename)), None):
            raise zipfile.BadZipFile(f"{unsafe!r} would be written outside the package's folder")
        if sum(member.file_size for member in members) > MOST_UNPACKED_BYTES:
            raise zipfile.BadZipFile(f"it unpacks to more than {MOST_UNPACKED_BYTES >> 30} GiB")
        found = [member for member in members if re.fullmatch(r"[^/]+\.dist-info/METADATA", member.filename)]
        if len(found) != 1 or found[0].file_size > MOST_METADATA_BYTES:
            raise zipfile.BadZipFile(f"it needs one METADATA file, of at most {MOST_METADATA_BYTES >> 20} MiB")
        return Package(archive.read(found[0]).decode("utf-8", "replace"), path)


def unpack(path: str, folder: str) -> list[str]:
    """Write out a wheel that `describe` has passed, and give its files' paths. A link becomes a plain file."""
    written = []
    with _opened(path) as archive:
        for member in archive.infolist():
            if member.is_dir():
                continue
            written.append(_LIBRARY_DATA.sub("", member.filename))
            target = os.path.join(folder, *written[-1].split("/"))
            os.makedirs(os.path.dirname(target), exist_ok=True)
            with archive.open(member) as source, open(target, "wb") as file:
                shutil.copyfileobj(source, file)
    return written
