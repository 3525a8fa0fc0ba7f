"""Layers on ComplexVariables, made of those on their real and imaginary parts. Either operand may be real."""

from __future__ import annotations

from _arrays.engine import Any
from _gradbook_unsupported import missing_from

from .fluid import ComplexVariable, layers

__getattr__ = missing_from(__name__)


def _parts(x: Any) -> tuple[Any, Any]:
    return (x.real, x.imag) if isinstance(x, ComplexVariable) else (x, layers.zeros_like(x))


def _linear(layer: Any, operands: int) -> Any:
    def call(*args: Any, **kwargs: Any) -> ComplexVariable:
        parts = zip(*map(_parts, args[:operands]), strict=True)
        return ComplexVariable(*(layer(*each, *args[operands:], **kwargs) for each in parts))

    return call


def _product(layer: Any) -> Any:
    def call(x: Any, y: Any, *args: Any, **kwargs: Any) -> ComplexVariable:
        (ac, ad), (bc, bd) = ([layer(left, right, *args, **kwargs) for right in _parts(y)] for left in _parts(x))
        return ComplexVariable(ac - bd, ad + bc)

    return call


reshape, transpose, trace, sum = (
    _linear(each, 1) for each in (layers.reshape, layers.transpose, layers.trace, layers.reduce_sum)
)
elementwise_add, elementwise_sub = _linear(layers.elementwise_add, 2), _linear(layers.elementwise_sub, 2)
elementwise_mul, matmul, kron = map(_product, (layers.elementwise_mul, layers.matmul, layers.kron))


def elementwise_div(x: Any, y: Any, axis: int = -1, name: str | None = None) -> ComplexVariable:
    real, imag = _parts(y)
    size = real * real + imag * imag
    return elementwise_mul(x, ComplexVariable(real / size, -imag / size), axis, name=name)
