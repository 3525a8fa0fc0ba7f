"""Penalties on parameters, which optimizers add to the gradients."""

from __future__ import annotations

from _arrays.engine import Any
from _gradbook_unsupported import missing_from

from . import layers

__getattr__ = missing_from(__name__)


class WeightDecayRegularizer:
    def __init__(self, regularization_coeff: float = 0.0) -> None:
        self._regularization_coeff = regularization_coeff

    def __call__(self, param: Any, grad: Any, block: Any) -> Any:
        """The gradient of the penalty."""
        raise NotImplementedError


class L2DecayRegularizer(WeightDecayRegularizer):
    def __call__(self, param: Any, grad: Any, block: Any) -> Any:
        return param * self._regularization_coeff


class L1DecayRegularizer(WeightDecayRegularizer):
    def __call__(self, param: Any, grad: Any, block: Any) -> Any:
        return layers.sign(param) * self._regularization_coeff


def append_regularization_ops(parameters_and_grads: Any, regularization: Any = None) -> list[tuple[Any, Any]]:
    """A parameter's own regularizer comes before the optimizer's."""
    pairs = []
    for parameter, grad in parameters_and_grads:
        penalty = None if grad is None else parameter.regularizer or regularization
        pairs.append((parameter, grad + penalty(parameter, grad, grad.block) if penalty else grad))
    return pairs


L1Decay, L2Decay = L1DecayRegularizer, L2DecayRegularizer
