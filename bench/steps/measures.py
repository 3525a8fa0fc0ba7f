"""What is measured of a library's training steps: `PROGRAM steady|changing|memory|counts SIZES.json NAME...`.

A workload is a function of its sizes that returns two functions. `draw(size)` makes a batch whose changing axis has
that size, or its usual one, and `step(*batch)` trains on it and returns the loss as a float.
"""

from __future__ import annotations

import json
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

Trainable = tuple[Callable[[int], Sequence[Any]], Callable[..., float]]
Workload = Callable[..., Trainable]
Sizes = dict[str, int]

CHANGING_AXES = {"gru": "steps", "transformer": "length", "matmul": "n"}
SECONDS = 1.0


def milliseconds(step: Callable[..., float], batch: Sequence[Any]) -> float:
    start = time.perf_counter()
    loss = step(*batch)
    if loss != loss:
        raise SystemExit("the loss is NaN")
    return (time.perf_counter() - start) * 1e3


def steady(workload: Workload, sizes: Sizes, axis: str) -> dict[str, float]:
    draw, step = workload(**sizes)
    batch = draw(sizes[axis])
    first, times = milliseconds(step, batch), [milliseconds(step, batch) for _ in range(3)]
    while sum(times) < SECONDS * 1e3:
        times.append(milliseconds(step, batch))
    return {"ms": statistics.median(times), "first_ms": first}


def changing(workload: Workload, sizes: Sizes, axis: str) -> dict[str, float]:
    """No two steps have the same size, so nothing that depends on a size can be reused."""
    draw, step = workload(**sizes)
    milliseconds(step, draw(sizes[axis]))
    reach = min(12, sizes[axis] // 2)
    batches = [draw(sizes[axis] + sign * change) for change in range(1, reach + 1) for sign in (1, -1)]
    for batch in batches:
        # A lazy library would otherwise draw them during the first step.
        float(batch[0].sum() + batch[1].sum())
    return {"ms": statistics.fmean(milliseconds(step, batch) for batch in batches)}


def memory(workload: Workload, sizes: Sizes, axis: str) -> dict[str, float]:
    """The peak of five steps, above that of a step on one example. It needs a process of its own."""
    import resource  # Here, because the browser's Python has none.

    def peak_after(steps: int, sizes: Sizes) -> tuple[float, float]:
        draw, step = workload(**sizes)
        batch = draw(sizes[axis])
        least = min(milliseconds(step, batch) for _ in range(steps))
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, least

    baseline, _ = peak_after(1, sizes | {"batch": 2})
    peak, least = peak_after(5, sizes)
    return {"mib": peak - baseline, "ms": least}


def counts(workload: Workload, sizes: Sizes, axis: str) -> dict[str, float]:
    """What a later step asks of a GPU, in gradbook."""
    from gradbook import stats

    draw, step = workload(**sizes)
    batch = draw(sizes[axis])
    for _ in range(3):
        before = stats()
        step(*batch)
    return {key: stats()[key] - before[key] for key in ("dispatches", "submissions", "read_backs")}


def main(workloads: dict[str, Workload]) -> None:
    kind, path, *names = sys.argv[1:]
    with open(path, encoding="utf-8") as file:
        sizes = json.load(file)
    measure = {"steady": steady, "changing": changing, "memory": memory, "counts": counts}[kind]
    for name in names:
        figures = measure(workloads[name], sizes[name], CHANGING_AXES.get(name, "batch"))
        print(json.dumps({"name": name, **figures}), flush=True)
