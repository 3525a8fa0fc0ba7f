"""`sym.image`."""

from _gradbook_unsupported import missing_from
from mxnet.symbol._functions import builders

globals().update(builders("image"))
__getattr__ = missing_from(__name__)
