"""Dense, activation, softmax, dropout and embedding operators.

Gluon's layers call the functions of the `layers*` modules directly, with either kind of array. So they use only the
core's operators and arithmetic, whose results keep the kind of their input.
"""

from __future__ import annotations

from _arrays.engine import ops
from _arrays.errors import BadValue
from _gradbook import is_training
from _gradbook_unsupported import choice
from mxnet._operators.registry import operator
from mxnet.base import MXNetError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from mxnet.numpy import ndarray


def chosen_bias(name: str, bias: ndarray | None, no_bias: bool) -> ndarray | None:
    if bias is None and not no_bias:
        raise MXNetError(f"{name}: give a bias, or no_bias=True")
    if bias is not None and no_bias:
        raise MXNetError(f"{name}: a bias needs no_bias=False")
    return bias


@operator("FullyConnected", npx="fully_connected")
def fully_connected(
    data: ndarray,
    weight: ndarray,
    bias: ndarray | None = None,
    num_hidden: int | None = None,
    no_bias: bool = False,
    flatten: bool = True,
) -> ndarray:
    """`data` times the transpose of `weight`, plus `bias`. With `flatten`, all axes but the first count as one."""
    if num_hidden is not None and weight.shape[:1] != (num_hidden,):
        raise MXNetError(f"FullyConnected: {num_hidden} units cannot take weights of shape {weight.shape}")
    if bias is None or no_bias:
        chosen_bias("FullyConnected", bias, no_bias)
    elif bias.ndim == 2 and bias.shape[1] == 1:
        bias = bias._reshape(-1)
    return ops.dense(data, weight, bias, flatten)


_ACTIVATIONS = {
    "relu": ops.relu,
    "sigmoid": ops.sigmoid,
    "tanh": ops.tanh,
    "softrelu": ops.softplus,
    "softsign": ops.softsign,
}


@operator("Activation", npx="activation")
def activation(data: ndarray, act_type: str = "relu") -> ndarray:
    """Applies `relu`, `sigmoid`, `tanh`, `softrelu` or `softsign`."""
    if act_type not in _ACTIVATIONS:
        choice("Activation: act_type", act_type, _ACTIVATIONS, BadValue)
    return _ACTIVATIONS[act_type](data)


@operator("LeakyReLU", npx="leaky_relu")
def leaky_relu(
    data: ndarray,
    gamma: ndarray | None = None,
    act_type: str = "leaky",
    slope: float = 0.25,
    lower_bound: float = 0.125,
    upper_bound: float = 0.334,
) -> ndarray:
    """Applies `leaky` or `elu` with `slope`, `prelu` with the slopes `gamma`, `rrelu`, `selu` or `gelu`."""
    choice("LeakyReLU: act_type", act_type, ("leaky", "elu", "selu", "gelu", "prelu", "rrelu"), BadValue)
    if (gamma is None) == (act_type == "prelu"):
        raise MXNetError("LeakyReLU: gamma goes with act_type='prelu', and with no other")
    if act_type == "gelu":
        return ops.gelu(data)
    if act_type == "elu":
        return ops.elu(data, slope)
    if act_type == "selu":
        return ops.elu(data, 1.6732632423543772) * 1.0507009873554805
    slopes: Any = slope
    if gamma is not None:
        slopes = gamma._reshape((-1,) + (1,) * (data.ndim - 2)) if gamma.ndim == 1 else gamma
    elif act_type == "rrelu" and is_training():
        slopes = ops.uniform(lower_bound, upper_bound, data.shape, data.dtype, dialect=data._dialect, ctx=data)
    elif act_type == "rrelu":
        slopes = (lower_bound + upper_bound) / 2
    return ops.leaky_relu(data, slopes)


@operator("hard_sigmoid")
def hard_sigmoid(data: ndarray, alpha: float = 0.2, beta: float = 0.5) -> ndarray:
    """`alpha * data + beta`, kept within 0 and 1."""
    return ops.minimum(ops.relu(data * alpha + beta), 1.0)


def _logits(data: ndarray, temperature: float | None, dtype: Any) -> ndarray:
    data = data if dtype is None else ops.cast(data, dtype)
    return data if temperature is None else data / temperature


@operator("softmax", npx="softmax")
def softmax(
    data: ndarray,
    length: ndarray | None = None,
    axis: int = -1,
    temperature: float | None = None,
    dtype: Any = None,
    use_length: bool = False,
) -> ndarray:
    """Exponentials that add up to 1 along `axis`. With `use_length`, those past each line's `length` are 0."""
    logits = _logits(data, temperature, dtype)
    if (length is None) == bool(use_length):
        raise MXNetError("softmax: length and use_length=True go together")
    if length is None:
        return ops.softmax(logits, axis)
    size, axis = data.shape[axis], axis % data.ndim
    places = ops.sequence(0, 1, size, "int32", data, dialect=data._dialect)._reshape(
        (size,) + (1,) * (data.ndim - axis - 1)
    )
    counts = ops.less(places, ops.cast(length, "int32")._reshape((*data.shape[:axis], 1, *data.shape[axis + 1 :])))
    lowest = -65504.0 if logits._dtype_name == "float16" else -3e38
    weights = ops.softmax(
        ops.select(counts, logits, ops.full((), lowest, logits.dtype, data, dialect=data._dialect)), axis
    )
    return weights * ops.cast(counts, logits.dtype)


def _refuse_length(name: str, use_length: bool) -> None:
    if use_length:
        raise NotImplementedError(f"{name}: use_length is not supported by gradbook; softmax has it")


@operator("log_softmax", npx="log_softmax")
def log_softmax(
    data: ndarray, axis: int = -1, temperature: float | None = None, dtype: Any = None, use_length: bool = False
) -> ndarray:
    """The logarithm of `softmax`, without overflow."""
    _refuse_length("log_softmax", use_length)
    return ops.log_softmax(_logits(data, temperature, dtype), axis)


@operator("softmin")
def softmin(
    data: ndarray, axis: int = -1, temperature: float | None = None, dtype: Any = None, use_length: bool = False
) -> ndarray:
    """`softmax` of the negated data."""
    _refuse_length("softmin", use_length)
    return ops.softmax(-_logits(data, temperature, dtype), axis)


@operator("SoftmaxActivation")
def softmax_activation(data: ndarray, mode: str = "instance") -> ndarray:
    """`softmax` along the last axis (`instance`), or along the `channel` axis."""
    choice("SoftmaxActivation: mode", mode, ("instance", "channel"), BadValue)
    return ops.softmax(data, 1 if mode == "channel" else -1)


@operator("Dropout", npx="dropout")
def dropout(
    data: ndarray, p: float = 0.5, mode: str = "training", axes: Sequence[int] = (), cudnn_off: bool = False
) -> ndarray:
    """While `training`, or `always`, zeroes a share `p` of the elements. One draw serves all of `axes`."""
    choice("Dropout: mode", mode, ("training", "always"), BadValue)
    if p != 0 and (mode == "always" or is_training()):
        return ops.dropout(data, p, axes)
    return ops.copy(data)


@operator("Embedding", "contrib.SparseEmbedding", npx="embedding")
def embedding(
    data: ndarray,
    weight: ndarray,
    input_dim: int | None = None,
    output_dim: int | None = None,
    dtype: Any = None,
    sparse_grad: bool = False,
) -> ndarray:
    """The rows of `weight` that `data` numbers. A number out of range gives the nearest row.

    `sparse_grad` is only a hint: the gradient is sparse if that of `weight` was attached as `row_sparse`.
    """
    if weight.ndim != 2 or weight.shape != (input_dim or weight.shape[0], output_dim or weight.shape[1]):
        raise MXNetError(f"Embedding: a table of ({input_dim}, {output_dim}) cannot take weights of {weight.shape}")
    return ops.take(weight if dtype is None else ops.cast(weight, dtype), data, 0, "clip", dialect=data._dialect)
