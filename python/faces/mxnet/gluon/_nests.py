"""The inputs and outputs of blocks, which are arrays or symbols in nested lists and tuples."""

from __future__ import annotations

from _arrays.engine import NP, Any


def is_symbol(value: Any) -> bool:
    """Without importing symbols, which most programs never need."""
    return hasattr(type(value), "tojson")


def leaves(nest: Any) -> list[Any]:
    return [leaf for item in nest for leaf in leaves(item)] if isinstance(nest, (list, tuple)) else [nest]


def mapped(nest: Any, change: Any) -> Any:
    """The same lists and tuples, with other leaves."""
    return type(nest)([mapped(item, change) for item in nest]) if isinstance(nest, (list, tuple)) else change(nest)


class Place:
    """Where an array was among a call's inputs."""

    def __init__(self, is_numpy: bool) -> None:
        self.is_numpy = is_numpy


def form_of(inputs: tuple[Any, ...]) -> tuple[Any, ...]:
    """The inputs without their arrays and symbols, which must not be kept alive."""

    def place(leaf: Any) -> Any:
        if is_symbol(leaf):
            return Place(type(leaf).__name__ == "_Symbol")
        return Place(getattr(leaf, "_dialect", None) == NP) if hasattr(leaf, "stype") else leaf

    return mapped(inputs, place)
