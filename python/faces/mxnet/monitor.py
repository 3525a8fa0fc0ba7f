"""Statistics of the arrays inside executors, for debugging."""

from __future__ import annotations

import logging
import re

from _arrays.engine import Any


class Monitor:
    """Every `interval` batches, applies `stat_func` to each output and parameter whose name matches `pattern`.

    The default statistic is the root mean square. With `monitor_all`, operators' inputs count too.
    """

    def __init__(
        self, interval: int, stat_func: Any = None, pattern: str = ".*", sort: bool = False, monitor_all: bool = False
    ) -> None:
        self.stat_func = stat_func or (lambda array: array.norm() / array.size**0.5)
        self.interval, self.sort, self.monitor_all, self._pattern = interval, sort, monitor_all, re.compile(pattern)
        self.step, self.activated = 0, False
        self.exes: list[Any] = []
        self._found: list[tuple[str, Any]] = []

    def _see(self, name: str, array: Any) -> None:
        if self.activated and self._pattern.match(name):
            self._found.append((name, self.stat_func(array)))

    def install(self, exe: Any) -> None:
        exe.set_monitor_callback(self._see, self.monitor_all)
        self.exes.append(exe)

    def tic(self) -> None:
        """Call before a batch."""
        if self.step % self.interval == 0:
            self._found, self.activated = [], True
        self.step += 1

    def toc(self) -> list[tuple[int, str, str]]:
        """Call after a batch, for the step, name and statistic of each array."""
        for exe in self.exes:
            for name, array in (exe.arg_dict | exe.aux_dict).items():
                self._see(name, array)
        found = sorted(self._found, key=lambda pair: pair[0]) if self.sort else self._found
        self._found, self.activated = [], False
        return [(self.step, name, "".join(map(_shown, s if isinstance(s, list) else [s]))) for name, s in found]

    def toc_print(self) -> None:
        for step, name, statistic in self.toc():
            logging.info("Batch: %7d %-30s %s", step, name, statistic)


def _shown(array: Any) -> str:
    return f"{array.asscalar() if array.size == 1 else array.asnumpy()}\t"
