"""What the runner turns `!command`, `%pip`, `%cd` and their like into."""

from __future__ import annotations

import io
import os
import re
import sys

from . import syntax

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TextIO

    type Scope = dict[str, Any]

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\$\$|(?<!\$)\{(?!\")([^{}]+)\}|\$([A-Za-z_]\w*)")


class Lines(list[str]):
    """What `lines = !command` gives. `n` joins them with line breaks, and `s` with spaces."""

    n = property("\n".join)
    s = property(" ".join)


def expand(text: str, global_names: Scope, local_names: Scope) -> str:
    """Put in the values of `{expression}` and `$name`. What Python does not know is left for the shell."""

    def value(match: re.Match[str]) -> str:
        if not match[1] and not match[2]:
            return match[0] if match[0] == "}}" and "{{" not in text else match[0][0]
        if match[2] and text.count("'", 0, match.start()) % 2:
            return match[0]
        try:
            if match[2]:
                return str((global_names | local_names)[match[2]])
            return str(eval(f"f{match[0]!r}", global_names, local_names))
        except Exception:
            return match[0]

    return _PLACEHOLDER.sub(value, text)


def _run(command: str, output: TextIO, shell: str | None = None) -> int:
    words = syntax.plain_words(command)
    # In this process, so that what it installs is known at once, and no second interpreter starts.
    if words and (arguments := syntax.pip_arguments(words)) is not None and output is sys.stdout:
        import _gradbook_pip

        return _gradbook_pip.main(arguments)
    if sys.platform == "wasi":
        from . import interpreter

        return interpreter.run(command, output)
    from . import processes

    return processes.run(command, output, shell)


def run_command(command: str, captured: bool, global_names: Scope, local_names: Scope) -> Lines | None:
    """As in IPython, a failure raises nothing, and leaves its status in `_exit_code`."""
    output = io.StringIO()
    global_names["_exit_code"] = _run(expand(command, global_names, local_names), output if captured else sys.stdout)
    return Lines(output.getvalue().splitlines()) if captured else None


def run_line(name: str, rest: str, global_names: Scope, local_names: Scope) -> object:
    if name not in ("cd", "env", "pwd", "pip"):
        return run_command(f"{name} {rest}", False, global_names, local_names)
    rest = expand(rest, global_names, local_names)
    if name == "pip":
        # `%pip install x>=1` means a version, where a shell would write a file named `=1`.
        rest = re.sub(r"""(?<!\S)[A-Za-z][^\s'"<>|&;]*[<>]=?\d[^\s'"|&;]*""", r"'\g<0>'", rest)
        global_names["_exit_code"] = _run(f"pip {rest}", sys.stdout)
    elif name == "cd":
        os.chdir(os.path.expanduser(" ".join(syntax.plain_words(rest) or [rest or "~"])))
        print(os.getcwd())
    elif name == "env":
        return _environment(rest)
    return os.getcwd() if name == "pwd" else None


def _environment(rest: str) -> object:
    name, *value = re.split(r"\s*=\s*|\s+", rest, maxsplit=1)
    if value:
        os.environ[name] = value[0]
        print(f"env: {name}={value[0]}")
        return None
    # A notebook's outputs get saved and shared.
    is_secret = re.compile("key|token|secret|password", re.IGNORECASE).search
    return os.environ[name] if name else {key: "<hidden>" if is_secret(key) else os.environ[key] for key in os.environ}


def run_cell(name: str, rest: str, body: str, global_names: Scope, local_names: Scope) -> None:
    words = syntax.plain_words(expand(rest, global_names, local_names)) or []
    if name == "writefile":
        appends = words[:1] in (["-a"], ["--append"])
        if len(words) != 1 + appends:
            raise ValueError("usage: %%writefile [-a] FILE")
        path = os.path.expanduser(words[-1])
        print("Appending to" if appends else "Overwriting" if os.path.exists(path) else "Writing", path)
        with open(path, "a" if appends else "w", encoding="utf-8") as file:
            file.write(body if body.endswith("\n") else body + "\n")
    elif rest:
        raise NotImplementedError(f"%%{name} with options is not supported by gradbook")
    elif status := _run(body, sys.stdout, name):
        import subprocess

        raise subprocess.CalledProcessError(status, f"%%{name}")
