"""Reading and writing whole files for the array formats."""

from __future__ import annotations

import os

from _gradbook_replacing import replacing

from .engine import Any
from .errors import BadValue


def write_file(file: Any, data: bytes) -> None:
    """Write to an open file, or replace a path's contents so that a crash leaves the old file or the new one."""
    if hasattr(file, "write"):
        file.write(data)
        return
    if os.path.exists(file) and not os.path.isfile(file):
        with open(file, "wb") as device:
            device.write(data)
        return
    with replacing(file) as partial, open(partial, "xb") as new:
        new.write(data)


def parse_file(file: Any, parse: Any) -> Any:
    """`parse` of the bytes of a path or an open file. Its complaints are given the file's name."""
    if hasattr(file, "read"):
        data, name = file.read(), getattr(file, "name", "the file")
    else:
        with open(file, "rb") as opened:
            data, name = opened.read(), os.fspath(file)
    try:
        return parse(data)
    except ValueError as error:
        raise BadValue(f"cannot load {name}: {error}") from None
