"""A browser's shell: the commands of this package, joined by `|`, `&&`, `||` and `;`, with `>` and `>>`."""

from __future__ import annotations

import codecs
import contextlib
import io
import os

from . import files, syntax, text, transfers
from .syntax import Operator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import BinaryIO, TextIO

# Each takes its arguments and its input, yields its output, and raises OSError or ValueError to fail.
COMMANDS: dict[str, Callable[[list[str], BinaryIO], Iterator[bytes] | None]] = {
    **files.COMMANDS,
    **text.COMMANDS,
    **transfers.COMMANDS,
}
NOT_FOUND = 127


def run(line: str, output: TextIO) -> int:
    try:
        tokens = syntax.tokens(line)
    except ValueError as error:
        print(f"sh: {error}", file=output)
        return 2
    status, joint, pipeline = 0, ";", [list[str]()]
    folder = os.getcwd()
    try:
        for token in [*tokens, Operator(";")]:
            if isinstance(token, Operator) and token == "|":
                pipeline.append([])
            elif isinstance(token, Operator) and token in ("&&", "||", ";", "\n"):
                if pipeline[0] and (joint not in ("&&", "||") or (status == 0) == (joint == "&&")):
                    status = _run_pipeline(pipeline, output)
                joint, pipeline = token if pipeline[0] else joint, [[]]
            else:
                pipeline[-1].append(token)
    finally:
        with contextlib.suppress(OSError):  # The command may have removed it.
            os.chdir(folder)
    return status


def _run_pipeline(pipeline: list[list[str]], terminal: TextIO) -> int:
    status, piped = 0, io.BytesIO()
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    for tokens in pipeline:
        source, piped = io.BytesIO(piped.getvalue()), io.BytesIO()

        def show(chunk: bytes) -> None:
            terminal.write(decoder.decode(chunk))

        status = _run_command(tokens, source, show if tokens is pipeline[-1] else piped.write, show)
    return status


def _run_command(
    tokens: list[str], source: BinaryIO, write: Callable[[bytes], object], complain: Callable[[bytes], object]
) -> int:
    words: list[str] = []
    with contextlib.ExitStack() as opened:
        try:
            remaining = iter(tokens)
            for token in remaining:
                if not isinstance(token, Operator):
                    words += syntax.expanded(token)
                elif token == "2>&1":
                    complain = write
                else:
                    path = syntax.expanded(next(remaining, ""))[0]
                    target = opened.enter_context(open(path, "ab" if token == ">>" else "wb")).write
                    write, complain = write if token == "2>" else target, target if token[0] in "2&" else complain
            return _call(words, source, write, complain) if words else 0
        except (OSError, ValueError) as error:
            reason = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
            complain(f"{words[0] if words else 'sh'}: {reason}\n".encode())
            return 1


class _Forwarder(io.TextIOBase):
    def __init__(self, write: Callable[[bytes], object]) -> None:
        self._write = write

    def write(self, text: str) -> int:
        self._write(text.encode())
        return len(text)


def _call(
    words: list[str], source: BinaryIO, write: Callable[[bytes], object], complain: Callable[[bytes], object]
) -> int:
    if (arguments := syntax.pip_arguments(words)) is not None:
        import _gradbook_pip

        with contextlib.redirect_stdout(_Forwarder(write)), contextlib.redirect_stderr(_Forwarder(complain)):
            return _gradbook_pip.main(arguments)
    if words[0] not in COMMANDS:
        known = ", ".join(sorted([*COMMANDS, "pip"]))
        complain(f"{words[0]}: command not found. A browser cannot start programs, and has only {known}\n".encode())
        return NOT_FOUND
    for chunk in COMMANDS[words[0]](words[1:], source) or ():
        write(chunk)
    return 0
