"""Named arrays in the safetensors format."""

from __future__ import annotations

import _gradbook
from _arrays.engine import Any, coerce
from _arrays.saving import parse_file, write_file


def load(file: Any) -> dict[str, Any]:
    """The `numpy` arrays in a path or an open file. bfloat16 becomes float32."""
    return parse_file(file, _gradbook.parse_safetensors)


def save(file: Any, arrays: dict[str, Any]) -> None:
    write_file(file, _gradbook.write_safetensors(list(arrays), [coerce(each) for each in arrays.values()]))
