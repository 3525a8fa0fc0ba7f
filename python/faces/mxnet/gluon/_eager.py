"""The F that built-in layers compute with."""

from __future__ import annotations

from _arrays.engine import ops
from mxnet import ndarray
from mxnet._operators import layers, layers_loss, layers_norm, layers_window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class EAGER:
    """`nd`'s layer operators without their adapter: faster, and a result is the same kind of array as the input.

    `core` is the engine's own operators, for what MXNet has no single operator for.
    """

    core = ops
    FullyConnected, Embedding, Dropout = layers.fully_connected, layers.embedding, layers.dropout
    Activation, LeakyReLU = layers.activation, layers.leaky_relu
    Convolution, Deconvolution = layers_window.convolution, layers_window.deconvolution
    Pooling, CTCLoss = layers_window.pooling, layers_loss.ctc_loss
    BatchNorm, LayerNorm = layers_norm.batch_norm, layers_norm.layer_norm
    InstanceNorm, GroupNorm = layers_norm.instance_norm, layers_norm.group_norm


# For another F, what has the names of EAGER.
STAND_INS: dict[Any, Any] = {}


def direct(F: Any) -> Any:
    """EAGER in place of `nd`. Any other F, such as one that traces, must have its names too."""
    return EAGER if F is ndarray else STAND_INS.get(F, F)
