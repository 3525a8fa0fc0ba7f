"""`sym.linalg`."""

from _gradbook_unsupported import missing_from
from mxnet.symbol._functions import builders

globals().update(builders("linalg"))
__getattr__ = missing_from(__name__)
