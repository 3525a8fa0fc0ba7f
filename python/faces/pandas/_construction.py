"""The forms of data that a DataFrame is made from."""

from __future__ import annotations

from itertools import zip_longest

from _arrays.engine import Any

from . import _columns as columns
from ._index import Index, as_index
from ._selection import split_into_columns
from ._series import Series, column_as, series_of

Parts = tuple[list[Any], Index, Index]


def parts_of(data: Any, index: Any, labels: Any, dtype: Any) -> Parts:
    """The columns, the labels of the rows, and those of the columns."""
    if isinstance(data, Series):
        is_named = data.name is not None or labels is None
        data = data.to_frame() if is_named else data.to_frame().set_axis(labels, axis=1)
    if hasattr(data, "_labels"):
        table = data.reindex(index=index, columns=labels)
        return table._data, table._index, table._labels
    if data is None or isinstance(data, dict):
        return from_columns(data or {}, index, labels, dtype)
    if not columns.is_list_like(data):
        if index is None or labels is None:
            raise ValueError("DataFrame constructor not properly called!")
        return from_columns(dict.fromkeys(labels, data), index, labels, dtype)
    if not hasattr(data, "ndim"):
        data = list(data)
        if not data:
            return from_columns({}, index, labels, dtype)
        if isinstance(data[0], (dict, Series)):
            return from_records(data, index, labels, dtype)
        if columns.is_list_like(data[0]):
            return from_rows(data, index, labels, dtype)
    elif data.ndim > 2:
        raise ValueError(f"Must pass 2-d input. shape={data.shape}")
    parts = split_into_columns(data)
    return labelled([column_as(data, dtype)] if parts is None else parts, len(data), index, labels)


def labelled(data: list[Any], count: int, index: Any, labels: Any) -> Parts:
    if labels is not None and len(labels) != len(data):
        raise ValueError(f"{len(labels)} columns passed, passed data had {len(data)} columns")
    return data, as_index(index, count), as_index(labels, len(data))


def from_rows(rows: list[Any], index: Any, labels: Any, dtype: Any) -> Parts:
    """Short rows are padded."""
    if labels is None:
        labels = getattr(rows[0], "_fields", None)
    if columns.is_list_like(rows[0]) and hasattr(rows[0], "dtype") and len({len(row) for row in rows}) == 1:
        rows = [list(row) if str(row.dtype) in ("float32", "float16") else row.tolist() for row in rows]
    return labelled([column_as(each, dtype) for each in zip_longest(*rows)], len(rows), index, labels)


def from_records(records: list[Any], index: Any, labels: Any, dtype: Any) -> Parts:
    if index is None and any(getattr(record, "name", None) is not None for record in records):
        index = [record.name for record in records]
    records = [record.to_dict() if isinstance(record, Series) else record for record in records]
    if labels is None:
        labels = list(dict.fromkeys(label for record in records for label in record))
    data = [column_as([record.get(label, columns.NAN) for record in records], dtype) for label in labels]
    return labelled(data, len(records), index, labels)


def from_columns(given: dict[Any, Any], index: Any, labels: Any, dtype: Any) -> Parts:
    labels = as_index(list(given) or None if labels is None else labels)
    values = {label: given[label] for label in labels if label in given}
    with_labels = [value for value in values.values() if isinstance(value, (dict, Series))]
    plain = {
        label: column_as(value, dtype)
        for label, value in values.items()
        if columns.is_list_like(value) and not isinstance(value, (dict, Series))
    }
    lengths = set(map(len, plain.values()))
    if len(lengths) > 1:
        raise ValueError("All arrays must be of the same length")
    if index is None and with_labels:
        index = shared_index(with_labels)
    if index is None and values and not plain:
        raise ValueError("If using all scalar values, you must pass an index")
    rows = series_of([], as_index(index, max(lengths, default=None)), None)
    data = plain | {label: rows._aligned(value) for label, value in values.items() if label not in plain}
    return [data[label] if label in data else [columns.NAN] * len(rows) for label in labels], rows._index, labels


def shared_index(values: list[Any]) -> Index:
    index, *others = (value._index if isinstance(value, Series) else Index(list(value)) for value in values)
    sort = False if any(isinstance(value, dict) for value in values) else None
    for other in others:
        index = index.union(other, sort)
    return index
