"""The nodes of a symbolic graph, and walks over them."""

from __future__ import annotations

from _arrays.engine import Any
from mxnet.base import MXNetError
from mxnet.symbol._signatures import Signature
from mxnet.symbol._text import decode

# Attributes that any node may have. Graphs hold them between double underscores.
HIDDEN = ("ctx_group", "lr_mult", "wd_mult", "force_mirroring", "mirror_stage", "profiler_scope")


def is_annotation(key: str) -> bool:
    return key.startswith("__") and key.endswith("__")


def stored_key(key: str) -> str:
    return f"__{key}__" if key in HIDDEN else key


class Node:
    """A variable, which has no operator, or an operator applied to outputs of other nodes."""

    __slots__ = ("attrs", "inputs", "name", "operator", "options", "outputs")

    def __init__(self, operator: Signature | None, name: str, attrs: dict[str, str], inputs: list[Entry]) -> None:
        self.operator, self.name, self.attrs, self.inputs = operator, name, attrs, inputs
        self.options: dict[str, Any] = {}
        self.outputs = [""]
        if operator is not None:
            self._read_options(operator)

    def _read_options(self, operator: Signature) -> None:
        for key, text in self.attrs.items():
            if is_annotation(key):
                continue
            if not operator.takes(key):
                raise MXNetError(f"{operator.name} {self.name!r} has no option {key!r}")
            # As in MXNet, what a graph makes goes where the graph runs.
            if key != "ctx":
                self.options[key] = text if operator.name == "Custom" else decode(text)
        for key in operator.required:
            if key not in self.options:
                raise MXNetError(f"{operator.name} {self.name!r} needs the option {key!r}")
        self.outputs = operator.output_names(self.options)

    @property
    def op(self) -> str:
        return "null" if self.operator is None else self.operator.name

    def input_names(self) -> list[str]:
        names = self.operator.input_names(self.options) if self.operator else []
        return names + [f"arg{at}" for at in range(len(names), len(self.inputs))]

    def entries(self) -> list[Entry]:
        return [(self, index) for index in range(len(self.outputs))]


# A node, and which of its outputs.
Entry = tuple[Node, int]


def entry_name(entry: Entry) -> str:
    node, index = entry
    return node.name if node.operator is None else f"{node.name}_{node.outputs[index]}"


def ordered(heads: list[Entry]) -> list[Node]:
    """All nodes under the heads, depth first, each after its inputs."""
    order: list[Node] = []
    seen: set[Node] = set()
    stack = [(node, False) for node, _ in reversed(heads)]
    while stack:
        node, is_finished = stack.pop()
        if is_finished:
            order.append(node)
        elif node not in seen:
            seen.add(node)
            stack.append((node, True))
            stack += [(source, False) for source, _ in reversed(node.inputs)]
    return order


def variables(nodes: list[Node]) -> tuple[list[Node], list[Node]]:
    """The arguments, and the auxiliary states."""
    updated = {node.inputs[at][0] for node in nodes if node.operator for at in node.operator.auxiliary}
    leaves = [node for node in nodes if node.operator is None]
    return [node for node in leaves if node not in updated], [node for node in leaves if node in updated]


def rebuilt(heads: list[Entry], replacements: dict[str, Entry], skipped: tuple[str, ...] = ()) -> list[Entry]:
    """A copy of a graph, with other entries in place of some variables, and without some operators."""
    new: dict[Entry, Entry] = {}
    for node in ordered(heads):
        if node.operator is None and node.name in replacements:
            new[node, 0] = replacements[node.name]
        elif node.op in skipped:
            new.update(zip(node.entries(), (new[entry] for entry in node.inputs), strict=True))
        else:
            copy = Node(node.operator, node.name, dict(node.attrs), [new[entry] for entry in node.inputs])
            new.update(zip(node.entries(), copy.entries(), strict=True))
    return [new[entry] for entry in heads]
