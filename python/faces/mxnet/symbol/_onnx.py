"""`_onnx`: a node of an imported model. It holds a small ONNX model of one operator, which the core runs."""

from __future__ import annotations

import binascii
from itertools import groupby

from _arrays.engine import Any, as_tuple
from _gradbook import OnnxModel, OnnxWriter
from mxnet._dialects import overwrite
from mxnet.base import MXNetError
from mxnet.symbol._graph import Entry, Node, ordered
from mxnet.symbol._signatures import Signature
from mxnet.symbol._text import decode, encode

ONNX = "_onnx"


def _parameters(*data: Any, op_type: str = "", model: str = "", states: Any = ()) -> None:
    """`model` is a file in base64, and `states` has the positions of the inputs that are not trained."""


class OnnxSignature(Signature):
    def __init__(self, file: bytes | None = None, states: Any = ()) -> None:
        super().__init__(ONNX, _parameters)
        self._file = file
        self.model: Any = None if file is None else OnnxModel(file, None)
        inputs, self.ports, self.opset = self.model.describe() if self.model else ([], [], 0)
        self.roles = [port[0] for port in inputs]
        self.function, self.is_variadic, self.auxiliary = self._run, False, list(states)

    def __reduce__(self) -> Any:
        return OnnxSignature, (self._file, self.auxiliary)

    def settled(self, attrs: dict[str, str]) -> Signature:
        try:
            states = as_tuple(decode(attrs.get("states", "()")))
            found = OnnxSignature(binascii.a2b_base64(attrs.get("model", "")), states)
        except ValueError as error:
            raise MXNetError(f"the ONNX model in a node of {attrs.get('op_type')} cannot be read: {error}") from None
        if not set(found.auxiliary) <= set(range(len(found.roles))):
            raise MXNetError(f"a node of {attrs.get('op_type')} has no such inputs as {found.auxiliary}")
        return found

    def input_names(self, options: dict[str, Any]) -> list[str]:
        return self.roles

    def output_names(self, options: dict[str, Any]) -> list[str]:
        return ["output"] if len(self.ports) == 1 else [f"output{at}" for at in range(len(self.ports))]

    def result_dtypes(self) -> list[str]:
        return [dtype or "float32" for _, _, dtype, _ in self.ports]

    def _run(self, *data: Any, **options: Any) -> list[Any]:
        outputs, updates = self.model.run(data)
        if updates:
            states = {self.roles[at]: data[at] for at in self.auxiliary}
            for role, value in updates:
                if role in states:
                    overwrite(states[role], value)
        return outputs


def piece_node(name: str, op_type: str, file: bytes, inputs: list[Entry], states: list[int]) -> Node:
    attrs = {"op_type": op_type, "model": binascii.b2a_base64(file, newline=False).decode()}
    attrs |= {"states": encode("states", tuple(states))} if states else {}
    return Node(OnnxSignature(file, states), name, attrs, inputs)


def _as_one(run: list[Any], wanted: set[Entry], new: dict[Entry, Entry]) -> None:
    """Note the outputs of one node that does the work of all in `run`, for those of theirs that are `wanted`."""
    writer, members = OnnxWriter(run[0].operator.opset), set(run)
    names = {entry: "" for node in run for entry in (*node.inputs, *node.entries())}
    names = {entry: str(number) for number, entry in enumerate(names)}
    inputs, outputs = [entry for entry in names if entry[0] not in members], []
    for entry in inputs:
        writer.input(names[entry], None, None)
    for number, node in enumerate(run):
        given, made = ([names[entry] for entry in entries] for entries in (node.inputs, node.entries()))
        writer.embed(node.operator.model, f"{node.name} (node {number})", given, made)
        outputs += [entry for entry in node.entries() if entry in wanted]
    for entry in outputs:
        writer.output(names[entry], None, None)
    states = {node.inputs[at] for node in run for at in node.operator.auxiliary}
    signature = OnnxSignature(writer.finish(), [at for at, each in enumerate(inputs) if each in states])
    joined = Node(signature, run[-1].name, {}, [new.get(entry, entry) for entry in inputs])
    new.update(zip(outputs, joined.entries(), strict=True))


def joined(heads: list[Entry]) -> list[Entry]:
    """The graph with each run of imported nodes as one, which costs one call from Python. Variables are shared."""
    steps: list[Any] = [node for node in ordered(heads) if node.operator is not None]
    runs = [list(run) for _, run in groupby(steps, lambda node: node.operator.opset if node.op == ONNX else node)]
    place = {node: at for at, run in enumerate(runs) for node in run}
    wanted = {entry for node in steps for entry in node.inputs if place.get(entry[0]) != place[node]} | set(heads)
    new: dict[Entry, Entry] = {}
    for run in runs:
        first = run[0]
        if first.op == ONNX:
            _as_one(run, wanted, new)
        else:
            copy = Node(first.operator, first.name, first.attrs, [new.get(entry, entry) for entry in first.inputs])
            new.update(zip(first.entries(), copy.entries(), strict=True))
    return [new.get(entry, entry) for entry in heads]
