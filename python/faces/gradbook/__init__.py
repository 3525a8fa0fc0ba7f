"""What gradbook adds to the libraries that it stands for."""

from __future__ import annotations

import _gradbook
from _gradbook_unsupported import missing_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gradbook._timeline import Profile

__version__ = "0.1.0"
__getattr__ = missing_from(__name__, {"datasets": "datasets", "safetensors": "safetensors"})


def stats() -> dict[str, int]:
    """Counters of the engine's work so far, and the bytes of device memory that it holds now."""
    return _gradbook.stats()


def device() -> str:
    """What computes for `gpu(0)`: the back end, its hardware, and why that is not a GPU if it is not."""
    backend, description, note = _gradbook.status()
    return f"{backend} ({description})" + (f": {note}" if note else "")


def profile(show: bool = True) -> Profile:
    """`with gradbook.profile():` times the kernels that its block runs, and with `show` prints a table of them."""
    from gradbook._timeline import Profile

    return Profile(show)
