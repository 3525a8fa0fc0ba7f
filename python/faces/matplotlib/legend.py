"""A legend's entries and where it is asked to go."""

from collections.abc import Iterable
from typing import Any

from _gradbook_unsupported import choice, missing_from, reject

from ._data import finite
from ._rc import rcParams
from ._style import Scene, font_size
from .artist import Artist, Plotted

__getattr__ = missing_from(__name__)

# In the order of matplotlib's numeric codes.
_PLACES = {
    "best": None,
    "upper right": (1, 0),
    "upper left": (0, 0),
    "lower left": (0, 1),
    "lower right": (1, 1),
    "right": (1, 0.5),
    "center left": (0, 0.5),
    "center right": (1, 0.5),
    "lower center": (0.5, 1),
    "upper center": (0.5, 0),
    "center": (0.5, 0.5),
}


class Legend(Artist):
    def __init__(
        self,
        handles: Iterable[Plotted],
        labels: Iterable[object],
        *,
        loc: str | int | None = None,
        fontsize: float | str | None = None,
        title: object = None,
        frameon: bool | None = None,
        ncol: int = 1,
        ncols: int | None = None,
        bbox_to_anchor: Any = None,
        **others: Any,
    ) -> None:
        reject("legend", others)
        entries = []
        for handle, label in zip(handles, labels, strict=False):
            key = handle._legend_key() if isinstance(handle, Plotted) else None
            if key is None:
                raise TypeError(f"legend: {handle!r} is not a line, a scatter plot or a set of bars")
            entries.append({"label": str(label), **key})
        loc = rcParams["legend.loc"] if loc is None else loc
        if isinstance(loc, int):
            loc = list(_PLACES)[choice("loc", loc, range(len(_PLACES)))]
        place = _PLACES[choice("loc", loc, _PLACES)]
        anchor = None
        if bbox_to_anchor is not None:
            if len(bbox_to_anchor) != 2:
                raise NotImplementedError("legend: only a point (x, y) is supported by gradbook as bbox_to_anchor")
            anchor = [finite("bbox_to_anchor", fraction) for fraction in bbox_to_anchor]
            # With no corner named, the legend hangs away from the axes.
            place = place or (int(anchor[0] < 1), 0)
        self._scene: Scene = {
            "entries": entries,
            "title": None if title is None else str(title),
            "size": font_size(rcParams["legend.fontsize"] if fontsize is None else fontsize),
            "columns": max(int(ncol if ncols is None else ncols), 1),
            "framed": bool(rcParams["legend.frameon"] if frameon is None else frameon),
            "place": place,
            "anchor": anchor,
        }

    def __repr__(self) -> str:
        return f"<matplotlib.legend.Legend of {len(self._scene['entries'])} entries>"
