"""What all parts of a figure share: properties that are set by keyword."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, Self

from _gradbook_unsupported import Subset, missing_from, reject

from ._data import Scene, finite, nonnegative, pack
from ._paint import opacity
from ._rc import ALIASES
from .transforms import Transform

__getattr__ = missing_from(__name__)

Check = Callable[[Any], Any]

_ALIASES = {
    **ALIASES,
    **{"size": "fontsize", "weight": "fontweight", "style": "fontstyle", "family": "fontfamily"},
    **{"fontname": "fontfamily", "ha": "horizontalalignment", "va": "verticalalignment", "ma": "multialignment"},
    **{"facecolors": "facecolor", "edgecolors": "edgecolor", "linewidths": "linewidth", "linestyles": "linestyle"},
    **{"ds": "drawstyle", "colors": "color", "antialiaseds": "antialiased"},
}
_DATA = ("data", "data")


def spelled_out(properties: dict[str, Any]) -> dict[str, Any]:
    """Properties under their full names, less those that are None, which asks for the default."""
    return {_ALIASES.get(name, name): value for name, value in properties.items() if value is not None}


def optional(check: Check) -> Check:
    return lambda value: None if value is None else check(value)


def length(name: str) -> Check:
    return lambda value: nonnegative(name, value)


def _accessors(field: str, check: Check) -> dict[str, Callable[..., Any]]:
    def put(self: Artist, value: Any) -> None:
        setattr(self, field, check(value))

    return {"set": put, "get": lambda self: getattr(self, field)}


class Artist(Subset):
    """`class C(Artist, name=check)` gives C `set_name` and `get_name`, which keep the checked value as `_name`."""

    _visible = True

    def __init_subclass__(cls, **checks: Check) -> None:
        own = vars(cls)
        for name, check in checks.items():
            for verb, method in _accessors(f"_{name}", check).items():
                if f"{verb}_{name}" not in own:
                    setattr(cls, f"{verb}_{name}", method)

    def __getattr__(self, name: str) -> Any:
        verb, _, short = name.partition("_")
        if verb in ("set", "get") and short in _ALIASES:
            return getattr(self, f"{verb}_{_ALIASES[short]}")
        return super().__getattr__(name)

    def set(self, **properties: Any) -> None:
        """Call `set_NAME(value)` for each keyword."""
        self.update(properties)

    def update(self, props: dict[str, Any]) -> None:
        given = spelled_out(props)
        # The colour of the whole gives way to those of its parts.
        for name, value in ({"color": None, **given} if "color" in given else given).items():
            setter = getattr(type(self), f"set_{name}", None)
            if setter is None:
                reject(type(self).__name__, {name: value})
            else:
                setter(self, value)

    def set_visible(self, visible: bool) -> None:
        self._visible = bool(visible)

    def get_visible(self) -> bool:
        return self._visible

    def _copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin


class Points:
    """Coordinates, as arrays or short lists, which are packed for a scene only once."""

    def __init__(self, *columns: Any) -> None:
        self.columns = columns
        self._packed: list[Any] | None = None

    def packed(self) -> list[Any]:
        if self._packed is None:
            self._packed = [pack(column) for column in self.columns]
        return self._packed

    def scene(self, space: tuple[str, str] = _DATA, shift: Any = (0, 0)) -> Scene:
        return {**dict(zip("xyz", self.packed(), strict=False)), "space": space, "shift": shift}


def _transform(transform: Any) -> Transform:
    if not isinstance(transform, Transform):
        raise NotImplementedError("only transData, transAxes, transFigure and blends of them are supported by gradbook")
    return transform


class Plotted(
    Artist,
    alpha=optional(opacity),
    label=lambda label: "" if label is None else str(label),
    zorder=lambda zorder: finite("zorder", zorder),
    clip_on=bool,
    transform=_transform,
    # Hints, which change nothing in a still picture.
    animated=bool,
    antialiased=bool,
    gid=optional(str),
    picker=lambda picker: picker,
    rasterized=bool,
):
    """Something that is drawn inside an axes."""

    axes: Any = None
    _alpha: Any = None
    _label = ""
    _zorder = 1.0
    _clip_on = True
    # It can have a key in a legend.
    _is_keyed = True
    _transform = Transform(_DATA)
    _points = Points([], [])
    # What the limits must take in, if not its points.
    _covered: Points | None = None
    # For each direction, the values that a margin does not cross.
    _walls: tuple[Any, ...] = ((), (), ())

    @property
    def figure(self) -> Any:
        return self.axes and self.axes.figure

    def get_figure(self) -> Any:
        return self.figure

    def remove(self) -> None:
        if self.axes is None or self not in self.axes._artists:
            raise ValueError("the artist is not in an axes")
        self.axes._artists.remove(self)

    def _placed(self) -> Scene:
        return self._points.scene(self._transform.space)

    def _reach(self, way: int) -> tuple[Any, Any] | None:
        """Its data in one direction, with that in another."""
        packed = (self._covered or self._points).packed()
        if way >= len(packed) or (way < 2 and self._transform.space[way] != "data"):
            return None
        return packed[way], packed[way == 0]

    def _scenes(self) -> list[Scene]:
        raise NotImplementedError

    def _legend_keys(self) -> list[Scene] | None:
        """What stands for it in a legend, if anything can."""
        return None


def flattened(obj: Any) -> list[Any]:
    return [each for part in obj for each in flattened(part)] if isinstance(obj, Iterable) else [obj]


def setp(obj: Any, *args: Any, **properties: Any) -> None:
    """Set properties, given as keywords or as names and values in turn, on an artist or on each of several."""
    for artist in flattened(obj):
        artist.set(**dict(zip(args[::2], args[1::2], strict=True)), **properties)


def getp(obj: Any, property: str) -> Any:
    return getattr(obj, f"get_{property}")()
