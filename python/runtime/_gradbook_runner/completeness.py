"""Decides whether Enter at a prompt should run the code or start another line."""

from __future__ import annotations

import re
from typing import Any

from .cells import UsageError, compile_with_magics, lines_of
from .scanning import Ending

INDENT = "    "
ENDS_BLOCK = re.compile(r"\s*(?:return|pass|break|continue|raise)\b")


def is_complete(request: dict[str, Any]) -> dict[str, Any]:
    code = "".join(lines_of(request["code"]))[:-1]
    status = status_of(code)
    return {"status": status, "indent": next_indent(code)} if status == "incomplete" else {"status": status}


def status_of(code: str) -> str:
    ending = Ending(code)
    last = code.rpartition("\n")[2]
    if len(ending.quote) == 3 or (last.endswith("\\") and not ending.in_comment):
        return "incomplete"
    if ending.quote:
        return "invalid"
    statements = [line for line in code.split("\n") if line.partition("#")[0].strip()]
    if ending.brackets or (statements and statements[-1].startswith("@")):
        return "incomplete"
    # An empty line ends a block.
    if last.strip() and (opens_block(code) or in_block(code) or code.lstrip().startswith("%%")):
        return "incomplete"
    try:
        compile_with_magics(lines_of(code), "<input>")
    except (SyntaxError, UsageError):
        return "invalid"
    return "complete"


def opens_block(code: str) -> bool:
    head, _, last = code.rpartition("\n")
    bare = re.sub(r"""\s*#[^'"]*\Z""", "", last).rstrip()
    return bare.endswith(":") and not Ending(f"{head}\n{bare}").in_comment


def in_block(code: str) -> bool:
    """Whether the last statement is indented. The lines that continue one, in brackets or a string, do not count."""
    while True:
        code, newline, last = code.rpartition("\n")
        ending = Ending(code)
        if not newline:
            return False
        if not (ending.brackets or len(ending.quote) == 3 or code.endswith("\\")):
            return last[:1].isspace()


def next_indent(code: str) -> str:
    ending = Ending(code)
    if ending.quote:
        return ""
    last = code.rpartition("\n")[2]
    indent = last[: len(last) - len(last.lstrip())]
    if opens_block(code) or (ending.brackets and ending.brackets[-1] >= len(code) - len(last)):
        return indent + INDENT
    return indent[: -len(INDENT)] if ENDS_BLOCK.match(last) else indent
