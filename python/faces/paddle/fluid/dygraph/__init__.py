"""Dygraph: layers run at once, and gradients come from the core's tape."""

from __future__ import annotations

from importlib import import_module

from _arrays.engine import Any
from _gradbook_unsupported import missing

_MODULES = ("base", "layers", "container", "nn", "learning_rate_scheduler", "checkpoint")


def __getattr__(name: str) -> Any:
    """Its modules load when first asked for, since `fluid.layers` and they need each other."""
    for part in _MODULES if name[0] != "_" else ():
        module = import_module(f"{__name__}.{part}")
        found = module if name == part else vars(module).get(name)
        if name == part or getattr(found, "__module__", None) == module.__name__:
            return globals().setdefault(name, found)
    raise missing(__name__, name)
