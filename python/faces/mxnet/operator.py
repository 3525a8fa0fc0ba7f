"""Operators written in Python: describe one with CustomOpProp, `register` it, and call it with `nd.Custom`."""

from __future__ import annotations

import _gradbook
from _arrays.engine import ND, Any, ops
from _gradbook import Array
from _gradbook_unsupported import missing_from

from . import autograd
from .base import MXNetError
from .context import current_context

__all__ = ["CustomOp", "CustomOpProp", "get_all_registered_operators", "register"]
__getattr__ = missing_from(__name__)

_registered: dict[str, type] = {}


class CustomOp:
    """The arithmetic. Both methods write their results with `assign`."""

    def forward(self, is_train: bool, req: list[str], in_data: list[Any], out_data: list[Any], aux: list[Any]) -> None:
        """Fill `out_data`."""

    def backward(
        self,
        req: list[str],
        out_grad: list[Any],
        in_data: list[Any],
        out_data: list[Any],
        in_grad: list[Any],
        aux: list[Any],
    ) -> None:
        """Fill `in_grad`."""

    def assign(self, dst: Any, req: str, src: Any) -> None:
        if req in ("write", "inplace"):
            dst[:] = src
        elif req == "add":
            dst[:] = dst + src


class CustomOpProp:
    """An operator's names, shapes and dtypes. Its constructor gets the keywords of `nd.Custom`, as strings."""

    def __init__(self, need_top_grad: bool = True) -> None:
        self.need_top_grad_ = need_top_grad

    def list_arguments(self) -> list[str]:
        return ["data"]

    def list_outputs(self) -> list[str]:
        return ["output"]

    def list_auxiliary_states(self) -> list[str]:
        return []

    def infer_shape(self, in_shape: list[Any]) -> tuple[Any, ...]:
        """The shapes of the inputs, the outputs and the auxiliary states."""
        return in_shape, [in_shape[0]] * len(self.list_outputs()), []

    def infer_type(self, in_type: list[Any]) -> tuple[Any, ...]:
        return in_type, [in_type[0]] * len(self.list_outputs()), [in_type[0]] * len(self.list_auxiliary_states())

    def declare_backward_dependency(self, out_grad: list[int], in_data: list[int], out_data: list[int]) -> list[int]:
        """Only a hint: `backward` is always given everything."""
        return [*(out_grad if self.need_top_grad_ else ()), *in_data, *out_data]

    def create_operator(self, ctx: Any, in_shapes: list[Any], in_dtypes: list[Any]) -> CustomOp:
        return CustomOp()


def register(reg_name: str) -> Any:
    """A decorator for a CustomOpProp, which `nd.Custom` then knows as `op_type=reg_name`."""

    def decorate(description: type) -> type:
        _registered[reg_name] = description
        return description

    return decorate


def get_all_registered_operators() -> list[str]:
    from ._operators.registry import CLASSIC

    return [*CLASSIC, *_registered]


def _run(op_type: str, given: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    """`nd.Custom`."""
    if op_type not in _registered:
        raise MXNetError(f"Custom: no operator is registered as {op_type!r}")
    named = {name: value for name, value in keywords.items() if isinstance(value, Array)}
    description = _registered[op_type](**{name: str(value) for name, value in keywords.items() if name not in named})
    count, names = (
        len(description.list_arguments()),
        [*description.list_arguments(), *description.list_auxiliary_states()],
    )
    if len(given) > len(names) or sorted(named) != sorted(names[len(given) :]):
        raise MXNetError(f"Custom: {op_type!r} takes the arrays {names}")
    arrays = [*given, *(named[name] for name in names[len(given) :])]
    inputs, states = (
        [each._alias(ND, False).copy() for each in arrays[:count]],
        [each._alias(ND, False) for each in arrays[count:]],
    )
    shapes, dtypes = [list(each.shape) for each in inputs], [each.dtype for each in inputs]
    wanted, output_shapes = description.infer_shape([list(shape) for shape in shapes])[:2]
    if [list(shape) for shape in wanted] != shapes:
        raise MXNetError(f"Custom: {op_type!r} needs inputs of shapes {list(wanted)}, not {shapes}")
    ctx = arrays[0].context if arrays else current_context()
    layouts = zip(output_shapes, description.infer_type(dtypes)[1], strict=True)
    outputs = [ops.full(shape, 0, dtype, ctx, dialect=ND) for shape, dtype in layouts]
    operation = description.create_operator(ctx, shapes, dtypes)
    with autograd.pause(autograd.is_training()):
        operation.forward(
            is_train=autograd.is_training(), req=["write"] * len(outputs), in_data=inputs, out_data=outputs, aux=states
        )

    def backward(*out_grad: Any) -> list[Any]:
        in_grad = [each.zeros_like() for each in inputs]
        with autograd.pause(autograd.is_training()):
            operation.backward(
                req=["write"] * count,
                out_grad=list(out_grad),
                in_data=inputs,
                out_data=outputs,
                in_grad=in_grad,
                aux=states,
            )
        return in_grad

    results = _gradbook.custom(arrays[:count], outputs, backward)
    return results[0] if len(results) == 1 else results
