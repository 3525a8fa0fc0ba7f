"""Text and arrows that explain a plot."""

from __future__ import annotations

from math import isnan
from typing import Any

from _gradbook_unsupported import choice

from .._data import plain
from ..container import BarContainer
from ..patches import FancyArrow
from ..text import Annotation, Text
from ._scales import Scales


class Notes(Scales):
    def _point(self, xy: Any) -> list[float]:
        return [
            level if isinstance(level, (int, float)) else axis._read(level).item()
            for axis, level in zip((self.xaxis, self.yaxis), xy, strict=True)
        ]

    def text(self, x: Any, y: Any, s: object, fontdict: Any = None, **style: Any) -> Text:
        """Put text at a point of the data, or of what `transform` names. TeX between dollar signs is typeset."""
        x, y = self._point((x, y))
        return self.add_artist(Text(x, y, s, **{**(fontdict or {}), **style}))

    def annotate(self, text: object, xy: Any, xytext: Any = None, *args: Any, **options: Any) -> Annotation:
        """Put text at `xytext`, or else at `xy`, with an arrow to `xy` if there are `arrowprops`."""
        return self.add_artist(
            Annotation(text, self._point(xy), None if xytext is None else self._point(xytext), *args, **options)
        )

    def arrow(self, x: float, y: float, dx: float, dy: float, **properties: Any) -> FancyArrow:
        return self._plotted(FancyArrow(*map(float, (x, y, dx, dy)), **properties))

    def bar_label(
        self,
        container: BarContainer,
        labels: Any = None,
        *,
        fmt: Any = "%g",
        label_type: str = "edge",
        padding: float = 0,
        **style: Any,
    ) -> list[Annotation]:
        """Write each bar's value at its end, or its length in its 'center'."""
        at_end, way = (
            choice("label_type", label_type, ("edge", "center")) == "edge",
            int(container.orientation == "vertical"),
        )
        errors = container.errorbar and container.errorbar.lines[2][-1].get_segments()
        write = fmt if callable(fmt) else fmt.format if "{" in fmt else fmt.__mod__
        notes = []
        for number, bar in enumerate(container):
            at, length = list(bar.get_center()), (bar.get_width(), bar.get_height())[way]
            value, outward = at[way] + length / 2 if at_end else length, -1 if length < 0 else 1
            offset, aligned = [0.0, 0.0], ["center", "center"]
            if at_end:
                at[way] = float(errors[number][int(outward > 0), way]) if errors else value
                outward *= -1 if self._axis[way]._ruler.inverted else 1
                aligned[way] = (("right", "left"), ("top", "bottom"))[way][outward > 0]
            offset[way] = outward * padding
            text = "" if isnan(value) else write(value) if labels is None else plain(labels)[number]
            notes.append(
                self.annotate(
                    text, at, offset, **{"textcoords": "offset points", "ha": aligned[0], "va": aligned[1], **style}
                )
            )
        return notes
