"""Nests of lists, tuples and dictionaries."""

from __future__ import annotations

from _arrays.engine import Any

from ._windows import _each_axis


def is_sequence(seq: Any) -> bool:
    return isinstance(seq, (list, tuple, dict))


def flatten(nest: Any) -> list[Any]:
    """The leaves. Those of a dictionary are in the order of its sorted keys."""
    if not is_sequence(nest):
        return [nest]
    return [
        leaf for part in (map(nest.get, sorted(nest)) if isinstance(nest, dict) else nest) for leaf in flatten(part)
    ]


def _rebuilt(nest: Any, leaves: Any) -> Any:
    if isinstance(nest, dict):
        parts = {key: _rebuilt(nest[key], leaves) for key in sorted(nest)}
        return type(nest)((key, parts[key]) for key in nest)
    if not is_sequence(nest):
        return next(leaves)
    items = [_rebuilt(part, leaves) for part in nest]
    return type(nest)(*items) if hasattr(nest, "_fields") else type(nest)(items)


def pack_sequence_as(structure: Any, flat_sequence: Any) -> Any:
    if len(flatten(structure)) != len(flat_sequence):
        raise ValueError(f"a nest of {len(flatten(structure))} leaves cannot hold {len(flat_sequence)}")
    return _rebuilt(structure, iter(flat_sequence))


def map_structure(func: Any, *structure: Any) -> Any:
    return _rebuilt(structure[0], (func(*leaves) for leaves in zip(*map(flatten, structure), strict=True)))


def _outline(nest: Any) -> Any:
    if isinstance(nest, dict):
        return {key: _outline(part) for key, part in nest.items()}
    return list(map(_outline, nest)) if is_sequence(nest) else None


def assert_same_structure(nest1: Any, nest2: Any, check_types: bool = True) -> None:
    """A list and a tuple count as the same."""
    if _outline(nest1) != _outline(nest2):
        raise ValueError(f"the nests {_outline(nest1)} and {_outline(nest2)} differ in structure")


def convert_to_list(value: Any, n: int, name: str) -> list[Any]:
    return _each_axis(value, n)
