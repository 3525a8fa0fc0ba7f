"""Finds what is open at the end of unfinished code: a string, a comment, brackets. Python's parser would refuse it."""

from __future__ import annotations

import re

# A string that lacks its closing quote runs to the end of its line, or with triple quotes to the end of the code.
TOKEN = re.compile(
    r"""(?P<comment>\#.*)
    | (?P<long>"{3}|'{3}) (?:\\[\s\S]?|[^\\])*? (?:(?P<long_end>(?P=long))|\Z)
    | (?P<short>["']) (?:\\[\s\S]?|[^\\\n])*? (?:(?P<short_end>(?P=short))|(?=\n)|\Z)
    | [][(){}]""",
    re.VERBOSE,
)


class Ending:
    """The state at the end of some code."""

    def __init__(self, code: str) -> None:
        self.brackets: list[int] = []  # Where each open one is, outermost first.
        self.in_comment = False
        self.quote = ""  # That of the open string.
        self.string_start = 0  # Where its text begins.
        for token in TOKEN.finditer(code):
            text = token.group()
            if text in "([{":
                self.brackets.append(token.start())
            elif text in ")]}":
                del self.brackets[-1:]
            elif token.end() == len(code) and not (token["long_end"] or token["short_end"]):
                self.in_comment = token["comment"] is not None
                self.quote = token["long"] or token["short"] or ""
                self.string_start = token.start() + len(self.quote)
