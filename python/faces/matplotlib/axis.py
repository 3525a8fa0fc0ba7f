"""One axis of an axes: its ticks, grid and label."""

from __future__ import annotations

from typing import Any

from _gradbook_unsupported import choice, missing_from

from . import ticker
from ._data import Scene, finite, floats, np, pack, plain, vector
from ._rc import rcParams
from ._ruler import Limits, Ruler
from ._ticks import SIDES, TickStyle
from .artist import Artist
from .text import Text

__getattr__ = missing_from(__name__)

_KINDS = {"major": (0,), "minor": (1,), "both": (0, 1)}


class Axis(Artist):
    def __init__(self, axes: Any, name: str, ruler: Ruler | None) -> None:
        self.axes, self._name, self._way = axes, name, "xyz".index(name)
        self._join(ruler or Ruler(name))
        self._styles = [TickStyle(name, "major"), TickStyle(name, "minor")]
        self._label_opposite = False
        self._clear()

    def _join(self, ruler: Ruler) -> None:
        self._ruler = ruler
        ruler.members.append(self)

    def _clear(self) -> None:
        """Reset the label and the grid. The sides that ticks are on, and their style, stay."""
        self.label = Text(fontsize=rcParams["axes.labelsize"], color=rcParams["axes.labelcolor"])
        self.label._fontweight, self.labelpad = rcParams["axes.labelweight"], rcParams["axes.labelpad"]
        self._label_at: tuple[float, float] | None = None
        gridded = rcParams["axes.grid"] and rcParams["axes.grid.axis"] in ("both", self._name)
        for kind, style in enumerate(self._styles):
            style.gridded = gridded and kind in _KINDS[rcParams["axes.grid.which"]]
            del style.texts[1:]

    def _read(self, data: Any) -> Any:
        return self._ruler.read(data)

    def get_view_interval(self) -> Limits:
        return self._ruler.limits()

    def get_scale(self) -> str:
        return self._ruler.scale

    def get_inverted(self) -> bool:
        start, end = self._ruler.limits()
        return start > end

    def set_inverted(self, inverted: bool) -> None:
        if self.get_inverted() != bool(inverted):
            self._ruler.invert()

    def get_label(self) -> Text:
        return self.label

    def get_label_text(self) -> str:
        return self.label.get_text()

    def set_label_text(self, label: object, fontdict: Any = None, **style: Any) -> Text:
        return self.label._restyled(label, fontdict, style)

    def set_label_position(self, position: str) -> None:
        self._label_opposite = choice("position", position, SIDES[self._name]) == SIDES[self._name][1]

    def set_label_coords(self, x: float, y: float) -> None:
        """Put the label at these fractions of the axes."""
        self._label_at = (finite("x", x), finite("y", y))

    def set_pane_color(self, color: Any) -> None:
        self.pane.set(color=color)
        self.pane.set_alpha(None)

    def set_ticks_position(self, position: str) -> None:
        sides = SIDES[self._name]
        choice("position", position, (*sides, "both", "none", "default"))
        for style in self._styles:
            style.marked = [position in (side, "both", "default") for side in sides]
            if position not in ("both", "none"):
                style.labelled = [position != sides[1], position == sides[1]]

    def _tick_on(self, side: int) -> None:
        labelled = any(self._styles[0].labelled)
        self.set_ticks_position(SIDES[self._name][side])
        for style in self._styles:
            style.labelled[side] = labelled

    def _hide_tick_labels(self) -> None:
        for style in self._styles:
            style.labelled[0] = False

    def tick_bottom(self) -> None:
        self._tick_on(0)

    def tick_top(self) -> None:
        self._tick_on(1)

    tick_left, tick_right = tick_bottom, tick_top

    def _set_locator(self, kind: int, locator: ticker.Locator) -> None:
        if not isinstance(locator, ticker.Locator):
            raise TypeError(f"expected a matplotlib.ticker.Locator, not {type(locator).__name__}")
        locator.set_axis(self)
        self._ruler.locators[kind] = locator

    def _set_formatter(self, kind: int, formatter: Any) -> None:
        if not isinstance(formatter, ticker.Formatter):
            formatter = (
                ticker.StrMethodFormatter(formatter) if isinstance(formatter, str) else ticker.FuncFormatter(formatter)
            )
        formatter.set_axis(self)
        self._ruler.formatters[kind] = formatter

    def set_major_locator(self, locator: ticker.Locator) -> None:
        self._set_locator(0, locator)

    def set_minor_locator(self, locator: ticker.Locator) -> None:
        self._set_locator(1, locator)

    def set_major_formatter(self, formatter: Any) -> None:
        self._set_formatter(0, formatter)

    def set_minor_formatter(self, formatter: Any) -> None:
        self._set_formatter(1, formatter)

    def get_major_locator(self) -> Any:
        if self._ruler.locators[0] is None:
            self.set_major_locator(
                ticker.LogLocator(self._ruler.mapping["log"]) if self._ruler.scale == "log" else ticker.AutoLocator()
            )
        return self._ruler.locators[0]

    def get_major_formatter(self) -> Any:
        if self._ruler.formatters[0] is None:
            is_log = self._ruler.scale == "log"
            self.set_major_formatter(
                ticker.LogFormatterMathtext(self._ruler.mapping["log"]) if is_log else ticker.ScalarFormatter()
            )
        return self._ruler.formatters[0]

    def set_ticks(self, ticks: Any, labels: Any = None, *, minor: bool = False, **style: Any) -> None:
        """Put ticks at the given values, widening the limits to show them."""
        values = self._read(ticks).reshape(-1)
        if not np.isfinite(values).all():
            raise ValueError("a tick must be finite")
        names = None if labels is None else _tick_names(labels, len(values))
        self._styles[minor].style_labels(style)
        self._set_locator(minor, ticker.FixedLocator(values))
        self._ruler.show(np.concatenate([vector(self._ruler.shown), values]) if minor else values)
        if names is not None:
            self._set_formatter(minor, ticker.FixedFormatter(names))
        elif type(self._ruler.formatters[minor]) is ticker.FixedFormatter:
            self._ruler.formatters[minor] = None

    def set_ticklabels(self, labels: Any, *, minor: bool = False, fontdict: Any = None, **style: Any) -> list[Text]:
        """Name the ticks in turn, or hide the labels with an empty list."""
        locator = self._ruler.locators[minor]
        names = _tick_names(labels, len(locator.locs) if isinstance(locator, ticker.FixedLocator) else None)
        self._styles[minor].style_labels({**(fontdict or {}), **style})
        self._set_formatter(minor, ticker.FixedFormatter(names) if names else ticker.NullFormatter())
        return self._styles[minor].labels([(number, name) for number, name in enumerate(names)], self._way)

    def _measured(self, minor: bool) -> list[tuple[float, str]]:
        return self.axes.figure._measure()[self.axes][1][self._way][1 + minor]

    def get_ticklocs(self, *, minor: bool = False) -> Any:
        return floats([value for value, _ in self._measured(minor)])

    def get_majorticklocs(self) -> Any:
        return self.get_ticklocs()

    def get_ticklabels(self, minor: bool = False) -> list[Text]:
        return self._styles[minor].labels(self._measured(minor), self._way)

    def get_majorticklabels(self) -> list[Text]:
        return self.get_ticklabels()

    def set_tick_params(self, which: str = "major", **params: Any) -> None:
        for kind in _KINDS[choice("which", which, _KINDS)]:
            self._styles[kind].update(params)

    def grid(self, visible: bool | None = None, which: str = "major", **style: Any) -> None:
        """Show or hide grid lines; with no arguments, toggle them."""
        if (zorder := style.pop("zorder", None)) is not None:
            self.axes._grid_zorder = finite("zorder", zorder)
        for kind in _KINDS[choice("which", which, _KINDS)]:
            ticks = self._styles[kind]
            ticks.style_grid(style)
            ticks.gridded = bool(style or zorder is not None or not ticks.gridded) if visible is None else bool(visible)

    def _needs_measuring(self) -> bool:
        """Whether its labels can be written only once the drawing has chosen its ticks or its limits."""
        if self.axes._stretches and any(self._ruler.locators):
            return True
        return any(map(self._is_scripted, self._ruler.formatters))

    def _is_scripted(self, formatter: Any) -> bool:
        """Whether labels come from calling the formatter."""
        if isinstance(formatter, ticker.ScalarFormatter):
            return self._ruler.scale != "linear"
        return formatter is not None and not isinstance(formatter, ticker.FixedFormatter)

    def _tick_scene(self, kind: int, limits: Limits, chosen: list[tuple[float, str]] | None) -> Scene:
        ruler = self._ruler
        locator, formatter = ruler.locators[kind], ruler.formatters[kind]
        scene = self._styles[kind].scene(not kind or formatter is not None or ruler.scale == "log")
        values = None
        if isinstance(locator, ticker.AutoMinorLocator):
            scene["parts"] = locator.ndivs or 0
        elif locator is not None and not getattr(locator, "_is_automatic", False):
            locator.set_axis(self)
            values = vector(
                locator.tick_values(*limits) if type(locator).__call__ is ticker.Locator.__call__ else locator()
            )
        elif ruler.categories and not kind:
            values = floats(range(len(ruler.categories)))
        if isinstance(formatter, ticker.FixedFormatter):
            scene["labels"] = [str(label) for label in formatter.seq]
        elif formatter is None and ruler.categories and values is not None and not kind:
            names = {number: name for name, number in ruler.categories.items()}
            scene["labels"] = [names.get(value, "") for value in values.tolist()]
        elif chosen is not None and self._is_scripted(formatter):
            values = floats([value for value, _ in chosen]) if values is None else values
            formatter.set_axis(self)
            scene["labels"] = formatter.format_ticks(values.tolist())
        return {**scene, "values": pack(values)}

    def _scene(self, measured: Any) -> Scene:
        """`measured` is the limits and the ticks from a first layout, if there has been one."""
        limits, *chosen = measured or (self._ruler.limits(), None, None)
        formatter = self._ruler.formatters[0]
        return {
            "mapping": self._ruler.mapping,
            "limits": self._ruler.limits() if measured else limits,
            "hidden": not (self._visible and self.axes.axison),
            "label": self.label._shown(),
            "label_pad": self.labelpad,
            "label_at": self._label_at,
            "label_opposite": self._label_opposite,
            "ticks": [self._tick_scene(kind, limits, chosen[kind]) for kind in (0, 1)],
            "notation": (
                formatter if isinstance(formatter, ticker.ScalarFormatter) else ticker.ScalarFormatter()
            )._notation(),
        }


def _tick_names(labels: Any, count: int | None) -> list[str]:
    names = [label.get_text() if isinstance(label, Text) else str(label) for label in plain(labels)]
    if names and count is not None and len(names) != count:
        raise ValueError(f"there are {count} ticks but {len(names)} labels")
    return names
