"""Reads a data set in batches."""

from __future__ import annotations

from itertools import islice

from mxnet.gluon.data._batches import default_batchify_fn
from mxnet.gluon.data.dataset import Dataset
from mxnet.gluon.data.sampler import BatchSampler, RandomSampler, SequentialSampler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

default_mp_batchify_fn = default_batchify_fn


class DataLoader:
    """Iterates over batches, which `batchify_fn` makes from lists of items; by default it stacks them.

    Array data sets and the built-in transforms give a whole batch at a time, and picture files are decoded a batch
    ahead, on all cores. The arguments from `num_workers` on tune MXNet's worker processes, and change nothing here.
    """

    def __init__(
        self,
        dataset: Any,
        batch_size: int | None = None,
        shuffle: bool = False,
        sampler: Any = None,
        last_batch: str | None = None,
        batch_sampler: Any = None,
        batchify_fn: Callable[[list[Any]], Any] | None = None,
        num_workers: int = 0,
        pin_memory: bool = False,
        pin_device_id: int = 0,
        prefetch: int | None = None,
        thread_pool: bool = False,
        timeout: float = 120,
        auto_reload: bool = False,
    ) -> None:
        if batch_sampler is not None:
            if shuffle or (batch_size, sampler, last_batch) != (None, None, None):
                raise ValueError("with a batch_sampler, give none of batch_size, shuffle, sampler and last_batch")
        elif batch_size is None:
            raise ValueError("DataLoader needs a batch_size or a batch_sampler")
        elif sampler is not None and shuffle:
            raise ValueError("with a sampler, do not give shuffle")
        else:
            if sampler is None:
                sampler = (RandomSampler if shuffle else SequentialSampler)(len(dataset))
            batch_sampler = BatchSampler(sampler, batch_size, last_batch or "keep")
        self._dataset, self._batch_sampler = dataset, batch_sampler
        self._batchify_fn = batchify_fn or default_batchify_fn

    def __iter__(self) -> Iterator[Any]:
        dataset, batchify = self._dataset, self._batchify_fn
        is_whole = isinstance(dataset, Dataset) and batchify is default_batchify_fn
        for indices in self._announced():
            if is_whole and type(indices) is list and indices and type(indices[0]) is int:
                batch = dataset._batch(indices)
                if batch is not None:
                    yield batch
                    continue
                is_whole = False
            yield batchify([dataset[index] for index in indices])

    def _announced(self) -> Iterator[Any]:
        """The batches' indices. A data set that can load ahead is told of each batch while the one before is in use."""

        def announce(indices: Any) -> bool:
            is_plain = type(indices) is list and indices and type(indices[0]) is int
            return bool(is_plain and isinstance(self._dataset, Dataset) and self._dataset._expect(indices))

        batches = iter(self._batch_sampler)
        for indices in islice(batches, 1):
            if not announce(indices):
                yield indices
                break
            try:
                for following in batches:
                    announce(following)
                    yield indices
                    indices = following
                yield indices
            finally:
                # The data set may be changed before it is read again.
                self._dataset._expect([])
        yield from batches

    def __len__(self) -> int:
        return len(self._batch_sampler)

    def refresh(self) -> None:
        """There are no workers to restart."""

    def clean(self) -> None:
        """There are no workers to release."""
