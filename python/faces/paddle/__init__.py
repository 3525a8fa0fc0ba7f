"""PaddlePaddle 1.8's Python API, on gradbook's core."""

from __future__ import annotations

from _gradbook_unsupported import missing_from as _missing_from

from . import reader
from .reader import batch

__version__ = "1.8.5"
__getattr__ = _missing_from(__name__, {"fluid": "fluid", "complex": "complex"})


def enable_static() -> None:
    """Leaves dygraph, as programs from the time of Paddle 2 ask first."""
    from .fluid import disable_dygraph

    disable_dygraph()
