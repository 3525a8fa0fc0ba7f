"""`%time` and `%timeit`. Arrays compute lazily, so both keep results alive and wait for the device."""

from __future__ import annotations

import linecache
from typing import Any

import _gradbook
from _gradbook_system import flush_engine, monotonic

from .cells import compile_with_magics, lines_of

# A run of `%timeit` has as many loops as fill this time.
RUN_SECONDS = 0.2

Scope = dict[str, Any]


def time_once(source: str, filename: str, line: int, names: Scope, local_names: Scope) -> object:
    """Run the code, print its time, and give the value of its last expression."""
    statements, expression = compile_with_magics(["\n"] * (line - 1) + lines_of(source), filename)
    _gradbook.wait_all()
    start = monotonic()
    exec(statements, names, local_names)
    value = None if expression is None else eval(expression, names, local_names)
    _gradbook.wait_all()
    print(f"Wall time: {duration(monotonic() - start)}")
    return value


def time_often(
    setup: str, source: str, loops: int | None, runs: int, filename: str, line: int, names: Scope, local_names: Scope
) -> None:
    scope = {**names, **local_names}
    exec(compile_loop(setup, source, filename, line), scope)

    def run(count: int, flush: bool) -> float:
        return scope["_timed_loop"](range(count), flush and flush_engine, _gradbook.wait_all, monotonic)

    # A flush costs more than the fastest statements do, so it is left out where the code gives the engine no work.
    flush = True
    if loops is None:
        _gradbook.wait_all()
        kernels_before = _gradbook.stats()["kernels_run"]
        seconds, loops = run(1, flush), 1
        flush = _gradbook.stats()["kernels_run"] > kernels_before
        while seconds < RUN_SECONDS:
            loops *= 10
            seconds = run(loops, flush)
    times = [run(loops, flush) / loops for _ in range(runs)]
    mean = sum(times) / runs
    deviation = (sum((time - mean) ** 2 for time in times) / runs) ** 0.5
    counts = f"{runs} run{'s' * (runs != 1)}, {loops:,} loop{'s' * (loops != 1)} each"
    print(f"{duration(mean)} ± {duration(deviation)} per loop (mean ± std. dev. of {counts})")


LOOP_FILE = "<timed loop>"
LOOP = """
def _timed_loop(_loops, _flush, _wait, _clock):
    _wait()
    _start = _clock()
    for _loop in _loops:
        if _flush:
            _flush()
    _wait()
    return _clock() - _start
"""


def compile_loop(setup: str, source: str, filename: str, line: int) -> Any:
    import ast

    body = ast.parse("\n" * (line - 1) + source, filename).body
    for index, statement in enumerate(body):
        if isinstance(statement, ast.Expr):  # A result that nothing holds would never be computed.
            kept = ast.Assign([ast.Name(f"_result_{index}", ast.Store())], statement.value)
            body[index] = ast.copy_location(kept, statement)
    module: Any = ast.parse(LOOP)
    function = module.body[0]
    function.body[2].body[:0] = body
    function.body[:0] = ast.parse("\n" * (line - 2) + setup, filename).body
    # RustPython compiles a tree with no line numbers, so the loop goes through text, which tracebacks can then show.
    text = ast.unparse(ast.fix_missing_locations(module))
    linecache.cache[LOOP_FILE] = (len(text), None, lines_of(text), LOOP_FILE)
    return compile(text, LOOP_FILE, "exec", dont_inherit=True)


def duration(seconds: float) -> str:
    if seconds >= 60:
        return "{}min {}s".format(*divmod(round(seconds), 60))
    for unit, scale in (("s", 1), ("ms", 1e3), ("µs", 1e6)):
        if seconds * scale >= 0.9995:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"
