"""`numpy.ndarray`."""

from __future__ import annotations

import math

import _gradbook
from _gradbook import Array

from . import dtypes, indexing, ordering, printing
from .engine import NUMPY, Any, as_tuple, coerce, counting
from .methods import Methods
from .ufuncs import complex_operation


def restore(data: bytes, dtype: str, shape: tuple[int, ...]) -> Any:
    """Pickles name this function, so its module, name and parameters must stay."""
    return _gradbook.from_bytes(NUMPY, data, dtype, shape, None)


class Flags:
    """How an array lies in memory. Each flag is also an item, under its name in capitals."""

    def __init__(self, array: Any) -> None:
        self._array = array

    @property
    def c_contiguous(self) -> bool:
        shape, strides = self._array.shape, self._array._placement()[2]
        return 0 in shape or all(
            size == 1 or strides[axis] == math.prod(shape[axis + 1 :]) for axis, size in enumerate(shape)
        )

    contiguous = c_contiguous

    @property
    def f_contiguous(self) -> bool:
        return Flags(self._array.T).c_contiguous

    @property
    def writeable(self) -> bool:
        return not self._array._read_only

    @writeable.setter
    def writeable(self, value: bool) -> None:
        self._array._set_read_only(not value)

    def __getitem__(self, name: str) -> bool:
        return getattr(self, {"C": "c_contiguous", "F": "f_contiguous", "W": "writeable"}.get(name, name.lower()))


class Flat:
    """An array's elements in order, to iterate over, read and write."""

    def __init__(self, array: Any) -> None:
        self._array = array

    def __len__(self) -> int:
        return self._array.size

    def __iter__(self) -> Any:
        return iter(self._array.ravel())

    def __array__(self) -> Any:
        return self._array.flatten()

    def __getitem__(self, key: Any) -> Any:
        return self._array.flatten()[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        indexing.put(self._array, counting(self._array, self._array.size)[key], value)


class ndarray(Methods):
    """An array on the host."""

    __slots__ = ()
    __module__ = "numpy"

    def __new__(cls, shape: Any, dtype: Any = float) -> Any:
        return _gradbook.scalar(0, dtype).reshape(())._broadcast(shape).copy()

    def __class_getitem__(cls, item: Any) -> type:
        return cls

    @property
    def flags(self) -> Flags:
        return Flags(self)

    @property
    def strides(self) -> tuple[int, ...]:
        return tuple(stride * self.itemsize for stride in self._placement()[2])

    @property
    def flat(self) -> Flat:
        return Flat(self)

    @property
    def data(self) -> memoryview:
        return memoryview(self)

    def astype(self, dtype: Any, *args: Any, **kwargs: Any) -> Any:
        wanted = dtypes.KNOWN.get(dtype) or dtypes.dtype(dtype)
        kind = wanted.kind
        if kind == "c":
            return complex_operation("astype", self, dtype)
        if kind in "OU":
            from .objects import array_of

            return array_of(list(self.flat) if kind == "U" else self._reshape(-1).tolist(), self.shape, dtype)
        return Methods.astype(self, dtype, *args, **kwargs) if args or kwargs else self._converted(NUMPY, wanted, None)

    def setflags(self, write: bool) -> None:
        self._set_read_only(not write)

    def view(self, dtype: Any = None) -> Any:
        """An alias. With another dtype it is a read-only snapshot of the bytes."""
        if dtype is None or dtype is ndarray or self.dtype == dtype:
            return self._alias(NUMPY, False)
        width = coerce(_gradbook.scalar(0, dtype)).itemsize
        shape = (*self.shape[:-1], self.shape[-1] * self.itemsize // width) if self.ndim else ()
        snapshot = restore(self.tobytes(), dtype, shape)
        snapshot._set_read_only(True)
        return snapshot

    def tobytes(self, order: str = "C") -> bytes:
        return Array.tobytes(self.ravel(order))

    def tofile(self, file: Any) -> None:
        from .saving import write_file

        write_file(file, self.tobytes())

    def sort(self, axis: int = -1, kind: str | None = None, order: None = None) -> None:
        self[...] = ordering.sort(self, axis, kind, order)

    def partition(self, kth: Any, axis: int = -1) -> None:
        self[...] = ordering.partition(self, as_tuple(kth), axis)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self.astype(dtype or self.dtype, copy=bool(copy))

    def __repr__(self) -> str:
        return printing.array_repr(self)

    def __str__(self) -> str:
        return printing.array_str(self)

    def __reduce__(self) -> Any:
        return restore, (self.tobytes(), self._dtype_name, self.shape)
