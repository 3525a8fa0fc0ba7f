"""Data sets: sequences of samples, which can be transformed, filtered and split."""

from __future__ import annotations

import os

from _arrays.engine import NUMPY
from mxnet._dialects import as_array
from mxnet.gluon.data._batches import rows_of
from mxnet.gluon.data.sampler import FilterSampler, Sampler, SequentialSampler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any


class Dataset:
    """The base class. A subclass defines `__getitem__` and `__len__`."""

    def __getitem__(self, idx: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define __getitem__")

    def __len__(self) -> int:
        raise NotImplementedError(f"{type(self).__name__} must define __len__")

    def _batch(self, indices: Sequence[int]) -> Any:
        """What `default_batchify_fn` would make of these items, or None if it must be made item by item."""

    def _expect(self, indices: Sequence[int]) -> bool:
        """Begin to load items that are about to be read, or with none stop. Tell whether that is of any use."""
        return False

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        # A subclass that changes the items must not inherit a shortcut past them.
        if "_batch" not in vars(cls):
            owner = next(base for base in cls.__mro__ if "_batch" in vars(base))
            if cls.__getitem__ is not vars(owner).get("__getitem__"):
                cls._batch = Dataset._batch  # type: ignore[method-assign]

    def filter(self, fn: Callable[[Any], object]) -> Dataset:
        """The items for which `fn` is true."""
        return _Subset(self, FilterSampler(fn, self))

    def shard(self, num_shards: int, index: int) -> Dataset:
        """One of `num_shards` runs, whose lengths differ by at most one."""
        if not 0 <= index < num_shards:
            raise AssertionError(f"there is no shard {index} among {num_shards}")
        each, spare = divmod(len(self), num_shards)
        return _Subset(self, SequentialSampler(each + (index < spare), each * index + min(index, spare)))

    def take(self, count: int | None) -> Dataset:
        """The first `count` items, or all if there are fewer."""
        return _Subset(self, range(len(self) if count is None else min(count, len(self))))

    def sample(self, sampler: Sampler) -> Dataset:
        """The items that `sampler` gives now."""
        if not isinstance(sampler, Sampler):
            raise TypeError(f"expected a Sampler, not {type(sampler).__name__}")
        return _Subset(self, sampler)

    def transform(self, fn: Callable[..., Any], lazy: bool = True) -> Dataset:
        """`fn` of each item, whose parts are its arguments: whenever it is read, or unless `lazy` once and now."""
        return _Transformed(self, fn, False)._computed_unless(lazy)

    def transform_first(self, fn: Callable[[Any], Any], lazy: bool = True) -> Dataset:
        """As `transform`, for only the first part of each item."""
        return _Transformed(self, fn, True)._computed_unless(lazy)


class SimpleDataset(Dataset):
    """Any sequence as a data set."""

    def __init__(self, data: Any) -> None:
        self._data = data

    def __len__(self) -> int:
        return len(self._data)

    def __getitem__(self, idx: Any) -> Any:
        return self._data[idx]


class ArrayDataset(Dataset):
    """Arrays, lists or data sets of one length, side by side. An item has one row of each."""

    def __init__(self, *args: Any) -> None:
        lengths = [len(column) for column in args]
        if len(set(lengths)) != 1:
            raise AssertionError(f"ArrayDataset needs one or more arrays of one length, not of lengths {lengths}")
        self._length = lengths[0]
        # The items of a vector are numbers, as NumPy gives them.
        is_vector = [getattr(column, "_device", -1) >= 0 and column.ndim == 1 for column in args]
        self._data = [as_array(column, NUMPY) if flat else column for column, flat in zip(args, is_vector, strict=True)]

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, idx: Any) -> Any:
        if len(self._data) == 1:
            return self._data[0][idx]
        return tuple(column[idx] for column in self._data)

    def _batch(self, indices: Sequence[int]) -> Any:
        if not any(hasattr(column, "_device") for column in self._data):
            return None
        batches = rows_of(self._data, indices)
        return batches if len(batches) > 1 else batches[0]


class _Subset(Dataset):
    def __init__(self, whole: Dataset, indices: Iterable[int]) -> None:
        self._whole, self._indices = whole, list(indices)

    def __len__(self) -> int:
        return len(self._indices)

    def __getitem__(self, idx: Any) -> Any:
        return self._whole[self._indices[idx]]

    def _batch(self, indices: Sequence[int]) -> Any:
        return self._whole._batch(list(map(self._indices.__getitem__, indices)))

    def _expect(self, indices: Sequence[int]) -> bool:
        return self._whole._expect([self._indices[at] for at in indices if 0 <= at < len(self._indices)])


class _Transformed(Dataset):
    def __init__(self, data: Dataset, fn: Callable[..., Any], only_first: bool) -> None:
        self._data, self._fn, self._only_first = data, fn, only_first

    def _computed_unless(self, lazy: bool) -> Dataset:
        return self if lazy else SimpleDataset([self[index] for index in range(len(self))])

    def __len__(self) -> int:
        return len(self._data)

    def __getitem__(self, idx: Any) -> Any:
        item = self._data[idx]
        if not isinstance(item, tuple):
            return self._fn(item)
        if self._only_first and len(item) > 1:
            return self._fn(item[0]), *item[1:]
        return self._fn(*item)

    def _expect(self, indices: Sequence[int]) -> bool:
        return self._data._expect(indices)

    def _batch(self, indices: Sequence[int]) -> Any:
        takes_batches = getattr(self._fn, "_takes_batches", None)
        batch = self._data._batch(indices) if takes_batches and takes_batches() else None
        first, *rest = batch if isinstance(batch, list) else [batch]
        # The transforms tell a batch from a picture by its four axes.
        if getattr(first, "ndim", 0) != 4 or (rest and not self._only_first):
            return None
        return [self._fn(first), *rest] if rest else self._fn(first)


class RecordFileDataset(Dataset):
    """The records, as bytes, of a RecordIO file that has an `.idx` file beside it."""

    def __init__(self, filename: Any) -> None:
        from mxnet.recordio import MXIndexedRecordIO

        self.filename, self.idx_file = filename, os.path.splitext(filename)[0] + ".idx"
        self._record = MXIndexedRecordIO(self.idx_file, filename, "r")

    def __len__(self) -> int:
        return len(self._record.keys)

    def __getitem__(self, idx: Any) -> Any:
        return self._record.read_idx(self._record.keys[idx])
