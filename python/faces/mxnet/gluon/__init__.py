"""Gluon: networks as Python objects, with their parameters, losses, data and training."""

from _gradbook_unsupported import missing_from
from mxnet.gluon import block
from mxnet.gluon.block import Block, HybridBlock
from mxnet.gluon.parameter import Constant, DeferredInitializationError, Parameter
from mxnet.gluon.parameter_dict import ParameterDict
from mxnet.gluon.trainer import Trainer

_SUBMODULES = ("contrib", "data", "loss", "model_zoo", "nn", "rnn", "utils")
__all__ = [
    "Block", "Constant", "DeferredInitializationError", "HybridBlock", "Parameter", "ParameterDict", "SymbolBlock",
    "Trainer", *_SUBMODULES,
]  # fmt: skip
_find = missing_from(__name__, {name: name for name in _SUBMODULES})


def __getattr__(name: str) -> object:
    return getattr(block, name) if name == "SymbolBlock" else _find(name)
