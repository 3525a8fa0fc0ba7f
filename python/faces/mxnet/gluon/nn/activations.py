"""Activation functions as layers."""

from __future__ import annotations

from mxnet import initializer
from mxnet.gluon._eager import direct
from mxnet.gluon.block import HybridBlock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["ELU", "GELU", "SELU", "Activation", "LeakyReLU", "PReLU", "Swish"]


class Activation(HybridBlock):
    """Applies `relu`, `sigmoid`, `tanh`, `softrelu` or `softsign`."""

    def __init__(self, activation: str, **kwargs: Any) -> None:
        self._act_type = activation
        super().__init__(**kwargs)

    def _alias(self) -> str:
        return self._act_type

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return direct(F).Activation(x, act_type=self._act_type)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._act_type})"


class LeakyReLU(HybridBlock):
    """`x` where it is positive, and `alpha * x` elsewhere."""

    def __init__(self, alpha: float, **kwargs: Any) -> None:
        if alpha < 0:
            raise AssertionError(f"LeakyReLU: alpha must not be negative, got {alpha}")
        super().__init__(**kwargs)
        self._alpha = alpha

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return direct(F).LeakyReLU(x, act_type="leaky", slope=self._alpha)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._alpha})"


class PReLU(HybridBlock):
    """LeakyReLU with learned slopes, which start at 0.25: one for all channels, or one for each."""

    def __init__(self, alpha_initializer: Any = None, in_channels: int = 1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.alpha = self.params.get("alpha", shape=(in_channels,), init=alpha_initializer or _QUARTER)

    def hybrid_forward(self, F: Any, x: Any, alpha: Any) -> Any:
        return direct(F).LeakyReLU(x, gamma=alpha, act_type="prelu")


_QUARTER = initializer.Constant(0.25)


class ELU(HybridBlock):
    """`x` where it is positive, and `alpha * (exp(x) - 1)` elsewhere."""

    def __init__(self, alpha: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._alpha = alpha

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return direct(F).LeakyReLU(x, act_type="elu", slope=self._alpha)


class SELU(HybridBlock):
    """ELU, scaled so that activations keep a mean of 0 and a variance of 1."""

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return direct(F).LeakyReLU(x, act_type="selu")


class GELU(HybridBlock):
    """`x` times the normal distribution function of `x`."""

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return direct(F).LeakyReLU(x, act_type="gelu")


class Swish(HybridBlock):
    """`x * sigmoid(beta * x)`."""

    def __init__(self, beta: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._beta = beta

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return x * direct(F).Activation(x * self._beta, act_type="sigmoid")
