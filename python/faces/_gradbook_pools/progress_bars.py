"""Amends tqdm, which expects a thread that watches its bars, and widgets in a notebook."""

from __future__ import annotations

import operator
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


_length_hint = operator.length_hint


def length_hint(obj: object, default: int = 0, /) -> int:
    """RustPython's refuses a negative default, which tqdm uses."""
    hint = _length_hint(obj, sys.maxsize)
    return default if hint == sys.maxsize else hint


def amend(module: Any) -> None:
    operator.length_hint = length_hint
    as_text = sys.modules["tqdm.std"]
    as_text.tqdm.monitor_interval = 0
    if module is not as_text:
        vars(module).update(
            tqdm=as_text.tqdm, tqdm_notebook=as_text.tqdm, trange=as_text.trange, tnrange=as_text.trange
        )
