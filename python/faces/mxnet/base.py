"""MXNet's error, and the tuples of types that programs test against."""

from _arrays.errors import MXNetError
from _arrays.scalars import float32, generic, integer
from _gradbook_unsupported import missing_from

__all__ = ["MXNetError", "integer_types", "mx_real_t", "numeric_types", "string_types"]

integer_types = (int, integer)
mx_real_t = float32
numeric_types = (float, int, generic)
string_types = (str,)

__getattr__ = missing_from(__name__)
