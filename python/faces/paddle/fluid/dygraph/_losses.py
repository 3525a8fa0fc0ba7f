"""Losses as layers."""

from __future__ import annotations

from _arrays.engine import Any

from ..layers import loss
from .layers import Layer


class MSELoss(Layer):
    _kind, weight = "mse", None

    def __init__(self, reduction: str = "mean") -> None:
        super().__init__()
        self.reduction = reduction

    def forward(self, input: Any, label: Any) -> Any:
        return loss._pointwise_loss(input, label, self.weight, self._kind, self.reduction)


class L1Loss(MSELoss):
    _kind = "l1"


class BCELoss(MSELoss):
    _kind = "bce"

    def __init__(self, weight: Any = None, reduction: str = "mean") -> None:
        super().__init__(reduction)
        self.weight = weight


class NLLLoss(BCELoss):
    def __init__(self, weight: Any = None, reduction: str = "mean", ignore_index: int = -100) -> None:
        super().__init__(weight, reduction)
        self.ignore_index = ignore_index

    def forward(self, input: Any, label: Any) -> Any:
        return loss._nll_loss(input, label, self.weight, self.reduction, self.ignore_index)
