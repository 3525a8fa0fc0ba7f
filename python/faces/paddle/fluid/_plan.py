"""Turns a Program into a Python function that makes its layers' calls, with every check already done.

Variables are locals, `while` and `if` are Python's, and gradients come from the core's tape, so they pass through
any control flow. Counters and conditions of loops are Python integers, which lets a whole loop be one plan of the
engine. Variable number 3 is `v3` with the offsets `l3`, or the integer `n3`. No name or text goes into the source.
"""

from __future__ import annotations

import _gradbook
from _arrays.engine import Any, filled, ops

from ._eager import differentiate
from ._values import FLOATS, INTEGERS, constant, detached, leaf
from ._variable import Variable, variables_in
from .core import VarType
from .framework import Block, Operator, Program


def needed_operators(program: Program, roots: set[str], given: Any = (), effects: bool = True) -> set[Operator]:
    """Those that the roots depend on, short of the `given` names. It adds the names that they read to `roots`."""
    kept: set[Operator] = set()
    everything = list(program.global_block()._walk())[::-1]
    while True:
        count = len(kept)
        for op in everything:
            if op in kept:
                continue
            is_needed = any(name in roots and name not in given for name in op.output_arg_names)
            if op.sub_block is not None:
                is_needed = not kept.isdisjoint(program.blocks[op.sub_block].ops)
            if is_needed or effects and op.definition and op.definition.effect:
                kept.add(op)
                roots.update(op.input_arg_names)
        if len(kept) == count:
            return kept


def marked(value: Any) -> Any:
    """The value at a point of its own on the tape."""
    return ops.copy(value) if value._is_tracked else leaf(value)


def gradients(heads: list[Any], seeds: list[Any], targets: list[Any], is_last: bool) -> list[Any]:
    """Zeros for a target that this run's heads do not depend on."""
    found = differentiate(heads, seeds, targets, True, not is_last)
    return [filled(targets[at], targets[at].shape, 0) if grad is None else grad for at, grad in enumerate(found)]


def is_counter(variable: Variable) -> bool:
    return variable.type is VarType.LOD_TENSOR and variable._shape == (1,) and variable._dtype in (*INTEGERS, "bool")


class Plan:
    """`run` takes a (value, offsets) pair for each of `inputs`, and gives one for each of `fetches` and `stores`."""

    def __init__(self, program: Program, fed: Any, fetches: list[str], prune: bool) -> None:
        self.program, self.variables = program, program._variables
        lasting = {name for name, variable in self.variables.items() if variable.persistable}
        self.needed = set(fetches) if prune else lasting | set(fetches)
        everything = list(program.global_block()._walk())
        if prune:
            # Updates run only if they are fetched, which the executor asks for by the name of what they write.
            forward = program.clone()
            forward.global_block().ops = [op for op in program.global_block().ops if op.role != "optimize"]
            self.program = forward
            everything = list(forward.global_block()._walk())
        self.kept = needed_operators(self.program, self.needed)
        operators = [op for op in everything if op in self.kept]
        self.writers: dict[str, list[Operator]] = {}
        for op in operators:
            for name in op.output_arg_names:
                self.writers.setdefault(name, []).append(op)
        self.stores = [name for name in self.writers if name in lasting]
        self.inputs = self.find_inputs(operators, fetches, fed)
        self.counters = self.find_counters(operators)
        self.passes = [op for op in operators if op.type == "backward"]
        self.find_targets()
        self.numbers: dict[str, int] = {}
        self.globals = dict(constant=constant, detached=detached, gradients=gradients, leaf=leaf, marked=marked)
        self.globals["record"] = _gradbook.set_recording
        self.run = self.compiled(fetches)
        self.has_run = False
        # The last scope that it ran in, and there the tensors of `inputs` and `stores`.
        self.bound: Any = None, [], []

    def find_inputs(self, operators: list[Operator], fetches: list[str], fed: Any) -> list[str]:
        """Names that are read before anything is certain to have written them."""
        inputs: dict[str, None] = {}
        written, outermost = set(), set(self.program.global_block().ops)
        for op in [*operators, None]:
            for name in op.input_arg_names if op else fetches + self.stores:
                variable = self.variables[name]
                is_outside = name in fed or name not in self.writers or variable.persistable or variable.is_data
                if name not in written and is_outside:
                    inputs[name] = None
            if op in outermost:
                written.update(op.output_arg_names)
        return list(inputs)

    def find_counters(self, operators: list[Operator]) -> set[str]:
        """Variables that end up as Python numbers, and can be computed as such from the start."""
        waiting = [op.arguments[0] for op in operators if op.sub_block is not None]
        for op in operators:
            if op.definition:
                pairs = zip(op.definition.kinds, op.arguments, strict=True)
                waiting += variables_in([value for kind, value in pairs if kind in ("", "Count")])
        counters, outside = set(), {*self.inputs, *self.stores}
        while waiting:
            variable = waiting.pop()
            if variable.name in counters or variable.name in outside or not is_counter(variable):
                continue
            writers = self.writers[variable.name]
            sources = variables_in([op.arguments for op in writers])
            if all(op.definition and op.definition.host for op in writers) and all(map(is_counter, sources)):
                counters.add(variable.name)
                waiting += sources
        return counters

    def find_targets(self) -> None:
        """What gradients are wanted for, and what they must not pass."""
        self.marks: dict[str, list[str]] = {}
        self.stopped: set[str] = set()
        for op in self.passes:
            self.stopped |= op.arguments[2]
            self.marks.update({target: [] for target, _ in self.wanted(op)})
        for op in self.passes:
            self.stopped.difference_update(op.arguments[3])

    def wanted(self, op: Operator) -> list[tuple[str, str]]:
        return [pair for pair in zip(op.arguments[3], op.output_arg_names, strict=True) if pair[1] in self.needed]

    def number(self, name: str) -> int:
        return self.numbers.setdefault(name, len(self.numbers))

    def known(self, value: Any) -> str:
        """An expression for an object that exists now."""
        if value is None or type(value) in (bool, int):
            return repr(value)
        self.globals[name := f"c{len(self.globals)}"] = value
        return name

    def value(self, name: str) -> str:
        if name in self.counters:
            return f"constant(1, n{self.number(name)}, {self.known(self.variables[name]._dtype)})"
        return f"v{self.number(name)}"

    def pair(self, name: str) -> str:
        return f"({self.value(name)}, l{self.number(name)})"

    def argument(self, kind: str, value: Any) -> str:
        if kind == "Kept" or not variables_in(value):
            return self.known(value)
        if type(value) is list:
            return f"[{', '.join(self.argument(kind.removesuffix('s'), item) for item in value)}]"
        if kind in ("", "Count"):
            return f"n{self.number(value.name)}" if value.name in self.counters else f"{self.value(value.name)}._item()"
        return self.pair(value.name) if kind == "Ragged" else self.value(value.name)

    def call(self, op: Operator) -> list[str]:
        definition, outputs = op.definition, list(map(self.number, op.output_arg_names))
        pairs = list(zip(definition.kinds, op.arguments, strict=True))
        if outputs and op.output_arg_names[0] in self.counters:
            kind = "bool" if self.variables[op.output_arg_names[0]]._dtype == "bool" else "int"
            arguments = ", ".join(self.argument("", value) for _, value in pairs)
            return [f"n{outputs[0]} = {kind}({self.known(definition.host)}({arguments}))"]
        kinds = ["Rowwise"] * len(outputs) if definition.results == ["Tensors"] else definition.results
        targets = [f"(v{at}, l{at})" if kind == "Ragged" else f"v{at}" for kind, at in zip(kinds, outputs, strict=True)]
        arguments = ", ".join(self.argument(*pair) for pair in pairs)
        unpacking = f"[{', '.join(targets)}]" if definition.results == ["Tensors"] else ", ".join(targets)
        lines = [f"{unpacking} = {self.known(definition.compute)}({arguments})"]
        sources = variables_in([value for kind, value in pairs if kind not in ("", "Count")])
        inherited = " or ".join(f"l{self.number(source.name)}" for source in sources[:3]) or "None"
        for kind, name, at in zip(kinds, op.output_arg_names, outputs, strict=True) if op.type != "update" else ():
            if kind != "Ragged":
                lines.append(f"l{at} = {inherited if kind == 'Rowwise' else None}")
            if self.passes and name in self.stopped and sources:
                lines.append(f"v{at} = detached(v{at})")
        return lines

    def backward(self, op: Operator) -> list[str]:
        self.passes.remove(op)
        heads, seeds = (self.argument("Tensors", each) for each in op.arguments[:2])
        wanted = self.wanted(op)
        marks = [mark for target, _ in wanted for mark in self.marks[target]]
        results = "".join(f"g{mark}, " for mark in marks)
        lines = [f"{results}= gradients({heads}, {seeds}, [{', '.join(marks)}], {not self.passes})"]
        # A parameter that was updated on the way has had several values.
        lines += [f"v{self.number(grad)} = g{' + g'.join(self.marks[target])}" for target, grad in wanted]
        lines += [f"l{self.number(grad)} = l{self.number(target)}" for target, grad in wanted]
        return lines + ["record(False)"] * (not self.passes)

    def mark(self, name: str, how: str) -> str:
        self.marks[name].append(f"t{self.number(name)}_{len(self.marks[name])}")
        return f"v{self.number(name)} = {self.marks[name][-1]} = {how}(v{self.number(name)})"

    def block(self, block: Block) -> list[str]:
        lines = []
        for op in block.ops:
            if op not in self.kept:
                continue
            written = op.output_arg_names
            if op.sub_block is not None:
                inner = self.program.blocks[op.sub_block]
                lines.append(f"{'while' if op.type == 'while' else 'if'} {self.argument('', op.arguments[0])}:")
                lines += [" " + line for line in self.block(inner)]
                # What branches choose has its gradient after the last of them.
                inside = [each for each in inner._walk() if each in self.kept]
                written = [name for each in inside for name in each.output_arg_names if self.writers[name][-1] is each]
            else:
                lines += self.backward(op) if op.type == "backward" else self.call(op)
            for name in written if block.idx == 0 and self.passes else ():
                if name in self.marks and (op.role == "optimize" or not self.marks[name]):
                    lines.append(self.mark(name, "leaf" if op.role == "optimize" else "marked"))
        return lines

    def compiled(self, fetches: list[str]) -> Any:
        is_recorded = bool(self.passes)
        lines = [f"[{', '.join(map(self.pair, self.inputs))}] = inputs", f"record({is_recorded})"]
        lines += [self.mark(name, "leaf") for name in self.inputs if name in self.marks]
        outermost = set(self.program.global_block().ops)
        for name, writers in self.writers.items():
            if name not in self.inputs and (name in self.counters or writers[0] not in outermost):
                lines.append("v{0} = l{0} = None".format(self.number(name)))
        lines += self.block(self.program.global_block())
        for name in self.stores if is_recorded else ():
            if self.variables[name]._dtype in FLOATS and self.writers[name][-1].role != "optimize":
                lines.append("v{0} = detached(v{0})".format(self.number(name)))
        lines.append(f"return [{', '.join(map(self.pair, fetches))}], [{', '.join(map(self.pair, self.stores))}]")
        exec(compile("def run(inputs):\n " + "\n ".join(lines), "<fluid program>", "exec"), self.globals)
        return self.globals["run"]
