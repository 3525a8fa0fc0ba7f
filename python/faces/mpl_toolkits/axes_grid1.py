"""Makes room beside an axes, usually for a colour bar as tall as an image."""

from typing import Any

from _gradbook_unsupported import Subset, choice, missing_from
from matplotlib.gridspec import Place

__getattr__ = missing_from(__name__)


class AxesDivider(Subset):
    def __init__(self, axes: Any) -> None:
        self._axes = axes
        # How far, in lengths of the axes, what is appended reaches on each side.
        self._taken = dict.fromkeys(("left", "right", "bottom", "top"), 0.0)
        self._room = list(axes._place.parts)

    def append_axes(self, position: str, size: Any, pad: Any = None, **options: Any) -> Any:
        """Add an axes on one side. `size` and `pad` are inches, or percentages such as '5%'."""
        axes, taken = self._axes, self._taken
        way = int(choice("position", position, taken) in ("bottom", "top"))
        inches = axes.get_position().bounds[2 + way] * axes.figure._inches[way]
        length, gap = (
            float(each[:-1]) / 100 if isinstance(each, str) else each / inches
            for each in (size, "5%" if pad is None else pad)
        )
        start = 1 + taken[position] + gap if position in ("right", "top") else -taken[position] - gap - length
        taken[position] += gap + length
        width, height = 1 + taken["left"] + taken["right"], 1 + taken["bottom"] + taken["top"]
        axes._place.parts = [(taken["left"] / width, taken["bottom"] / height, 1 / width, 1 / height), *self._room]
        place = Place(bounds=(0, start, 1, length) if way else (start, 0, length, 1), inside=axes)
        return axes.figure._add(axes.figure._new_axes(place, options))


def make_axes_locatable(axes: Any) -> AxesDivider:
    return AxesDivider(axes)
