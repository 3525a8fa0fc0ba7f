"""NumPy's functions for text and other objects. Each runs its real form on numbers that stand for the objects."""

from __future__ import annotations

import _gradbook
from _arrays import dtypes
from _arrays.engine import NUMPY, Any, coerce, ops
from _arrays.host_array import ndarray
from _arrays.objects import ObjectArray, array_of, flattened, places_for


def converted(source: Any, dtype: Any = None) -> Any:
    """Numbers that are mixed with text become text."""
    source = source.to_numpy() if hasattr(source, "to_numpy") else source
    items, shape = flattened(source)
    if dtype is None and isinstance(source, ObjectArray):
        dtype = source.dtype
    if dtype is None:
        kinds = set(map(type, items))
        if kinds & {list, tuple, ndarray}:
            raise ValueError("cannot make an array from sequences of different lengths, but with dtype=object")
        is_text = str in kinds and all(issubclass(kind, (str, int, float, _gradbook.Array)) for kind in kinds)
        dtype = str if is_text else object
    return array_of(items, shape, dtype)


def making(function: Any, object: Any, dtype: Any = None, **options: Any) -> Any:
    is_shared = function.__name__ == "asarray" or not options.pop("copy", True)
    if is_shared and isinstance(object, ObjectArray) and (dtype is None or object.dtype == dtype):
        return object
    result = converted(object, dtype)
    shape = function(places_for(result.shape), **options).shape
    return result if shape == result.shape else result.reshape(shape)


def full(function: Any, shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    places = places_for(shape)
    return array_of([fill_value] * places.size, places.shape, dtype or converted(fill_value).dtype)


def empty(function: Any, shape: Any, dtype: Any) -> Any:
    return full(function, shape, "" if dtypes.dtype(dtype).kind == "U" else None, dtype)


def ones(function: Any, shape: Any, dtype: Any) -> Any:
    return full(function, shape, 1, dtype)


def zeros(function: Any, shape: Any, dtype: Any) -> Any:
    return full(function, shape, "" if dtypes.dtype(dtype).kind == "U" else 0, dtype)


def pooled(sources: Any) -> tuple[ObjectArray, list[Any]]:
    """All the elements in one flat array, and each source as places in it."""
    arrays = [converted(source, None if holds_objects(source) else object) for source in sources]
    kinds = {array.dtype.kind for array, source in zip(arrays, sources, strict=True) if holds_objects(source)}
    items: list[Any] = []
    places = []
    for array in arrays:
        places.append(coerce(places_for(array.shape) + len(items)))
        items += array.elements()
    return array_of(items, len(items), str if kinds == {"U"} else object), places


def holds_objects(source: Any) -> bool:
    try:
        return isinstance(source, ObjectArray) or coerce(source) is None
    except TypeError:
        return True


def moving(function: Any, a: Any, *args: Any, **options: Any) -> Any:
    array = converted(a)
    result = function(places_for(array.shape), *args, **options)
    flat = array.flatten()
    return [flat[part] for part in result] if isinstance(result, list) else flat[result]


def measuring(function: Any, a: Any, *args: Any, **options: Any) -> Any:
    return function(places_for(converted(a).shape), *args, **options)


def joining(function: Any, arrays: Any, *args: Any, **options: Any) -> Any:
    pool, places = pooled(arrays)
    return pool[function(places, *args, **options)]


def appending(function: Any, arr: Any, values: Any, axis: int | None = None) -> Any:
    pool, places = pooled([arr, values])
    return pool[function(*places, axis)]


def choosing(function: Any, condition: Any, x: Any, y: Any) -> Any:
    pool, places = pooled([x, y])
    return pool[function(condition, *places)]


def selecting(function: Any, condlist: Any, choicelist: Any, default: Any = 0) -> Any:
    pool, places = pooled([*choicelist, default])
    return pool[function(list(map(coerce, condlist)), places[:-1], places[-1])]


def ranked(sources: Any) -> tuple[ObjectArray, list[Any]]:
    """The distinct elements in order, and each source as places among them."""
    pool, places = pooled(sources)
    distinct = sorted(set(pool))
    ranks = list(map(dict(zip(distinct, range(len(distinct)), strict=True)).__getitem__, pool))
    table = _gradbook.from_nested(NUMPY, ranks, "int64", None)
    return array_of(distinct, len(distinct), pool.dtype), [
        ops.take(table, each, 0, "clip") if each.size else each for each in places
    ]


def ordering(function: Any, *args: Any, **options: Any) -> Any:
    count = 1 if function.__name__ in ("unique", "sort", "argsort") else 2
    distinct, places = ranked(args[:count])
    result = function(*places, *args[count:], **options)
    if function.__name__ in ("argsort", "isin", "in1d", "searchsorted", "array_equal"):
        return result
    return (distinct[result[0]], *result[1:]) if isinstance(result, tuple) else distinct[result]
