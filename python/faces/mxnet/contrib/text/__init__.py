"""Vocabularies, and vectors for their tokens."""

from mxnet.contrib.text import embedding, utils, vocab

__all__ = ["embedding", "utils", "vocab"]
