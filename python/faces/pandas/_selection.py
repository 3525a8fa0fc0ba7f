"""`loc`, `iloc`, `at` and `iat`."""

from __future__ import annotations

import numpy as np
from _arrays.engine import Any

from . import _columns as columns
from ._index import Index, index_of
from ._matching import among

ALL = slice(None)


def spelled_out(found: Any, count: int) -> Any:
    """Positions in any form, as an array."""
    if isinstance(found, slice):
        return columns.column_of(range(count)[found])
    return np.full(1, found) if isinstance(found, int) else found


class Selector:
    """Selects from a Series or a DataFrame."""

    def __init__(self, owner: Any, by_label: bool) -> None:
        self._owner, self._by_label = owner, by_label

    def _keys(self, key: Any) -> tuple[Any, Any]:
        owner = self._owner
        if not isinstance(key, tuple) or self._by_label and owner._index.nlevels > 1 and self._is_row(key):
            key = (key, ALL)
        elif len(key) != owner.ndim:
            raise IndexError("Too many indexers")
        rows, across = (*key, ALL)[:2]
        return (rows(owner) if callable(rows) else rows), (across(owner) if callable(across) else across)

    def _is_row(self, key: tuple[Any, ...]) -> bool:
        is_plain = not any(isinstance(part, slice) or columns.is_list_like(part) for part in key)
        return self._owner.ndim == 1 or is_plain and (key in self._owner._index or key[-1] not in self._owner._labels)

    def _find(self, labels: Index, key: Any) -> Any:
        if not self._by_label:
            return labels._by_position(key)
        if self._is_outer(labels, key):
            found = columns.positions_of(among(labels._levels[0], [key]))
            if not len(found):
                raise KeyError(key)
            return found
        return labels._by_label(key)

    def _is_outer(self, labels: Index, key: Any) -> bool:
        return self._by_label and labels.nlevels > 1 and not isinstance(key, slice) and not columns.is_list_like(key)

    def __getitem__(self, key: Any) -> Any:
        # A loop over single cells is common enough to have a short way.
        if type(key) is tuple and tuple(map(type, key)) == (int, str) and self._by_label and self._owner.ndim == 2:
            row, place = self._owner._index._find(key[0]), self._owner._labels._find(key[1])
            if type(row) is int and type(place) is int:
                return self._owner._data[place][row]
        row_key, across_key = self._keys(key)
        owner, rows = self._owner, self._find(self._owner._index, row_key)
        if across_key is not ALL:
            across = self._find(owner._labels, across_key)
            if isinstance(across, int) and isinstance(rows, int):
                return owner._data[across][rows]
            owner = owner._column_at(across) if isinstance(across, int) else owner._take_columns(across)
            if self._is_outer(self._owner._labels, across_key):
                owner._labels = owner._labels._without_level(0)
                owner = owner._column_at(0).rename(across_key) if owner._labels.tolist() == [""] else owner
        if isinstance(rows, int):
            return owner._row(rows)
        if isinstance(rows, slice) and rows == ALL and owner is not self._owner:
            return owner
        part = owner._take(rows)
        if self._is_outer(owner._index, row_key):
            part._index = part._index._without_level(0)
        return part

    def _is_new(self, labels: Index, key: Any) -> bool:
        is_one = isinstance(key, tuple) or not isinstance(key, slice) and not columns.is_list_like(key)
        return self._by_label and is_one and not self._is_outer(labels, key) and key not in labels

    def __setitem__(self, key: Any, value: Any) -> None:
        row_key, across_key = self._keys(key)
        # The work is done on a copy, so that a failure changes nothing.
        table = self._owner._take(ALL)
        if table.ndim == 2 and self._is_new(table._labels, across_key):
            if isinstance(row_key, slice) and row_key == ALL:
                self._owner[across_key] = value
                return
            table[across_key] = columns.NAN
        is_new_row = self._is_new(table._index, row_key)
        if is_new_row:
            parts = row_key if table._index.nlevels > 1 else [row_key]
            table._index = table._index.append(
                index_of([columns.inferred([each]) for each in parts], table._index.names)
            )
        rows = self._find(table._index, row_key)
        across = 0 if table.ndim == 1 else self._find(table._labels, across_key)
        places = [across] if isinstance(across, int) else spelled_out(across, len(table._data)).tolist()
        values = dict(zip(places, self._values(table, rows, across, places, value), strict=True))
        if is_new_row:
            absent = np.full(1, columns.NAN)
            table._data = [columns.joined([old, values.get(at, absent)]) for at, old in enumerate(table._data)]
        else:
            positions = spelled_out(rows, len(table))
            for at, new in values.items():
                table._data[at] = columns.put(table._data[at], positions, new)
        self._owner._become(table)

    def _values(self, table: Any, rows: Any, across: Any, places: list[int], value: Any) -> list[Any]:
        """For each column that is written to: one value, or one for each row."""
        is_row, is_column = isinstance(rows, int), isinstance(across, int)
        if not columns.is_list_like(value) or is_row and is_column and not columns.is_numeric(table._data[across]):
            return [columns.repeated(value, 1)] * len(places)
        if isinstance(value, dict):
            from ._series import Series

            value = Series(value)
        if hasattr(value, "_index") and (self._by_label or value.ndim == 1 and is_row and is_column):
            if value.ndim == 2:
                value = value.reindex(index=table._index._take(rows), columns=table._labels[places])
            elif is_row and not is_column:
                value = value.reindex(table._labels[places])
            else:
                value = value.reindex(table._index._take(spelled_out(rows, len(table))))
                return [value._column] * len(places)
        count = 1 if is_row else len(spelled_out(rows, len(table)))
        parts = split_into_columns(value)
        if parts is None:
            flat = list(value) if isinstance(value, (list, tuple)) else columns.column_of(value)
            is_down = is_column or len(places) == 1 and len(flat) == count
            parts = [columns.column_of(value)] if is_down else [columns.repeated(each, 1) for each in flat]
        if len(parts) != len(places) or any(len(part) not in (1, count) for part in parts):
            raise ValueError(f"Must have equal len keys and value when setting {count} rows of {len(places)} columns")
        return parts


def split_into_columns(value: Any) -> list[Any] | None:
    """None unless the value has two axes."""
    if getattr(value, "ndim", 1) == 2:
        if hasattr(value, "_data"):
            return list(value._data)
        return [columns.column_of(value[:, at]) for at in range(value.shape[1])]
    if isinstance(value, (list, tuple)) and value and all(isinstance(row, (list, np.ndarray)) for row in value):
        return [columns.inferred(list(each)) for each in zip(*value, strict=True)]
    return None
