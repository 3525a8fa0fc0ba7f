"""`npx.image`."""

from _arrays.engine import NP
from _gradbook import Adapter
from _gradbook_unsupported import missing_from

from .._operators import layers_image  # noqa: F401
from .._operators.registry import CLASSIC, published

globals().update({name: Adapter(each.__wrapped__, NP) for name, each in published(CLASSIC, "image").items()})
__getattr__ = missing_from(__name__)
