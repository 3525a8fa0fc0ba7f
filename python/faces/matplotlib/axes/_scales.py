"""An axes's limits, scales, ticks and labels. Most are an axis's methods, under names such as `set_xticks`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _gradbook_unsupported import choice, reject

from .. import ticker
from .._data import finite, is_single, plain
from .._ruler import Limits
from ..axis import Axis
from ..text import Text
from ._frame import Frame

_ENDS = {"x": ("left", "right"), "y": ("bottom", "top"), "z": ("bottom", "top")}


def _set_limits(axis: Axis, start: Any = None, end: Any = None, **ends: Any) -> Limits:
    """Fix the limits. An end that is not given stays where it is now."""
    (low, high), name = _ENDS[axis._name], axis._name
    start, end = ends.pop(low, ends.pop(f"{name}min", start)), ends.pop(high, ends.pop(f"{name}max", end))
    reject(f"set_{name}lim", ends)
    return axis._ruler.fix(start, end)


def _set_bound(axis: Axis, lower: Any = None, upper: Any = None) -> None:
    inverted = axis.get_inverted()
    axis.set_inverted(False)
    axis._ruler.fix(lower, upper)
    axis.set_inverted(inverted)


def _set_label(
    axis: Axis, label: object = "", fontdict: Any = None, labelpad: Any = None, *, loc: Any = None, **style: Any
) -> Text:
    if labelpad is not None:
        axis.labelpad = finite("labelpad", labelpad)
    if loc is not None:
        style["ha"] = choice("loc", loc, ("left", "center", "right") if axis._name == "x" else ("center",))
    return axis.label._restyled(style.pop(f"{axis._name}label", label), fontdict, style)


def _set_margin(axis: Axis, m: float) -> None:
    if finite("a margin", m) <= -0.5:
        raise ValueError("a margin must be above -0.5")
    axis._ruler.margin, axis._ruler.held = float(m), None


_OF_AXIS: dict[str, Callable[..., Any]] = {
    **{"set_{}lim": _set_limits, "get_{}lim": Axis.get_view_interval, "set_{}bound": _set_bound},
    **{"set_{}label": _set_label, "get_{}label": Axis.get_label_text, "set_{}margin": _set_margin},
    **{"set_{}ticks": Axis.set_ticks, "get_{}ticks": Axis.get_ticklocs, "get_{}scale": Axis.get_scale},
    **{"set_{}ticklabels": Axis.set_ticklabels, "get_{}ticklabels": Axis.get_ticklabels},
    **{"get_{}majorticklabels": Axis.get_majorticklabels, "{}axis_inverted": Axis.get_inverted},
    "get_{}axis": lambda axis: axis,
    "get_{}bound": lambda axis: tuple(sorted(axis.get_view_interval())),
    "invert_{}axis": lambda axis: axis._ruler.invert(),
    "set_{}scale": lambda axis, value, **options: axis._ruler.set_scale(value, options),
}


def add_axis_methods(cls: type, name: str) -> None:
    """Give a class of axes the methods of its axis x, y or z."""

    def method(function: Callable[..., Any], way: int) -> Callable[..., Any]:
        def call(self: Frame, *args: Any, **keywords: Any) -> Any:
            return function(self._axis[way], *args, **keywords)

        call.__doc__ = function.__doc__
        return call

    for pattern, function in _OF_AXIS.items():
        setattr(cls, pattern.format(name), method(function, "xyz".index(name)))


class Scales(Frame):
    def update(self, props: dict[str, Any]) -> None:
        # Ticks and open limits depend on the scale, and labels on their ticks.
        order = {name: (not name.endswith("scale"), name.endswith(("lim", "ticklabels"))) for name in props}
        super().update({name: props[name] for name in sorted(props, key=order.__getitem__)})

    def _chosen(self, which: str) -> list[Axis]:
        choice("axis", which, ("both", *self._names))
        return [axis for axis in self._axis if which in ("both", axis._name)]

    def _share(self, way: int, other: Frame) -> None:
        axis = self._axis[way]
        axis._ruler.members.remove(axis)
        axis._join(other._axis[way]._ruler)

    def sharex(self, other: Frame) -> None:
        self._share(0, other)

    def sharey(self, other: Frame) -> None:
        self._share(1, other)

    def autoscale(self, enable: bool | None = True, axis: str = "both", tight: bool | None = None) -> None:
        """Let the limits follow the data, with no margin if `tight`, or fix them where they are."""
        if enable is not False:
            self.autoscale_view()
        for each in self._chosen(axis):
            ruler = each._ruler
            ruler.margin = 0.0 if tight else ruler.margin
            if enable is not None:
                ruler.fixed = None if enable else ruler.limits()

    def set_autoscale_on(self, b: bool) -> None:
        self.autoscale(bool(b))

    def margins(self, *margins: float, **by_name: float | None) -> tuple[float, ...] | None:
        """Set the room around the data, as a fraction of its range: for all directions, for each, or by name."""
        reject("margins", {name: None for name in by_name if name not in self._names})
        if not margins and not by_name:
            return tuple(axis._ruler.margin for axis in self._axis)
        given = dict(zip(self._names, margins * 3 if len(margins) == 1 else margins, strict=False)) | by_name
        self.update({f"{name}margin": margin for name, margin in given.items()})
        return None

    def axis(self, option: Any = None, /, **ends: Any) -> tuple[float, ...]:
        """Take limits as [xmin, xmax, ymin, ymax] or as those keywords, or a word such as 'off' or 'equal'."""
        option = option.lower() if isinstance(option, str) else option
        if not is_single(option):
            ends |= zip(("xmin", "xmax", "ymin", "ymax"), plain(option), strict=True)
        elif option in ("on", "off", True, False):
            self.axison = option in ("on", True)
        elif choice("axis", option, (None, "equal", "scaled", "square", "image", "tight", "auto")):
            self.autoscale(tight=option in ("image", "tight"))
            self.set_aspect(
                "auto" if option in ("auto", "tight") else "equal", "datalim" if option == "equal" else "box"
            )
            if option == "square":
                limits = [axis.get_view_interval() for axis in self._axis]
                side = max(abs(end - start) for start, end in limits)
                for axis, pair in zip(self._axis, limits, strict=True):
                    _set_bound(axis, min(pair), min(pair) + side)
        reject("axis", {name: None for name in ends if name[1:] not in ("min", "max") or name[0] not in self._names})
        for axis in self._axis:
            if own := {name: end for name, end in ends.items() if name[0] == axis._name}:
                _set_limits(axis, **own)
        return tuple(end for axis in self._axis for end in axis.get_view_interval())

    def tick_params(self, axis: str = "both", **params: Any) -> None:
        for each in self._chosen(axis):
            each.set_tick_params(**params)

    def grid(self, visible: bool | None = None, which: str = "major", axis: str = "both", **style: Any) -> None:
        visible = style.pop("b", visible)  # Its name before matplotlib 3.5.
        for each in self._chosen(axis):
            each.grid(visible, which, **style)

    def minorticks_on(self) -> None:
        for axis in self._axis:
            axis._ruler.locators[1] = ticker.AutoMinorLocator()

    def minorticks_off(self) -> None:
        for axis in self._axis:
            axis.set_minor_locator(ticker.NullLocator())

    def locator_params(self, axis: str = "both", **params: Any) -> None:
        for each in self._chosen(axis):
            each.get_major_locator().set_params(**params)

    def ticklabel_format(
        self, *, axis: str = "both", style: str | None = None, scilimits: Any = None, useOffset: bool | None = None
    ) -> None:
        for formatter in (each.get_major_formatter() for each in self._chosen(axis)):
            if choice("style", style, (None, "", "plain", "sci", "scientific")):
                formatter.set_scientific(style != "plain")
            if scilimits is not None:
                formatter.set_powerlimits(scilimits)
            if useOffset is not None:
                formatter.set_useOffset(useOffset)

    def label_outer(self) -> None:
        """Keep the labels of x only in the grid's last row, and those of y only in its first column."""
        if spec := self._place.spec:
            for axis, is_outer in ((self.xaxis, spec.is_last_row()), (self.yaxis, spec.is_first_col())):
                if not is_outer:
                    axis.label.set_text("")
                    axis._hide_tick_labels()


add_axis_methods(Scales, "x")
add_axis_methods(Scales, "y")
