"""Finds the object that some text names, such as `net[0].weight`, without calling anything that the text calls."""

from __future__ import annotations

import builtins
import re
import sys
from typing import Any

from .scanning import Ending

NAME = r"[^\W\d]\w*"
TEXT = r"""'[^'\\\n]*'|"[^"\\\n]*\""""
STEP = re.compile(rf"\.(?P<attribute>{NAME})|\[(?P<index>-?\d+)\]|\[(?P<key>{TEXT})\]")
PATH = re.compile(rf"(?<![\w.])(?P<root>{NAME}|{TEXT})(?P<steps>(?:\.{NAME}|\[-?\d+\]|\[(?:{TEXT})\])*)\Z")
MISSING: Any = object()


def user_names() -> dict[str, Any]:
    return sys.modules["__main__"].__dict__


def path_ending(code: str) -> str:
    """The path that `code` ends with, or an empty string."""
    found = PATH.search(code.rpartition("\n")[2][-300:])
    return found.group() if found else ""


def resolve(path: str) -> Any:
    """The object, or `MISSING`. Properties and `__getitem__` do run."""
    parts = PATH.match(path)
    if not parts:
        return MISSING
    root = parts["root"]
    value: Any
    try:
        value = root[1:-1] if root[0] in "'\"" else user_names()[root] if root in user_names() else vars(builtins)[root]
        for step in STEP.finditer(parts["steps"]):
            if step["attribute"]:
                value = getattr(value, step["attribute"])
                continue
            key = int(step["index"]) if step["index"] else step["key"][1:-1]
            # Asking a `defaultdict` for a key would add it.
            if isinstance(value, dict) and key not in value:
                return MISSING
            value = value[key]
    except Exception:
        return MISSING
    return value


def enclosing_call(code: str, ending: Ending) -> str:
    """The path of the innermost function whose arguments `code` ends in, or an empty string."""
    import keyword

    paths = (path_ending(code[:position]) for position in reversed(ending.brackets) if code[position] == "(")
    return next((path for path in paths if path and not keyword.iskeyword(path)), "")
