"""Losses over many classes that look at only a few of them."""

from __future__ import annotations

import numpy as np
from _arrays.engine import Any, ops
from _gradbook_unsupported import choice

from .._layer import Floats, Ints, Kept, Rowwise, layer
from .._values import checked, from_host, steps
from ._random import _uniform
from .nn import _helper
from .ops import _where


def _scores(x: Any, weight: Any, bias: Any, classes: Any) -> Any:
    scores = ops.sum(ops.take(weight, classes, 0, "clip") * x[:, None], 2, False)
    return scores if bias is None else scores + ops.take(ops.reshape(bias, -1), classes, 0, "clip")


@layer
def _tree_loss(x: Floats, label: Ints, weight: Floats, bias: Floats | None) -> Rowwise:
    """A class's path in a complete binary tree is the bits of its number plus that of the classes."""
    codes = checked("hsigmoid", ops.reshape(label, (-1, 1)), len(weight) + 1) + len(weight) + 1
    paths = ops.right_shift(codes, steps(len(weight).bit_length()))
    scores = _scores(x, weight, bias, paths // 2 - 1)
    return ops.sum(_where(paths > 1, ops.softplus(scores) - scores * (paths % 2), 0), 1, True)


def hsigmoid(
    input: Any,
    label: Any,
    num_classes: int,
    param_attr: Any = None,
    bias_attr: Any = None,
    name: Any = None,
    *,
    is_sparse: bool = False,
) -> Any:
    helper = _helper("hierarchical_sigmoid", name, input)
    weight = helper.create_parameter(param_attr, [num_classes - 1, input.shape[1]], input.dtype)
    return _tree_loss(input, label, weight, helper.create_parameter(bias_attr, [num_classes - 1, 1], input.dtype, True))


@layer
def _contrast_noise(
    x: Floats, label: Ints, weight: Floats, bias: Floats | None, chances: Kept, count: int, seed: int
) -> Rowwise:
    chances, label = from_host(chances, x, x._dtype_name), checked("nce", label, len(weight))
    draws = _uniform((len(x), count), 0, 1, seed, x._dtype_name)
    noise = ops.minimum(ops.searchsorted(ops.cumulative(chances, "sum", 0), draws, True), len(weight) - 1)
    classes = ops.concatenate([ops.cast(label, "int64"), ops.cast(noise, "int64")], 1)
    odds, expected = ops.sigmoid(_scores(x, weight, bias, classes)), ops.take(chances, classes, 0, "clip") * count
    shares = ops.select(steps(classes.shape[1]) < label.shape[1], odds, expected) / (odds + expected)
    return -ops.sum(ops.log(shares), 1, True) / (count + 1)


def nce(
    input: Any,
    label: Any,
    num_total_classes: int,
    sample_weight: Any = None,
    param_attr: Any = None,
    bias_attr: Any = None,
    num_neg_samples: int | None = None,
    name: Any = None,
    sampler: str = "uniform",
    custom_dist: Any = None,
    seed: int = 0,
    is_sparse: bool = False,
) -> Any:
    helper, ranks = _helper("nce", name, input), np.arange(num_total_classes) + 1
    choice("sampler", sampler, ("uniform", "log_uniform", "custom_dist"))
    chances = np.array({"uniform": np.ones(len(ranks)), "log_uniform": np.log1p(1 / ranks)}.get(sampler, custom_dist))
    weight = helper.create_parameter(param_attr, [num_total_classes, input.shape[1]], input.dtype)
    bias = helper.create_parameter(bias_attr, [num_total_classes, 1], input.dtype, True)
    cost = _contrast_noise(input, label, weight, bias, chances / chances.sum(), num_neg_samples or 10, seed)
    return cost if sample_weight is None else cost * sample_weight
