"""What the faces may ask of the place where they run: rich output, the end of a cell, and downloads."""

from __future__ import annotations

import os

import _gradbook_system
from _gradbook_replacing import replacing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# The runner reads and sets these two.
after_cell_callbacks: list[Callable[[], object]] = []
in_notebook = True


def display(bundle: dict[str, str], display_id: str | None = None, update: bool = False) -> None:
    """Show a value, given by MIME type. With `update`, replace what was shown under `display_id`."""
    if not update:
        _gradbook_system.publish_display(bundle, display_id)
    elif display_id is None:
        raise TypeError("display_id is required to update a display")
    else:
        _gradbook_system.publish_update(bundle, display_id)


def clear_output(wait: bool = False) -> None:
    """Clear the cell's output: now, or with `wait` when the next output arrives."""
    _gradbook_system.publish_clear(bool(wait))


def after_cell(callback: Callable[[], object]) -> None:
    """Call `callback` after every cell, and at the end of a script."""
    after_cell_callbacks.append(callback)


def is_notebook() -> bool:
    """Whether cells are running, rather than a script."""
    return in_notebook


def download(url: str, path: str, progress: Callable[[int, int | None], None]) -> None:
    """Save `url` as `path`, which is left as it was unless the whole body arrives. Raises OSError.

    `progress` is given the bytes so far, and the total if it is known.
    """
    import _gradbook_http

    response = _gradbook_http.get(url)
    with replacing(path) as partial, open(partial, "xb") as file:
        progress(0, response.length())
        for chunk in response.decoded_chunks():
            file.write(chunk)
            progress(file.tell(), response.length())


def note_local_copy(url: str, path: str) -> None:
    """Tell an export that is recording that `path` took the place of a download, which its visitors will need."""
    if os.environ.get("GRADBOOK_RECORD"):
        from _gradbook_http import mirror

        mirror.record_download(url, path)
