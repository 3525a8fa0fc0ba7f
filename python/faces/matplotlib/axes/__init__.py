"""An axes, and the ways to plot in it. Each module of this package adds one family of methods."""

from __future__ import annotations

from typing import Any

from _gradbook_unsupported import missing_from

from ..gridspec import Place
from ..transforms import bounds_of
from ._distributions import Distributions
from ._fields import Fields
from ._notes import Notes

__getattr__ = missing_from(__name__)


class Axes(Distributions, Fields, Notes):
    def __repr__(self) -> str:
        return f"<Axes: title={self.get_title()!r}>" if self.get_title() else "<Axes: >"

    def twinx(self) -> Axes:
        """Lay another axes over this one, with the same x and its own y on the right."""
        return self._twin(Axes(self.figure, self._place, sharex=self), 1)

    def twiny(self) -> Axes:
        """Lay another axes over this one, with the same y and its own x along the top."""
        return self._twin(Axes(self.figure, self._place, sharey=self), 0)

    def _twin(self, twin: Axes, way: int) -> Axes:
        twin.patch.set_visible(False)
        twin._axis[1 - way].set_visible(False)
        twin._axis[way].tick_top()
        twin._axis[way]._label_opposite = True
        return self.figure._add(twin)

    def inset_axes(self, bounds: Any, **properties: Any) -> Axes:
        """Add an axes at the left, bottom, width and height, in fractions of this one."""
        inset = self.figure._new_axes(Place(bounds=bounds_of(bounds), inside=self), properties)
        self.child_axes.append(inset)
        return inset


Subplot = Axes
