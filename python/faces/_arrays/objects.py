"""Arrays of text and of other objects, which the core does not hold."""

from __future__ import annotations

import operator
from itertools import repeat

import _gradbook
from _gradbook_tables import gather
from _gradbook_unsupported import missing

from . import dtypes, printing
from .engine import NUMPY, Any, as_tuple, coerce, ops


def places_for(shape: Any) -> Any:
    """The numbers from 0, in a shape."""
    count = coerce(ops.full(shape, 0, "int64", None, dialect=NUMPY)).size
    return ops.sequence(0, 1, count, "int64", None, dialect=NUMPY)._reshape(shape)


def flattened(nest: Any) -> tuple[list[Any], tuple[int, ...]]:
    """The elements of nested sequences, down to the depth at which their lengths differ."""
    if isinstance(nest, ObjectArray):
        return nest.elements(), nest.shape
    items = [nest]
    shape: tuple[int, ...] = ()
    while items and len(shape) < 16:
        if not all(issubclass(kind, (list, tuple, range)) or hasattr(kind, "tolist") for kind in set(map(type, items))):
            break
        rows = [item.tolist() if hasattr(item, "tolist") else item for item in items]
        if not all(isinstance(row, (list, tuple, range)) for row in rows) or len(set(map(len, rows))) > 1:
            break
        items, shape = [item for row in rows for item in row], (*shape, len(rows[0]))
    return items, shape


def array_of(items: list[Any], shape: Any, dtype: Any = object) -> Any:
    """An array of any dtype, from a flat list that it may keep. Pickles name this function."""
    dtype = dtypes.dtype(dtype)
    if dtype.kind == "U":
        items = list(map(str, items))
        longest, width = max(map(len, items), default=0), dtype.itemsize // 4
        if 0 < width < longest:
            items = [item[:width] for item in items]
        dtype = dtypes.text_dtype(width or max(longest, 1))
    if dtype.kind in "OU":
        return ObjectArray(items, places_for(shape), dtype)
    kinds = set(map(type, items))
    if dtype.kind == "f" and type(None) in kinds:
        items = [float("nan") if item is None else item for item in items]
    if dtype.kind != "f" or not kinds <= {bool, int, float}:
        items = list(map({"b": bool, "f": float}.get(dtype.kind, int), items))
    return _gradbook.from_nested(NUMPY, items, dtype, None)._reshape(shape)


class ObjectArray:
    """A list, and an array of places in it. Views share the list."""

    __hash__ = None  # type: ignore[assignment]

    def __init__(self, items: list[Any], places: Any, dtype: dtypes.dtype) -> None:
        self._items, self._places, self.dtype = items, places, dtype

    def __getattr__(self, name: str) -> Any:
        if name in ("shape", "ndim", "size"):
            return getattr(self._places, name)
        if name == "flat":
            return self.ravel()
        if name == "T":
            return self.transpose()
        if name in ("reshape", "ravel", "transpose", "squeeze", "swapaxes", "flatten", "take", "repeat"):
            return lambda *args, **kwargs: self._at(getattr(self._places, name)(*args, **kwargs))
        raise missing("an array of text or objects: ndarray", name)

    def _at(self, places: Any) -> Any:
        """A view if the places are a view of ours, and otherwise a copy."""
        if not places.ndim:
            return self._items[places._item()]
        found = ObjectArray(self._items, places, self.dtype)
        return found if places._placement()[0] == self._places._placement()[0] else found.copy()

    def elements(self) -> list[Any]:
        return gather(self._items, self._places, None)

    def copy(self) -> ObjectArray:
        return ObjectArray(self.elements(), places_for(self.shape), self.dtype)

    def astype(self, dtype: Any, copy: bool = True) -> Any:
        return self if not copy and self.dtype == dtype else array_of(self.elements(), self.shape, dtype)

    def tolist(self) -> Any:
        items = self.elements()
        for size in reversed(self.shape[1:]):
            items = [items[at : at + size] for at in range(0, len(items), size or 1)]
        return self._places.tolist() if not self.size else items if self.ndim else items[0]

    def item(self) -> Any:
        return self._items[self._places.item()]

    def argsort(self) -> Any:
        if self.ndim != 1:
            raise NotImplementedError("sorting text or objects along one of several axes is not supported by gradbook")
        return _gradbook.from_nested(NUMPY, sorted(range(self.size), key=self.elements().__getitem__), "int64", None)

    def sort(self) -> None:
        self[:] = self[self.argsort()]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """The core's functions take an array of objects that are all numbers."""
        return _gradbook.from_nested(NUMPY, self.elements(), dtype, None)._reshape(self.shape)

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Any:
        return iter(self.elements()) if self.ndim == 1 else map(self.__getitem__, range(len(self)))

    def __contains__(self, value: Any) -> bool:
        return value in self.elements()

    def __bool__(self) -> bool:
        return bool(self._places == self._places) and bool(self.item())

    def __getitem__(self, key: Any) -> Any:
        return self._at(self._places[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        places = coerce(self._places[key])
        source = array_of(*(flattened(value) if places.ndim else ([value], ())), self.dtype)
        for place, item in zip(places._reshape(-1).tolist(), source._spread(places.shape), strict=True):
            self._items[place] = item

    def _spread(self, shape: tuple[int, ...]) -> list[Any]:
        return gather(self._items, self._places._broadcast(shape), None)

    def _paired(self, operation: Any, other: Any, dtype: Any) -> Any:
        other = array_of(*flattened(other))
        shape = coerce(self._places + other._places).shape
        others = other._spread(shape) if other.ndim else repeat(other.item())
        return array_of(list(map(operation, self._spread(shape), others)), shape, dtype)

    def __str__(self) -> str:
        return printing.array2string(self) if self.ndim else str(self.item())

    def __repr__(self) -> str:
        extras = [f"shape={self.shape}"] if self.size > printing.OPTIONS["threshold"] else []
        extras.append("dtype=object" if self.dtype.kind == "O" else f"dtype={self.dtype.name!r}")
        return printing.representation(self, extras)

    def __reduce__(self) -> Any:
        return array_of, (self.elements(), as_tuple(self.shape), self.dtype.name)


def paired(name: str, dtype: Any, reflected: bool = False) -> Any:
    operation = getattr(operator, name)
    ordered = (lambda mine, theirs: operation(theirs, mine)) if reflected else operation
    return lambda self, other: self._paired(ordered, other, dtype or self.dtype.type)


for name in ("eq", "ne", "lt", "le", "gt", "ge"):
    setattr(ObjectArray, f"__{name}__", paired(name, bool))
for name in ("add", "sub", "mul", "truediv"):
    setattr(ObjectArray, f"__{name}__", paired(name, None))
    setattr(ObjectArray, f"__r{name}__", paired(name, None, True))
