"""The life of a program: the state that it starts in, running a script, and what happens at exit."""

from __future__ import annotations

import _io
import _sitebuiltins
import atexit
import builtins
import os
import sys
import time

import _gradbook_host
import _gradbook_system

from . import amendments, failures, packages, prompts, streams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FunctionType, ModuleType
else:
    ModuleType, FunctionType = type(sys), type(lambda: None)


def start(folder: str | None) -> None:
    streams.install()
    prompts.install()
    amendments.install()
    packages.install()
    time.sleep = _gradbook_system.sleep  # type: ignore[assignment]
    sys.excepthook = sys.__excepthook__ = failures.excepthook
    for name in ("exit", "quit"):
        setattr(builtins, name, _sitebuiltins.Quitter(name, "Ctrl-D"))
    builtins.help = _sitebuiltins._Helper()
    if folder is not None:
        os.makedirs(folder, exist_ok=True)
        os.chdir(folder)
    sys.argv = [""]
    sys.path.insert(0, "")
    replace_main()


def replace_main() -> ModuleType:
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__dict__["__builtins__"] = builtins
    return main


def load_program(argv: list[str], is_notebook: bool) -> bytes | None:
    """Read `argv[0]` and prepare to run it. If it cannot be read, say so and give None."""
    path = os.path.abspath(argv[0])
    try:
        with open(argv[0], "rb") as file:
            source = file.read()
    except OSError as error:
        print(f"gradbook: cannot read {argv[0]}: {error.strerror or error}", file=sys.stderr)
        return None
    sys.argv = argv
    _gradbook_host.in_notebook = is_notebook
    main = replace_main()
    if is_notebook:
        os.chdir(os.path.dirname(path))
        sys.path[0] = os.getcwd()
    else:
        main.__file__ = path
        sys.path[0] = os.path.dirname(os.path.realpath(path))
    return source


def run_script(source: bytes) -> int | None:
    """Give an exit status if the script raised anything."""
    namespace = sys.modules["__main__"].__dict__
    source = source.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return failures.run_guarded(
        lambda: exec(compile(source, namespace["__file__"], "exec", dont_inherit=True), namespace)
    )


def run_like_python(words: list[str]) -> int:
    """Run `-c CODE`, `-m MODULE` or a file, with its arguments, and give an exit status."""
    while words[:1] == ["-u"]:  # Output is never buffered.
        words = words[1:]
    if words and not words[0].startswith("-"):
        source = load_program(words, is_notebook=False)
        return 2 if source is None else run_script(source) or 0
    if len(words) < 2 or words[0] not in ("-c", "-m"):
        print("gradbook: expected -c CODE, -m MODULE or a file", file=sys.stderr)
        return 2
    option, program, *arguments = words
    sys.argv, _gradbook_host.in_notebook = [option, *arguments], False
    if option == "-c":
        namespace = sys.modules["__main__"].__dict__
        return (
            failures.run_guarded(lambda: exec(compile(program, "<string>", "exec", dont_inherit=True), namespace)) or 0
        )
    import runpy

    return failures.run_guarded(lambda: runpy.run_module(program, run_name="__main__", alter_sys=True)) or 0


def finish_program() -> None:
    """Run the exit handlers, and get what the program left in open files onto the disk."""
    atexit._run_exitfuncs()

    # Dropping the program's variables closes its archives and compressed files. Finalizers may need its code.
    namespace = sys.modules["__main__"].__dict__
    for name in reversed(list(namespace)):
        if not name.startswith("__") and not issubclass(type(namespace.get(name)), (ModuleType, FunctionType, type)):
            namespace.pop(name, None)

    for file in _gradbook_system.instances(_io._IOBase):
        try:
            file.flush()
        except ValueError:
            continue  # It is closed or detached.
