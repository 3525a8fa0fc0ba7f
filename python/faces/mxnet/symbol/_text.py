"""Attributes as text, which is how graphs hold them."""

from __future__ import annotations

from _arrays.engine import Any
from mxnet._dialects import dtype_name

_WORDS = {"True": True, "true": True, "False": False, "false": False, "None": None}
_NOT_FINITE = ("inf", "-inf", "nan")

# By their numbers in `__dtype__` and `__storage_type__`.
DTYPES = ["float32", "float64", "float16", "uint8", "int32", "int8", "int64", "bool"]
STORAGE = ["default", "row_sparse", "csr"]


def encode(key: str, value: Any) -> str:
    if key.endswith("dtype") and value is not None:
        return dtype_name(value)
    if isinstance(value, (tuple, list)):
        items = ", ".join(encode("", item) for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    return str(value)


def decode(text: str) -> Any:
    """A number, a truth value, None or a tuple of them, and otherwise the text itself."""
    bare = text.strip()
    if bare in _WORDS:
        return _WORDS[bare]
    if bare[:1] in ("(", "[") and bare[-1] in ")]":
        return tuple(decode(item) for item in _items(bare[1:-1]))
    if bare in _NOT_FINITE or bare[:1] and bare[0] in "0123456789+-.":
        for kind in (int, float):
            try:
                # Python 2 wrote long integers with an L.
                return kind(bare.removesuffix("L"))
            except ValueError:
                pass
    return text


def _items(text: str) -> list[str]:
    """The parts between the commas that are outside all brackets."""
    items: list[str] = []
    depth = 0
    for piece in text.split(","):
        items.append(f"{items.pop()},{piece}" if depth else piece)
        depth += sum(map(piece.count, "([")) - sum(map(piece.count, ")]"))
    return [item for item in items if item.strip()]
