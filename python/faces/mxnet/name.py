"""Automatic names, such as `dense0` and `dense1`."""

from __future__ import annotations

__all__ = ["NameManager", "Prefix"]


class NameManager:
    """Numbers the things of each kind that have no name. `with` makes it the current one."""

    current: NameManager

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}
        self._outer: list[NameManager] = []

    def get(self, name: str | None, hint: str) -> str:
        """`name`, or else `hint` with the next number."""
        if name:
            return name
        count = self._counts.get(hint, 0)
        self._counts[hint] = count + 1
        return f"{hint}{count}"

    def __enter__(self) -> NameManager:
        self._outer.append(NameManager.current)
        NameManager.current = self
        return self

    def __exit__(self, *failure: object) -> None:
        NameManager.current = self._outer.pop()


class Prefix(NameManager):
    """Puts a prefix before every name."""

    def __init__(self, prefix: str) -> None:
        super().__init__()
        self._prefix = prefix

    def get(self, name: str | None, hint: str) -> str:
        return self._prefix + super().get(name, hint)


NameManager.current = NameManager()
