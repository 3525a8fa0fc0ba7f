"""`mx.viz`: a graph as a table."""

from __future__ import annotations

import math

from _arrays.engine import Any
from _gradbook_unsupported import missing_from
from mxnet.symbol._compose import is_symbol
from mxnet.symbol._graph import ordered
from mxnet.symbol._shapes import Inference

__getattr__ = missing_from(__name__)
_TRAINED = ("weight", "bias", "gamma", "beta", "parameters")


def _weights(node: Any) -> list[Any]:
    if node.op == "_onnx":
        # An imported model's parameters are its variables that have a shape.
        trained = (entry for at, entry in enumerate(node.inputs) if at not in node.operator.auxiliary)
        return [entry for entry in trained if "__shape__" in entry[0].attrs]
    return [entry for role, entry in zip(node.input_names(), node.inputs, strict=True) if role in _TRAINED]


def print_summary(
    symbol: Any, shape: Any = None, line_length: int = 120, positions: Any = (0.44, 0.64, 0.74, 1)
) -> None:
    """Print each node with its sources, and given the inputs' `shape`, its output's shape and count of parameters."""
    if not is_symbol(symbol):
        raise TypeError(f"print_summary needs a Symbol, not {type(symbol).__name__}")
    ends = [int(line_length * share) for share in positions] if positions[-1] <= 1 else positions
    nodes, total = ordered(symbol._heads), 0
    found = shape and Inference(nodes, shape, {})

    def print_row(*fields: object) -> None:
        widths = (end - start for start, end in zip([0, *ends], ends, strict=False))
        print("".join(f"{field!s:{width}.{width}}" for field, width in zip(fields, widths, strict=True)))

    print("_" * line_length)
    print_row("Layer (type)", "Output Shape", "Param #", "Previous Layer")
    print("=" * line_length)
    shown = {node: None for node in nodes if node.operator or node is nodes[0]}
    for node in shown:
        weights = _weights(node)
        count = sum(math.prod(found.required(entry)) for entry in weights) if found else 0
        first, *others = [source.name for source, _ in node.inputs if source in shown] or [""]
        print_row(
            f"{node.name}({node.op})", "x".join(map(str, found.required((node, 0))[1:])) if found else "", count, first
        )
        for name in others:
            print_row("", "", "", name)
        print(("=" if node is nodes[-1] else "_") * line_length)
        total += count
    print(f"Total params: {total}\n{'_' * line_length}")
