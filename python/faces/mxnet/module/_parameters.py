"""Gives a module's parameters their values: given ones, or an initializer's."""

from __future__ import annotations

from _arrays.engine import ND, Any, ops
from mxnet import autograd
from mxnet.base import MXNetError
from mxnet.context import cpu
from mxnet.executor import write
from mxnet.initializer import InitDesc
from mxnet.module._replicas import Replicas


def fill(
    symbol: Any,
    replicas: Replicas,
    groups: list[tuple[list[str], Any]],
    initializer: Any,
    allow_missing: bool,
    allow_extra: bool,
) -> None:
    """`groups` has lists of names, each with its given values or None. If anything does not fit, nothing changes."""
    values: dict[str, Any] = {}
    attributes, inputs = symbol.attr_dict(), set(symbol.list_inputs())
    for names, given in groups:
        for name in sorted(names):
            own = replicas.copies(name)[0]
            if given is not None and name in given:
                if given[name].shape != own.shape:
                    raise MXNetError(f"the parameter {name!r} needs shape {own.shape}, not {given[name].shape}")
                values[name] = given[name]
            elif given is not None and not allow_missing:
                raise RuntimeError(f"there is no value for the parameter {name!r}; see allow_missing")
            elif initializer is not None:
                values[name] = ops.full(own.shape, 0, own.dtype, cpu(), dialect=ND)
                with autograd.pause():
                    initializer(InitDesc(name, attributes.get(name)), values[name])
    extra = [name for _, given in groups for name in given or () if name not in inputs]
    # As in MXNet, only `set_params` minds values that have no use.
    if extra and not allow_extra and initializer is None:
        raise ValueError(f"the symbol has no parameter {extra[0]!r}; see allow_extra")
    for name, value in values.items():
        for target in replicas.copies(name):
            write(target, value)
