"""`_thread` for an interpreter with one thread: locks work, and starting a thread is an error.

The import system needs this module, so it imports nothing at its top, not even `__future__`.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

error = RuntimeError
TIMEOUT_MAX = float(2**31)
_IDENT = 1


def start_new_thread(*args: object, **kwargs: object) -> "NoReturn":
    raise RuntimeError("can't start new thread: gradbook's Python has one thread")


start_new = start_joinable_thread = start_new_thread


def get_ident() -> int:
    return _IDENT


get_native_id = _get_main_thread_ident = get_ident


def _is_main_interpreter() -> bool:
    return True


def daemon_threads_allowed() -> bool:
    return True


def _count() -> int:
    return 0


def _shutdown() -> None:
    """There is no other thread to wait for."""


def stack_size(size: int = 0) -> int:
    if size:
        raise RuntimeError("setting the stack size of threads is not supported")
    return 0


def exit() -> "NoReturn":
    raise SystemExit


def interrupt_main() -> "NoReturn":
    raise KeyboardInterrupt


class LockType:
    def __init__(self) -> None:
        self._held = False

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if not self._held:
            self._held = True
            return True
        if blocking and timeout < 0:
            raise RuntimeError("deadlock: waiting for a lock that no other thread can release")
        if blocking:
            import time

            time.sleep(timeout)
        return False

    __enter__ = acquire

    def release(self) -> None:
        if not self._held:
            raise RuntimeError("release unlocked lock")
        self._held = False

    def __exit__(self, *exception: object) -> None:
        self.release()

    def locked(self) -> bool:
        return self._held

    def _at_fork_reinit(self) -> None:
        self._held = False


allocate_lock = lock = LockType


class RLock:
    def __init__(self) -> None:
        self._depth = 0

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        self._depth += 1
        return True

    __enter__ = acquire

    def release(self) -> None:
        if not self._depth:
            raise RuntimeError("cannot release un-acquired lock")
        self._depth -= 1

    def __exit__(self, *exception: object) -> None:
        self.release()

    def locked(self) -> bool:
        return self._depth > 0

    # The rest is for `threading.Condition` and `os.fork`.
    _is_owned = locked

    def _release_save(self) -> int:
        depth, self._depth = self._depth, 0
        return depth

    def _acquire_restore(self, depth: int) -> None:
        self._depth = depth

    def _at_fork_reinit(self) -> None:
        self._depth = 0


class _ThreadHandle:
    def __init__(self, ident: int = 0) -> None:
        self.ident = ident
        self._done = False

    def is_done(self) -> bool:
        return self._done

    def _set_done(self) -> None:
        self._done = True

    def join(self, timeout: float | None = None) -> "NoReturn":
        raise RuntimeError("cannot join current thread")


_make_thread_handle = _ThreadHandle


class _local:
    """With one thread, thread-local attributes are ordinary ones."""
