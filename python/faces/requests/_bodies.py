"""Encodes queries, forms, files and JSON."""

from __future__ import annotations

import json
import os
from urllib.parse import urlencode

from .exceptions import InvalidJSONError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ESCAPED_IN_NAMES = {ord('"'): "%22", ord("\r"): "%0D", ord("\n"): "%0A"}


def _items(fields: Any) -> list[tuple[Any, Any]]:
    return list(fields.items() if hasattr(fields, "items") else fields or ())


def _pairs(fields: Any) -> list[tuple[Any, Any]]:
    """A list of values repeats its name, and None is left out."""
    pairs = []
    for name, values in _items(fields):
        is_single = isinstance(values, str | bytes) or not hasattr(values, "__iter__")
        pairs += [(name, value) for value in ([values] if is_single else values) if value is not None]
    return pairs


def query_of(params: Any) -> str:
    if isinstance(params, str | bytes):
        return os.fsdecode(params)
    return urlencode(_pairs(params))


def as_bytes(value: Any) -> bytes:
    value = value.read() if hasattr(value, "read") else value
    return bytes(value) if isinstance(value, bytes | bytearray | memoryview) else str(value).encode()


def encode(data: Any, files: Any, value: Any) -> tuple[str | bytes | None, str | None]:
    """The body, and its content type."""
    if files:
        return _multipart(data, files)
    if not data and value is not None:
        try:
            return json.dumps(value, allow_nan=False).encode(), "application/json"
        except ValueError as error:
            raise InvalidJSONError(error) from None
    if not data or isinstance(data, str):
        return data or None, None
    if hasattr(data, "items") or isinstance(data, list | tuple):
        return query_of(data), "application/x-www-form-urlencoded"
    if isinstance(data, bytes | bytearray | memoryview) or hasattr(data, "read"):
        return as_bytes(data), None
    return b"".join(map(as_bytes, data)), None


def _multipart(data: Any, files: Any) -> tuple[bytes, str]:
    if isinstance(data, str | bytes):
        raise ValueError("with files, data must be a mapping or a list of pairs")
    parts = [_part(name, None, value) for name, value in _pairs(data)]
    for name, file in _items(files):
        if not isinstance(file, tuple | list):
            path = getattr(file, "name", None)
            file = (os.path.basename(path) if isinstance(path, str) else name, file)
        parts.append(_part(name, *file))
    boundary = os.urandom(16).hex()
    body = b"".join(b"--%s\r\n%s\r\n" % (boundary.encode(), part) for part in parts) + f"--{boundary}--\r\n".encode()
    return body, f"multipart/form-data; boundary={boundary}"


def _part(name: str, filename: str | None, content: Any, kind: str | None = None, headers: Any = None) -> bytes:
    disposition = f'form-data; name="{str(name).translate(_ESCAPED_IN_NAMES)}"'
    if filename is not None:
        disposition += f'; filename="{filename.translate(_ESCAPED_IN_NAMES)}"'
    fields = {"Content-Disposition": disposition, "Content-Type": kind, **(headers or {})}
    return "".join(f"{key}: {text}\r\n" for key, text in fields.items() if text).encode() + b"\r\n" + as_bytes(content)
