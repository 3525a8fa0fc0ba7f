"""Readers, which are functions that give an iterator of samples, and the ways to combine them. None starts a thread."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator

from _arrays.engine import Any
from _gradbook_unsupported import missing_from

__getattr__ = missing_from(__name__)


class ComposeNotAligned(ValueError):
    """Readers that are composed have different lengths."""


def batch(reader: Any, batch_size: int, drop_last: bool = False) -> Any:
    if batch_size < 1:
        raise ValueError(f"batch_size must be positive, not {batch_size}")
    return lambda: (
        list(each) for each in itertools.batched(reader(), int(batch_size)) if not drop_last or len(each) == batch_size
    )


def shuffle(reader: Any, buf_size: int) -> Any:
    def shuffled() -> Iterator[Any]:
        for samples in batch(reader, buf_size)():
            random.shuffle(samples)
            yield from samples

    return shuffled


def cache(reader: Any) -> Any:
    return tuple(reader()).__iter__


def map_readers(func: Any, *readers: Any) -> Any:
    return lambda: map(func, *(reader() for reader in readers))


def xmap_readers(mapper: Any, reader: Any, process_num: int, buffer_size: int, order: bool = False) -> Any:
    return map_readers(mapper, reader)


def buffered(reader: Any, size: int) -> Any:
    return lambda: iter(reader())


def firstn(reader: Any, n: int) -> Any:
    return lambda: itertools.islice(reader(), n)


def chain(*readers: Any) -> Any:
    return lambda: itertools.chain.from_iterable(reader() for reader in readers)


def multiprocess_reader(readers: Any, use_pipe: bool = True, queue_size: int = 1000) -> Any:
    return chain(*readers)


def compose(*readers: Any, check_alignment: bool = True) -> Any:
    """One flat tuple from a sample of each."""

    def composed() -> Iterator[tuple[Any, ...]]:
        for samples in itertools.zip_longest(*(reader() for reader in readers), fillvalue=ComposeNotAligned):
            if any(sample is ComposeNotAligned for sample in samples):
                if check_alignment:
                    raise ComposeNotAligned("the readers end at different times")
                return
            yield sum((sample if isinstance(sample, tuple) else (sample,) for sample in samples), ())

    return composed
