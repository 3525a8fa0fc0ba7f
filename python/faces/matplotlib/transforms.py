"""Says what coordinates measure: data, or fractions of an axes or of the figure."""

from __future__ import annotations

from typing import Any, NamedTuple

from _gradbook_unsupported import Subset, missing_from

from ._data import finite, vector

__getattr__ = missing_from(__name__)


class Transform(NamedTuple):
    """For an artist's `transform`. It names a space for x and one for y, and transforms nothing by itself."""

    space: tuple[str, str]
    # The axes, unless both spaces are the figure's.
    owner: object = None


FIGURE = Transform(("figure", "figure"))


def blended_transform_factory(x_transform: Transform, y_transform: Transform) -> Transform:
    return Transform((x_transform.space[0], y_transform.space[1]), x_transform.owner or y_transform.owner)


class Bbox(Subset):
    def __init__(self, points: Any) -> None:
        self.x0, self.y0, self.x1, self.y1 = self.extents = vector(points).tolist()
        self.xmin, self.xmax = sorted((self.x0, self.x1))
        self.ymin, self.ymax = sorted((self.y0, self.y1))
        self.width, self.height = self.x1 - self.x0, self.y1 - self.y0
        self.bounds = (self.x0, self.y0, self.width, self.height)

    def __repr__(self) -> str:
        return f"Bbox([[{self.x0}, {self.y0}], [{self.x1}, {self.y1}]])"

    @staticmethod
    def from_bounds(x0: float, y0: float, width: float, height: float) -> Bbox:
        return Bbox([x0, y0, x0 + width, y0 + height])

    @staticmethod
    def from_extents(*extents: float) -> Bbox:
        return Bbox(extents)


def bounds_of(box: Any) -> list[float]:
    """The left, bottom, width and height, from those or from a Bbox."""
    left, bottom, width, height = (finite("a box's side", side) for side in getattr(box, "bounds", box))
    return [left, bottom, width, height]
