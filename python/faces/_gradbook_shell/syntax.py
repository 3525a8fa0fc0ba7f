"""Splits a command line into words and operators, for the part of the shell's language that notebooks use."""

from __future__ import annotations

import os
import re
import sys

_TOKEN = re.compile(
    r"""[ \t]+ | \#.* | \\\n
    | (?P<operator> 2>&1 | &> | 2> | >> | && | \|\| | [>|;\n])
    | (?P<word> (?: '[^']*' | "(?:[^"\\`]|\\.)*" | \\. | [^\s'"\\`<>|&;()] )+ )
    | (?P<other> . )""",
    re.VERBOSE,
)
_PIECE = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^'"\\]+)""")
_VARIABLE = re.compile(r"""\\([$"\\`])|\$(\w+)|\$\{(\w+)\}""")


class Operator(str):
    """Unlike a quoted word with the same text."""


def tokens(line: str) -> list[str]:
    """Operators, and words that are still quoted. Raises ValueError for any other syntax."""
    found: list[str] = []
    for match in _TOKEN.finditer(line):
        if match["other"] or "$(" in re.sub("'[^']*'", "", match["word"] or ""):
            raise ValueError(f"{match[0]!r} is unmatched, or is syntax that a browser's shell does not support")
        if match.lastgroup:
            found.append(Operator(match[0]) if match["operator"] else match[0])
    return found


def expanded(word: str) -> list[str]:
    """A word without its quotes and with its variables filled in, or the files that it matches."""
    text = pattern = ""
    is_pattern = False
    for single, double, escaped, bare in _PIECE.findall(os.path.expanduser(word)):
        piece = single + escaped + _VARIABLE.sub(lambda m: m[1] or os.environ.get(m[2] or m[3], ""), double + bare)
        is_pattern |= "*" in bare or "?" in bare
        text += piece
        pattern += piece if bare else re.sub(r"[*?[]", r"[\g<0>]", piece)
    if not is_pattern or "://" in text:
        return [text]
    import glob

    return sorted(glob.glob(pattern)) or [text]


def plain_words(line: str) -> list[str] | None:
    """The words of a line that is one command and needs nothing else of a shell."""
    try:
        found = tokens(line.strip())
    except ValueError:
        return None
    if any(isinstance(token, Operator) for token in found):
        return None
    return [word for token in found for word in expanded(token)]


def pip_arguments(words: list[str]) -> list[str] | None:
    """What follows `pip` or `python -m pip`."""
    if words[0] in ("pip", "pip3"):
        return words[1:]
    is_python = words[0] in ("python", "python3", sys.executable)
    return words[3:] if is_python and words[1:3] == ["-m", "pip"] else None
