"""Further recurrent cells: convolutional, projected, and with one dropout mask for a whole sequence."""

from _gradbook_unsupported import missing_from
from mxnet.gluon.contrib.rnn.conv_rnn_cell import *  # noqa: F403
from mxnet.gluon.contrib.rnn.rnn_cell import *  # noqa: F403

__getattr__ = missing_from(__name__)
