"""Graphs to and from MXNet's `-symbol.json`."""

from __future__ import annotations

import json

from _arrays.engine import Any, as_tuple
from mxnet.base import MXNetError
from mxnet.symbol._flow import FLOWS
from mxnet.symbol._graph import HIDDEN, Entry, Node, is_annotation, ordered, stored_key
from mxnet.symbol._signatures import signature_of
from mxnet.symbol._text import decode, encode
from mxnet.util import is_np_shape


def dumps(heads: list[Entry]) -> str:
    parts = _described(heads) | {"attrs": _graph_attributes()}
    lines = ",\n    ".join(json.dumps(record, ensure_ascii=False) for record in parts.pop("nodes"))
    texts = {"nodes": f"[\n    {lines}\n  ]"} | {key: json.dumps(value) for key, value in parts.items()}
    return "{\n" + ",\n".join(f'  "{key}": {text}' for key, text in texts.items()) + "\n}"


def _described(heads: list[Entry]) -> dict[str, Any]:
    nodes = ordered(heads)
    numbers = {node: number for number, node in enumerate(nodes)}
    records: list[dict[str, Any]] = []
    starts = [0]
    for node in nodes:
        updated = node.operator.auxiliary if node.operator else ()
        inputs = [[numbers[source], index, int(at in updated)] for at, (source, index) in enumerate(node.inputs)]
        attrs = {"attrs": dict(sorted(node.attrs.items()))} if node.attrs else {}
        records.append({"op": node.op, "name": node.name, **attrs, "inputs": inputs})
        if node.operator and node.operator.subgraphs:
            records[-1]["subgraphs"] = list(map(_described, node.operator.subgraphs))
        starts.append(starts[-1] + len(node.outputs))
    return {
        "nodes": records,
        "arg_nodes": [numbers[node] for node in nodes if node.operator is None],
        "node_row_ptr": starts,
        "heads": [[numbers[node], index, 0] for node, index in heads],
    }


def _graph_attributes() -> dict[str, Any]:
    return ({"is_np_shape": ["int", 1]} if is_np_shape() else {}) | {"mxnet_version": ["int", 10901]}


def loads(text: str | bytes) -> list[Entry]:
    try:
        graph = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text.decode("utf-8-sig"))
        return _heads(graph, is_np_shape() and graph.get("attrs", {}).get("is_np_shape") != ["int", 1])
    except KeyError as error:
        raise MXNetError(f"this is not a symbol's JSON: it lacks {error}") from None
    except (ArithmeticError, AttributeError, IndexError, RecursionError, TypeError, ValueError) as error:
        raise MXNetError(f"this is not a symbol's JSON: {error}") from None


def _heads(graph: dict[str, Any], is_converted: bool) -> list[Entry]:
    nodes: list[Node] = []
    for record in graph["nodes"]:
        subgraphs = [_heads(each, is_converted) for each in record.get("subgraphs", ())]
        nodes.append(_node(record, [_entry(nodes, each) for each in record["inputs"]], subgraphs))
        if is_converted and not nodes[-1].inputs:
            nodes[-1] = _with_numpy_shapes(nodes[-1])
    return [_entry(nodes, each) for each in graph["heads"]]


def _with_numpy_shapes(node: Node) -> Node:
    """In NumPy mode a size of 0 is a true size, and an unknown one is -1."""
    shapes = {key: as_tuple(decode(node.attrs[key])) for key in ("__shape__", "shape") if key in node.attrs}
    changed = {key: encode(key, tuple(size or -1 for size in shape)) for key, shape in shapes.items() if 0 in shape}
    return Node(node.operator, node.name, node.attrs | changed, [])


def _entry(nodes: list[Node], reference: list[int]) -> Entry:
    number, index, *_ = reference
    if not (0 <= number < len(nodes) and 0 <= index < len(nodes[number].outputs)):
        raise ValueError(f"it refers to output {index} of node {number}, which is not there")
    return nodes[number], index


def _node(record: dict[str, Any], inputs: list[Entry], subgraphs: list[list[Entry]]) -> Node:
    """Before version 1, options were under `param` or `attr`, and before 0.9 auxiliary states were left out."""
    name, given = str(record["name"]), record.get("param", {}) | record.get("attr", {}) | record.get("attrs", {})
    attrs = {stored_key(key): str(value) for key, value in given.items()}
    if record["op"] == "null":
        return Node(None, name, attrs, [])
    if record["op"] in FLOWS:
        flow = FLOWS[record["op"]](record["op"], subgraphs, attrs)
        if flow.count != len(inputs):
            raise MXNetError(f"{flow.name} {name!r} needs {flow.count} inputs, not {len(inputs)}")
        return Node(flow, name, attrs, inputs)
    operator = signature_of(record["op"]).settled(attrs)
    for key in [key for key in attrs if key.endswith(HIDDEN)]:
        # Such as `weight_lr_mult`, which belongs to that input.
        role, hidden = next((key.removesuffix(f"_{each}"), each) for each in HIDDEN if key.endswith(each))
        if role in operator.inputs[: len(inputs)]:
            inputs[operator.inputs.index(role)][0].attrs[stored_key(hidden)] = attrs.pop(key)
    attrs = {key: text for key, text in attrs.items() if is_annotation(key) or not _is_obsolete(operator, key, text)}
    node = Node(operator, name, attrs, inputs)
    names = operator.input_names(node.options)
    if operator.auxiliary[:1] == [len(inputs)]:
        inputs += [(Node(None, f"{name}_{role}", {}, []), 0) for role in names[len(inputs) :]]
    if len(inputs) < len(names) or len(inputs) > len(names) and not operator.is_variadic:
        raise MXNetError(f"{operator.name} {name!r} needs {len(names)} inputs, not {len(inputs)}")
    return node


def _is_obsolete(operator: Any, key: str, text: str) -> bool:
    """Old files spell out every option, also those that were since removed, at values that do nothing."""
    return not operator.takes(key) and text in ("False", "()", "(0,0)")
