"""The dtypes in a graph, which follow from one another without any shapes."""

from __future__ import annotations

from _arrays.engine import Any
from mxnet._dialects import dtype_name
from mxnet._operators.graph_numpy import COMPARISONS
from mxnet.symbol._graph import Entry, Node
from mxnet.symbol._text import DTYPES

_TESTS = [*COMPARISONS, *(f"{name}_scalar" for name in COMPARISONS), "logical_not", "isnan", "isinf", "isfinite"]
_FIXED = {f"_npi_{name}": "bool" for name in _TESTS} | dict.fromkeys(("_np_all", "_np_any"), "bool")
_FIXED |= dict.fromkeys(("shape_array", "size_array", "_npi_argmax", "_npi_argmin", "_npx_nonzero"), "int64")
_FIXED |= {"_image_to_tensor": "float32"}
# Inputs whose dtype is their own affair.
_FREE = {"condition", "index", "indices", "shape_like", "length", "sequence_length", "data_lengths", "label_lengths"}


def _own_dtype(node: Node) -> Any:
    """The dtype of a node's result, where its inputs have no say."""
    if node.op == "topk" and node.options.get("ret_typ", "indices") != "indices":
        return None
    default = (node.operator.defaults.get("dtype") if node.operator else None) or _FIXED.get(node.op)
    return node.options.get("dtype") or default or (None if node.inputs else "float32")


def infer(nodes: list[Node], given: dict[str, Any], default: str | None = None) -> dict[Entry, str]:
    """The dtypes that can be told. With a default, variables that nothing settles have that."""
    found: dict[Entry, str] = {}
    for node in nodes:
        if node.operator is None and given.get(node.name) is not None:
            found[node, 0] = dtype_name(given[node.name])
        elif node.operator is None and node.attrs.get("__dtype__", "-1") != "-1":
            found[node, 0] = DTYPES[int(node.attrs["__dtype__"])]
    steps = [node for node in nodes if node.operator is not None]
    while True:
        count = len(found)
        for node in steps:
            _spread(node, found)
        if len(found) == count:
            unsettled = next((node for node in nodes if node.operator is None and (node, 0) not in found), None)
            if unsettled is None or default is None:
                return found
            found[unsettled, 0] = default


def _spread(node: Node, found: dict[Entry, str]) -> None:
    """Most operators have one dtype for their inputs and outputs."""
    if node.operator and node.operator.subgraphs:
        dtypes = node.operator.dtypes([found.get(entry) for entry in node.inputs])  # type: ignore[attr-defined]
        return found.update(
            {entry: dtype for entry, dtype in zip(node.inputs + node.entries(), dtypes, strict=True) if dtype}
        )
    if node.op == "_onnx":
        return found.update(zip(node.entries(), node.operator.result_dtypes(), strict=True))  # type: ignore[union-attr]
    roles = zip(node.input_names(), node.inputs, strict=True)
    tied, own = [entry for role, entry in roles if role not in _FREE], _own_dtype(node)
    if node.op == "Embedding":
        tied, own = [node.inputs[1]], None
        found.setdefault(tied[0], node.options.get("dtype") or "float32")
    for entry in node.entries() if own else ():
        found.setdefault(entry, own)
    tied += [] if own else node.entries()
    dtype = next((found[entry] for entry in tied if entry in found), None)
    if dtype is not None:
        if node.op == "BatchNorm" and dtype == "float16":
            found.update({entry: found.get(entry, "float32") for entry in node.inputs[1:]})
        for entry in tied:
            # What an operator with its own dtype gives is for that operator to say.
            if entry not in found and not (entry[0].operator and _own_dtype(entry[0])):
                found[entry] = dtype
