"""Containers, and the dense, dropout, embedding and reshaping layers."""

from __future__ import annotations

import math

from mxnet import ndarray
from mxnet.gluon._eager import direct
from mxnet.gluon.block import Block, HybridBlock
from mxnet.gluon.nn.activations import Activation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__all__ = ["Dense", "Dropout", "Embedding", "Flatten", "HybridLambda", "HybridSequential", "Lambda", "Sequential"]


class _Stack(Block):
    """Children in order, which can be counted, indexed and sliced."""

    def add(self, *blocks: Block) -> None:
        """Append blocks."""
        for block in blocks:
            self.register_child(block)

    def _chain(self, x: Any, *args: Any) -> Any:
        for block in self._children.values():
            x = block(x, *args)
            if isinstance(x, (tuple, list)):
                x, args = x[0], tuple(x[1:])
            else:
                args = ()
        return (x, *args) if args else x

    def __getitem__(self, key: int | slice) -> Any:
        chosen = list(self._children.values())[key]
        if not isinstance(chosen, list):
            return chosen
        part = type(self)(prefix=self._prefix)
        part.add(*chosen)
        return part

    def __iter__(self) -> Iterator[Block]:
        return iter(self._children.values())

    def __len__(self) -> int:
        return len(self._children)

    def __repr__(self) -> str:
        return self._listing(self._children)


class Sequential(_Stack):
    """Runs its blocks one after another."""

    forward = _Stack._chain

    def hybridize(self, active: bool = True, backend: str | None = None, **hints: Any) -> None:
        if self._children and all(isinstance(block, HybridBlock) for block in self):
            import warnings

            warnings.warn(
                f"{self.name} holds only HybridBlocks; as a HybridSequential it could be exported", stacklevel=2
            )
        super().hybridize(active, backend, **hints)


class HybridSequential(_Stack, HybridBlock):
    """Runs its HybridBlocks one after another."""

    def hybrid_forward(self, F: Any, x: Any, *args: Any) -> Any:
        return self._chain(x, *args)


class Dense(HybridBlock):
    """`activation(x @ weight.T + bias)`. With `flatten` all axes but the first are merged; else it maps the last."""

    def __init__(
        self,
        units: int,
        activation: str | None = None,
        use_bias: bool = True,
        flatten: bool = True,
        dtype: Any = "float32",
        weight_initializer: Any = None,
        bias_initializer: Any = "zeros",
        in_units: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._units, self._in_units, self._flatten = units, in_units, flatten
        options = {"dtype": dtype, "allow_deferred_init": True}
        self.weight = self.params.get("weight", shape=(units, in_units), init=weight_initializer, **options)
        self.bias = self.params.get("bias", shape=(units,), init=bias_initializer, **options) if use_bias else None
        with self.name_scope():
            self.act = None if activation is None else Activation(activation, prefix=f"{activation}_")

    def hybrid_forward(self, F: Any, x: Any, weight: Any, bias: Any = None) -> Any:
        y = direct(F).FullyConnected(
            x, weight, bias, num_hidden=self._units, no_bias=bias is None, flatten=self._flatten
        )
        return y if self.act is None else self.act(y)

    def __repr__(self) -> str:
        units, inputs = self.weight.shape
        return f"{type(self).__name__}({inputs or None} -> {units}, {self.act or 'linear'})"


class Dropout(HybridBlock):
    """In training, zeroes a share `rate` of its input and scales up the rest. One draw serves all of `axes`."""

    def __init__(self, rate: float, axes: tuple[int, ...] = (), **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._rate, self._axes = rate, axes

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return direct(F).Dropout(x, p=self._rate, axes=self._axes)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(p = {self._rate}, axes={self._axes})"


class Embedding(HybridBlock):
    """Turns each number below `input_dim` into a learned vector of `output_dim` elements."""

    def __init__(
        self,
        input_dim: int,
        output_dim: int,
        dtype: Any = "float32",
        weight_initializer: Any = None,
        sparse_grad: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._input_dim, self._output_dim = input_dim, output_dim
        self.weight = self.params.get(
            "weight",
            shape=(input_dim, output_dim),
            init=weight_initializer,
            dtype=dtype,
            allow_deferred_init=True,
            grad_stype="row_sparse" if sparse_grad else "default",
        )

    def hybrid_forward(self, F: Any, x: Any, weight: Any) -> Any:
        return direct(F).Embedding(x, weight, input_dim=self._input_dim, output_dim=self._output_dim)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._input_dim} -> {self._output_dim}, {self.weight.dtype})"


class Flatten(HybridBlock):
    """Merges all axes but the first."""

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return direct(F).core.reshape(x, (x.shape[0], math.prod(x.shape[1:])))

    def __repr__(self) -> str:
        return type(self).__name__


def _check_function(function: Any) -> str:
    """The name of a function, or of an operator of `nd`."""
    if isinstance(function, str):
        if not hasattr(ndarray, function):
            raise AssertionError(f"nd has no function {function!r}")
        return function
    if not callable(function):
        raise ValueError(f"expected a function or the name of one, not {type(function).__name__}")
    return getattr(function, "__name__", type(function).__name__)


class Lambda(Block):
    """A function, or the operator of `nd` with that name, as a layer."""

    def __init__(self, function: Any, prefix: str | None = None) -> None:
        super().__init__(prefix)
        self._function, self._func_name = function, _check_function(function)

    def forward(self, *args: Any) -> Any:
        return (getattr(ndarray, self._function) if isinstance(self._function, str) else self._function)(*args)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._func_name})"


class HybridLambda(HybridBlock):
    """A `function(F, x, ...)`, or the operator of F with that name, as a layer."""

    def __init__(self, function: Any, prefix: str | None = None) -> None:
        super().__init__(prefix)
        self._function, self._func_name = function, _check_function(function)
        # The function is the user's, and may make arrays on the current context.
        self._is_built_in = False

    def hybrid_forward(self, F: Any, *args: Any) -> Any:
        return getattr(F, self._function)(*args) if isinstance(self._function, str) else self._function(F, *args)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._func_name})"
