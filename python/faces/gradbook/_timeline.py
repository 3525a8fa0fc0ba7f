"""Kernels' times while anyone is listening, and tables and traces of timed events."""

from __future__ import annotations

import time

import _gradbook
from _arrays.engine import Any

_listeners: list[Timeline] = []


def _collect() -> None:
    """Finish all recorded work, and give its kernels to every listener."""
    _gradbook.wait_all()
    times = _gradbook.take_kernel_times()
    # The engine gives durations only, so the kernels are laid end to end, up to now.
    start = time.perf_counter() - sum(seconds for _, seconds in times)
    for name, seconds in times:
        for listener in _listeners:
            listener.events.append(("kernel", name, start, seconds))
        start += seconds


class Timeline:
    """Events, each with a category, a name, a start and a duration in seconds."""

    def __init__(self) -> None:
        self.events: list[tuple[str, str, float, float]] = []

    @property
    def is_listening(self) -> bool:
        return self in _listeners

    def listen(self, on: bool) -> None:
        """Work that was recorded before this call belongs to the time before it."""
        try:
            _collect()
        finally:
            _listeners[:] = [each for each in _listeners if each is not self] + [self] * on
            _gradbook.time_kernels(bool(_listeners))

    def catch_up(self) -> None:
        if self.is_listening:
            _collect()

    def totals(self, sort_by: str = "total", ascending: bool = False) -> dict[str, dict[str, dict[str, Any]]]:
        """By category and name: Count, and the Total, Min, Max and Avg in milliseconds."""
        groups: dict[tuple[str, str], list[float]] = {}
        for category, name, _, seconds in self.events:
            groups.setdefault((category, name), []).append(seconds * 1000)
        rows = [
            (key, {"Count": len(ms), "Total": sum(ms), "Min": min(ms), "Max": max(ms), "Avg": sum(ms) / len(ms)})
            for key, ms in groups.items()
        ]
        found: dict[str, dict[str, dict[str, Any]]] = {}
        for (category, name), row in sorted(rows, key=lambda pair: pair[1][sort_by.title()], reverse=not ascending):
            found.setdefault(category, {})[name] = row
        return found

    def table(self, sort_by: str = "total", ascending: bool = False) -> str:
        parts = []
        for category, rows in self.totals(sort_by, ascending).items():
            width = max(map(len, [category, *rows]))
            lines = [
                f"{category:{width}}   count" + "".join(f"{h + ' ms':>11}" for h in ("total", "min", "max", "mean"))
            ]
            for name, row in rows.items():
                count, *times = row.values()
                lines.append(f"{name:{width}} {count:7}" + "".join(f"{each:11.3f}" for each in times))
            parts.append("\n".join(lines))
        return "\n\n".join(parts) or "no kernels ran"

    def trace(self) -> list[dict[str, Any]]:
        """In Chrome's trace format, with a thread for each category."""
        threads = {category: at for at, category in enumerate(dict.fromkeys(event[0] for event in self.events))}
        return [
            {
                "name": name,
                "cat": kind,
                "ph": "X",
                "ts": start * 1e6,
                "dur": seconds * 1e6,
                "pid": 0,
                "tid": threads[kind],
            }
            for kind, name, start, seconds in self.events
        ]


class Profile(Timeline):
    """What `gradbook.profile` gives."""

    def __init__(self, show: bool) -> None:
        super().__init__()
        self._show = show

    def __enter__(self) -> Profile:
        self.listen(True)
        return self

    def __exit__(self, kind: object, *failure: object) -> None:
        self.listen(False)
        if self._show and kind is None:
            print(self.table())
