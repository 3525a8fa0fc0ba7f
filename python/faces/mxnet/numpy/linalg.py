"""`mxnet.np.linalg`."""

from _arrays.linalg import *  # noqa: F403
from _arrays.linalg import __all__ as __all__
from _gradbook_unsupported import missing_from

__getattr__ = missing_from(__name__)
