"""A legend's entries and where it is asked to go."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import Any

from _gradbook_unsupported import choice, missing_from, reject

from ._data import Scene, finite, is_single, nonnegative, plain
from ._paint import is_color_like
from ._rc import rcParams, setting
from ._style import font_size
from .artist import Plotted
from .font_manager import font_settings
from .patches import Patch
from .text import Text
from .transforms import Transform, bounds_of

__getattr__ = missing_from(__name__)

# In the order of matplotlib's numeric codes.
_PLACES = {
    **{"best": None, "upper right": (1, 0), "upper left": (0, 0), "lower left": (0, 1), "lower right": (1, 1)},
    **{"right": (1, 0.5), "center left": (0, 0.5), "center right": (1, 0.5), "lower center": (0.5, 1)},
    **{"upper center": (0.5, 0), "center": (0.5, 0.5)},
}
_SPACINGS = {
    **{"borderpad": "border", "borderaxespad": "inset", "labelspacing": "row_gap", "columnspacing": "column_gap"},
    **{"handlelength": "key_length", "handletextpad": "key_gap"},
}


def labelled(candidates: Iterable[Any]) -> tuple[list[Any], list[str]]:
    """Those that have a label for a legend, and their labels."""
    handles = [each for each in candidates if each._label and not each._label.startswith("_")]
    return handles, [handle._label for handle in handles]


def chosen_entries(
    candidates: list[Any], args: tuple[Any, ...], handles: Any, labels: Any
) -> tuple[list[Any], list[Any]]:
    """The handles and labels that the arguments of `legend` ask for."""
    if len(args) > 2 or (args and labels is not None) or (len(args) == 2 and handles is not None):
        raise TypeError("legend takes labels, or handles and labels, once each")
    if args:
        handles, labels = args if len(args) == 2 else (handles, args[0])
    if handles is None and labels is None:
        handles, labels = labelled(candidates)
        if not labels:
            warnings.warn("legend: nothing in the axes has a label", stacklevel=3)
    handles = [each for each in candidates if each._label != "_nolegend_"] if handles is None else list(handles)
    return handles, [handle.get_label() for handle in handles] if labels is None else list(plain(labels))


def _keys(handle: Any) -> list[Scene]:
    if isinstance(handle, (tuple, list)):
        return [key for part in handle for key in _keys(part)]
    keys = handle._legend_keys() if hasattr(handle, "_legend_keys") else None
    if keys is None:
        raise TypeError(f"legend: {handle!r} is not a line, a patch, a collection or a container")
    return keys


def _color_of(keys: list[Scene]) -> Any:
    (kind, key), *_ = keys[0].items()
    return key["color"] if kind in ("line", "upright") else key.get("paint", key)["face"]


class Legend(Plotted):
    def __init__(
        self,
        parent: Any,
        handles: Iterable[Any],
        labels: Iterable[object],
        *,
        loc: Any = None,
        fontsize: float | str | None = None,
        prop: Any = None,
        labelcolor: Any = None,
        title: object = None,
        title_fontsize: float | str | None = None,
        ncol: int = 1,
        ncols: int | None = None,
        mode: str | None = None,
        reverse: bool = False,
        bbox_to_anchor: Any = None,
        bbox_transform: Transform | None = None,
        **options: Any,
    ) -> None:
        def option(name: str) -> Any:
            return setting(options.pop(name, None), f"legend.{name}")

        self.axes = parent
        font = {"fontsize": setting(fontsize, "legend.fontsize")}
        font |= font_settings(prop or {})
        pairs = list(zip(handles, labels, strict=False))[:: -1 if reverse else 1]
        self.legend_handles = self.legendHandles = [
            handle._copy() if isinstance(handle, Plotted) else handle for handle, _ in pairs
        ]
        self.texts = [Text(text=label, **font) for _, label in pairs]
        for number, (text, handle) in enumerate(zip(self.texts, self.legend_handles, strict=True)):
            keys = _keys(handle)
            if isinstance(labelcolor, str) and labelcolor == "linecolor":
                text.set_color(_color_of(keys))
            elif labelcolor is not None:
                text.set_color(labelcolor if is_color_like(labelcolor) else labelcolor[number % len(labelcolor)])
        self._title = Text(text=title, fontsize=setting(title_fontsize, "legend.title_fontsize"))
        face, edge = (
            rcParams[f"axes.{part}"] if (color := option(part)) == "inherit" else color
            for part in ("facecolor", "edgecolor")
        )
        self._frame = Patch(facecolor=face, edgecolor=edge, alpha=option("framealpha"), visible=option("frameon"))
        self._marker_scale = nonnegative("markerscale", option("markerscale"))
        self._layout: Scene = {
            "em": font_size(font["fontsize"]),
            "columns": max(int(ncol if ncols is None else ncols), 1),
            "expands": choice("mode", mode, (None, "expand")) == "expand",
            "rounded": option("fancybox"),
            "shadow": option("shadow"),
            **{own: finite(name, option(name)) for name, own in _SPACINGS.items()},
        }
        for name in ("numpoints", "scatterpoints"):
            choice(name, options.pop(name, 1), (1, None))
        reject("legend", options)
        self.set_loc(setting(loc, "legend.loc"))
        self.set_bbox_to_anchor(bbox_to_anchor, bbox_transform)

    def __repr__(self) -> str:
        return f"<matplotlib.legend.Legend of {len(self.texts)} entries>"

    def set_loc(self, loc: Any) -> None:
        """A name, its number, or the position of the bottom left corner in fractions of the axes."""
        if isinstance(loc, int):
            loc = list(_PLACES)[choice("loc", loc, range(len(_PLACES)))]
        self._loc = choice("loc", loc, _PLACES) if is_single(loc) else bounds_of([*loc, 0, 0])

    def set_bbox_to_anchor(self, bbox: Any, transform: Transform | None = None) -> None:
        sides = getattr(bbox, "bounds", bbox)
        self._holder = (
            None if bbox is None else (transform.space[0] if transform else "axes", bounds_of([*sides, 0, 0][:4]))
        )

    def get_texts(self) -> list[Text]:
        return self.texts

    def get_lines(self) -> list[Any]:
        return [handle for handle in self.legend_handles if hasattr(handle, "get_xdata")]

    def get_title(self) -> Text:
        return self._title

    def set_title(self, title: object, prop: Any = None) -> None:
        self._title._restyled(title, font_settings(prop or {}), {})

    def get_frame(self) -> Patch:
        return self._frame

    def set_frame_on(self, b: bool) -> None:
        self._frame.set_visible(b)

    def remove(self) -> None:
        if getattr(self.axes, "legend_", None) is self:
            self.axes.legend_ = None
        else:
            super().remove()

    def _scaled(self, key: Scene) -> Scene:
        return (
            {"marker": {**key["marker"], "size": key["marker"]["size"] * self._marker_scale}}
            if "marker" in key
            else key
        )

    def _scene(self) -> Scene:
        if isinstance(self._loc, str):
            place = _PLACES[self._loc]
            # With no corner named, a legend hangs from a point by the corner that keeps it off the axes.
            if place is None and self._holder and self._holder[1][2:] == [0, 0]:
                place = (int(self._holder[1][0] < 1), 0)
            position: Scene = {"place": place, "holder": self._holder}
        else:
            position = {"place": (0, 1), "holder": ("axes", self._loc), "inset": 0}
        entries = zip(self.texts, self.legend_handles, strict=True)
        return {
            **self._layout,
            **position,
            "entries": [
                {"text": text._styled(), "keys": [*map(self._scaled, _keys(handle))]} for text, handle in entries
            ],
            "title": self._title._shown(),
            "frame": self._frame._paint() if self._frame._visible else {},
        }
