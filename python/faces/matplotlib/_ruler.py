"""The part of an axis that shared axes have in common: its scale, limits, locators and formatters."""

from __future__ import annotations

from math import log10
from typing import Any

import _gradbook_figures
from _gradbook import Array
from _gradbook_unsupported import choice, reject

from . import ticker
from ._data import finite, floats, pack, plain
from ._rc import rcParams

Limits = tuple[float, float]


class Ruler:
    def __init__(self, name: str) -> None:
        self.name = name
        self.members: list[Any] = []
        # The limits, while a figure is being drawn. Every member asks for them.
        self.drawn: Limits | None = None
        self.clear()

    def clear(self) -> None:
        self.fixed: Limits | None = None
        # Limits that an image has set, which last until something else is plotted.
        self.held: Limits | None = None
        self.inverted = False
        self.margin = rcParams[f"axes.{self.name}margin"]
        self.categories: dict[str, int] = {}
        self.has_dates = False
        self.scale = ""
        self.set_scale("linear", {})

    def set_scale(self, scale: str, given: dict[str, Any]) -> None:
        if scale == self.scale == "linear" and not given:
            return
        options = dict(given)
        choice("scale", scale, ("linear", "log", "symlog", "logit"))
        base = finite("base", options.pop("base", 10)) if scale in ("log", "symlog") else 10
        edge, length = (options.pop("linthresh", 2), options.pop("linscale", 1)) if scale == "symlog" else (1, 1)
        choice("nonpositive", options.pop("nonpositive", "clip"), ("clip",))
        reject(f"set_{self.name}scale", options)
        if base < 1.001 or not (edge > 0 and length > 0):
            raise ValueError("a scale's base must be above 1, and its linthresh and linscale above 0")
        self.scale = scale
        self.mapping: Any = {
            "log": {"log": base},
            "symlog": {"symlog": (edge, length * log10(base) / (1 - 1 / base))},
        }.get(scale, scale)
        # Major and minor. None leaves the choice to the drawing.
        self.locators: list[Any] = [
            None,
            ticker.AutoMinorLocator() if rcParams.get(f"{self.name}tick.minor.visible") else None,
        ]
        self.formatters: list[Any] = [None, None]
        # Ticks that were set by hand, which fitted limits must show.
        self.shown: Any = ()
        if scale == "symlog":
            self.locators[0], self.formatters[0] = (
                ticker.SymmetricalLogLocator(linthresh=edge, base=base),
                ticker.LogFormatterMathtext(base),
            )
        elif scale == "logit":
            self.locators[0], self.formatters[0] = ticker.LogitLocator(), ticker.LogitFormatter()

    def read(self, data: Any) -> Any:
        """Positions along the axis, as an array. Strings are categories, numbered as they first appear."""
        if isinstance(data, (Array, float, int, range)):
            return floats(data)
        items = plain(data)
        first = items[0] if isinstance(items, list) and items else items
        if isinstance(first, str):
            numbered = [
                self.categories.setdefault(str(name), len(self.categories))
                for name in ([items] if first is items else items)
            ]
            return floats(numbered[0] if first is items else numbered)
        if hasattr(first, "toordinal"):
            from . import dates

            if not self.has_dates:
                self.has_dates = True
                self.locators[0] = self.locators[0] or dates.AutoDateLocator()
                self.formatters[0] = self.formatters[0] or dates.AutoDateFormatter()
            return floats(dates.date2num(items))
        return floats(items)

    def _fitted(self) -> Limits:
        data, walls = [], []
        for axis in self.members:
            way, waiting = axis._way, axis.axes._unfitted
            for artist in axis.axes._artists:
                if artist._visible and artist not in waiting and (reach := artist._reach(way)):
                    data.append(reach)
                    walls.append(pack(artist._walls[way]))
        reach = {
            "mapping": self.mapping,
            "data": data,
            "walls": walls,
            "margin": self.margin,
            "ticks": pack(self.shown),
        }
        low, high = _gradbook_figures.fit_limits(reach)
        return (high, low) if self.inverted else (low, high)

    def limits(self) -> Limits:
        """Those that are fixed, or else those that fit the data as it is now."""
        given = self.drawn or self.fixed or self.held
        if given is None:
            return self._fitted()
        if self.scale == "log" and min(given) <= 0:
            start, end = (own if own > 0 else fitted for own, fitted in zip(given, self._fitted(), strict=True))
            return start, end
        return given

    def fix(self, start: Any, end: Any) -> Limits:
        """Fix the limits. An end that is None stays where it is now."""
        if end is None and isinstance(pair := plain(start), list):
            start, end = pair if len(pair) != 1 else (pair[0], None)
        now = self.limits() if start is None or end is None else (0, 0)
        start, end = (
            old if new is None else finite("an axis limit", self.read(new).item())
            for old, new in zip(now, (start, end), strict=True)
        )
        self.fixed, self.inverted = (start, end), start > end
        return self.fixed

    def show(self, ticks: Any) -> None:
        """Widen the limits to take in these ticks."""
        self.shown = ticks
        if (given := self.fixed or self.held) and len(ticks):
            ends = [*given, float(ticks.min()), float(ticks.max())]
            self._replace((max(ends), min(ends)) if given[0] > given[1] else (min(ends), max(ends)))

    def invert(self) -> None:
        self.inverted = not self.inverted
        if given := self.fixed or self.held:
            self._replace((given[1], given[0]))

    def _replace(self, limits: Limits) -> None:
        self.fixed, self.held = (limits, None) if self.fixed else (None, limits)
