"""Switches dygraph and its tape on and off."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps

import _gradbook
import numpy as np
from _arrays.engine import Any
from _gradbook_unsupported import choice, reject

from .. import unique_name
from .._eager import ComplexVariable, VarBase, differentiate
from .._values import from_host, modes
from .._variable import Variable, as_list
from ..core import LoDTensor
from ..executor import Executor
from ..framework import Program, program_guard

_enabled = ExitStack()


class BackwardStrategy:
    """Gradients are always summed in one order."""

    sort_sum_gradient = False


@contextmanager
def _in_mode(eager: bool, place: Any) -> Iterator[None]:
    previous = modes.eager, modes.tracing, modes.place, _gradbook.set_recording(eager)
    modes.eager, modes.tracing, modes.place = eager, True, place
    try:
        yield
    finally:
        modes.eager, modes.tracing, modes.place, recording = previous
        _gradbook.set_recording(recording)


@contextmanager
def guard(place: Any = None) -> Iterator[None]:
    with program_guard(Program(), Program()), unique_name.guard(), _in_mode(True, Executor(place).place):
        yield


def enable_dygraph(place: Any = None) -> None:
    if not modes.eager:
        _enabled.enter_context(guard(place))


def disable_dygraph() -> None:
    _enabled.close()


def enabled() -> bool:
    return modes.eager


@contextmanager
def _untraced() -> Iterator[None]:
    previous = modes.trace(False)
    try:
        yield
    finally:
        modes.trace(previous)


def no_grad(func: Any = None) -> Any:
    """A context, or a decorator."""
    return _untraced() if func is None else _untraced()(func)


def to_variable(value: Any, name: str | None = None, zero_copy: bool | None = None) -> Any:
    """A copy of an array."""
    if isinstance(value, (Variable, ComplexVariable)):
        return value
    if not modes.eager:
        raise AssertionError("to_variable can only be called in dygraph")
    if isinstance(value, LoDTensor):
        variable: Any = VarBase(from_host(value._value, modes.place), value._lod)
    elif not hasattr(value, "dtype"):
        raise TypeError(f"to_variable takes an array, not {type(value).__name__}")
    elif isinstance(value, _gradbook.Array):
        variable = VarBase(from_host(value, modes.place))
    else:
        variable = (
            ComplexVariable(to_variable(np.real(value)), to_variable(np.imag(value)))
            if np.iscomplexobj(value)
            else to_variable(np.array(value))
        )
    if name:
        variable.name = name
    return variable


def grad(
    outputs: Any,
    inputs: Any,
    grad_outputs: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: bool = False,
    no_grad_vars: Any = None,
    backward_strategy: Any = None,
) -> list[Any]:
    choice("only_inputs", only_inputs, [True])
    reject("grad", {"no_grad_vars": no_grad_vars} if no_grad_vars else {})
    heads, targets = ([each._value for each in as_list(group)] for group in (outputs, inputs))
    seeds = (
        [None] * len(heads)
        if grad_outputs is None
        else [each if each is None else each._value for each in as_list(grad_outputs)]
    )
    found = differentiate(heads, seeds, targets, create_graph if retain_graph is None else retain_graph, create_graph)
    if not allow_unused and any(each is None for each in found):
        raise ValueError("grad: the outputs do not depend on one of the inputs; see allow_unused")
    return [each if each is None else VarBase(each) for each in found]


def declarative(func: Any) -> Any:
    """In dygraph the engine already fuses the function's work, so it runs as it is."""

    @wraps(func)
    def call(*args: Any, **kwargs: Any) -> Any:
        if not modes.eager:
            raise NotImplementedError("translating dygraph code into a static program is not supported by gradbook")
        return func(*(to_variable(each) if isinstance(each, np.ndarray) else each for each in args), **kwargs)

    return call


enable_imperative, disable_imperative = enable_dygraph, disable_dygraph
