"""The Python half of the kernel. python/src/kernel.rs calls the functions named in `__all__`."""

import sys

# Before anything else: without an operating system, not even `os` can be imported.
if "posix" not in sys.builtin_module_names and "nt" not in sys.builtin_module_names:
    import _gradbook_sandbox

    _gradbook_sandbox.install()

from . import face_importer

face_importer.install()
if sys.platform == "wasi":
    _gradbook_sandbox.attach_to_cells()

from .cells import execute_cell  # noqa: E402  These import a face.
from .programs import finish_program, load_program, run_like_python, run_script, start  # noqa: E402
from .queries import answer  # noqa: E402

__all__ = ["answer", "execute_cell", "finish_program", "load_program", "run_like_python", "run_script", "start"]
