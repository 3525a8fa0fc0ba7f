"""The options of a browser's commands."""

from __future__ import annotations

import getopt


def parse(words: list[str], short: str, long: dict[str, str] | None = None) -> tuple[dict[str, str], list[str]]:
    """The options by letter, and the operands. `short` is as for getopt, and `long` gives each long name's letter."""
    long = long or {}
    names = [name + "=" * (f"{letter}:" in short) for name, letter in long.items()]
    try:
        options, operands = getopt.gnu_getopt(words, short, names)
    except getopt.GetoptError as error:
        raise ValueError(f"{error.msg}: a browser supports only -{short.replace(':', '') or '-'}") from None
    return {long.get(name[2:], name[1:]): value for name, value in options}, operands
