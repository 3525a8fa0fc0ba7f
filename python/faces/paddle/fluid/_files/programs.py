"""Saved programs. gradbook writes its layers' calls as JSON, and reads that or Paddle's ProgramDesc."""

from __future__ import annotations

import json
import struct

import _gradbook
from _arrays.engine import NUMPY, Any

from .. import unique_name
from .._layer import definitions
from .._variable import Parameter, Variable
from ..core import VarType
from ..dygraph.base import _in_mode
from ..framework import Block, Operator, Program, _current_expected_place, program_guard
from . import operators
from .protobuf import Message

FORMAT, VERSION = "gradbook-fluid", 1


def _json_of(value: Any) -> Any:
    if isinstance(value, Variable):
        return {"variable": value.name}
    if isinstance(value, _gradbook.Array):
        return {"elements": value.tobytes().hex(), "dtype": value._dtype_name, "shape": value.shape}
    raise NotImplementedError(
        f"a program that holds a {type(value).__name__}, as py_func and Print do, cannot be saved"
    )


def encode(program: Program, feeds: list[str], fetches: list[str]) -> bytes:
    def record_of(op: Operator) -> dict[str, Any]:
        names = op.definition.parameters if op.definition else ["condition"]
        arguments = dict(zip(names, op.arguments, strict=True))
        return {"layer": op.type, "arguments": arguments, "outputs": op.output_arg_names, "block": op.sub_block}

    variables = [
        [
            each.name,
            each.type.value,
            each._shape,
            each._dtype,
            each.lod_level,
            each.persistable,
            isinstance(each, Parameter),
            each.need_check_feed,
        ]
        for each in program._variables.values()
    ]
    blocks = [[block.parent_idx, list(map(record_of, block.ops))] for block in program.blocks]
    whole = {
        "format": FORMAT,
        "version": VERSION,
        "feeds": feeds,
        "fetches": fetches,
        "variables": variables,
        "blocks": blocks,
    }
    return json.dumps(whole, default=_json_of).encode()


def _from_json(whole: dict[str, Any]) -> tuple[Program, list[str], list[str]]:
    if whole["format"] != FORMAT or whole["version"] > VERSION:
        raise ValueError(
            f"it is version {whole['version']} of {whole['format']}; this gradbook reads {FORMAT} up to {VERSION}"
        )
    program = Program()
    program.blocks = [Block(program, at, parent) for at, (parent, _) in enumerate(whole["blocks"])]
    for name, kind, shape, dtype, lod_level, persistable, is_parameter, is_checked in whole["variables"]:
        made = (Parameter if is_parameter else Variable)(
            program.block(0), VarType(kind), name, shape, dtype, lod_level, persistable
        )
        made.is_data, made.need_check_feed = name in whole["feeds"], is_checked

    def restored(value: Any) -> Any:
        if not isinstance(value, dict):
            return list(map(restored, value)) if isinstance(value, list) else value
        if "variable" in value:
            return program._variables[value["variable"]]
        return _gradbook.from_bytes(NUMPY, bytes.fromhex(value["elements"]), value["dtype"], value["shape"], None)

    for block, (_, records) in zip(program.blocks, whole["blocks"], strict=True):
        for record in records:
            given, inner = {key: restored(value) for key, value in record["arguments"].items()}, record["block"]
            if inner is not None and inner not in range(block.idx + 1, len(program.blocks)):
                raise ValueError(f"there is no block {inner} inside block {block.idx}")
            definition = definitions[record["layer"]] if inner is None else None
            arguments = definition.bind((), given) if definition else [given["condition"]]
            block._add(
                Operator(
                    record["layer"], arguments, [program._variables[name] for name in record["outputs"]], definition
                )
            )
            block.ops[-1].sub_block = inner
    return program, whole["feeds"], whole["fetches"]


# For each of Paddle's types of attribute, its field and whether it is a list.
_FIELDS = [
    (3, False),
    (4, False),
    (5, False),
    (6, True),
    (7, True),
    (8, True),
    (10, False),
    (11, True),
    (12, False),
    (13, False),
    (14, True),
    (15, True),
]


def _attribute(attribute: Message) -> Any:
    field, is_list = _FIELDS[attribute[2][0]]
    values: list[Any] = attribute.texts(field) if field in (5, 8) else attribute[field]
    values = [
        struct.unpack("<f", each)[0] if field in (4, 7) else bool(each) if field in (10, 11) else each
        for each in values
    ]
    return values if is_list else values[0]


def _declare(block: Block, description: Message) -> None:
    name, (kind,) = description.texts(1)[0], description.messages(2)
    if holder := kind.messages(3) + kind.messages(4):
        tensor, persistable = holder[0].messages(1)[0], any(description[3])
        made = (Parameter if persistable else Variable)(
            block, VarType(kind[1][0]), name, tensor[2], tensor[1][0], sum(holder[0][2]), persistable
        )
        made.need_check_feed = any(description[4])
        if made.type is VarType.LOD_TENSOR_ARRAY:
            definitions["copy_array"].call((definitions["new_array"].call((made.dtype,), {}), made), {})
            made._shape = tuple(tensor[2])
    elif kind[1][0] == VarType.LOD_RANK_TABLE.value:
        Variable(block, VarType.LOD_RANK_TABLE, name, lod_level=1)


def _from_paddle(data: bytes) -> tuple[Program, list[str], list[str]]:
    program, blocks = Program(), Message(data).messages(1)
    ends: dict[str, dict[int, str]] = {"feed": {}, "fetch": {}}

    def translate(index: int) -> None:
        for description in blocks[index].messages(3):
            _declare(program.current_block(), description)
        for op in blocks[index].messages(4):
            kind, attributes = op.texts(3)[0], {each.texts(1)[0]: _attribute(each) for each in op.messages(4)}
            inputs, outputs = ({slot.texts(1)[0]: slot.texts(2) for slot in op.messages(field)} for field in (1, 2))
            if kind in ends:
                ends[kind][attributes["col"]] = (outputs["Out"] if kind == "feed" else inputs["X"])[0]
            elif (
                kind in ("while", "conditional_block")
                and attributes["sub_block"] > index
                and attributes.get("is_scalar_condition", True)
            ):
                with program._sub_block(
                    kind, program._variables[inputs["Condition" if kind == "while" else "Cond"][0]]
                ):
                    translate(attributes["sub_block"])
            else:
                operators.append(kind, inputs, outputs, attributes)

    # A prefix keeps the names that translating makes apart from the file's own.
    with _in_mode(False, _current_expected_place()), program_guard(program), unique_name.guard("loaded/"):
        translate(0)
    feeds, fetches = ([name for _, name in sorted(each.items())] for each in ends.values())
    for name in feeds:
        program._variables[name].is_data = True
    return program, feeds, fetches


def decode(data: bytes) -> tuple[Program, list[str], list[Variable]]:
    """The program, the names to feed, and the variables to fetch."""
    try:
        program, feeds, fetches = _from_json(json.loads(data)) if data.startswith(b"{") else _from_paddle(data)
        return program, feeds, [program._variables[name] for name in fetches]
    except (LookupError, TypeError, AttributeError, AssertionError, struct.error) as error:
        raise ValueError(f"it is not a complete program ({type(error).__name__}: {error})") from None
