"""The times of kernels and of a program's own tasks, as a table or as a Chrome trace."""

from __future__ import annotations

import json
import time

from _arrays.engine import Any
from _arrays.saving import write_file
from _gradbook_unsupported import choice, missing_from
from gradbook._timeline import Timeline

__getattr__ = missing_from(__name__)

_timeline = Timeline()
# Counters' values and markers, in the trace's format.
_instants: list[dict[str, Any]] = []
_settings: dict[str, Any] = {"filename": "profile.json", "continuous_dump": False, "is_running": False}


def set_config(
    *,
    filename: Any = "profile.json",
    profile_all: bool = False,
    profile_symbolic: bool = True,
    profile_imperative: bool = True,
    profile_memory: bool = True,
    profile_api: bool = True,
    continuous_dump: bool = False,
    dump_period: float = 1,
    aggregate_stats: bool = True,
    profile_process: str = "worker",
) -> None:
    """Name the trace's file. With `continuous_dump`, stopping writes it.

    The other switches are hints for saving time: symbols and arrays run the same kernels, and all are timed.
    """
    choice("profile_process", profile_process, ["worker"])
    _settings.update(filename=filename, continuous_dump=continuous_dump)


def set_state(state: str = "stop", profile_process: str = "worker") -> None:
    """`run` or `stop`."""
    choice("profile_process", profile_process, ["worker"])
    _settings["is_running"] = choice("state", state, ("run", "stop")) == "run"
    _timeline.listen(_settings["is_running"])
    if state == "stop" and _settings["continuous_dump"]:
        dump(False)


def pause(profile_process: str = "worker") -> None:
    choice("profile_process", profile_process, ["worker"])
    _timeline.listen(False)


def resume(profile_process: str = "worker") -> None:
    choice("profile_process", profile_process, ["worker"])
    _timeline.listen(_settings["is_running"])


def dump(finished: bool = True, profile_process: str = "worker") -> None:
    """Write the trace, and with `finished` stop."""
    choice("profile_process", profile_process, ["worker"])
    _settings["is_running"] &= not finished
    _timeline.listen(_timeline.is_listening and not finished)
    trace = {"traceEvents": _timeline.trace() + _instants, "displayTimeUnit": "ms"}
    write_file(_settings["filename"], json.dumps(trace).encode())


def dumps(reset: bool = False, format: str = "table", sort_by: str = "total", ascending: bool = False) -> str:
    """The count and times of each kernel and task, as a `table` or as `json`. `reset` then forgets them."""
    choice("sort_by", sort_by, ("total", "avg", "min", "max", "count"))
    _timeline.catch_up()
    if choice("format", format, ("table", "json")) == "table":
        text = _timeline.table(sort_by, ascending)
    else:
        text = json.dumps({"Time": _timeline.totals(sort_by, ascending), "Memory": {}, "Unit": {"Time": "ms"}})
    if reset:
        _timeline.events.clear()
        _instants.clear()
    return text


def _note(domain: Any, name: str, **fields: Any) -> None:
    if _timeline.is_listening:
        _instants.append(
            {"name": name, "cat": str(domain), "ts": time.perf_counter() * 1e6, "pid": 0, "tid": 0, **fields}
        )


class _Named:
    def __init__(self, domain: Any, name: str) -> None:
        self.domain, self.name = domain, name

    def __str__(self) -> str:
        return self.name


class Task(_Named):
    """A stretch of the program, from `start` to `stop`, with the work that it records."""

    _start: float | None = None

    def start(self) -> None:
        _timeline.catch_up()
        self._start = time.perf_counter()

    def stop(self) -> None:
        if self._start is None:
            raise RuntimeError(f"{self.name} has not been started")
        _timeline.catch_up()
        if _timeline.is_listening:
            _timeline.events.append((str(self.domain), self.name, self._start, time.perf_counter() - self._start))
        self._start = None


class Frame(Task):
    """A task that recurs."""


class Event(Task):
    """A task of no domain."""

    def __init__(self, name: str) -> None:
        super().__init__("event", name)


class Counter(_Named):
    """A number whose changes the trace shows."""

    def __init__(self, domain: Domain, name: str, value: int | None = None) -> None:
        super().__init__(domain, name)
        self.set_value(value or 0)

    def set_value(self, value: int) -> None:
        self._value = value
        _note(self.domain, self.name, ph="C", args={self.name: value})

    def increment(self, delta: int = 1) -> Counter:
        self.set_value(self._value + delta)
        return self

    def decrement(self, delta: int = 1) -> Counter:
        return self.increment(-delta)

    __iadd__, __isub__ = increment, decrement


class Marker(_Named):
    def mark(self, scope: str = "process") -> None:
        """Put this instant in the trace."""
        scopes = {"global": "g", "process": "p", "thread": "t", "task": "t", "marker": "t"}
        _note(self.domain, self.name, ph="i", s=scopes[choice("scope", scope, scopes)])


class Domain(_Named):
    """A heading for tasks, counters and markers."""

    def __init__(self, name: str) -> None:
        super().__init__(None, name)

    def new_task(self, name: str) -> Task:
        return Task(self, name)

    def new_frame(self, name: str) -> Frame:
        return Frame(self, name)

    def new_counter(self, name: str, value: int | None = None) -> Counter:
        return Counter(self, name, value)

    def new_marker(self, name: str) -> Marker:
        return Marker(self, name)
