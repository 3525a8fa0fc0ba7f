"""The array of axes that `subplots` returns."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod
from typing import Any

from _gradbook_unsupported import Subset

from .axes import Axes


class AxesGrid(Subset):
    """Axes in one or two dimensions, indexed as an array is."""

    def __init__(self, axes: list[Axes], shape: tuple[int, ...]) -> None:
        self._axes = axes
        self.shape = shape
        self.ndim = len(shape)
        self.size = len(axes)

    def __repr__(self) -> str:
        return f"AxesGrid({self.tolist()})"

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return (self[row] for row in range(len(self)))

    def __getitem__(self, key: Any) -> Any:
        keys = key if isinstance(key, tuple) else (key,)
        if len(keys) > self.ndim:
            raise IndexError(f"too many indices for axes of shape {self.shape}")
        offsets, shape = [0], []
        for length, part in zip(self.shape, (*keys, slice(None), slice(None)), strict=False):
            try:
                picked = range(length)[part]
            except IndexError:
                raise IndexError(f"index {part} is out of bounds for axes of shape {self.shape}") from None
            if isinstance(picked, range):
                shape.append(len(picked))
            else:
                picked = [picked]
            offsets = [offset * length + position for offset in offsets for position in picked]
        axes = [self._axes[offset] for offset in offsets]
        return AxesGrid(axes, tuple(shape)) if shape else axes[0]

    def flatten(self) -> AxesGrid:
        return AxesGrid(self._axes, (self.size,))

    ravel = flatten
    flat = property(flatten)

    def reshape(self, *shape: Any) -> AxesGrid:
        sides = tuple(shape[0]) if len(shape) == 1 and not isinstance(shape[0], int) else shape
        known = prod(side for side in sides if side != -1)
        fitted = tuple(self.size // max(known, 1) if side == -1 else side for side in sides)
        if len(fitted) not in (1, 2) or min(fitted) < 0 or sides.count(-1) > 1 or prod(fitted) != self.size:
            raise ValueError(f"cannot reshape {self.size} axes into {sides}")
        return AxesGrid(self._axes, fitted)

    def tolist(self) -> list[Any]:
        return list(self._axes) if self.ndim == 1 else [row.tolist() for row in self]
