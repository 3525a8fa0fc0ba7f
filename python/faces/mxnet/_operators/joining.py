"""Operators that join, split, repeat and pad."""

from __future__ import annotations

from _arrays import assembly
from _arrays.engine import Any, ops
from _arrays.errors import BadValue
from _arrays.layout import squeeze
from _gradbook_unsupported import choice

from .registry import operator


@operator("concat", "Concat")
def concat(*data: Any, dim: int = 1, num_args: int | None = None) -> Any:
    return ops.concatenate(data[:num_args], dim)


@operator("stack")
def stack(*data: Any, axis: int = 0, num_args: int | None = None) -> Any:
    return ops.stack(data[:num_args], axis)


@operator("split_v2")
def split_v2(ary: Any, indices_or_sections: Any, axis: int = 0, squeeze_axis: bool = False) -> Any:
    try:
        parts = assembly.split(ary, indices_or_sections, axis)
        parts = [squeeze(part, axis) for part in parts] if squeeze_axis else parts
    except ValueError as error:
        raise BadValue(str(error)) from None
    return parts[0] if len(parts) == 1 else parts


@operator("split", "SliceChannel")
def split(data: Any, num_outputs: int, axis: int = 1, squeeze_axis: bool = False) -> Any:
    return split_v2(data, num_outputs, axis, squeeze_axis)


@operator("tile")
def tile(data: Any, reps: Any) -> Any:
    return ops.tile(data, reps)


@operator("repeat")
def repeat(data: Any, repeats: int, axis: int | None = None) -> Any:
    return assembly.repeat(data, repeats, axis)


@operator("pad", "Pad")
def pad(data: Any, mode: str, pad_width: Any, constant_value: float = 0) -> Any:
    """`constant_value` belongs to the constant mode."""
    if data.ndim not in (4, 5) or any(pad_width[:4]):
        raise BadValue(f"pad: pads only the spatial axes of a batch of images, not shape {data.shape} by {pad_width}")
    if choice("mode", mode, ("constant", "edge", "reflect")) == "constant":
        return ops.pad(data, pad_width, constant_value)
    return ops.extend(data, pad_width, mode)
