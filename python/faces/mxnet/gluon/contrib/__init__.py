"""The later additions to Gluon."""

from _gradbook_unsupported import missing_from
from mxnet.gluon.contrib import nn

__all__ = ["nn"]
__getattr__ = missing_from(__name__, {name: name for name in ("cnn", "data", "estimator", "rnn")})
