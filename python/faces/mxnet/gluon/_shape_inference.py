"""Settles the unknown sizes of parameters by rehearsing a block on zeros.

Recording an operator checks shapes but computes nothing, and nothing reads the rehearsal's results, so it is cheap.
A parameter of unknown shape goes to `hybrid_forward` as itself, and the layer operator that meets it fills it in.
"""

from __future__ import annotations

from _arrays.engine import ops
from mxnet import autograd, ndarray
from mxnet._dialects import current_dialect
from mxnet._operators.layers_shapes import NPX_NAMES, RULES
from mxnet.gluon._eager import EAGER
from mxnet.gluon.parameter import DeferredInitializationError, Parameter, is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_depth = 0


def arrays_in(nest: Any) -> Iterator[Any]:
    """The MXNet arrays in nested lists and tuples."""
    if isinstance(nest, (list, tuple)):
        for item in nest:
            yield from arrays_in(item)
    elif isinstance(nest, ndarray.NDArray) and nest._device >= 0:
        yield nest


def is_running() -> bool:
    return _depth > 0


def infer(block: Any, inputs: tuple[Any, ...]) -> None:
    global _depth
    _depth += 1
    try:
        with autograd.pause(), next(arrays_in(inputs)).context:
            if block._reg_params:
                rehearse(block, inputs)
            else:
                block.forward(*inputs)
    finally:
        _depth -= 1


def _zeros(parameter: Parameter) -> Any:
    return ops.full(parameter.shape, 0, parameter.dtype, None, dialect=current_dialect())


def rehearse(block: Any, inputs: tuple[Any, ...]) -> Any:
    """The block's output for parameters of zeros."""
    parameters = block._reg_params.items()
    if not all(is_known(value.shape) for _, value in parameters) and type(block).infer_shape.__qualname__ != _DEFAULT:
        block.infer_shape(*inputs)
    given = {name: _zeros(value) if is_known(value.shape) else _Unsettled(value) for name, value in parameters}
    return block.hybrid_forward(_Rehearsal(ndarray, {name: name for name in RULES}), *inputs, **given)


_DEFAULT = "HybridBlock.infer_shape"


class _Unsettled:
    """Stands for a parameter whose shape is not known yet."""

    def __init__(self, parameter: Parameter) -> None:
        # An array asks for the dtype before it gives way to the reflected operators.
        self.parameter, self.dtype = parameter, parameter.dtype

    def settled(self, shape: tuple[int, ...] | None) -> Any:
        if shape is not None:
            self.parameter.shape = shape
        if not is_known(self.parameter.shape):
            raise DeferredInitializationError(
                f"the shape of Parameter {self.parameter.name!r}, {self.parameter.shape}, cannot be inferred from how "
                "it is used; give all its sizes, or define infer_shape in its block"
            )
        return _zeros(self.parameter)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.settled(None), name)

    def _beside(self, other: Any) -> Any:
        return self.settled(getattr(other, "shape", None))

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _beside


class _Rehearsal:
    """An F whose layer operators settle the parameters that they are given."""

    core = ops

    def __init__(self, module: Any, layer_names: dict[str, str]) -> None:
        self._module, self._layer_names = module, layer_names

    def __getattr__(self, name: str) -> Any:
        if name in ("np", "npx"):
            return _Rehearsal(getattr(self._module, name), NPX_NAMES if name == "npx" else {})
        layer = self._layer_names.get(name)
        target = getattr(EAGER, layer) if layer else getattr(self._module, name)
        if not callable(target) or isinstance(target, type):
            return target

        def call(*args: Any, **kwargs: Any) -> Any:
            shapes: dict[Any, Any] = {}
            if layer:
                kwargs.pop("name", None)
                by_name = RULES[layer]((args[0] if args else kwargs["data"]).shape, kwargs)
                shapes = dict([*by_name.items(), *enumerate(by_name.values(), 1)])

            def settled(key: Any, value: Any) -> Any:
                return value.settled(shapes.get(key)) if isinstance(value, _Unsettled) else value

            positional = [settled(position, value) for position, value in enumerate(args)]
            return target(*positional, **{key: settled(key, value) for key, value in kwargs.items()})

        return call
