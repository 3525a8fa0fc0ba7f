"""A value's plain text as Jupyter shows it: a container that does not fit on a line has a line for each item."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

WIDTH = 79
MOST_ITEMS = 1000
# Deeper values are left to `repr`.
MOST_DEPTH = 20
BRACKETS: dict[type, tuple[str, str]] = {tuple: ("(", ")"), list: ("[", "]"), dict: ("{", "}")}


def pretty(value: Any) -> str:
    return text_at(value, 0, ())


def text_at(value: Any, indent: int, around: tuple[int, ...], lead: int = 0) -> str:
    """`lead` is the width of what stands between the indent and the value, and `around` the containers that hold it."""
    if type(value).__repr__ is type.__repr__:
        return f"{value.__module__}.{value.__qualname__}".removeprefix("builtins.")
    if type(value) not in BRACKETS or len(around) > MOST_DEPTH:
        return repr(value).replace("\n", "\n" + " " * indent)
    opening, closing = BRACKETS[type(value)]
    if id(value) in around:
        return f"{opening}...{closing}"
    around = (*around, id(value))
    items = []
    for item, _ in zip(value, range(MOST_ITEMS), strict=False):
        text = text_at(item, indent + 1, around)
        if type(value) is dict:
            text = f"{text}: {text_at(value[item], indent + 1, around, len(text) + 2)}"
        items.append(text)
    items += ["..."] * (len(value) > MOST_ITEMS)
    closing = ",)" if type(value) is tuple and len(value) == 1 else closing
    line = opening + ", ".join(items) + closing
    fits = indent + lead + len(line) <= WIDTH and "\n" not in line
    return line if fits else opening + f",\n{' ' * (indent + 1)}".join(items) + closing
