"""Recurrent cells that unroll into symbols, and batches of sentences by length, for `BucketingModule`."""

from _gradbook_unsupported import missing_from
from mxnet.rnn.compound_cells import BidirectionalCell, DropoutCell, ResidualCell, SequentialRNNCell
from mxnet.rnn.io import BucketSentenceIter, encode_sentences
from mxnet.rnn.rnn_cell import BaseRNNCell, GRUCell, LSTMCell, RNNCell, RNNParams

__all__ = [
    "BaseRNNCell", "BidirectionalCell", "BucketSentenceIter", "DropoutCell", "GRUCell", "LSTMCell", "RNNCell",
    "RNNParams", "ResidualCell", "SequentialRNNCell", "encode_sentences",
]  # fmt: skip
__getattr__ = missing_from(__name__)
