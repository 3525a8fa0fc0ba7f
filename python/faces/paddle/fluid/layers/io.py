"""The inputs of a static program."""

from __future__ import annotations

from _arrays.engine import Any

from .. import unique_name
from .._variable import Variable
from ..core import VarType
from ..framework import default_main_program


def data(
    name: str,
    shape: Any,
    append_batch_size: bool = True,
    dtype: Any = "float32",
    lod_level: int = 0,
    type: VarType = VarType.LOD_TENSOR,
    stop_gradient: bool = True,
) -> Any:
    """It gets a first axis of unknown size, unless it has an unknown size already. Feeds are not checked against it."""
    if not isinstance(name, str) or not isinstance(shape, (list, tuple)):
        raise TypeError("data: the name must be a string, and the shape a list or a tuple")
    is_known = all(size is not None and size >= 0 for size in shape)
    shape = [-1] * (append_batch_size and is_known) + list(shape)
    block = default_main_program().global_block()
    return Variable(block, type, name, shape, dtype, lod_level, False, stop_gradient, is_data=True)


def create_py_reader_by_data(capacity: int, feed_list: Any, name: Any = None, use_double_buffer: bool = True) -> Any:
    from ..reader import PyReader

    return PyReader(feed_list, capacity, use_double_buffer, iterable=False)


def py_reader(
    capacity: int, shapes: Any, dtypes: Any, lod_levels: Any = None, name: Any = None, use_double_buffer: bool = True
) -> Any:
    slots = zip(shapes, dtypes, lod_levels or [0] * len(shapes), strict=True)
    inputs = [data(unique_name.generate(name or "py_reader"), shape, False, *rest) for shape, *rest in slots]
    return create_py_reader_by_data(capacity, inputs)


def read_file(reader: Any) -> Any:
    return reader._feed_list[0] if len(reader._feed_list) == 1 else list(reader._feed_list)


def double_buffer(reader: Any, place: Any = None, name: str | None = None) -> Any:
    """The engine already computes while Python makes the next batch."""
    return reader
