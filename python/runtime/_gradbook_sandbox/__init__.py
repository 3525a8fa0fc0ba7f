"""What the standard library expects of an operating system, for wasm, where there is none.

Files live in the worker's memory, outside wasm's. Nothing here may import `os` or `io`, which are built on it.
"""

import _io
import builtins
import sys

from . import absent, clock, errors, file_objects, imports, journal, posix


def install() -> None:
    # The standard library knows this platform as one without processes or threads.
    sys.modules[f"_sysconfigdata_{sys.abiflags}_wasi_{sys.implementation._multiarch}"] = __import__("_sysconfigdata")
    sys.platform = "wasi"
    sys.modules["posix"] = posix
    sys.builtin_module_names = (*sys.builtin_module_names, "posix")

    # Like the built-in that it replaces, `open` must not become a method when a class stores it.
    opener = staticmethod(file_objects.open)
    vars(_io).update(FileIO=file_objects.FileIO, open=opener, open_code=file_objects.open_code)
    vars(builtins).update(open=opener)
    vars(sys).update(dict.fromkeys(("stdin", "__stdin__"), file_objects.open(0, closefd=False)))

    errors.install()
    clock.install()
    absent.install()
    imports.install()


def attach_to_cells() -> None:
    """Call once the faces can be imported."""
    import _gradbook_host

    _gradbook_host.after_cell(journal.report)
