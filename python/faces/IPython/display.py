"""Rich output from the middle of a cell, and updating or clearing it."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

import _gradbook_host
from _gradbook_runner.representations import as_text, bundle_of
from _gradbook_unsupported import missing_from, reject
from matplotlib_inline.backend_inline import set_matplotlib_formats as set_matplotlib_formats

from ._objects import HTML as HTML
from ._objects import JSON as JSON
from ._objects import SVG as SVG
from ._objects import Code as Code
from ._objects import Image as Image
from ._objects import Latex as Latex
from ._objects import Markdown as Markdown
from ._objects import Math as Math
from ._objects import Pretty as Pretty

__getattr__ = missing_from(__name__)


def _bundle(value: Any, raw: bool) -> dict[str, str]:
    return {mime: as_text(mime, data) for mime, data in value.items()} if raw else bundle_of(value)


def display(
    *objs: Any, raw: bool = False, display_id: str | bool | None = None, clear: bool = False, **others: Any
) -> DisplayHandle | None:
    """Show each value; with `raw`, each is a dict by MIME type. A `display_id` (or True) gives a handle to update."""
    reject("display", others)
    handle = DisplayHandle(None if display_id is True else display_id) if display_id else None
    if clear:
        clear_output(wait=True)
    for value in objs:
        _gradbook_host.display(_bundle(value, raw), handle.display_id if handle else None)
    return handle


def update_display(obj: Any, *, display_id: str, raw: bool = False, **others: Any) -> None:
    """Replace what was shown under `display_id`."""
    reject("update_display", others)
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


def _shown_as(mime: str) -> Callable[..., None]:
    def show(*objs: Any, raw: bool = False) -> None:
        """Show each value in this one form; with `raw`, each is the form itself."""
        for value in objs:
            bundle = {mime: as_text(mime, value)} if raw else bundle_of(value)
            if mime in bundle:
                _gradbook_host.display({mime: bundle[mime]})

    return show


display_html, display_markdown, display_latex = map(_shown_as, ("text/html", "text/markdown", "text/latex"))
display_png, display_jpeg, display_svg = map(_shown_as, ("image/png", "image/jpeg", "image/svg+xml"))
