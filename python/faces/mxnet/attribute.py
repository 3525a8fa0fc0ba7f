"""Attributes that every symbol made in a `with` block gets."""

from __future__ import annotations

__all__ = ["AttrScope"]


class AttrScope:
    """While entered, new symbols get these attributes, unless they are given their own of the same names."""

    current: AttrScope

    def __init__(self, **kwargs: str) -> None:
        for key, value in kwargs.items():
            if not isinstance(value, str):
                raise ValueError(f"AttrScope: {key} must be a string, not {value!r}")
        self._own = self._in_force = kwargs
        self._outer: list[AttrScope] = []

    def get(self, attr: dict[str, str] | None) -> dict[str, str]:
        """`attr`, on top of this scope's attributes."""
        return self._in_force | (attr or {})

    def __enter__(self) -> AttrScope:
        self._outer.append(AttrScope.current)
        self._in_force, AttrScope.current = AttrScope.current.get(self._own), self
        return self

    def __exit__(self, *failure: object) -> None:
        AttrScope.current = self._outer.pop()


AttrScope.current = AttrScope()
