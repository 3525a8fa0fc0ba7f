"""`sym.op` and `sym.sparse`: the operators alone. A graph computes densely, so the two are the same."""

from _gradbook_unsupported import missing_from
from mxnet.symbol._functions import builders

globals().update(builders(""))
__getattr__ = missing_from(__name__)
