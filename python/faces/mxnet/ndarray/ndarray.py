"""`mxnet.nd.NDArray`, which is also the base of `mxnet.np.ndarray`."""

from __future__ import annotations

import _gradbook
from _arrays import printing
from _arrays.dtypes import DTYPES
from _arrays.engine import ND, NP, NUMPY, Any, ops
from _gradbook import Array

from .._operators.indexing import slices
from .._operators.shapes import resolved
from ..context import Context, context_of

# Programs import this name for the built-in, which `nd.slice` hides.
py_slice = slice

# The operators that are methods too.
FLUENT = """
    abs arccos arccosh arcsin arcsinh arctan arctanh argmax argmax_channel argmin argsort broadcast_axes broadcast_like
    broadcast_to cbrt ceil clip cos cosh degrees depth_to_space diag exp expm1 fix flip floor log log10 log1p log2
    log_softmax max mean min nanprod nansum norm one_hot ones_like pad pick prod radians rcbrt reciprocal relu repeat
    reshape_like rint round rsqrt shape_array sigmoid sign sin sinh size_array slice slice_axis slice_like softmax
    softmin sort space_to_depth split split_v2 sqrt square sum swapaxes take tan tanh tile topk trunc zeros_like
    to_dlpack_for_read to_dlpack_for_write
"""


def restore(dialect: int, data: bytes, dtype: str, shape: tuple[int, ...], ctx: Context) -> Any:
    """Pickles name this function, so its module, name and parameters must stay."""
    return _gradbook.from_bytes(dialect, data, dtype, shape, ctx)


class _WithSparse(type):
    """Sparse arrays count as NDArrays, though only the engine can make a true one."""

    def __subclasscheck__(cls, other: type) -> bool:
        return cls in other.__mro__ or cls is NDArray and hasattr(other, "_counts_as_ndarray")

    def __instancecheck__(cls, instance: object) -> bool:
        return cls.__subclasscheck__(type(instance))


class NDArray(Array, metaclass=_WithSparse):
    """An array on a device."""

    __slots__ = ()
    __hash__ = object.__hash__
    stype, writable = "default", True
    _functions: dict[str, Any] = {}

    @classmethod
    def _adopt(cls, functions: dict[str, Any]) -> None:
        cls._functions = functions
        for name in FLUENT.split():
            if name in functions:
                setattr(cls, name, functions[name])

    @property
    def context(self) -> Context:
        return context_of(self._device)

    ctx = context

    @property
    def T(self) -> Any:
        return self._transpose(None) if self.ndim > 1 else self

    @property
    def grad(self) -> Any:
        return self._grad()

    def attach_grad(self, grad_req: str = "write", stype: str | None = None) -> None:
        """Make this a variable, whose gradient `backward` writes to `grad`."""
        if stype in (None, "default"):
            self._attach_grad(ops.full(self.shape, 0, self._dtype_name, self, dialect=NP), grad_req)
        else:
            self._attach_grad(self._functions["zeros"](self.shape, self, self._dtype_name, stype), grad_req)

    def backward(self, out_grad: Any = None, retain_graph: bool = False, train_mode: bool = True) -> None:
        """Write this array's gradient to each variable's `grad`. Gradients written in Python see `train_mode`."""
        was_training = _gradbook.set_training(bool(train_mode))
        try:
            _gradbook.backward([self], [None if out_grad is None else out_grad._dense()], bool(retain_graph))
        finally:
            _gradbook.set_training(was_training)

    def _dense(self) -> Any:
        """Where a sparse array would give its dense form, or its place on the tape."""
        return self

    _on_tape = _dense

    def detach(self) -> Any:
        return self._alias(self._dialect, False)

    def as_np_ndarray(self) -> Any:
        return self._alias(NP, True)

    def as_nd_ndarray(self) -> Any:
        return self._alias(ND, True)

    def asnumpy(self) -> Any:
        """A `numpy` copy."""
        self._wait()
        return self._converted(NUMPY, None, None)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self.asnumpy().__array__(dtype, copy)

    def asscalar(self) -> Any:
        return _gradbook.scalar(self._item(), self._dtype_name)

    def wait_to_read(self) -> None:
        self._wait()

    def astype(self, dtype: Any, copy: bool = True) -> Any:
        converted = self._converted(self._dialect, dtype, self)
        return self if not copy and converted.dtype == self.dtype else converted

    def copy(self) -> Any:
        return self._converted(self._dialect, None, self)

    def copyto(self, other: Any) -> Any:
        """Copy to a context, or into an array of this shape."""
        if isinstance(other, Context):
            return self._converted(self._dialect, None, other)
        if not isinstance(other, NDArray):
            raise TypeError(f"copyto: needs an array or a context, not {type(other).__name__}")
        if other.shape != self.shape:
            raise ValueError(f"copyto: shapes {self.shape} and {other.shape} differ")
        other[...] = self
        return other

    def as_in_context(self, context: Context) -> Any:
        return self if context == self.context else self._converted(self._dialect, None, context)

    as_in_ctx = as_in_context

    def tostype(self, stype: str) -> Any:
        return self._functions["cast_storage"](self, stype)

    def reshape(self, *sizes: Any, shape: Any = None, reverse: bool = False) -> Any:
        """A view. The sizes may hold the codes of `nd.reshape`."""
        wanted = shape if shape is not None else sizes[0] if len(sizes) == 1 else sizes
        return self._reshape(resolved(self.shape, wanted, reverse))

    def transpose(self, *order: Any, axes: Any = None) -> Any:
        return self._transpose(
            axes or (order[0] if len(order) == 1 and not isinstance(order[0], int) else order) or None
        )

    def _reshaped(self, name: str, inplace: bool, *args: Any) -> Any:
        result = self._functions[name](self, *args)
        return self._reshape(result.shape) if inplace else result

    def flatten(self, inplace: bool = False) -> Any:
        return self._reshaped("flatten", inplace)

    def expand_dims(self, axis: int, inplace: bool = False) -> Any:
        return self._reshaped("expand_dims", inplace, axis)

    def squeeze(self, axis: Any = None, inplace: bool = False) -> Any:
        return self._reshaped("squeeze", inplace, axis)

    def slice_assign(self, rhs: Any, begin: Any, end: Any, step: Any) -> Any:
        self[slices(begin, end, step)] = rhs
        return self

    def slice_assign_scalar(self, value: float, begin: Any, end: Any, step: Any) -> Any:
        return self.slice_assign(value, begin, end, step)

    def __iter__(self) -> Any:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        sizes = "x".join(map(str, self.shape))
        return f"\n{printing.array_str(self.asnumpy())}\n<{type(self).__name__} {sizes} @{self.context}>"

    def __deepcopy__(self, memo: Any) -> Any:
        return self.detach().copy()

    def __reduce__(self) -> Any:
        return restore, (self._dialect, self.tobytes(), self._dtype_name, self.shape, self.context)


_gradbook.register_dialect(ND, NDArray, [each.type for each in DTYPES])
