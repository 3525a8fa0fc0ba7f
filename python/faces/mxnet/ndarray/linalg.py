"""`nd.linalg`."""

from _gradbook_unsupported import missing_from

from .._operators.registry import CLASSIC, published

globals().update(published(CLASSIC, "linalg"))
__getattr__ = missing_from(__name__)
