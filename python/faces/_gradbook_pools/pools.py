"""Stands for `multiprocessing.pool`."""

from __future__ import annotations

import itertools

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    type Function = Callable[..., Any]

__all__ = ["ApplyResult", "AsyncResult", "IMapIterator", "MapResult", "Pool", "ThreadPool"]


class AsyncResult:
    """Always ready, so no timeout can pass."""

    def __init__(self, task: Function, callback: Function | None = None, error_callback: Function | None = None):
        self._error: Exception | None = None
        try:
            self._value = task()
        except Exception as error:
            self._error = error
            if error_callback:
                error_callback(error)
        else:
            if callback:
                callback(self._value)

    def ready(self) -> bool:
        return True

    def successful(self) -> bool:
        return self._error is None

    def wait(self, timeout: float | None = None) -> None:
        """The task has ended."""

    def get(self, timeout: float | None = None) -> Any:
        if self._error is not None:
            raise self._error
        return self._value


ApplyResult = MapResult = AsyncResult


class IMapIterator:
    """Runs each task when its result is asked for, so that a progress bar around it moves."""

    def __init__(self, function: Function, items: Iterable[Any]) -> None:
        self._function, self._items = function, iter(items)
        self._finished: list[AsyncResult] = []

    def __iter__(self) -> IMapIterator:
        return self

    def next(self, timeout: float | None = None) -> Any:
        return self._finished.pop().get() if self._finished else self._function(next(self._items))

    __next__ = next

    def _finish(self) -> None:
        self._finished[:0] = [AsyncResult(lambda item=item: self._function(item)) for item in self._items][::-1]


class Pool:
    def __init__(
        self,
        processes: int | None = None,
        initializer: Function | None = None,
        initargs: Iterable[Any] = (),
        maxtasksperchild: int | None = None,
        context: object = None,
    ) -> None:
        if processes is not None and processes < 1:
            raise ValueError("Number of processes must be at least 1")
        self._processes = processes or 1
        self._is_running = True
        self._iterators: list[IMapIterator] = []
        if initializer is not None:
            initializer(*initargs)

    def __enter__(self) -> Pool:
        self._check_running()
        return self

    def __exit__(self, *exception: object) -> None:
        self.terminate()

    def close(self) -> None:
        self._is_running = False

    def terminate(self) -> None:
        self._is_running, self._iterators = False, []

    def join(self) -> None:
        if self._is_running:
            raise ValueError("Pool is still running")
        while self._iterators:
            self._iterators.pop(0)._finish()

    def _check_running(self) -> None:
        if not self._is_running:
            raise ValueError("Pool not running")

    def apply(self, func: Function, args: Iterable[Any] = (), kwds: Any = None) -> Any:
        return self.apply_async(func, args, kwds).get()

    def apply_async(
        self,
        func: Function,
        args: Iterable[Any] = (),
        kwds: Any = None,
        callback: Function | None = None,
        error_callback: Function | None = None,
    ) -> AsyncResult:
        self._check_running()
        return AsyncResult(lambda: func(*args, **(kwds or {})), callback, error_callback)

    def map(self, func: Function, iterable: Iterable[Any], chunksize: int | None = None) -> list[Any]:
        return self.map_async(func, iterable).get()

    def map_async(
        self,
        func: Function,
        iterable: Iterable[Any],
        chunksize: int | None = None,
        callback: Function | None = None,
        error_callback: Function | None = None,
    ) -> AsyncResult:
        return self.starmap_async(func, zip(iterable), chunksize, callback, error_callback)

    def starmap(self, func: Function, iterable: Iterable[Any], chunksize: int | None = None) -> list[Any]:
        return self.starmap_async(func, iterable).get()

    def starmap_async(
        self,
        func: Function,
        iterable: Iterable[Any],
        chunksize: int | None = None,
        callback: Function | None = None,
        error_callback: Function | None = None,
    ) -> AsyncResult:
        return self.apply_async(list, [itertools.starmap(func, iterable)], None, callback, error_callback)

    def imap(self, func: Function, iterable: Iterable[Any], chunksize: int = 1) -> IMapIterator:
        self._check_running()
        self._iterators.append(IMapIterator(func, iterable))
        return self._iterators[-1]

    imap_unordered = imap


class ThreadPool(Pool):
    """The same: neither kind copies its arguments."""
