"""Dense layers, activations, norms and loss heads, in ONNX's operators."""

from __future__ import annotations

import math

from _arrays.engine import Any
from _gradbook_unsupported import choice
from mxnet._operators.registry import CLASSIC, EXTENSION
from mxnet.onnx._builder import Value, translates
from mxnet.onnx._layout import swapped
from mxnet.symbol._signatures import filed_name

HEADS = "SoftmaxOutput LogisticRegressionOutput LinearRegressionOutput MAERegressionOutput SVMOutput".split()
# Most operators of `npx` are those of `nd`, under other names.
_FILED = {function: filed_name(name) for name, function in CLASSIC.items()}
EXTENSION_NAMES = {f"_npx_{name}": _FILED[function] for name, function in EXTENSION.items() if function in _FILED}

_ACTIVATIONS = {"relu": "Relu", "sigmoid": "Sigmoid", "tanh": "Tanh", "softrelu": "Softplus", "softsign": "Softsign"}

translates("Activation")(lambda x, *, act_type: x.op(_ACTIVATIONS[act_type]))
translates("hard_sigmoid")(lambda x, *, alpha, beta: x.op("HardSigmoid", alpha=float(alpha), beta=float(beta)))
translates("LogisticRegressionOutput")(lambda x: x.op("Sigmoid"))
translates("LinearRegressionOutput MAERegressionOutput SVMOutput")(lambda x: x)


@translates("FullyConnected")
def _dense(x: Value, weight: Value, bias: Value | None = None, *, flatten: bool) -> Value:
    rows = x.op("Flatten") if flatten and x.ndim != 2 else x
    bias = bias.reshape([-1]) if bias and bias.ndim > 1 else bias
    if (flatten or x.ndim == 2) and bias:
        return rows.op("Gemm", weight, bias, transB=1)
    y = rows.op("MatMul", weight.transpose([1, 0]))
    return y + bias if bias else y


@translates("LeakyReLU")
def _leaky(
    x: Value, gamma: Value | None = None, *, act_type: str, slope: float, lower_bound: float, upper_bound: float
) -> Value:
    if gamma:
        return x.op("PRelu", gamma.unsqueeze(*range(1, x.ndim - 1)) if gamma.ndim == 1 else gamma)
    if act_type == "gelu":
        return x * ((x / math.sqrt(2)).op("Erf") + 1) * 0.5
    if act_type == "selu":
        return x.op("Selu")
    slope = (lower_bound + upper_bound) / 2 if act_type == "rrelu" else slope
    return x.op("Elu" if act_type == "elu" else "LeakyRelu", alpha=float(slope))


@translates("Dropout")
def _dropout(x: Value, *, p: float, axes: Any) -> Value:
    """ONNX's draws for each element, so dropout that shares draws is left out, as prediction leaves it."""
    if axes or not p:
        return x
    return x.op("Dropout", ratio=float(p)) if x.graph.opset < 12 else x.op("Dropout", x.graph.constant(p, "float32"))


def _along(op: str, x: Value, logits: Value, axis: int) -> Value:
    if x.graph.opset < 13 and axis % x.ndim != x.ndim - 1:
        raise NotImplementedError(f"operator set {x.graph.opset} has {op} only along the last axis")
    return logits.op(op, axis=axis % x.ndim)


def _logits(x: Value, temperature: float | None) -> Value:
    return x.cast(x.graph.dtype) if temperature is None else x.cast(x.graph.dtype) / temperature


@translates("softmax")
def _softmax(x: Value, length: Value | None = None, *, axis: int, temperature: float | None = None) -> Value:
    logits, axis = _logits(x, temperature), axis % x.ndim
    if length is None:
        return _along("Softmax", x, logits, axis)
    limits = length.cast("int64").reshape([*x.shape[:axis], 1, *x.shape[axis + 1 :]])
    counts = x.counting(x.shape[axis], x.ndim - 1 - axis).test("Less", limits)
    lowest = -65504.0 if logits.dtype == "float16" else -3e38
    return logits.or_else(counts, lowest).op("Softmax", axis=axis).or_else(counts, 0)


translates("log_softmax")(lambda x, *, axis, temperature=None: _along("LogSoftmax", x, _logits(x, temperature), axis))
translates("softmin")(
    lambda x, *, axis, temperature=None: _along("Softmax", x, _logits(x, temperature).op("Neg"), axis)
)
translates("SoftmaxActivation")(lambda x, *, mode: _along("Softmax", x, x, 1 if mode == "channel" else -1))


@translates("SoftmaxOutput")
def _softmax_output(x: Value, *, multi_output: bool, preserve_shape: bool) -> Value:
    if multi_output or preserve_shape or x.ndim == 2:
        return _along("Softmax", x, x, 1 if multi_output else -1)
    return x.op("Flatten").op("Softmax", axis=1).reshape(x.shape)


@translates("BatchNorm _contrib_SyncBatchNorm")
def _batch_norm(
    x: Value,
    gamma: Value,
    beta: Value,
    mean: Value,
    var: Value,
    *,
    eps: float,
    momentum: float,
    fix_gamma: bool,
    axis: int = 1,
) -> Value:
    def channels_second(y: Value) -> Value:
        return y if axis % x.ndim == 1 else swapped(y.with_shape(x.shape, False), dim1=1, dim2=axis)

    scale = x.graph.constant([1] * int(gamma.shape[0]), gamma.dtype) if fix_gamma else gamma
    options: dict[str, Any] = {"epsilon": float(eps), "momentum": float(momentum)}
    return channels_second(channels_second(x).op("BatchNormalization", scale, beta, mean, var, **options))


def _standardized(x: Value, axes: list[int], eps: float) -> Value:
    centered = x - x.op("ReduceMean", axes=axes)
    return centered / ((centered * centered).op("ReduceMean", axes=axes) + eps).op("Sqrt")


@translates("LayerNorm")
def _layer_norm(x: Value, gamma: Value, beta: Value, *, axis: int, eps: float) -> Value:
    trailing = range(1, x.ndim - axis % x.ndim)
    if not trailing and x.graph.opset >= 17:
        return x.op("LayerNormalization", gamma, beta, epsilon=float(eps))
    return _standardized(x, [axis % x.ndim], eps) * gamma.unsqueeze(*trailing) + beta.unsqueeze(*trailing)


translates("InstanceNorm")(
    lambda x, gamma, beta, *, eps: x.op("InstanceNormalization", gamma, beta, epsilon=float(eps))
)


@translates("GroupNorm")
def _group_norm(x: Value, gamma: Value, beta: Value, *, num_groups: int, eps: float) -> Value:
    grouped = _standardized(x.reshape([x.shape[0], num_groups, x.shape[1] // num_groups, -1]), [2, 3], eps)
    return (grouped * gamma.reshape([num_groups, -1, 1]) + beta.reshape([num_groups, -1, 1])).reshape(x.shape)


@translates("L2Normalization")
def _l2_normalization(x: Value, *, eps: float, mode: str) -> Value:
    axes = {"instance": range(1, x.ndim), "channel": [1], "spatial": range(2, x.ndim)}
    return x / ((x * x).op("ReduceSum", axes=list(axes[choice("mode", mode, axes)])) + eps).op("Sqrt")


@translates("LRN")
def _local_response_norm(x: Value, *, alpha: float, beta: float, knorm: float, nsize: int) -> Value:
    return x.op("LRN", alpha=float(alpha), beta=float(beta), bias=float(knorm), size=nsize)
