"""Tells the Host what has changed in the home folder, so that the page can keep it."""

from __future__ import annotations

import _gradbook_worker

from .tree import HOME, File, Folder, Node, changed_paths, node_or_none

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container
    from typing import Literal


def report(unfinished: Container[Node] = ()) -> None:
    """Report every change, but for the files in `unfinished`."""
    changes: list[tuple[str, _gradbook_worker.Contents | Literal[True] | None]] = []
    for path in list(changed_paths):
        node = node_or_none(path)
        if node in unfinished:
            continue
        del changed_paths[path]
        if path.startswith(f"{HOME}/"):
            changes.append((path, node.contents() if isinstance(node, File) else isinstance(node, Folder) or None))
    if changes:
        _gradbook_worker.report_file_changes(changes)
