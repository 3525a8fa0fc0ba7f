"""`sym._internal`: the operators that have no public names."""

from _gradbook_unsupported import missing_from
from mxnet.symbol._functions import builders

globals().update(builders("_internal"))
__getattr__ = missing_from(__name__)
