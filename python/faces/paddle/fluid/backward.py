"""Adds to a program the variables for gradients, and the one operator that asks the core's tape for them."""

from __future__ import annotations

from _arrays.engine import Any
from _gradbook_unsupported import missing_from, reject

from ._values import FLOATS
from ._variable import Variable, as_list, name_of
from .core import VarType
from .framework import Operator

__getattr__ = missing_from(__name__)


def _append(heads: list[Any], seeds: list[Any], no_grad_set: Any) -> dict[str, Variable]:
    """The gradient of each variable that the heads depend on, by that variable's name."""
    for head in heads:
        if not isinstance(head, Variable) or head.block is None:
            raise TypeError(f"gradients need a Variable of a static program, not {type(head).__name__}")
    program = heads[0].block.program
    if program.current_block_idx:
        raise NotImplementedError("gradients inside a block of control flow are not supported by gradbook")
    block, variables = program.global_block(), program._variables
    sources: dict[str, list[list[str]]] = {}
    for op in block._walk():
        for name in op.output_arg_names if op.role != "optimize" else ():
            sources.setdefault(name, []).append(op.input_arg_names)
    frozen = {name for name, variable in variables.items() if variable.stop_gradient}
    frozen.update(map(name_of, no_grad_set or ()))
    # The state of a loop starts as a constant, and still carries gradients once it is overwritten.
    stopped = {name for name in frozen if len(sources.get(name, ())) < 2 and variables[name].type is VarType.LOD_TENSOR}
    reached, waiting = set(), [head.name for head in heads]
    while waiting:
        name = waiting.pop()
        if name not in reached and name not in stopped and variables[name]._dtype in FLOATS:
            reached.add(name)
            waiting += [each for inputs in sources.get(name, ()) for each in inputs]
    grads = {}
    for target in list(block.vars.values()):
        if target.name in reached and target.name not in frozen and target.type is VarType.LOD_TENSOR:
            name, count = target.grad_name, 0
            while name in variables:
                name, count = f"{target.grad_name}_{count}", count + 1
            grads[target.name] = Variable(block, target.type, name, target._shape, target._dtype, target.lod_level)
    with program._in_role("backward"):
        block._add(Operator("backward", [heads, seeds, stopped, tuple(grads)], list(grads.values())))
    return grads


def append_backward(
    loss: Variable, parameter_list: Any = None, no_grad_set: Any = None, callbacks: Any = None, checkpoints: Any = None
) -> list[tuple[Any, Variable]]:
    """Each parameter that the loss depends on, with its gradient. `checkpoints` are a hint for saving memory."""
    reject("append_backward", {"callbacks": callbacks} if callbacks else {})
    grads, block = _append([loss], [None], no_grad_set), loss.block.program.global_block()
    chosen = parameter_list or [parameter for parameter in block.all_parameters() if parameter.trainable]
    return [(block.var(name), grads[name]) for name in map(name_of, chosen) if name in grads]


def gradients(targets: Any, inputs: Any, target_gradients: Any = None, no_grad_set: Any = None) -> list[Any]:
    """For each input the gradient of the targets, or None. Gradients can be differentiated again."""
    heads = as_list(targets)
    seeds = [None] * len(heads) if target_gradients is None else as_list(target_gradients)
    if len(seeds) != len(heads):
        raise ValueError(f"{len(heads)} targets cannot take {len(seeds)} target_gradients")
    grads = _append(heads, seeds, no_grad_set)
    return [grads.get(name_of(each)) for each in as_list(inputs)]


def calc_gradient(targets: Any, inputs: Any, target_gradients: Any = None, no_grad_set: Any = None) -> Any:
    grads = gradients(targets, inputs, target_gradients, no_grad_set)
    return grads[0] if len(grads) == 1 else grads
