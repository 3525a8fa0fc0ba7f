"""Cycles of properties, for `axes.prop_cycle`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from _gradbook_unsupported import Subset


class Cycler(Subset):
    def __init__(self, rows: Iterable[dict[str, Any]]) -> None:
        self._rows = list(rows)

    def __repr__(self) -> str:
        return " + ".join(f"cycler({key!r}, {values!r})" for key, values in self.by_key().items())

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return map(dict, self._rows)

    def __add__(self, other: Cycler) -> Cycler:
        if len(self) != len(other):
            raise ValueError(f"Can only add equal length cycles, not {len(self)} and {len(other)}")
        return Cycler(left | right for left, right in zip(self, other, strict=True))

    def __mul__(self, other: Cycler | int) -> Cycler:
        if isinstance(other, int):
            return Cycler(self._rows * other)
        return Cycler(left | right for left in self for right in other)

    def by_key(self) -> dict[str, list[Any]]:
        return {key: [row[key] for row in self._rows] for row in self._rows[:1] for key in row}


def cycler(*args: Any, **columns: Iterable[Any]) -> Cycler:
    """A cycle from a name and its values, or from keywords whose values go together."""
    if len(args) == 1 and isinstance(args[0], Cycler):
        return args[0]
    if len(args) != (0 if columns else 2):
        raise TypeError("cycler takes a name and its values, or keywords")
    columns = columns or {args[0]: args[1]}
    return Cycler(dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
