"""Recurrent layers, which take whole sequences, and cells, which take one step at a time."""

from _gradbook_unsupported import missing_from
from mxnet.gluon.rnn.compound_cells import *  # noqa: F403
from mxnet.gluon.rnn.rnn_cell import *  # noqa: F403
from mxnet.gluon.rnn.rnn_layer import *  # noqa: F403

__getattr__ = missing_from("mxnet.gluon.rnn")
