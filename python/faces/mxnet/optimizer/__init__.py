"""Optimizers, which turn gradients into updates of weights."""

from _gradbook_unsupported import missing_from
from mxnet.optimizer.adaptive import FTML, LAMB, AdaDelta, AdaGrad, Adam, Adamax, Ftrl, Nadam, RMSProp
from mxnet.optimizer.base import Optimizer, create, register
from mxnet.optimizer.contrib import LBSGD, GroupAdaGrad
from mxnet.optimizer.descent import DCASGD, LARS, NAG, SGD, SGLD, Signum, ccSGD
from mxnet.optimizer.updater import Updater, get_updater

__all__ = [
    "DCASGD", "FTML", "LAMB", "LARS", "LBSGD", "NAG", "SGD", "SGLD", "AdaDelta", "AdaGrad", "Adam", "Adamax", "Ftrl",
    "GroupAdaGrad", "Nadam", "Optimizer", "RMSProp", "Signum", "Updater", "ccSGD", "create", "get_updater", "register",
]  # fmt: skip
__getattr__ = missing_from("mxnet.optimizer")
