"""Prints the microseconds that each of some expressions takes, as lines of JSON."""

from __future__ import annotations

import json
import sys
import time
from importlib.util import find_spec
from typing import Any

BLOCKS, BLOCK_SECONDS = 3, 0.01
LOOP = """
def loop(count):
    for _ in range(count):
        result = {}
        {}
"""


def microseconds(expression: str, names: dict[str, Any]) -> float:
    # gradbook computes lazily, so each result is held until it has been computed.
    is_lazy = find_spec("_gradbook") is not None
    if is_lazy:
        from _gradbook import wait_all

        names = names | {"wait_all": wait_all}
    exec(LOOP.format(expression.strip(), "wait_all()" if is_lazy else ""), names)

    def each(count: int) -> float:
        start = time.perf_counter()
        names["loop"](count)
        return (time.perf_counter() - start) / count

    each(2)
    count = int(BLOCK_SECONDS / each(1)) + 1
    return min(each(count) for _ in range(BLOCKS)) * 1e6


def report(families: dict[str, dict[str, str]], names: dict[str, Any]) -> None:
    """Times the cases whose family or name holds a text on the command line, or else all."""
    for family, cases in families.items():
        for name, expression in cases.items():
            if any(text in f"{family}: {name}" for text in sys.argv[3:] or [""]):
                print(json.dumps({"name": f"{family}: {name}", "us": microseconds(expression, names)}), flush=True)
