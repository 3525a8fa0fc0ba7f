"""The two sparse layouts. A storage never changes.

Its values are an `mxnet.np` array on its device. Its positions are `numpy` arrays, so that work on the pattern never
waits for a GPU. A key numbers a stored item: an element in row-major order for CSR, and a row for row-sparse storage.
"""

from __future__ import annotations

import math

from _arrays.engine import NUMPY, Any, counting, filled, ops
from _arrays.ordering import unique


def on_host(positions: Any, dtype: str = "int64") -> Any:
    return positions._converted(NUMPY, dtype, None)


def _within(positions: Any, size: int) -> bool:
    return not positions.size or bool(positions.min() >= 0 and positions.max() < size)


def _rises(keys: Any) -> bool:
    return bool((keys[1:] > keys[:-1]).all())


def summed(keys: Any, values: Any) -> tuple[Any, Any]:
    """The distinct keys in order, and the sum of each one's values."""
    distinct, places = unique(keys, return_inverse=True)
    return distinct, ops.put(filled(values, (len(distinct), *values.shape[1:]), 0), places, values, 0, True)


class Storage:
    stype: str
    shape: tuple[int, ...]
    values: Any
    # What is out of range, in positions that a user gave. MXNet's programs expect no error until the array is used.
    fault: str | None = None
    # Whether the keys are known to rise.
    in_order = True

    def keys(self) -> Any:
        raise NotImplementedError

    def index_parts(self) -> list[Any]:
        """In the order of MXNet's files."""
        raise NotImplementedError

    @classmethod
    def from_keys(cls, shape: tuple[int, ...], keys: Any, values: Any) -> Any:
        raise NotImplementedError

    @staticmethod
    def items_shape(shape: tuple[int, ...]) -> tuple[int, ...]:
        """The dense shape in which keys index the first axis."""
        return shape

    @classmethod
    def empty(cls, shape: tuple[int, ...], model: Any) -> Any:
        """With the dtype and device of `model`."""
        return cls.from_keys(shape, on_host(counting(model, 0)), filled(model, (0, *cls.items_shape(shape)[1:]), 0))

    @classmethod
    def from_dense(cls, dense: Any) -> Any:
        items = dense._reshape(cls.items_shape(dense.shape))
        keys = on_host(ops.nonzero(ops.any(items != 0, range(1, items.ndim), False))[0])
        return cls.from_keys(dense.shape, keys, ops.take(items, keys, 0, "clip"))

    def dense(self) -> Any:
        zeros = filled(self.values, self.items_shape(self.shape), 0)
        return ops.put(zeros, self.keys(), self.values, 0, True)._reshape(self.shape)

    def with_values(self, values: Any) -> Any:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), values=values)
        return twin

    def ordered(self) -> Any:
        """This storage if its keys rise. Otherwise they are sorted, and the values of a repeated key are added."""
        self.in_order = self.in_order or _rises(self.keys())
        return self if self.in_order else self.from_keys(self.shape, *summed(self.keys(), self.values))

    def at(self, keys: Any) -> Any:
        """The items with these keys, which are zeros where none is stored."""
        stored = self.ordered()
        own, values = stored.keys(), stored.values
        if not own.size:
            return filled(values, keys.shape + values.shape[1:], 0)
        places = ops.searchsorted(own, keys, False)
        found = (ops.take(own, places, 0, "clip") == keys)._reshape(keys.shape + (1,) * (values.ndim - 1))
        return ops.select(
            found, ops.take(values, places, 0, "clip"), filled(values, (), 0), dialect=values._dialect, ctx=values
        )

    def read_from(self, dense: Any) -> Any:
        """The items of a dense array at this storage's keys."""
        return ops.take(dense._reshape(self.items_shape(self.shape)), self.keys(), 0, "clip")


class Rows(Storage):
    stype = "row_sparse"

    def __init__(self, shape: tuple[int, ...], values: Any, rows: Any) -> None:
        if not shape:
            raise ValueError("row_sparse storage needs at least one axis")
        self.shape, self.values, self.rows = shape, values, rows

    @classmethod
    def given(cls, shape: tuple[int, ...], values: Any, rows: Any) -> Rows:
        if not values.size and not rows.size:
            values = values._reshape((0, *shape[1:]))
        if rows.ndim != 1 or values.shape != (len(rows), *shape[1:]):
            raise ValueError(
                f"row_sparse: data of shape {values.shape} and indices of shape {rows.shape} do not fit shape {shape}"
            )
        storage = cls(shape, values, on_host(rows))
        storage.in_order = False
        storage.fault = None if _within(storage.rows, shape[0]) else f"a row index is outside 0 to {shape[0] - 1}"
        return storage

    @classmethod
    def from_keys(cls, shape: tuple[int, ...], keys: Any, values: Any) -> Rows:
        return cls(shape, values, keys)

    def keys(self) -> Any:
        return self.rows

    def index_parts(self) -> list[Any]:
        return [self.rows]


class Csr(Storage):
    stype = "csr"

    def __init__(self, shape: tuple[int, ...], values: Any, starts: Any, columns: Any) -> None:
        self.items_shape(shape)
        # A product is bound by reading the columns, so they are no wider than they must be.
        width = "int32" if shape[1] < 1 << 31 else "int64"
        self.shape, self.values, self.starts, self.columns = (
            shape,
            values,
            on_host(starts, "int32"),
            on_host(columns, width),
        )

    @classmethod
    def given(cls, shape: tuple[int, ...], values: Any, starts: Any, columns: Any) -> Csr:
        storage = cls(shape, values, starts, columns)
        if values.ndim != 1 or columns.shape != values.shape:
            raise ValueError(
                f"csr: data and indices must be vectors of one length, not {values.shape} and {columns.shape}"
            )
        if starts.shape != (shape[0] + 1,):
            raise ValueError(f"csr: {shape[0]} rows need an indptr of shape ({shape[0] + 1},), not {starts.shape}")
        if starts[0] != 0 or starts[-1] != len(values) or (starts[1:] < starts[:-1]).any():
            storage.fault = f"indptr must rise from 0 to {len(values)}, the number of values"
        elif not _within(columns, shape[1]):
            storage.fault = f"a column index is outside 0 to {shape[1] - 1}"
        if storage.fault:
            storage.starts, storage.columns = on_host(starts), on_host(columns)
        storage.in_order = False
        return storage

    @classmethod
    def from_coordinates(cls, shape: tuple[int, ...], values: Any, rows: Any, columns: Any) -> Csr:
        cls.items_shape(shape)
        if values.ndim != 1 or not values.shape == rows.shape == columns.shape:
            raise ValueError("csr: the data, rows and columns must be vectors of one length")
        if not (_within(rows, shape[0]) and _within(columns, shape[1])):
            raise ValueError(f"csr: a coordinate is outside shape {shape}")
        columns = on_host(columns, "int32" if shape[1] < 1 << 31 else "int64")
        order, starts = ops.csr_order(on_host(rows, "int32"), columns, shape[0])
        storage = cls(shape, ops.take(values, order, 0, "clip"), starts, ops.take(columns, order, 0, "clip"))
        return storage._without_repeats()

    def _without_repeats(self) -> Csr:
        """For columns that are sorted in each row."""
        rows, columns = self.rows(), self.columns
        is_new = ops.pad((columns[1:] != columns[:-1]) | (rows[1:] != rows[:-1]), (1, 0), True)
        if is_new.all():
            return self
        counts = ops.pad(ops.cumulative(ops.cast(is_new, "int32"), "sum", 0), (1, 0), 0)
        values = ops.put(filled(self.values, int(counts[-1]), 0), counts[1:] - 1, self.values, 0, True)
        return Csr(self.shape, values, counts[self.starts], columns[is_new])

    @classmethod
    def from_keys(cls, shape: tuple[int, ...], keys: Any, values: Any) -> Csr:
        cls.items_shape(shape)
        width = max(shape[1], 1)
        lengths = ops.put(filled(keys, shape[0] + 1, 0), keys // width + 1, 1, 0, True)
        return cls(shape, values, ops.cumulative(lengths, "sum", 0), keys % width)

    @staticmethod
    def items_shape(shape: tuple[int, ...]) -> tuple[int, ...]:
        if len(shape) != 2:
            raise ValueError(f"csr storage needs two axes, not shape {shape}")
        return (math.prod(shape),)

    def rows(self) -> Any:
        """The row of each value."""
        return ops.csr_rows(self.starts, len(self.values))

    def keys(self) -> Any:
        return on_host(self.rows()) * self.shape[1] + self.columns

    def index_parts(self) -> list[Any]:
        return [self.starts, self.columns]

    def row_range(self, start: int, stop: int) -> Csr:
        starts = self.starts[start : stop + 1]
        run = slice(int(starts[0]), int(starts[-1]))
        return self._part(
            (stop - start, self.shape[1]), ops.copy(self.values[run]), starts - starts[0], self.columns[run]
        )

    def column_range(self, start: int, stop: int) -> Csr:
        kept = (self.columns >= start) & (self.columns < stop)
        starts = ops.pad(ops.cumulative(ops.cast(kept, "int32"), "sum", 0), (1, 0), 0)[self.starts]
        values = ops.take(self.values, ops.nonzero(kept)[0], 0, "clip")
        return self._part((self.shape[0], stop - start), values, starts, self.columns[kept] - start)

    def chosen_rows(self, rows: Any) -> Csr:
        firsts = self.starts[rows]
        starts = ops.pad(ops.cumulative(self.starts[rows + 1] - firsts, "sum", 0), (1, 0), 0)
        count = int(starts[-1])
        places = counting(starts, count) + (firsts - starts[:-1])[ops.csr_rows(starts, count)]
        return self._part(
            (len(rows), self.shape[1]), ops.take(self.values, places, 0, "clip"), starts, self.columns[places]
        )

    def _part(self, shape: tuple[int, ...], values: Any, starts: Any, columns: Any) -> Csr:
        part = Csr(shape, values, starts, columns)
        part.in_order = self.in_order
        return part


LAYOUTS: dict[str, Any] = {"csr": Csr, "row_sparse": Rows}


def layout_of(stype: str) -> Any:
    if stype not in LAYOUTS:
        raise ValueError(f"there is no sparse storage type {stype!r}; choose 'csr' or 'row_sparse'")
    return LAYOUTS[stype]


def converted(storage: Storage, stype: str) -> Any:
    """In another layout, without a dense array between."""
    if isinstance(storage, layout_of(stype)):
        return storage
    Csr.items_shape(storage.shape)
    width = storage.shape[1]
    if isinstance(storage, Csr):
        rows, places = unique(on_host(storage.rows()), return_inverse=True)
        block = Csr(
            (len(rows), width),
            storage.values,
            ops.searchsorted(places, counting(rows, len(rows) + 1), False),
            storage.columns,
        )
        return Rows(storage.shape, block.dense(), rows)
    stored = storage.ordered()
    block = Csr.from_dense(stored.values)
    return Csr.from_keys(storage.shape, stored.rows[block.rows()] * width + block.columns, block.values)
