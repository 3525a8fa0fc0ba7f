"""Dygraph: layers run at once, and gradients come from the core's tape."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module

from _arrays.engine import Any
from _gradbook_unsupported import missing

_MODULES = ("base", "layers", "container", "nn", "_losses", "learning_rate_scheduler", "checkpoint", "parallel")


def __getattr__(name: str) -> Any:
    """Its modules load when first asked for, since `fluid.layers` and they need each other."""
    if name in _MODULES:
        return import_module(f"{__name__}.{name}")
    if name == "__all__":
        return [key for key, _ in _public()]
    for key, value in _public() if name[0] != "_" else ():
        if key == name:
            return globals().setdefault(name, value)
    raise missing(__name__, name)


def _public() -> Iterator[tuple[str, Any]]:
    for module in map(__getattr__, _MODULES):
        for key, value in vars(module).items():
            if key[0] != "_" and getattr(value, "__module__", None) == module.__name__:
                yield key, value
