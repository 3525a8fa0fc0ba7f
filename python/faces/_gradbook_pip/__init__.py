"""`pip` for pure Python wheels. A repeated install imports little and touches no network."""

from __future__ import annotations

import sys

from .requirements import PipError

USAGE = """usage: pip install [OPTIONS] REQUIREMENT|WHEEL... [-r FILE] [-c FILE]
       pip uninstall [-y] NAME...
       pip list | freeze | show NAME...

install's options:
  -U, --upgrade         --force-reinstall     --no-deps     --pre     --dry-run     -q, --quiet
  -i, --index-url URL   --extra-index-url URL --no-index    -f, --find-links URL|FOLDER
  --cert FILE           --trusted-host HOST   --proxy URL   --timeout SECONDS       --retries N
  --require-hashes      --isolated

Each is also read from its PIP_* variable and from pip.conf."""


def main(words: list[str]) -> int:
    """Run a command of pip's, and give its exit status."""
    from . import commands, settings

    if not words or {"-h", "--help"} & set(words) or words[0] == "help":
        print(USAGE)
        return 0
    if words[0] in ("-V", "--version"):
        print(f"gradbook's pip (python {sys.version_info.major}.{sys.version_info.minor})")
        return 0
    try:
        given, operands = settings.parse_options(words)
        command = operands.pop(0) if operands else ""
        if command not in commands.COMMANDS:
            raise PipError(f"pip {command} is not supported by gradbook, which has {', '.join(commands.COMMANDS)}")
        return commands.COMMANDS[command](operands, settings.Settings(given, command))
    except (PipError, OSError) as error:
        print(f"ERROR: {error}", file=sys.stderr)
        return 1
