"""Runs a command in the system's shell, and passes on its output as it comes."""

from __future__ import annotations

import codecs
import contextlib
import os
import select
import shlex
import signal
import subprocess
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TextIO

# How long a command gets to tidy up after an interrupt.
PATIENCE_SECONDS = 1.0


def _prelude() -> str:
    """Makes `pip` in a longer command gradbook's too, since another would install where gradbook does not look."""
    pip = f"{shlex.quote(sys.executable)} pip"
    pythons = (
        f'{name}() {{ if [ "$1 $2" = "-m pip" ]; then shift 2; {pip} "$@"; else command {name} "$@"; fi; }}; '
        for name in ("python", "python3")
    )
    return f'pip() {{ {pip} "$@"; }}; pip3() {{ pip "$@"; }}; ' + "".join(pythons)


def run(command: str, output: TextIO, shell: str | None) -> int:
    shell = shell or ("/bin/bash" if os.path.exists("/bin/bash") else "/bin/sh")
    process = subprocess.Popen(
        [shell, "-c", _prelude() + command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    assert process.stdout
    pipe, decoder = process.stdout.fileno(), codecs.getincrementaldecoder("utf-8")("replace")
    try:
        while True:
            # Something left in the background may hold the pipe open for ever.
            has_ended = process.poll() is not None
            if select.select([pipe], [], [], 0 if has_ended else 0.1)[0]:
                if not (chunk := os.read(pipe, 1 << 16)):
                    break
                output.write(decoder.decode(chunk))
            elif has_ended:
                break
        output.write(decoder.decode(b"", final=True))
        return process.wait()
    except BaseException:
        _stop(process)
        raise
    finally:
        process.stdout.close()


def _stop(process: subprocess.Popen[bytes]) -> None:
    for number in (signal.SIGINT, signal.SIGKILL):
        with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.kill(-process.pid, number)  # Its whole group.
            process.wait(PATIENCE_SECONDS)
