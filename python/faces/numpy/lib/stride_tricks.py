"""Sliding windows."""

from _arrays.engine import Any, as_tuple, axis_of, coerce, counting, ops
from _arrays.layout import moveaxis
from _gradbook_unsupported import missing_from


def sliding_window_view(x: Any, window_shape: Any, axis: Any = None) -> Any:
    """A read-only snapshot, with one more axis at the end for each size of the window."""
    x, sizes = coerce(x), as_tuple(window_shape)
    axes = range(x.ndim) if axis is None else [axis_of(each, x.ndim) for each in as_tuple(axis)]
    if not sizes or len(sizes) != len(axes):
        raise ValueError(f"window_shape needs one size for each of {len(axes)} axes, not {sizes}")
    for at, size in zip(axes, sizes, strict=True):
        if not 0 <= size <= x.shape[at]:
            raise ValueError(f"a window of {size} does not fit an axis of {x.shape[at]}")
        places = counting(x, x.shape[at] - size + 1)[:, None] + counting(x, size)
        x = moveaxis(ops.take(x, places, at, "clip"), at + 1, -1)
    x._set_read_only(True)
    return x


__getattr__ = missing_from(__name__)
