"""Times the engine's kernels. It prints a table, and writes a trace that Chrome's tools open."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from _arrays.engine import Any
from _arrays.saving import write_file
from _gradbook_unsupported import choice, missing_from
from gradbook._timeline import Timeline

__getattr__ = missing_from(__name__)

_timeline = Timeline()
_ORDERS = {None: "total", "default": "total", "calls": "count", "ave": "avg"} | {
    key: key for key in ("total", "max", "min")
}


def start_profiler(state: str, tracer_option: str = "Default") -> None:
    """Whatever the state and the option, it times every kernel on every device."""
    choice("state", state, ("CPU", "GPU", "All"))
    choice("tracer_option", tracer_option, ("Default", "OpDetail", "AllOpDetail"))
    _timeline.listen(True)


def reset_profiler() -> None:
    _timeline.catch_up()
    _timeline.events.clear()


def _show(table: str) -> None:
    """Programs silence Paddle's table by redirecting descriptor 1, which `print` does not pass through in a browser."""
    if "_gradbook_sandbox" in sys.modules and sys.stdout is sys.__stdout__:
        os.write(1, f"{table}\n".encode())
    else:
        print(table, flush=True)


def stop_profiler(sorted_key: str | None = None, profile_path: Any = "/tmp/profile") -> None:
    order = _ORDERS[choice("sorted_key", sorted_key, _ORDERS)]
    if _timeline.is_listening:
        _timeline.listen(False)
        _show(_timeline.table(order))
        trace = json.dumps({"traceEvents": _timeline.trace()})
        _timeline.events.clear()
        os.makedirs(os.path.dirname(profile_path) or ".", exist_ok=True)
        write_file(profile_path, trace.encode())


@contextmanager
def profiler(
    state: str, sorted_key: Any = None, profile_path: Any = "/tmp/profile", tracer_option: str = "Default"
) -> Iterator[None]:
    choice("sorted_key", sorted_key, _ORDERS)
    start_profiler(state, tracer_option)
    try:
        yield
    finally:
        stop_profiler(sorted_key, profile_path)
