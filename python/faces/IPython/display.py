"""Rich output from the middle of a cell, and updating or clearing it."""

from __future__ import annotations

import os
from typing import Any, NoReturn

import _gradbook_host
from _gradbook_runner.representations import bundle_of

__all__ = ["HTML", "SVG", "DisplayHandle", "Markdown", "clear_output", "display", "update_display"]


def __getattr__(name: str) -> NoReturn:
    raise AttributeError(f"IPython.display.{name} is not supported by gradbook")


def _reject(function: str, keywords: dict[str, Any]) -> None:
    for name in keywords:
        raise NotImplementedError(f"{function}: the keyword {name!r} is not supported by gradbook")


def _bundle(value: Any, raw: bool) -> dict[str, str]:
    return dict(value) if raw else bundle_of(value)


def display(
    *objs: Any, raw: bool = False, display_id: str | bool | None = None, clear: bool = False, **others: Any
) -> DisplayHandle | None:
    """Show each value; with `raw`, each is a dict by MIME type. A `display_id` (or True) gives a handle to update."""
    _reject("display", others)
    handle = DisplayHandle(None if display_id is True else display_id) if display_id else None
    if clear:
        clear_output(wait=True)
    for value in objs:
        _gradbook_host.display(_bundle(value, raw), handle.display_id if handle else None)
    return handle


def update_display(obj: Any, *, display_id: str, raw: bool = False, **others: Any) -> None:
    """Replace what was shown under `display_id`."""
    _reject("update_display", others)
    _gradbook_host.display(_bundle(obj, raw), display_id, update=True)


def clear_output(wait: bool = False) -> None:
    """Clear the cell's output: now, or with `wait` when the next output arrives."""
    _gradbook_host.clear_output(wait)


class DisplayHandle:
    """Names an output, so that it can be replaced."""

    def __init__(self, display_id: str | None = None) -> None:
        self.display_id = display_id or os.urandom(16).hex()

    def __repr__(self) -> str:
        return f"<DisplayHandle display_id={self.display_id}>"

    def display(self, obj: Any, **options: Any) -> None:
        display(obj, display_id=self.display_id, **options)

    def update(self, obj: Any, **options: Any) -> None:
        update_display(obj, display_id=self.display_id, **options)


class _Source:
    """Markup, given directly or as the name of a file."""

    def __init__(self, data: Any = None, *, filename: str | os.PathLike[str] | None = None, **others: Any) -> None:
        _reject(type(self).__name__, others)
        if isinstance(data, os.PathLike) or (isinstance(data, str) and "<" not in data and os.path.isfile(data)):
            filename = data
        if filename is not None:
            with open(filename, "rb") as file:
                data = file.read()
        if not isinstance(data, (str, bytes)):
            raise TypeError(f"{type(self).__name__} takes text or a file name, not {type(data).__name__}")
        self.data = data.decode() if isinstance(data, bytes) else data

    def __repr__(self) -> str:
        return f"<IPython.core.display.{type(self).__name__} object>"


class HTML(_Source):
    def _repr_html_(self) -> str:
        return self.data


class Markdown(_Source):
    def _repr_markdown_(self) -> str:
        return self.data


class SVG(_Source):
    def _repr_svg_(self) -> str:
        return self.data
