"""The seed of MXNet's random numbers, and `nd.random`'s samplers."""

from __future__ import annotations

import _gradbook
from _arrays.engine import Any
from _gradbook_unsupported import missing_from

from .ndarray.random import *  # noqa: F403

__getattr__ = missing_from(__name__)


def seed(seed_state: int, ctx: Any = "all") -> None:
    """Every context draws from one stream, so seeding any `ctx` seeds them all."""
    if not hasattr(seed_state, "__index__"):
        raise ValueError(f"a seed must be an integer, not {type(seed_state).__name__}")
    _gradbook.seed(seed_state.__index__() % (1 << 64))


# As in MXNet, a program that sets no seed draws the same numbers at every run. Notebooks' assertions rely on it.
seed(0)
