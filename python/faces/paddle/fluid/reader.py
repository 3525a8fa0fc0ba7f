"""DataLoader and PyReader. Batches are made when they are asked for, so capacities and buffers are only hints."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from _arrays.engine import Any
from _gradbook_unsupported import Subset, missing_from

from ..reader import batch
from ._values import from_host, modes
from .core import EOFException, LoDTensor
from .data_feeder import DataFeeder
from .dygraph.base import to_variable
from .framework import default_main_program

__getattr__ = missing_from(__name__)


class PyReader(Subset):
    """One that is not iterable feeds its program by itself, from `start` until it raises EOFException."""

    def __init__(
        self,
        feed_list: Any = None,
        capacity: int | None = None,
        use_double_buffer: bool = True,
        iterable: bool = True,
        return_list: bool = False,
    ) -> None:
        self._feed_list, self._return_list, self.iterable = feed_list, return_list, iterable
        self._source: Any = None
        self._started: Any = None
        if not iterable:
            default_main_program()._readers.append(self)

    def set_batch_generator(self, reader: Any, places: Any = None) -> PyReader:
        """Batches go to the place of the executor that runs them."""
        self._source = reader
        return self

    def set_sample_list_generator(self, reader: Any, places: Any = None) -> PyReader:
        def columns(samples: Any) -> Any:
            if self._feed_list is None:
                return [np.array(column) for column in zip(*samples, strict=True)]
            return DataFeeder(self._feed_list, modes.place).feed(samples).values()

        return self.set_batch_generator(lambda: map(columns, reader()))

    def set_sample_generator(
        self, reader: Any, batch_size: int, drop_last: bool = True, places: Any = None
    ) -> PyReader:
        return self.set_sample_list_generator(batch(reader, batch_size, drop_last))

    decorate_batch_generator = decorate_tensor_provider = set_batch_generator
    decorate_sample_list_generator = decorate_paddle_reader = set_sample_list_generator
    decorate_sample_generator = set_sample_generator

    def _batches(self) -> Iterator[list[LoDTensor]]:
        if self._source is None:
            raise AssertionError("this loader has not been given a generator")
        for fields in self._source():
            fields = [fields] if isinstance(fields, np.ndarray) else fields
            yield [
                each if isinstance(each, LoDTensor) else LoDTensor._of(from_host(each, modes.place)) for each in fields
            ]

    def _named(self, tensors: list[LoDTensor]) -> dict[str, LoDTensor]:
        return {variable.name: tensor for variable, tensor in zip(self._feed_list, tensors, strict=True)}

    def __iter__(self) -> Iterator[Any]:
        for tensors in self._batches():
            yield (
                list(map(to_variable, tensors))
                if modes.eager
                else [tensors if self._return_list else self._named(tensors)]
            )

    def __call__(self) -> PyReader:
        return self

    def start(self) -> None:
        self._started = self._batches()

    def reset(self) -> None:
        self._started = None

    def _next_feed(self, feed: dict[str, Any]) -> dict[str, Any]:
        if self._started is None or all(variable.name in feed for variable in self._feed_list):
            return feed
        if (tensors := next(self._started, None)) is None:
            raise EOFException("there is no next batch")
        return self._named(tensors) | feed


class DataLoader(PyReader):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        raise NotImplementedError("gradbook supports DataLoader.from_generator only")

    @staticmethod
    def from_generator(
        feed_list: Any = None,
        capacity: int | None = None,
        use_double_buffer: bool = True,
        iterable: bool = True,
        return_list: bool = False,
        use_multiprocess: bool = False,
        drop_last: bool = True,
    ) -> PyReader:
        """With one device, no batch is ever left over for `drop_last` to drop."""
        return PyReader(feed_list, capacity, use_double_buffer, iterable, return_list)
