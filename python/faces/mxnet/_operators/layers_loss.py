"""Loss operators. The `...Output` ones give a prediction, and have the gradient of a loss."""

from __future__ import annotations

from _arrays.engine import filled, ops
from _arrays.errors import BadValue
from _gradbook_unsupported import choice
from mxnet._operators.registry import operator
from mxnet.base import MXNetError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mxnet.numpy import ndarray


@operator("softmax_cross_entropy")
def softmax_cross_entropy(data: ndarray, label: ndarray) -> ndarray:
    """The sum, over the rows of `data`, of minus the log-softmax at each label."""
    return ops.sum(ops.softmax_cross_entropy(data, label, -1), None, False)._reshape(1)


@operator("smooth_l1", npx="smooth_l1")
def smooth_l1(data: ndarray, scalar: float = 1.0) -> ndarray:
    """Quadratic within `1 / scalar ** 2` of zero, and linear beyond."""
    return ops.huber(data, 0.0, scalar**-2)


def _count(mask: ndarray, like: ndarray) -> ndarray:
    return ops.maximum(ops.sum(ops.cast(mask, like.dtype), None, False), 1.0)


@operator("SoftmaxOutput")
def softmax_output(
    data: ndarray,
    label: ndarray,
    grad_scale: float = 1,
    ignore_label: float = -1,
    multi_output: bool = False,
    use_ignore: bool = False,
    preserve_shape: bool = False,
    normalization: str = "null",
    out_grad: bool = False,
    smooth_alpha: float = 0,
) -> ndarray:
    """The softmax of each item, of each last line (`preserve_shape`) or along axis 1 (`multi_output`).

    Its gradient is that of the cross-entropy with `label`, which holds classes or else probabilities.
    """
    choice("SoftmaxOutput: normalization", normalization, ("null", "batch", "valid"), BadValue)
    rows = data.size // data.shape[-1] if preserve_shape and not multi_output else data.shape[0]
    logits = data._reshape((rows, data.shape[1], -1) if multi_output else (rows, -1, 1))
    chances, (_, classes, places) = ops.softmax(logits, 1), logits.shape
    if label.shape == data.shape:
        gradient = (chances - ops.cast(label, data.dtype)._reshape(logits.shape)) * grad_scale
    else:
        labels = label._reshape((rows, places))
        targets = ops.one_hot(labels, classes, 1 - smooth_alpha, smooth_alpha / max(classes - 1, 1), data.dtype)
        counted = ops.not_equal(labels, ignore_label) if use_ignore else filled(labels, labels.shape, 1)
        gradient = (chances - ops.transpose(targets, (0, 2, 1))) * ops.cast(counted, data.dtype)._reshape(
            (rows, 1, places)
        )
        share = (
            _count(counted, data) if normalization == "valid" else places * (rows if normalization == "batch" else 1)
        )
        gradient = gradient * grad_scale / share
    return ops.with_gradient(chances, logits, gradient, out_grad)._reshape(data.shape)


def _regression(prediction: ndarray, data: ndarray, label: ndarray, slope: Any, grad_scale: float) -> ndarray:
    error = prediction - label._reshape(data.shape)
    return ops.with_gradient(prediction, data, slope(error) * (grad_scale * data.shape[0] / data.size), False)


@operator("LinearRegressionOutput")
def linear_regression_output(data: ndarray, label: ndarray, grad_scale: float = 1) -> ndarray:
    """`data`, with the gradient of half the mean squared error of each item."""
    return _regression(data, data, label, ops.copy, grad_scale)


@operator("MAERegressionOutput")
def mae_regression_output(data: ndarray, label: ndarray, grad_scale: float = 1) -> ndarray:
    """`data`, with the gradient of the mean absolute error of each item."""
    return _regression(data, data, label, ops.sign, grad_scale)


@operator("LogisticRegressionOutput")
def logistic_regression_output(data: ndarray, label: ndarray, grad_scale: float = 1) -> ndarray:
    """The sigmoid of `data`, with the gradient of the mean cross-entropy of each item."""
    return _regression(ops.sigmoid(data), data, label, ops.copy, grad_scale)


@operator("SVMOutput")
def svm_output(
    data: ndarray, label: ndarray, margin: float = 1, regularization_coefficient: float = 1, use_linear: bool = False
) -> ndarray:
    """`data`, with the gradient of each class's squared hinge loss, or with `use_linear` its hinge loss."""
    signs = ops.one_hot(label._reshape(-1), data.size // data.shape[0], 1, -1, data.dtype)._reshape(data.shape)
    shortfall = ops.hinge(data, signs, margin)
    slope = ops.sign(shortfall) if use_linear else 2 * shortfall
    return ops.with_gradient(data, data, slope * signs * -regularization_coefficient, False)


@operator("MakeLoss")
def make_loss(data: ndarray, grad_scale: float = 1, valid_thresh: float = 0, normalization: str = "null") -> ndarray:
    """`data`, with the gradient `grad_scale`, divided by the size of the `batch` or the count of `valid` elements."""
    choice("MakeLoss: normalization", normalization, ("null", "batch", "valid"), BadValue)
    gradient = filled(data, data.shape, grad_scale / (data.shape[0] if normalization == "batch" else 1))
    if normalization == "valid":
        gradient = gradient / _count(ops.greater(data, valid_thresh), data)
    return ops.with_gradient(data, data, gradient, False)


@operator("make_loss")
def make_plain_loss(data: ndarray) -> ndarray:
    """`data`, with a gradient of ones."""
    return make_loss(data)


@operator("CTCLoss", "ctc_loss", "contrib.CTCLoss", "contrib.ctc_loss")
def ctc_loss(
    data: ndarray,
    label: ndarray,
    data_lengths: ndarray | None = None,
    label_lengths: ndarray | None = None,
    use_data_lengths: bool = False,
    use_label_lengths: bool = False,
    blank_label: str = "first",
) -> ndarray:
    """The CTC loss of scores (time, batch, classes). With no lengths, labels end at 0, or -1 if the blank is `last`."""
    choice("ctc_loss: blank_label", blank_label, ("first", "last"), BadValue)
    if use_label_lengths and not use_data_lengths and label_lengths is None:
        data_lengths, label_lengths = None, data_lengths
    if (data_lengths is None) == bool(use_data_lengths) or (label_lengths is None) == bool(use_label_lengths):
        raise MXNetError("ctc_loss: lengths go together with use_data_lengths=True or use_label_lengths=True")
    blank, padding = (0, 0) if blank_label == "first" else (data.shape[-1] - 1, -1)
    if label_lengths is None:
        is_end = ops.pad(ops.equal(label, padding), (0, 0, 0, 1), True)
        label_lengths = ops.argmax(is_end, 1, False)
    return ops.ctc_loss(data, label, data_lengths, label_lengths, blank)
