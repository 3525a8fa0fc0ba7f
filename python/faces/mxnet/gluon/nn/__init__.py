"""Layers."""

from _gradbook_unsupported import missing_from
from mxnet.gluon.block import Block, HybridBlock, SymbolBlock  # noqa: F401
from mxnet.gluon.nn.activations import *  # noqa: F403
from mxnet.gluon.nn.basic_layers import *  # noqa: F403
from mxnet.gluon.nn.conv_layers import *  # noqa: F403
from mxnet.gluon.nn.norm_layers import *  # noqa: F403
from mxnet.gluon.nn.pooling_layers import *  # noqa: F403

__getattr__ = missing_from("mxnet.gluon.nn")
