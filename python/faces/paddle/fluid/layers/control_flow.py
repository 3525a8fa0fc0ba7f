"""Loops and branches. Each records a block, and gradients pass through whatever a run takes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from math import prod

from _arrays.engine import Any, ops

from .._layer import Bools, Numbers, Out, Rowwise, Tensor, layer
from .._values import constant, modes
from .._variable import Variable, as_list
from ..framework import default_main_program
from ._arithmetic import logical_and, logical_not
from ._indexing import gather, where
from ._shapes import reshape
from .tensor import assign, fill_constant
from .utils import assert_same_structure, flatten, map_structure


@layer(host=lambda x, value, out: x + value)
def _increment(x: Numbers, value: float, out: Out) -> Rowwise:
    return x + (value if x._dtype_name.startswith("float") else int(value))


def increment(x: Any, value: float = 1.0, in_place: bool = True) -> Any:
    return _increment(x, value, x if in_place else None)


@layer(stops=True)
def is_empty(x: Tensor, cond: Out = None) -> Tensor:
    return constant(1, not x.size, "bool")


def _condition(owner: str, cond: Any) -> Any:
    if not isinstance(cond, Variable) or cond._dtype != "bool":
        raise TypeError(f"{owner}: the condition must be a Variable of bool, not {getattr(cond, 'dtype', type(cond))}")
    if abs(prod(cond._shape)) != 1:
        raise TypeError(f"{owner}: the condition must have one element, not shape {cond._shape}")
    return cond


def _callable(owner: str, *functions: Any) -> None:
    for function in functions:
        if not callable(function):
            raise TypeError(f"{owner}: expected a function, not {type(function).__name__}")


def _block(kind: str, cond: Variable) -> Any:
    if modes.eager:
        raise NotImplementedError("blocks belong to static programs; in dygraph use Python's own while and if")
    return default_main_program()._sub_block(kind, cond)


def _outside() -> Any:
    """Layers go before the block that is being recorded."""
    program = default_main_program()
    return program.block(program.current_block().parent_idx)._current()


class While:
    """Repeats its block while `cond` holds, so the block must write to `cond`."""

    def __init__(self, cond: Any, is_test: bool = False, name: str | None = None) -> None:
        self.cond_var = _condition("While", cond)

    def block(self) -> Any:
        return _block("while", self.cond_var)


def while_loop(cond: Any, body: Any, loop_vars: Any, is_test: bool = False, name: str | None = None) -> Any:
    """In a static program it overwrites the loop's variables, and gives them back."""
    _callable("while_loop", cond, body)
    if not isinstance(loop_vars, (list, tuple)):
        raise TypeError(f"while_loop: loop_vars must be a list or a tuple, not {type(loop_vars).__name__}")
    if not loop_vars:
        raise ValueError("while_loop: loop_vars is empty")

    def advanced(state: Any) -> list[Any]:
        # The body may change the lists and dictionaries that it is given.
        results = as_list(body(*map_structure(lambda leaf: leaf, state)))
        assert_same_structure(results, state)
        return results

    going = _condition("while_loop", cond(*loop_vars))
    if modes.eager:
        while going:
            loop_vars = advanced(loop_vars)
            going = cond(*loop_vars)
        return loop_vars
    with While(going := assign(going)).block():
        olds = flatten(loop_vars)
        pairs = [(new, old) for new, old in zip(flatten(advanced(loop_vars)), olds, strict=True) if new is not old]
        # Variables may trade places, so all are read before any is written.
        pairs = [(assign(new) if any(new is each for each in olds) else _as_variable(new), old) for new, old in pairs]
        for new, old in pairs:
            assign(new, old)
        assign(cond(*loop_vars), going)
    return loop_vars


def _as_variable(value: Any) -> Any:
    if isinstance(value, (bool, int, float)):
        return fill_constant([1], {bool: "bool", int: "int64"}.get(type(value), "float32"), value)
    return value


def _placeholder(model: Any) -> Any:
    return (
        None if model is None else default_main_program().current_block().create_var(type=model.type, dtype=model.dtype)
    )


def cond(pred: Any, true_fn: Any = None, false_fn: Any = None, name: str | None = None) -> Any:
    """What the chosen function gives. Both must give nests of one structure."""
    _callable("cond", *(each for each in (true_fn, false_fn) if each is not None))
    branches = [function or (lambda: None) for function in (true_fn, false_fn)]
    if modes.eager:
        return branches[not _condition("cond", pred)]()
    chosen, merged = assign(_condition("cond", pred)), None
    for at, (branch, condition) in enumerate(zip(branches, (chosen, logical_not(chosen)), strict=True)):
        with _block("conditional_block", condition):
            result = map_structure(_as_variable, branch())
            if at == 0:
                with _outside():
                    merged = map_structure(_placeholder, result)
            assert_same_structure(result, merged)
            for new, shared in zip(flatten(result), flatten(merged), strict=True):
                if (new is None) != (shared is None):
                    raise ValueError("cond: one branch gives None where the other gives a Variable")
                if new is not None:
                    assign(new, shared)
                    sizes = zip(shared._shape, new._shape, strict=False)
                    shared._shape = (
                        tuple(a if a == b else -1 for a, b in sizes) if shared.ndim == new.ndim else shared._shape
                    )
    return merged


def case(pred_fn_pairs: Any, default: Any = None, name: str | None = None) -> Any:
    """The first whose condition holds. With no default, that is the last function."""
    if not isinstance(pred_fn_pairs, (list, tuple)) or any(
        type(pair) is not tuple or len(pair) != 2 for pair in pred_fn_pairs
    ):
        raise TypeError("case: pred_fn_pairs must be a list of (condition, function) tuples")
    pairs = list(pred_fn_pairs)
    default = pairs.pop()[1] if default is None else default
    _callable("case", default, *(function for _, function in pairs))
    return cond(pairs[0][0], pairs[0][1], lambda: case(pairs[1:], default)) if pairs else default()


def switch_case(branch_index: Any, branch_fns: Any, default: Any = None, name: str | None = None) -> Any:
    """With no default, that is the function with the greatest index."""
    if not isinstance(branch_index, Variable) or branch_index._dtype not in ("uint8", "int32", "int64"):
        raise TypeError("switch_case: branch_index must be a Variable of integers")
    if not isinstance(branch_fns, (list, tuple, dict)):
        raise TypeError(f"switch_case: branch_fns must be a list or a dictionary, not {type(branch_fns).__name__}")
    pairs = branch_fns.items() if isinstance(branch_fns, dict) else branch_fns
    pairs = list(enumerate(pairs) if all(map(callable, pairs)) else pairs)
    if any(type(pair) is not tuple or len(pair) != 2 or not isinstance(pair[0], int) for pair in pairs):
        raise TypeError("switch_case: each branch must be a function, or a tuple of an integer and a function")
    if len(dict(pairs)) != len(pairs):
        raise ValueError("switch_case: an index is repeated")
    return case([(branch_index == index, function) for index, function in sorted(pairs)], default)


class Switch:
    """Runs the block of the first `case` whose condition holds, or else the `default`."""

    def __init__(self, name: str | None = None) -> None:
        self._none_yet: Any = None
        self._is_entered = False

    def __enter__(self) -> Switch:
        self._is_entered = True
        return self

    def __exit__(self, *failure: object) -> None:
        self._is_entered = False

    def case(self, condition: Any) -> Any:
        if not self._is_entered:
            raise ValueError("Switch.case must be called inside `with Switch()`")
        chosen, missed = _condition("Switch.case", condition), logical_not(condition)
        if self._none_yet is not None:
            chosen, missed = logical_and(self._none_yet, chosen), logical_and(self._none_yet, missed)
        self._none_yet = missed
        return _block("conditional_block", chosen)

    def default(self) -> Any:
        if self._none_yet is None:
            raise ValueError("Switch.default needs a case before it")
        return _block("conditional_block", self._none_yet)


@layer(infer=lambda mask, chosen, others: [((-1, *chosen._shape[1:]), chosen._dtype, 0)])
def _merge_rows(mask: Bools, chosen: Tensor, others: Tensor) -> Tensor:
    order = ops.argsort(ops.cast(~ops.reshape(mask, -1), "int32"), 0, False, None)
    return ops.take(ops.concatenate([chosen, others], 0), ops.argsort(order, 0, False, None), 0, "clip")


class IfElse:
    """Sends each row through one of two blocks, by its row of `cond`, and merges their outputs."""

    def __init__(self, cond: Any, name: str | None = None) -> None:
        if not isinstance(cond, Variable):
            raise TypeError(f"IfElse: cond must be a Variable, not {type(cond).__name__}")
        self._mask = reshape(cond, [-1])
        self._outputs: dict[bool, list[Any]] = {True: [], False: []}
        self._side: bool | None = None

    @contextmanager
    def _branch(self, side: bool) -> Iterator[None]:
        self._side = side
        yield
        self._side = None

    def true_block(self) -> Any:
        return self._branch(True)

    def false_block(self) -> Any:
        return self._branch(False)

    def _current_side(self) -> bool:
        if self._side is None:
            raise ValueError("input and output belong inside true_block or false_block")
        return self._side

    def input(self, x: Any) -> Any:
        return gather(x, where(self._mask if self._current_side() else logical_not(self._mask)))

    def output(self, *outs: Any) -> None:
        self._outputs[self._current_side()] += outs

    def __call__(self) -> list[Any]:
        chosen, others = self._outputs[True], self._outputs[False]
        if not (chosen and others):
            return chosen or others
        return [_merge_rows(self._mask, *pair) for pair in zip(chosen, others, strict=True)]
