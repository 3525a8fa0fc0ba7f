"""Passes values between JavaScript and a browser's kernel. web/package/src/python/values.ts is the other side.

A value travels as `[tag, ...]`, or as itself if JSON holds it exactly. The bytes of arrays travel beside it, as files.
"""

from __future__ import annotations

import os
import sys

import _gradbook
import _gradbook_worker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    Files = list[tuple[str, _gradbook_worker.Contents | Literal[True] | None]]

FOLDER = "/tmp/.exchange"
LARGEST_EXACT = 2**53 - 1


def set_values(request: dict[str, Any]) -> dict[str, Any]:
    values = unpack(request["values"])
    for name in values:
        if not name.isidentifier():
            raise ValueError(f"{name!r} is not a name that Python can use")
    vars(sys.modules["__main__"]).update(values)
    return {}


def get_value(request: dict[str, Any]) -> dict[str, Any]:
    files: Files = []
    packed = pack(eval(request["code"], vars(sys.modules["__main__"])), files)
    if files:
        _gradbook_worker.report_file_changes(files)
    return {"value": packed}


def unpack(packed: Any) -> Any:
    match packed:
        case ["list", items]:
            return [unpack(item) for item in items]
        case ["dict", entries]:
            return {key: unpack(item) for key, item in entries}
        case ["int", digits]:
            return int(digits)
        case ["float", digits]:
            return float(digits)
        case ["bytes", path]:
            return take_file(path)
        case ["array", path, dtype, shape]:
            import numpy

            return numpy.frombuffer(take_file(path), dtype).reshape(shape)
    return packed


def take_file(path: str) -> bytes:
    with open(path, "rb") as file:
        data = file.read()
    os.remove(path)
    return data


def pack(value: Any, files: Files) -> Any:
    if value is None or isinstance(value, (bool, str)):
        return value
    if isinstance(value, int):
        return int(value) if abs(value) <= LARGEST_EXACT else ["int", str(int(value))]
    if isinstance(value, float):
        return ["float", repr(float(value)).replace("inf", "Infinity")]
    if isinstance(value, (list, tuple, set, frozenset, range)):
        return ["list", [pack(item, files) for item in value]]
    if isinstance(value, dict):
        entries = [[str(key), pack(item, files)] for key, item in value.items()]
        if len({key for key, _ in entries}) < len(entries):
            raise ValueError("two keys of a dict would be one key in JavaScript")
        return ["dict", entries]
    if isinstance(value, (bytes, bytearray, memoryview)):
        contents = _gradbook_worker.hold_contents(None)
        contents.write(0, bytes(value))
        files.append((f"{FOLDER}/{len(files)}", contents))
        return ["bytes", files[-1][0]]
    if isinstance(value, _gradbook.Array) or hasattr(value, "asnumpy") or hasattr(value, "__array__"):
        return pack_array(value, files)
    raise TypeError(f"a {type(value).__name__} cannot be passed to JavaScript")


def pack_array(value: Any, files: Files) -> Any:
    import numpy

    array = numpy.asarray(value.asnumpy() if hasattr(value, "asnumpy") else value)
    if array.ndim == 0 or array.dtype.kind not in "biuf":
        return pack(array.tolist(), files)
    # Few runtimes have a Float16Array.
    array = array.astype("float32") if array.dtype.name == "float16" else array
    return ["array", pack(array.tobytes(), files)[1], array.dtype.name, list(array.shape)]
