"""Amends `multiprocessing`. A forked child would lack the engine's threads, and hang at its first array."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

_IN_PROCESS = {name: f"threading.{name}" for name in "BoundedSemaphore Condition Event Lock RLock Semaphore".split()}
_IN_PROCESS |= {"JoinableQueue": "queue.Queue", "Queue": "queue.Queue", "SimpleQueue": "queue.SimpleQueue"}


def _maker(module: str, name: str) -> Any:
    return lambda *args, **options: getattr(__import__(module), name)(*args, **options)


def refuse_start(process: object) -> NoReturn:
    raise RuntimeError("can't start a multiprocessing.Process: use a Pool, which runs in this process, or subprocess")


def amend(multiprocessing: Any) -> None:
    multiprocessing.process.BaseProcess.start = refuse_start
    # With one process a thread's locks and queues serve, and they need nothing that a browser lacks.
    for name, home in _IN_PROCESS.items():
        setattr(multiprocessing, name, _maker(*home.split(".")))
        setattr(multiprocessing.context.BaseContext, name, staticmethod(getattr(multiprocessing, name)))
