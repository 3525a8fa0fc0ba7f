"""The bytes of a table's file, which its name's ending says how to compress."""

from __future__ import annotations

import io
import os
from importlib import import_module

from _arrays.engine import Any
from _gradbook_unsupported import choice

from ._keywords import unsupported

ENDINGS = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz", ".zip": "zip", ".zst": "zstd", ".tar": "tar"}
MODULES = {"gzip": "gzip", "bz2": "bz2", "xz": "lzma"}


def compression_of(file: Any, compression: str | None) -> str | None:
    if compression == "infer":
        name = os.fspath(file).lower() if isinstance(file, (str, os.PathLike)) else ""
        stem, ending = os.path.splitext(name.partition("?")[0] if "://" in name else name)
        compression = "tar" if stem.endswith(".tar") else ENDINGS.get(ending)
    return choice("compression", compression, (None, "zip", *MODULES))


def contents(source: Any, compression: str | None) -> Any:
    """Text if the source is a file that is open as text."""
    if hasattr(source, "read"):
        data = source.read()
    elif isinstance(source, str) and source.startswith(("http://", "https://", "file://")):
        from urllib.request import urlopen

        with urlopen(source) as response:
            data = response.read()
    else:
        with open(os.path.expanduser(source), "rb") as file:
            data = file.read()
    method = compression_of(source, compression)
    if method != "zip":
        return data if method is None else import_module(MODULES[method]).decompress(data)
    with import_module("zipfile").ZipFile(io.BytesIO(data)) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX/")]
        if len(names) != 1:
            raise ValueError(f"a ZIP file must hold one table, not {names}")
        return archive.read(names[0])


def compressed(data: bytes, target: Any, compression: str | None) -> bytes:
    method = compression_of(target, compression)
    if method != "zip":
        return data if method is None else import_module(MODULES[method]).compress(data)
    if hasattr(target, "write"):
        raise unsupported("writing a ZIP archive to an open file")
    zipfile, packed = import_module("zipfile"), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(os.path.basename(target).removesuffix(".zip"), data)
    return packed.getvalue()


def byte_of(name: str, character: Any) -> int | None:
    if character is not None and not (isinstance(character, str) and len(character) == 1 and character.isascii()):
        raise unsupported(f"{name}={character!r}, which is not one ASCII character,")
    return None if character is None else ord(character)
