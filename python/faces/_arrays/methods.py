"""The methods that the arrays of `numpy` and `mxnet.np` share."""

from __future__ import annotations

from _gradbook import Array

from . import arithmetic, assembly, indexing, layout, ordering, products, reductions
from .dtypes import can_cast
from .engine import Any, as_tuple, check_order, filled, ops, together


class Methods(Array):
    __slots__ = ()
    __hash__ = None  # type: ignore[assignment]

    all, any, argmax, argmin = reductions.all, reductions.any, reductions.argmax, reductions.argmin
    cumprod, cumsum, max, mean = reductions.cumprod, reductions.cumsum, reductions.max, reductions.mean
    min, prod, ptp, std = reductions.min, reductions.prod, reductions.ptp, reductions.std
    sum, var, argsort, searchsorted = reductions.sum, reductions.var, ordering.argsort, ordering.searchsorted
    diagonal, ravel, squeeze, swapaxes = layout.diagonal, layout.ravel, layout.squeeze, layout.swapaxes
    choose, nonzero, put, take = indexing.choose, indexing.nonzero, indexing.put, indexing.take
    clip, round, repeat, trace = arithmetic.clip, arithmetic.round, assembly.repeat, products.trace
    argpartition = ordering.argpartition

    @property
    def T(self) -> Any:
        return self._transpose(None)

    @property
    def mT(self) -> Any:
        return layout.swapaxes(self, -1, -2)

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    @property
    def real(self) -> Any:
        return self

    @property
    def imag(self) -> Any:
        return filled(self, self.shape, 0)

    def conjugate(self) -> Any:
        return self

    conj = conjugate

    def reshape(self, *shape: Any, order: str = "C") -> Any:
        sizes = shape[0] if len(shape) == 1 else shape
        return self._reshape(sizes) if order == "C" else layout.reshape(self, sizes, order)

    def transpose(self, *axes: Any) -> Any:
        return self._transpose(axes[0] if len(axes) == 1 else axes or None)

    def flatten(self, order: str = "C") -> Any:
        return ops.copy(layout.ravel(self, order))

    def copy(self, order: str = "C") -> Any:
        if order == "C":
            return self._converted(self._dialect, None, self)
        check_order(self, order)
        return self.astype(self.dtype, order)

    def astype(
        self, dtype: Any, order: str = "K", casting: str = "unsafe", subok: bool = True, copy: bool = True
    ) -> Any:
        """There are no subclasses for `subok` to keep."""
        if casting != "unsafe" and not can_cast(self.dtype, dtype, casting):
            raise TypeError(f"cannot cast {self.dtype} to {dtype} under the rule {casting!r}")
        if order == "F":
            return self.T.astype(dtype).T
        return self if not copy and self.dtype == dtype else self._converted(self._dialect, dtype or "float64", self)

    def item(self, *args: Any) -> Any:
        if not args:
            return self._item()
        key = as_tuple(args[0]) if len(args) == 1 else args
        return (self._reshape(-1) if len(key) == 1 else self)[(*key, ...)]._item()

    def dot(self, b: Any, out: Any = None) -> Any:
        return products.dot(self, b, out=out)

    def fill(self, value: Any) -> None:
        self[...] = value

    def compress(self, condition: Any, axis: int | None = None, out: Any = None) -> Any:
        return indexing.compress(condition, self, axis, out)

    def __iter__(self) -> Any:
        if not self.ndim:
            raise TypeError("iteration over a 0-d array")
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, value: Any) -> bool:
        return bool(reductions.any(self == value))

    def __format__(self, spec: str) -> str:
        if spec and self.ndim:
            raise TypeError(f"an array of shape {self.shape} cannot be formatted with {spec!r}")
        return str(self) if self.ndim else format(self._item(), spec)

    def __copy__(self) -> Any:
        return self.copy()

    def __deepcopy__(self, memo: Any) -> Any:
        return self.copy()

    def __divmod__(self, other: Any) -> tuple[Any, Any]:
        return arithmetic.divmod(self, other)

    def __lshift__(self, other: Any) -> Any:
        return ops.left_shift(*together(self, other))

    def __rlshift__(self, other: Any) -> Any:
        return ops.left_shift(*together(other, self))

    def __rshift__(self, other: Any) -> Any:
        return ops.right_shift(*together(self, other))

    def __rrshift__(self, other: Any) -> Any:
        return ops.right_shift(*together(other, self))
