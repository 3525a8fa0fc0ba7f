"""Layers that run Python while a program runs."""

from __future__ import annotations

import _gradbook
from _arrays.engine import Any, filled, ops
from _gradbook_unsupported import choice

from .._layer import Kept, Out, Ragged, Raggeds, Rowwise, Tensors, layer
from .._values import detached, from_host, modes, to_host
from .._variable import as_list
from ..core import LoDTensor
from ._ragged import levels_of, like


@layer(infer=like, effect=True)
def _observe(x: Ragged, show: Kept, phase: str) -> Rowwise:
    def backward(grad: Any) -> list[Any]:
        show("@GRAD", grad, levels_of(x))
        return [grad]

    if phase != "backward":
        show("", x[0], levels_of(x))
    return ops.copy(x[0]) if phase == "forward" else _gradbook.custom([x[0]], [detached(x[0])], backward)[0]


def Print(
    input: Any,
    first_n: int = -1,
    message: str | None = None,
    summarize: int = 20,
    print_tensor_name: bool = True,
    print_tensor_type: bool = True,
    print_tensor_shape: bool = True,
    print_tensor_lod: bool = True,
    print_phase: str = "both",
) -> Any:
    """Prints the first `summarize` elements, and those of the gradient, on the first `first_n` runs."""
    counts = {"": 0, "@GRAD": 0}

    def show(suffix: str, value: Any, lod: Any) -> None:
        counts[suffix] += 1
        if 0 < first_n < counts[suffix]:
            return
        lines = [f"Variable: {input.name}{suffix}"] * print_tensor_name + [f"  - lod: {lod}"] * print_tensor_lod
        lines += [f"  - message: {message}"] * bool(message) + [f"  - shape: {list(value.shape)}"] * print_tensor_shape
        lines += [f"  - dtype: {value._dtype_name}"] * print_tensor_type
        print(*lines, f"  - data: {to_host(value).ravel()[: None if summarize < 0 else summarize].tolist()}", sep="\n")

    return _observe(input, show, choice("print_phase", print_phase.lower(), ("forward", "backward", "both")))


def _results(returned: Any, dtypes: list[str]) -> list[Any]:
    pairs = zip(as_list(returned), dtypes, strict=True) if dtypes else ()
    return [None if each is None else from_host(each, modes.place, dtype) for each, dtype in pairs]


def _declared(x: Any, func: Any, backward: Any, skipped: Any, outputs: Any, out: Any) -> Any:
    return [(shape, dtype, 0) for shape, dtype in outputs]


@layer(infer=_declared, effect=True)
def _call_python(x: Raggeds, func: Kept, backward_func: Kept, skipped: Any, outputs: Any, out: Out) -> Tensors:
    given = [LoDTensor._of(detached(value), lod) for value, lod in x]
    inputs, results = [value for value, _ in x], _results(func(*given), [dtype for _, dtype in outputs])

    def backward(*grads: Any) -> list[Any]:
        seen = [each for at, each in enumerate([*given, *map(LoDTensor._of, results)]) if at not in skipped]
        found = _results(backward_func(*seen, *map(LoDTensor._of, grads)), [each._dtype_name for each in inputs])
        return [filled(each, each.shape, 0) if grad is None else grad for each, grad in zip(inputs, found, strict=True)]

    return results if backward_func is None else _gradbook.custom(inputs, results, backward)


def py_func(func: Any, x: Any, out: Any, backward_func: Any = None, skip_vars_in_backward_input: Any = None) -> Any:
    """`func` takes LoDTensors and gives arrays. `backward_func` takes the inputs, the outputs and their gradients."""
    inputs, outputs = ([] if each is None else as_list(each) for each in (x, out))
    names = {each.name for each in as_list(skip_vars_in_backward_input or [])}
    skipped = [at for at, each in enumerate(inputs + outputs) if each.name in names]
    _call_python(inputs, func, backward_func, skipped, [(each.shape, each._dtype) for each in outputs], outputs)
    return out
