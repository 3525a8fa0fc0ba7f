"""IPython's additions to Python's syntax, each rewritten as one line of Python so that line numbers stay true."""

from __future__ import annotations

import re

from .cells import UsageError

# _gradbook_shell/magics.py carries these out.
SHELL_LINES = ("%pip", "%cd", "%pwd", "%env", "%ls", "%cat", "%mkdir", "%cp", "%mv", "%rm")
SHELL_CELLS = ("%%bash", "%%sh", "%%writefile")
NAMES = ("%time", "%timeit", "%matplotlib", *SHELL_LINES, "%%time", "%%timeit", *SHELL_CELLS)

LINE = re.compile(r"(?P<indent>\s*)(?P<target>[^=%!?#'\"]+=\s*)?(?P<command>[%!].*?)\s*")
HELP = re.compile(r"(?P<indent>\s*)(?P<before>\?{0,2})(?P<path>[^\s?#]+)(?P<after>\?{0,2})\s*(?:#.*)?\s*")
TIMEIT_OPTION = re.compile(r"-([nr])\s*(\d+)(?:\s+|\Z)")


def call(module: str, function: str, *arguments: object, scope: bool = False) -> str:
    listed = [*map(repr, arguments), *(["globals()", "locals()"] if scope else [])]
    module = module if "." in module else f"{__package__}.{module}"
    return f"__import__('{module}', fromlist=['_']).{function}({', '.join(listed)})"


def rewrite_line(line: str, filename: str, number: int) -> str | None:
    """Python for a line that Python rejected, or None if the line is no magic."""
    is_command = line.lstrip().startswith("!")
    if not is_command and (asked := HELP.fullmatch(line)) and (marks := asked["before"] + asked["after"]):
        return f"{asked['indent']}{call('inspection', 'show_help', asked['path'], len(marks) > 1)}\n"
    parts = LINE.fullmatch(line)
    if not parts:
        return None
    command = parts["command"]
    name, rest = split_name(command)
    if name == "%matplotlib" and rest.partition("#")[0].strip() == "inline":
        python = "None"
    elif name == "%time":
        python = call("timing", "time_once", required(name, rest, number), filename, number, scope=True)
    elif name == "%timeit":
        options, statement = timeit_options(rest, number)
        python = call(
            "timing", "time_often", "", required(name, statement, number), *options, filename, number, scope=True
        )
    elif name.startswith("!"):
        captured = bool(parts["target"]) or command.startswith("!!")
        python = call("_gradbook_shell.magics", "run_command", command.lstrip("!"), captured, scope=True)
    elif name in SHELL_LINES:
        python = call("_gradbook_shell.magics", "run_line", name[1:], rest, scope=True)
    elif name in NAMES and name.startswith("%%"):
        raise UsageError(f"line {number}: {name} must be the first line of its cell")
    else:
        raise unsupported(command, number)
    return f"{parts['indent']}{parts['target'] or ''}{python}\n"


def rewrite_cell(lines: list[str], filename: str) -> list[str]:
    """Python for a cell whose first line with any text starts with `%%`."""
    first = next(index for index, line in enumerate(lines) if line.strip())
    number, body = first + 1, "".join(lines[first + 1 :])
    name, rest = split_name(lines[first].strip())
    rest = "" if rest.startswith("#") else rest
    if name == "%%time" and rest:
        raise UsageError(f"line {number}: %%time takes no arguments: {rest}")
    if name == "%%time":
        python = call("timing", "time_once", required(name, body, number), filename, number + 1, scope=True)
    elif name == "%%timeit":
        options, setup = timeit_options(rest, number)
        python = call(
            "timing", "time_often", setup, required(name, body, number), *options, filename, number + 1, scope=True
        )
    elif name in SHELL_CELLS:
        python = call("_gradbook_shell.magics", "run_cell", name[2:], rest, body.removesuffix("\n"), scope=True)
    else:
        raise unsupported(lines[first].strip(), number)
    return [*lines[:first], python + "\n"]


def split_name(command: str) -> tuple[str, str]:
    name = command.split()[0]
    return name, command[len(name) :].lstrip()


def required(name: str, code: str, number: int) -> str:
    if not code.strip():
        raise UsageError(f"line {number}: {name} needs code to time")
    return code


def timeit_options(text: str, number: int) -> tuple[tuple[int | None, int], str]:
    """The loops a run and the runs, and the text after them."""
    given = {}
    while option := TIMEIT_OPTION.match(text):
        given[option[1]], text = int(option[2]), text[option.end() :]
    if 0 in given.values() or re.match(r"-[a-z](\d*\s+[\w(\[]|\d*\Z)", text):
        raise UsageError(f"line {number}: timeit's options are -n LOOPS and -r RUNS, each at least 1")
    return (given.get("n"), given.get("r", 7)), text


def unsupported(command: str, number: int) -> UsageError:
    supported = ", ".join(NAMES).replace("%matplotlib", "%matplotlib inline")
    return UsageError(f"line {number}: this magic is not supported: {command}. gradbook has {supported}")
