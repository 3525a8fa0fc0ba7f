"""Stands for `concurrent.futures.thread` and `concurrent.futures.process`."""

from __future__ import annotations

from concurrent.futures._base import BrokenExecutor, Executor, Future

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["BrokenProcessPool", "BrokenThreadPool", "ProcessPoolExecutor", "ThreadPoolExecutor"]


class BrokenThreadPool(BrokenExecutor):
    """The initializer failed."""


class BrokenProcessPool(BrokenExecutor):
    """The initializer failed."""


class _ImmediateExecutor(Executor):
    _broken: type[BrokenExecutor]

    def __init__(self, max_workers: int | None, initializer: Any, initargs: tuple[Any, ...]) -> None:
        if max_workers is not None and max_workers <= 0:
            raise ValueError("max_workers must be greater than 0")
        if initializer is not None and not callable(initializer):
            raise TypeError("initializer must be a callable")
        self._max_workers = max_workers or 1
        self._initializer, self._initargs = initializer, initargs
        self._is_shut_down = False

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        if self._is_shut_down:
            raise RuntimeError("cannot schedule new futures after shutdown")
        if self._initializer is not None:
            try:
                self._initializer(*self._initargs)
            except Exception as error:
                raise self._broken("the initializer failed") from error
            self._initializer = None
        future: Future[Any] = Future()
        future.set_running_or_notify_cancel()
        try:
            future.set_result(fn(*args, **kwargs))
        except (Exception, SystemExit) as error:
            future.set_exception(error)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Every task has ended, so there is nothing to wait for or cancel."""
        self._is_shut_down = True


class ThreadPoolExecutor(_ImmediateExecutor):
    _broken = BrokenThreadPool

    def __init__(
        self, max_workers: int | None = None, thread_name_prefix: str = "", initializer: Any = None, initargs: Any = ()
    ) -> None:
        super().__init__(max_workers, initializer, initargs)


class ProcessPoolExecutor(_ImmediateExecutor):
    _broken = BrokenProcessPool

    def __init__(
        self,
        max_workers: int | None = None,
        mp_context: object = None,
        initializer: Any = None,
        initargs: Any = (),
        *,
        max_tasks_per_child: int | None = None,
    ) -> None:
        super().__init__(max_workers, initializer, initargs)
