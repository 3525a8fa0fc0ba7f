"""Runs the user's code, and turns what it raises into an error output and an exit status."""

from __future__ import annotations

import sys

import _gradbook_host
import _gradbook_system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from traceback import FrameSummary, TracebackException
    from types import TracebackType

HIDDEN_FILES = ("<runner>/", "<gradbook>/", "_frozen_importlib", "<frozen importlib")
TIMING_FILE = "<runner>/_gradbook_runner/timing.py"
INTERRUPTED = 130
MEMORY_ADVICE = (
    "A browser gives Python 4 GiB, and one array or string at most 2 GiB. Use a smaller batch or fewer examples, "
    "`del` what you no longer need, restart the kernel, or run the notebook natively with `gradbook notebook`."
)


def run_guarded(action: Callable[[], object]) -> int | None:
    """Run a cell or script and the work that follows it. Give an exit status if it raised anything."""
    statuses = []
    for step in (action, run_callbacks, _gradbook_system.flush_engine):
        try:
            step()
        except BaseException as error:
            statuses.append(report(error))
    # A failure after `sys.exit(0)` is still a failure.
    return next(filter(None, statuses), 0) if statuses else None


def run_callbacks() -> None:
    for callback in list(_gradbook_host.after_cell_callbacks):
        callback()


def report(error: BaseException) -> int:
    if isinstance(error, SystemExit):
        return report_exit(error)
    if isinstance(error, MemoryError) and sys.platform == "wasi":
        error.args = (f"{str(error).removesuffix(MEMORY_ADVICE).rstrip('. ') or 'out of memory'}. {MEMORY_ADVICE}",)
    sys.last_exc = sys.last_value = error  # type: ignore[attr-defined, unused-ignore]
    sys.last_type, sys.last_traceback = type(error), error.__traceback__
    hook = excepthook if _gradbook_host.in_notebook else sys.excepthook
    try:
        hook(type(error), error, error.__traceback__)
    except SystemExit as request:
        return report_exit(request)
    except Exception as hook_error:
        excepthook(type(hook_error), hook_error, hook_error.__traceback__)
    return INTERRUPTED if isinstance(error, KeyboardInterrupt) else 1


def report_exit(request: SystemExit) -> int:
    code = 0 if request.code is None else request.code
    if _gradbook_host.in_notebook and code != 0:
        _gradbook_system.publish_error("SystemExit", str(code), f"SystemExit: {code}")
    elif not isinstance(code, int):
        print(code, file=sys.stderr)
    # Only the low byte reaches a parent process.
    return code & 0xFF if isinstance(code, int) else 1


def excepthook(kind: type[BaseException], error: BaseException, frames: TracebackType | None) -> None:
    """Publish an exception as an error output."""
    import traceback  # Slow to import, and most programs never need it.

    summary = traceback.TracebackException(kind, error, frames, compact=True)
    hide_engine_frames(summary)
    _gradbook_system.publish_error(kind.__name__, str(summary), "".join(summary.format()))


def hide_engine_frames(root: TracebackException) -> None:
    pending = [root]
    while pending:
        summary = pending.pop()
        summary.stack[:] = users_frames(summary.stack)
        pending += filter(None, (summary.__cause__, summary.__context__, *(summary.exceptions or ())))


def users_frames(stack: list[FrameSummary]) -> list[FrameSummary]:
    shown: list[FrameSummary] = []
    magic = None
    for frame in stack:
        if frame.filename == TIMING_FILE and shown:
            # A magic's line was compiled in another form, so its columns would underline the wrong text.
            magic = shown[-1]
            magic.colno = magic.end_colno = None
        elif not frame.filename.startswith(HIDDEN_FILES):
            if magic and frame.filename == magic.filename:  # The timed code's frame stands for the magic's.
                shown.pop()
                frame.name, frame.colno, frame.end_colno = magic.name, None, None
            magic = None
            shown.append(frame)
    return shown
