"""`nd.image`."""

from _gradbook_unsupported import missing_from

from .._operators import layers_image  # noqa: F401
from .._operators.registry import CLASSIC, published

globals().update(published(CLASSIC, "image"))
__getattr__ = missing_from(__name__)
