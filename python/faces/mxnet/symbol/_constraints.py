"""The shapes that an operator needs for some inputs, once others are known."""

from __future__ import annotations

import math

from _arrays.engine import Any
from mxnet._operators import elementwise, graph_classic
from mxnet._operators.layers_recurrent import weight_shapes
from mxnet._operators.layers_shapes import RULES
from mxnet.symbol._graph import Entry, Node

Shape = tuple[int, ...]
_SAME_SHAPE = {"Activation", "Dropout", "softmax", "log_softmax", "MakeLoss", "make_loss", "smooth_l1"}
_OTHER_SHAPE = ("broadcast_", "where", "all_finite", "multi_all_finite", "_contrib_allclose", "amp_multicast")


def keeps_shape(node: Node) -> bool:
    """Whether all its inputs, and its output, have one shape."""
    module = node.operator and node.operator.function.__module__
    if module == elementwise.__name__:
        return not node.op.startswith(_OTHER_SHAPE)
    return node.op in _SAME_SHAPE and len(node.inputs) == 1 or module == graph_classic.__name__ and "_scalar" in node.op


def _softmax_label(data: Shape, options: dict[str, Any]) -> dict[str, Shape]:
    if options.get("multi_output"):
        return {"label": (data[0], *data[2:])}
    return {"label": data[:-1] if options.get("preserve_shape") else data[:1]}


def _regression_label(data: Shape, options: dict[str, Any]) -> dict[str, Shape]:
    return {"label": data[:1] if data[1:] == (1,) else data}


def _sequence_length(data: Shape, options: dict[str, Any]) -> dict[str, Shape]:
    return {"sequence_length": (data[1 - options.get("axis", 0)],)}


def _recurrent(data: Shape, options: dict[str, Any]) -> dict[str, Shape]:
    hidden, projected = options["state_size"], options.get("projection_size")
    directions, layers = 1 + bool(options.get("bidirectional")), options["num_layers"]
    first, later = (
        sum(map(math.prod, weight_shapes(options["mode"], width, hidden, projected).values()))
        for width in (data[2], (projected or hidden) * directions)
    )
    return {
        "parameters": (directions * (first + later * (layers - 1)),),
        "state": (layers * directions, data[1], projected or hidden),
        "state_cell": (layers * directions, data[1], hidden),
        "sequence_length": (data[1],),
    }


def _bilinear_kernels(data: Shape, options: dict[str, Any]) -> dict[str, Shape]:
    side = 2 * options["scale"] - options["scale"] % 2
    return {"weight": (data[1], 1, side, side)}


# What Gluon's layers never need to ask. Each gives shapes by the names of inputs, from the shape of the first.
_RULES: dict[str, Any] = RULES | {
    "_contrib_SyncBatchNorm": RULES["BatchNorm"],
    **{f"_contrib_{kind}DeformableConvolution": RULES["Convolution"] for kind in ("", "Modulated")},
    "SoftmaxOutput": _softmax_label,
    "SVMOutput": lambda data, options: {"label": data[:1]},
    "softmax_cross_entropy": lambda data, options: {"label": data[:1]},
    "LeakyReLU": lambda data, options: {"gamma": (data[min(1, len(data) - 1)],)},
    "RNN": _recurrent,
    "UpSampling": _bilinear_kernels,
    **{f"{kind}RegressionOutput": _regression_label for kind in ("Linear", "MAE", "Logistic")},
    **{f"Sequence{kind}": _sequence_length for kind in ("Mask", "Last", "Reverse")},
}


def needed_shapes(node: Node, known: list[Any], solid: list[bool]) -> list[tuple[Entry, Shape]]:
    """Inputs, and the shapes that they need. A size of -1 is free.

    `known` has each input's shape or None, and `solid` whether all its sizes are true.
    """
    if node.op == "Custom" and known[0] is not None:
        return list(zip(node.inputs, node.operator.shapes(known)[0], strict=False))  # type: ignore[union-attr]
    if node.operator and node.operator.subgraphs:
        needs = zip(node.inputs, node.operator.shapes(known)[0], strict=True)  # type: ignore[attr-defined]
        return [(entry, shape) for entry, shape in needs if shape is not None]
    if node.op in _RULES:
        return _from_rule(node, known)
    # The solid ones come first, so that they give the shapes of inputs that have none yet.
    bases = sorted((at for at, shape in enumerate(known) if shape is not None), key=lambda at: not solid[at])[:2]
    shapes = [(at, _shared_sizes(node, known[at], None in known)) for at in bases]
    return [(entry, shape) for at, shape in shapes if shape for entry in node.inputs if entry != node.inputs[at]]


def _shared_sizes(node: Node, shape: Shape, lacks_some: bool) -> Shape:
    """What one input's shape says of the others'."""
    if node.op in ("Concat", "_npi_concatenate"):
        axis = node.options.get("dim", 1) if node.op == "Concat" else node.options.get("axis", 0)
        return (
            ()
            if axis is None
            else tuple(-1 if axis in (at, at - len(shape)) else size for at, size in enumerate(shape))
        )
    if node.op in ("_npi_add", "_npi_multiply") and not lacks_some:
        # These broadcast, so they tell only the sizes that a recurrent state leaves open.
        return tuple(size if size > 1 else -1 for size in shape)
    return shape if keeps_shape(node) or node.op in ("where", "stack", "_npi_stack") else ()


def _from_rule(node: Node, known: list[Any]) -> list[tuple[Entry, Shape]]:
    if known[0] is None:
        return []
    try:
        shapes = _RULES[node.op](known[0], node.options)
    except (IndexError, KeyError):
        # The operator will say what is wrong.
        return []
    return [
        (entry, shapes[role]) for role, entry in zip(node.input_names(), node.inputs, strict=True) if role in shapes
    ]
