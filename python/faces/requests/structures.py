"""The mapping that holds headers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any


class CaseInsensitiveDict(MutableMapping[str, Any]):
    """Keys match in any case, and keep the one in which they were last set."""

    def __init__(self, data: Any = None, **items: Any) -> None:
        self._entries: dict[str, tuple[str, Any]] = {}
        self.update(data or {}, **items)

    def __setitem__(self, key: str, value: Any) -> None:
        self._entries[key.lower()] = (key, value)

    def __getitem__(self, key: str) -> Any:
        return self._entries[key.lower()][1]

    def __delitem__(self, key: str) -> None:
        del self._entries[key.lower()]

    def __iter__(self) -> Iterator[str]:
        return (key for key, _ in self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mapping) and dict(self.lower_items()) == dict(type(self)(other).lower_items())

    def __repr__(self) -> str:
        return repr(dict(self))

    def lower_items(self) -> Iterator[tuple[str, Any]]:
        return ((key, value) for key, (_, value) in self._entries.items())

    def copy(self) -> CaseInsensitiveDict:
        return CaseInsensitiveDict(self)
