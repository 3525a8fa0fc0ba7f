"""NumPy's own exceptions."""

from _arrays.errors import AxisError

__all__ = ["AxisError"]
