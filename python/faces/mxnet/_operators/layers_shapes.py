"""The shapes that each layer operator needs for its parameters, from its input's shape and its keywords."""

from __future__ import annotations

import math

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Shape = tuple[int, ...]
    # In the order of the operator's arguments after the data.
    Shapes = dict[str, Shape]


def _fully_connected(data: Shape, keywords: dict[str, Any]) -> Shapes:
    units = keywords.get("num_hidden", 0)
    return {"weight": (units, math.prod(data[1:]) if keywords.get("flatten", True) else data[-1]), "bias": (units,)}


def kernel_shape(transposed: bool, channels: int, keywords: dict[str, Any]) -> Shape:
    """The shape of a convolution's weights."""
    filters, groups, kernel = keywords.get("num_filter", 0), keywords.get("num_group", 1), keywords["kernel"]
    first, second = (channels, filters // groups) if transposed else (filters, channels // groups)
    kernel = (kernel,) if isinstance(kernel, int) else kernel
    return (first, *kernel, second) if (keywords.get("layout") or "").endswith("C") else (first, second, *kernel)


def _convolution(transposed: bool) -> Callable[[Shape, dict[str, Any]], Shapes]:
    def shapes(data: Shape, keywords: dict[str, Any]) -> Shapes:
        channels = data[(keywords.get("layout") or "NC").index("C")] if len(data) > 2 else 1
        return {"weight": kernel_shape(transposed, channels, keywords), "bias": (keywords.get("num_filter", 0),)}

    return shapes


def _per_channel(default_axis: int, *names: str) -> Callable[[Shape, dict[str, Any]], Shapes]:
    return lambda data, keywords: dict.fromkeys(names, (data[keywords.get("axis", default_axis)],))


RULES: dict[str, Callable[[Shape, dict[str, Any]], Shapes]] = {
    "FullyConnected": _fully_connected,
    "Convolution": _convolution(False),
    "Deconvolution": _convolution(True),
    "BatchNorm": _per_channel(1, "gamma", "beta", "moving_mean", "moving_var"),
    "LayerNorm": _per_channel(-1, "gamma", "beta"),
    "InstanceNorm": _per_channel(1, "gamma", "beta"),
    "GroupNorm": lambda data, keywords: dict.fromkeys(("gamma", "beta"), (keywords.get("num_groups", 1),)),
    "Embedding": lambda data, keywords: {"weight": (keywords.get("input_dim", 0), keywords.get("output_dim", 0))},
}

NPX_NAMES = {
    "fully_connected": "FullyConnected",
    "convolution": "Convolution",
    "deconvolution": "Deconvolution",
    "batch_norm": "BatchNorm",
    "layer_norm": "LayerNorm",
    "embedding": "Embedding",
}
