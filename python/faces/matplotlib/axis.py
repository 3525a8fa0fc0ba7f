"""One axis of an axes: its limits, scale, ticks, grid and label."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from _gradbook_unsupported import choice, missing_from, reject

from ._data import Table, finite, nonnegative, plain, table
from ._rc import rcParams
from ._style import DASHES, Scene, opacity, to_hex, with_alpha
from .artist import Artist, spelled_out
from .text import Text

if TYPE_CHECKING:
    from ._frame import Frame

__getattr__ = missing_from(__name__)


class Ruler:
    """The part of an axis that shared axes have in common."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        # Keyed as in a scene; what is absent is chosen when the figure is drawn.
        self.settings: Scene = {}
        self.categories: dict[str, int] = {}

    def scene(self) -> Scene:
        if not self.categories:
            return self.settings
        names = list(self.categories)
        ticks = self.settings.get("ticks", list(self.categories.values()))
        labels = [names[int(tick)] if tick in range(len(names)) else "" for tick in ticks]
        return {"ticks": ticks, "labels": labels, **self.settings}


class Axis(Artist):
    def __init__(self, axes: Frame, name: str, ruler: Ruler) -> None:
        self.axes = axes
        self._name = name
        self._ruler = ruler
        self._opposite = False
        self._labelled = True
        self._clear()

    def _clear(self) -> None:
        self.label = Text(size=rcParams["axes.labelsize"])
        self._tick_text = Text(size=rcParams[f"{self._name}tick.labelsize"])
        self._grids: Scene = {}
        if rcParams["axes.grid"]:
            self.grid(True)

    def _read(self, data: Any) -> Table:
        """Positions along this axis. Strings are categories, numbered as they first appear."""
        items = plain(data)
        names = [items] if isinstance(items, str) else items
        if isinstance(names, list) and names and isinstance(names[0], str):
            categories = self._ruler.categories
            items = [categories.setdefault(str(name), len(categories)) for name in names]
        return table(items)

    def _limits(self) -> tuple[float, float]:
        return self.axes.figure._limits(self._ruler)[0]

    def _set_limits(self, start: Any, end: Any) -> tuple[float, float]:
        if end is None and isinstance(pair := plain(start), list):
            start, end = pair if len(pair) != 1 else (pair[0], None)
        if start is None or end is None:
            now = self._limits()
            start, end = now[0] if start is None else start, now[1] if end is None else end
        limits = self._ruler.settings["limits"] = (finite("an axis limit", start), finite("an axis limit", end))
        return limits

    def _autoscale(self, enable: bool) -> None:
        if enable:
            self._ruler.settings.pop("limits", None)
        else:
            self._set_limits(None, None)

    def _invert(self) -> None:
        settings = self._ruler.settings
        settings["inverted"] = not settings.get("inverted")
        if "limits" in settings:
            settings["limits"] = settings["limits"][::-1]

    def _set_scale(self, scale: str, others: dict[str, Any]) -> None:
        reject(f"set_{self._name}scale", others)
        self._ruler.settings["log"] = choice("scale", scale, ("linear", "log")) == "log"

    def _scale(self) -> str:
        return "log" if self._ruler.settings.get("log") else "linear"

    def set_ticks(self, ticks: Any, labels: Any = None, **style: Any) -> None:
        """Put ticks at the given values, widening the limits to show them."""
        if style.pop("minor", False):
            reject("set_ticks", {"minor": True})
        values = [finite("a tick", value) for value in self._read(ticks).values]
        names = None if labels is None else _tick_names(labels, len(values))
        self._tick_text.set(**style)
        settings = self._ruler.settings
        settings["ticks"] = values
        settings.pop("labels", None)
        if names is not None:
            settings["labels"] = names
        if "limits" in settings:
            start, end = settings["limits"]
            low, high = min(start, end, *values), max(start, end, *values)
            settings["limits"] = (low, high) if start <= end else (high, low)

    def set_ticklabels(self, labels: Any, **style: Any) -> None:
        """Name the ticks that `set_ticks` placed, or hide the labels with an empty list."""
        labels = plain(labels)
        ticks = self._ruler.scene().get("ticks")
        self._tick_text.set(**style)
        if labels and ticks is None:
            raise NotImplementedError("naming automatic ticks is not supported by gradbook; set the ticks first")
        if labels:
            self._ruler.settings["labels"] = _tick_names(labels, len(ticks or ()))
        self._labelled = bool(labels)

    def set_tick_params(
        self, *, labelsize: Any = None, labelcolor: Any = None, labelrotation: Any = None, **others: Any
    ) -> None:
        rotation = others.pop("rotation", labelrotation)
        labelled = others.pop("labelbottom" if self._name == "x" else "labelleft", self._labelled)
        others.pop("labelleft" if self._name == "x" else "labelbottom", None)  # The other axis's keyword.
        reject("tick_params", others)
        self._tick_text.set(fontsize=labelsize, color=labelcolor, rotation=rotation)
        self._labelled = bool(labelled)

    def grid(self, visible: bool | None = None, which: str = "major", **style: Any) -> None:
        """Show or hide grid lines; with no arguments, toggle them."""
        given = spelled_out(style)
        look = {
            name: given.pop(name, rcParams[f"grid.{name}"]) for name in ("color", "alpha", "linestyle", "linewidth")
        }
        reject("grid", given)
        dash = DASHES[choice("linestyle", look["linestyle"], DASHES)]
        color = with_alpha(to_hex(look["color"]), opacity(look["alpha"]))
        stroke = dash and {"color": color, "width": nonnegative("linewidth", look["linewidth"]), "dash": dash}
        for kind in ("major", "minor") if choice("which", which, ("major", "minor", "both")) == "both" else (which,):
            key = f"{kind}_grid"
            shown = (style or not self._grids.get(key)) if visible is None else visible
            self._grids[key] = stroke if shown else None

    def _scene(self, rulers: dict[Ruler, int]) -> Scene:
        scene: Scene = {"ruler": rulers.setdefault(self._ruler, len(rulers))}
        if not (self._visible and self.axes._framed):
            return {**scene, "hidden": True}
        tick_text = self._tick_text._styled() if self._labelled else None
        return {
            **scene,
            **self._grids,
            "opposite": self._opposite,
            "label": self.label._shown(),
            "tick_text": tick_text,
        }


def _tick_names(labels: Any, count: int) -> list[str]:
    names = [str(label) for label in plain(labels)] or [""] * count
    if len(names) != count:
        raise ValueError(f"there are {count} ticks but {len(names)} labels")
    return names
