"""`sym.contrib`."""

from _gradbook_unsupported import missing_from
from mxnet.symbol._flow_functions import cond, foreach, while_loop  # noqa: F401
from mxnet.symbol._functions import builders

globals().update(builders("contrib"))
__getattr__ = missing_from(__name__)
SparseEmbedding = builders("")["Embedding"]
