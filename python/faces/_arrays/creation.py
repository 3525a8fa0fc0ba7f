"""Functions that make arrays, and so must be told their dialect."""

from __future__ import annotations

import math

import _gradbook
from _gradbook import Array

from .dtypes import KNOWN, OBJECT
from .engine import NUMPY, Any, as_tuple, check_order, coerce, into, ops, together
from .layout import moveaxis


def ordered(a: Any, order: str | None) -> Any:
    """With `F`, the same elements with the first axis varying fastest in memory."""
    check_order(a, order)
    return ops.copy(a._transpose(None))._transpose(None) if order == "F" else a


class Creator:
    def __init__(self, dialect: int) -> None:
        self._dialect = dialect
        self._float = "float64" if dialect == NUMPY else "float32"

    def _finished(self, a: Any, dtype: Any, ctx: Any) -> Any:
        return coerce(a)._converted(self._dialect, self._float if dtype is None else dtype, ctx)

    def array(
        self,
        object: Any,
        dtype: Any = None,
        ctx: Any = None,
        *,
        copy: bool | None = True,
        order: str | None = None,
        ndmin: int = 0,
    ) -> Any:
        """An array of the given elements. In `mxnet.np` it is float32, unless the source has a dtype."""
        if type(object) is list and object and type(object[0]) in (int, float) and order is None and not ndmin:
            usual = None if self._dialect == NUMPY else self._float
            return _gradbook.from_nested(self._dialect, object, usual if dtype is None else dtype, ctx)
        source = object.__array__() if not isinstance(object, Array) and hasattr(object, "__array__") else object
        if isinstance(source, (list, tuple)) and source and all(isinstance(row, Array) and row.ndim for row in source):
            source = source if KNOWN.get(dtype) is OBJECT or dtype is OBJECT else ops.stack(together(*source), 0)
        if dtype is None and self._dialect != NUMPY and not hasattr(object, "dtype"):
            dtype = self._float
        if not isinstance(source, Array):
            result = _gradbook.from_nested(self._dialect, source, dtype, ctx)
        elif (
            not copy
            and type(source).__name__ == "ndarray"
            and source._dialect == self._dialect
            and (dtype is None or source.dtype == dtype)
            and (ctx is None or ctx._device == source._device)
        ):
            result = source
        else:
            result = source._converted(self._dialect, dtype, ctx)
        if result.ndim < ndmin:
            result = result._reshape((1,) * (ndmin - result.ndim) + result.shape)
        return result if order is None else ordered(result, order)

    def asarray(self, a: Any, dtype: Any = None, order: str | None = None, *, copy: bool | None = None) -> Any:
        if type(a).__name__ == "ndarray" and a._dialect == self._dialect and dtype is order is copy is None:
            return a
        return self.array(a, dtype, copy=copy, order=order)

    asanyarray = asarray

    def ascontiguousarray(self, a: Any, dtype: Any = None) -> Any:
        a = self.array(a, dtype, copy=None, ndmin=1)
        return a if a.flags["C_CONTIGUOUS"] else ops.copy(a)

    def full(
        self, shape: Any, fill_value: Any, dtype: Any = None, order: str = "C", ctx: Any = None, out: Any = None
    ) -> Any:
        if dtype is None:
            dtype = (
                coerce(fill_value).dtype
                if self._dialect == NUMPY or isinstance(fill_value, (bool, Array))
                else self._float
            )
        if isinstance(fill_value, (int, float)):
            result = coerce(ops.full(shape, fill_value, dtype, ctx, dialect=self._dialect))
        else:
            result = coerce(ops.broadcast_to(self.array(fill_value, dtype, ctx), shape))
        if order != "C" or not result.ndim:
            result = ordered(result._converted(self._dialect, None, result), order)
        return result if out is None else into(out, result)

    def zeros(self, shape: Any, dtype: Any = None, order: str = "C", ctx: Any = None) -> Any:
        return self.full(shape, 0, self._float if dtype is None else dtype, order, ctx)

    def ones(self, shape: Any, dtype: Any = None, order: str = "C", ctx: Any = None) -> Any:
        return self.full(shape, 1, self._float if dtype is None else dtype, order, ctx)

    empty = zeros

    def full_like(
        self,
        a: Any,
        fill_value: Any,
        dtype: Any = None,
        order: str = "C",
        ctx: Any = None,
        out: Any = None,
        *,
        shape: Any = None,
    ) -> Any:
        a = coerce(a)
        place = a if ctx is None and a._device >= 0 else ctx
        return self.full(
            a.shape if shape is None else shape, fill_value, a.dtype if dtype is None else dtype, order, place, out
        )

    def zeros_like(
        self, a: Any, dtype: Any = None, order: str = "C", ctx: Any = None, out: Any = None, *, shape: Any = None
    ) -> Any:
        return self.full_like(a, 0, dtype, order, ctx, out, shape=shape)

    def ones_like(
        self, a: Any, dtype: Any = None, order: str = "C", ctx: Any = None, out: Any = None, *, shape: Any = None
    ) -> Any:
        return self.full_like(a, 1, dtype, order, ctx, out, shape=shape)

    empty_like = zeros_like

    def arange(self, start: Any, stop: Any = None, step: Any = None, dtype: Any = None, ctx: Any = None) -> Any:
        if type(start) is int and stop is None and step is None:
            usual = "int64" if self._dialect == NUMPY else self._float
            return ops.sequence(0, 1, max(start, 0), usual if dtype is None else dtype, ctx, dialect=self._dialect)
        given = [0 if stop is None else start, start if stop is None else stop, 1 if step is None else step]
        start, stop, step = (each._item() if isinstance(each, Array) else each for each in given)
        is_whole = all(isinstance(each, int) for each in (start, stop, step))
        count = -((start - stop) // step) if is_whole else math.ceil((stop - start) / step)
        if dtype is None:
            dtype = "int64" if is_whole and self._dialect == NUMPY else self._float
        # NumPy steps by the difference of the first two elements, as they are after rounding.
        return ops.sequence(start, (start + step) - start, max(count, 0), dtype, ctx, dialect=self._dialect)

    def linspace(
        self,
        start: Any,
        stop: Any,
        num: int = 50,
        endpoint: bool = True,
        retstep: bool = False,
        dtype: Any = None,
        axis: int = 0,
        ctx: Any = None,
    ) -> Any:
        first, last = (coerce(each)._converted(NUMPY, "float64", None) for each in (start, stop))
        gaps = num - 1 if endpoint else num
        step = (last - first) / gaps if gaps > 0 else (last - first) * math.nan
        counter = ops.sequence(0, 1, num, "float64", None, dialect=NUMPY)._reshape((num,) + (1,) * coerce(step).ndim)
        points = counter * (step if gaps > 0 else last - first) + first
        if endpoint and num > 1:
            points[-1] = last
        if dtype is not None and coerce(ops.full((), 0, dtype, None, dialect=NUMPY)).dtype.kind in "iu":
            points = ops.floor(points)
        result = self._finished(moveaxis(points, 0, axis), dtype, ctx)
        return (result, step) if retstep else result

    def logspace(
        self,
        start: Any,
        stop: Any,
        num: int = 50,
        endpoint: bool = True,
        base: float = 10.0,
        dtype: Any = None,
        axis: int = 0,
        ctx: Any = None,
    ) -> Any:
        return self._finished(base ** Creator(NUMPY).linspace(start, stop, num, endpoint, axis=axis), dtype, ctx)

    def geomspace(self, start: float, stop: float, num: int = 50, endpoint: bool = True, dtype: Any = None) -> Any:
        if start * stop <= 0:
            raise ValueError("geomspace: start and stop must have one sign, and not be 0")
        points = Creator(NUMPY).logspace(math.log10(abs(start)), math.log10(abs(stop)), num, endpoint) * math.copysign(
            1, start
        )
        points[:1] = start
        if endpoint and num > 1:
            points[-1] = stop
        return self._finished(points, dtype, None)

    def eye(self, N: int, M: int | None = None, k: int = 0, dtype: Any = None, ctx: Any = None) -> Any:
        return ops.eye(N, N if M is None else M, k, self._float if dtype is None else dtype, ctx, dialect=self._dialect)

    def identity(self, n: int, dtype: Any = None, ctx: Any = None) -> Any:
        return self.eye(n, dtype=dtype, ctx=ctx)

    def tri(self, N: int, M: int | None = None, k: int = 0, dtype: Any = None) -> Any:
        return ops.triangle(self.ones((N, N if M is None else M), dtype), k, False)

    def tril_indices(self, n: int, k: int = 0, m: int | None = None) -> tuple[Any, ...]:
        return ops.nonzero(self.tri(n, m, k, bool))

    def triu_indices(self, n: int, k: int = 0, m: int | None = None) -> tuple[Any, ...]:
        return ops.nonzero(~self.tri(n, m, k - 1, bool))

    def diag_indices(self, n: int, ndim: int = 2) -> tuple[Any, ...]:
        return (self.arange(n, dtype="int64"),) * ndim

    def indices(self, dimensions: Any, dtype: Any = None, ctx: Any = None) -> Any:
        shape = as_tuple(dimensions)
        dtype = dtype or ("int64" if self._dialect == NUMPY else "int32")
        lines = [
            self.arange(size, dtype=dtype, ctx=ctx)._reshape((size,) + (1,) * (len(shape) - axis - 1))
            for axis, size in enumerate(shape)
        ]
        return ops.stack([ops.broadcast_to(line, shape) for line in lines], 0)

    def fromfunction(self, function: Any, shape: Any, *, dtype: Any = float, **kwargs: Any) -> Any:
        return function(*self.indices(shape, dtype), **kwargs)

    def fromiter(self, iter: Any, dtype: Any, count: int = -1) -> Any:
        items = list(iter) if count < 0 else [item for _, item in zip(range(count), iter, strict=False)]
        if len(items) < count:
            raise ValueError(f"fromiter: the iterator gave {len(items)} items, not {count}")
        return self.array(items, dtype)

    def _cosine_window(self, size: int, weights: tuple[float, ...], dtype: Any, ctx: Any) -> Any:
        if size <= 1:
            return self.ones(max(size, 0), dtype, ctx=ctx)
        angles = Creator(NUMPY).linspace(-math.pi, math.pi, size)
        return self._finished(sum(weight * ops.cos(angles * order) for order, weight in enumerate(weights)), dtype, ctx)

    def hanning(self, M: int, dtype: Any = None, ctx: Any = None) -> Any:
        return self._cosine_window(M, (0.5, 0.5), dtype, ctx)

    def hamming(self, M: int, dtype: Any = None, ctx: Any = None) -> Any:
        return self._cosine_window(M, (0.54, 0.46), dtype, ctx)

    def blackman(self, M: int, dtype: Any = None, ctx: Any = None) -> Any:
        return self._cosine_window(M, (0.42, 0.5, 0.08), dtype, ctx)
