"""Executes a notebook's cell."""

from __future__ import annotations

import linecache
import sys

import _gradbook_host
import _gradbook_system

from .failures import run_guarded
from .representations import bundle_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any


class UsageError(Exception):
    """A cell uses a part of IPython's syntax that gradbook lacks, or uses it wrongly."""

    __module__ = "builtins"  # So that a traceback shows the name alone.


def execute_cell(source: str, execution_count: int) -> int | None:
    """Give an exit status if the cell raised anything."""
    _gradbook_host.in_notebook = True
    vars(sys.modules["builtins"]).setdefault("display", display)
    return run_guarded(lambda: evaluate(source, execution_count))


def display(*values: Any, **options: Any) -> Any:
    """`IPython.display.display`, which cells use without an import."""
    import IPython.display

    return IPython.display.display(*values, **options)


def evaluate(source: str, execution_count: int) -> None:
    filename = f"<cell {execution_count}>"
    lines = lines_of(source)
    linecache.cache[filename] = (len(source), None, lines.copy(), filename)
    statements, expression = compile_with_magics(lines, filename)

    namespace = sys.modules["__main__"].__dict__
    exec(statements, namespace)
    value = None if expression is None else eval(expression, namespace)
    if value is not None:
        remember(value)
        _gradbook_system.publish_result(bundle_of(value), execution_count)


def lines_of(source: str) -> list[str]:
    return [line + "\n" for line in source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")]


def remember(value: object) -> None:
    """Set `_` as Python's own prompt does: among the builtins, where a user's variable of that name hides it."""
    sys.modules["builtins"]._ = value  # type: ignore[attr-defined]


def compile_with_magics(lines: list[str], filename: str) -> tuple[CodeType, CodeType | None]:
    """Only a line that Python rejects can be a magic, so `%`, `!` and `?` in strings and expressions are left alone."""
    while True:
        source = "".join(lines)
        try:
            return _gradbook_system.compile_cell(source, filename)
        except SyntaxError as caught:
            error = (
                caught  # What follows is outside the handler, so that a UsageError does not show this as its context.
            )
        from . import magics

        number = error.lineno or 0
        if source.lstrip().startswith("%%"):
            lines = magics.rewrite_cell(lines, filename)
            continue
        if not 1 <= number <= len(lines):
            raise error
        # A final backslash joins the next line to a command.
        last = number
        while last < len(lines) and lines[last - 1].endswith("\\\n"):
            last += 1
        joined = "".join(lines[number - 1 : last]).replace("\\\n", " ")
        if not (python := magics.rewrite_line(joined, filename, number)):
            raise error
        lines = [*lines[: number - 1], python, *["\n"] * (last - number), *lines[last:]]
