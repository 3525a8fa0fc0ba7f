"""Batches, their descriptions, and the iterators that others are built on."""

from __future__ import annotations

from collections import namedtuple

import numpy
from _arrays.engine import NUMPY, ops
from mxnet.base import MXNetError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self


class DataDesc(namedtuple("DataDesc", ["name", "shape"])):
    """The name and shape of an input, with its `dtype` and `layout`."""

    dtype: Any
    layout: str | None

    def __new__(cls, name: str, shape: Any, dtype: Any = numpy.float32, layout: str | None = "NCHW") -> Self:
        description = super().__new__(cls, name, shape)
        description.dtype, description.layout = dtype, layout
        return description

    def __repr__(self) -> str:
        return f"DataDesc[{self.name},{self.shape},{self.dtype},{self.layout}]"

    @staticmethod
    def get_batch_axis(layout: str | None) -> int:
        """Where N is in the layout, or -1."""
        return 0 if layout is None else layout.find("N")

    @staticmethod
    def get_list(shapes: Any, types: Any) -> list[DataDesc]:
        """Descriptions from pairs of name and shape, and any pairs of name and dtype."""
        return [DataDesc(name, shape, numpy.float32 if types is None else dict(types)[name]) for name, shape in shapes]


class DataBatch:
    """Lists of data and label arrays, whose last `pad` rows only fill the batch."""

    def __init__(
        self,
        data: Any,
        label: Any = None,
        pad: int | None = None,
        index: Any = None,
        bucket_key: Any = None,
        provide_data: Any = None,
        provide_label: Any = None,
    ) -> None:
        if not all(arrays is None or isinstance(arrays, (list, tuple)) for arrays in (data, label)):
            raise AssertionError("a batch's data and label must be lists of arrays")
        self.data, self.label, self.pad, self.index = data, label, pad, index
        self.bucket_key, self.provide_data, self.provide_label = bucket_key, provide_data, provide_label

    def __str__(self) -> str:
        data, label = ([array.shape for array in arrays] if arrays else None for arrays in (self.data, self.label))
        return f"{type(self).__name__}: data shapes: {data} label shapes: {label}"


class DataIter:
    """The base class. A subclass defines `next`, or else `iter_next` and the `get` methods."""

    def __init__(self, batch_size: int = 0) -> None:
        self.batch_size = batch_size

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> DataBatch:
        return self.next()

    def reset(self) -> None:
        """Start the next epoch."""

    def next(self) -> DataBatch:
        if not self.iter_next():
            raise StopIteration
        return DataBatch(self.getdata(), self.getlabel(), self.getpad(), self.getindex())

    def iter_next(self) -> Any:
        """Move to the next batch, and tell whether there is one."""

    def getdata(self) -> Any:
        """The present batch's data."""

    def getlabel(self) -> Any:
        """The present batch's labels."""

    def getindex(self) -> Any:
        """The present batch's positions, if they are known."""

    def getpad(self) -> Any:
        """How many of the present batch's rows are filling."""


class _Holding(DataIter):
    """An iterator that makes each batch whole, in `_advance`."""

    current_batch: Any = None

    def _advance(self) -> DataBatch | None:
        raise NotImplementedError

    def iter_next(self) -> bool:
        self.current_batch = self._advance()
        return self.current_batch is not None

    def getdata(self) -> Any:
        return self.current_batch.data

    def getlabel(self) -> Any:
        return self.current_batch.label

    def getindex(self) -> Any:
        return self.current_batch.index

    def getpad(self) -> Any:
        return self.current_batch.pad


class BuiltInIter(_Holding):
    """The ways of MXNet's readers of files, which have one array of data and one of labels."""

    def next(self) -> DataBatch:
        if not self.iter_next():
            raise StopIteration
        return self.current_batch

    def getdata(self) -> Any:
        return self.current_batch.data[0]

    def getlabel(self) -> Any:
        return self.current_batch.label[0]

    def _part(self, count: int, num_parts: int, part_index: int) -> slice:
        if not 0 <= part_index < num_parts:
            raise MXNetError(f"{type(self).__name__}: there is no part {part_index} of {num_parts}")
        return slice(count * part_index // num_parts, count * (part_index + 1) // num_parts)


class IndexedIter(_Holding):
    """Batches of `count` rows. A last, short one is filled from the start (`pad`), left out (`discard`), or put before
    the next epoch (`roll_over`).
    """

    # Whether the next epoch starts after the rows that filled the last batch.
    _goes_round = False

    def __init__(self, count: int, batch_size: int, shuffle: bool, last_batch_handle: str) -> None:
        if last_batch_handle not in ("pad", "discard", "roll_over"):
            raise ValueError(f"last_batch_handle must be 'pad', 'discard' or 'roll_over', not {last_batch_handle!r}")
        if batch_size < 1:
            raise ValueError(f"batch_size must be at least 1, not {batch_size}")
        super().__init__(batch_size)
        self.num_data, self.shuffle, self.last_batch_handle = count, shuffle, last_batch_handle
        self.hard_reset()

    def _arrays(self, rows: list[int]) -> tuple[list[Any], list[Any]]:
        """The data and the labels of these rows."""
        raise NotImplementedError

    def _shuffled(self) -> list[int]:
        return ops.permutation(self.num_data, None, dialect=NUMPY).tolist()

    def hard_reset(self) -> None:
        """Start again, with nothing carried over."""
        self._left_over: list[int] = []
        self._used = 0
        self.reset()

    def reset(self) -> None:
        self._order = self._shuffled() if self.shuffle else list(range(self.num_data))
        self._queue, self._cursor, self._carried = self._left_over + self._order[self._used :], 0, len(self._left_over)
        self._left_over, self._used = [], 0

    def _advance(self) -> DataBatch | None:
        rows = self._queue[self._cursor : self._cursor + self.batch_size]
        # MXNet reports the rows that were rolled over as the first batch's padding.
        pad, self._carried = self.batch_size - len(rows) or self._carried, 0
        self._cursor += self.batch_size
        if len(rows) < self.batch_size:
            if rows and self.last_batch_handle == "roll_over":
                self._left_over = rows
            if not rows or self.last_batch_handle != "pad":
                return None
            rows += [self._order[at % self.num_data] for at in range(pad)]
            self._used = pad % self.num_data if self._goes_round else 0
        data, label = self._arrays(rows)
        return DataBatch(data, label, pad)


class ResizeIter(_Holding):
    """Makes each epoch `size` batches long, restarting `data_iter` as needed, and with `reset_internal` each epoch."""

    def __init__(self, data_iter: Any, size: int, reset_internal: bool = True) -> None:
        super().__init__(data_iter.batch_size)
        self.data_iter, self.size, self.reset_internal, self.cur = data_iter, size, reset_internal, 0
        self.provide_data, self.provide_label = data_iter.provide_data, data_iter.provide_label

    def reset(self) -> None:
        self.cur = 0
        if self.reset_internal:
            self.data_iter.reset()

    def _advance(self) -> DataBatch | None:
        if self.cur == self.size:
            return None
        self.cur += 1
        if (batch := next(self.data_iter, None)) is None:
            self.data_iter.reset()
        return batch or next(self.data_iter)


class PrefetchingIter(_Holding):
    """Joins the batches of one or more iterators, with a dict of new names for each."""

    def __init__(self, iters: Any, rename_data: Any = None, rename_label: Any = None) -> None:
        self.iters = iters if isinstance(iters, list) else [iters]
        self.provide_data, self.provide_label = (
            self._joined("provide_data", rename_data),
            self._joined("provide_label", rename_label),
        )
        super().__init__(self.provide_data[0][1][0])

    def _joined(self, attribute: str, renames: Any) -> list[DataDesc]:
        return [
            DataDesc(names[given[0]], given[1], getattr(given, "dtype", numpy.float32)) if names else given
            for source, names in zip(self.iters, renames or [None] * len(self.iters), strict=True)
            for given in getattr(source, attribute)
        ]

    def reset(self) -> None:
        for source in self.iters:
            source.reset()

    def _advance(self) -> DataBatch | None:
        batches = [batch for source in self.iters if (batch := next(source, None)) is not None]
        if not batches:
            return None
        if len(batches) < len(self.iters) or len({batch.pad for batch in batches}) > 1:
            raise AssertionError("the iterators differ in length")
        data, label = (
            [array for batch in batches for array in getattr(batch, part) or ()] for part in ("data", "label")
        )
        return DataBatch(data, label, batches[0].pad, batches[0].index)
