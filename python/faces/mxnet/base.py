"""MXNet's error, and the tuples of types that programs test against."""

from _arrays.errors import MXNetError
from _arrays.scalars import float32, generic, integer
from _gradbook_unsupported import missing_from

__all__ = ["MXNetError", "integer_types", "mx_real_t", "numeric_types", "string_types"]

integer_types = (int, integer)
mx_real_t = float32
numeric_types = (float, int, generic)
string_types = (str,)


class NotImplementedForSymbol(MXNetError, NotImplementedError):
    """What needs values was asked of a symbol."""


def py_str(text: bytes | str) -> str:
    return text.decode() if isinstance(text, bytes) else text


__getattr__ = missing_from(__name__)
