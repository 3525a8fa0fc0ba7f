"""Colour maps, and the ones that have names."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self

import _gradbook_figures
from _gradbook_unsupported import Subset

from ._data import floats, np, numbers
from ._paint import CLEAR, RGBA, as_bytes, faded, is_color_like, to_rgba, to_rgba_array
from ._rc import TABLEAU, rcParams


class Colormap(Subset):
    """`N` colours, each for an equal part of the range from 0 to 1."""

    def __init__(self, name: str, rows: Any) -> None:
        if not len(rows):
            raise ValueError("a colour map needs a colour")
        self.name, self.N, self._rows = name, len(rows), rows
        self._extremes: dict[str, RGBA | None] = {"under": None, "over": None, "bad": CLEAR}

    def __repr__(self) -> str:
        return f"<matplotlib.colors.{type(self).__name__} {self.name!r}>"

    def _table(self, alpha: float | None = None) -> Any:
        """The colours, with that for lower values before them, and those for higher and missing ones after."""
        under, over, bad = ([color] if color else None for color in self._extremes.values())
        return faded(np.concatenate([under or self._rows[:1], self._rows, over or self._rows[-1:], bad]), alpha)

    def _entries(self, positions: Any) -> Any:
        """Rows of the table. Integers count colours, and floats run from 0 to 1."""
        if positions.dtype.kind == "f":
            scaled = np.where(positions == 1, self.N - 1, np.floor(positions * self.N))
            return np.where(np.isnan(positions), self.N + 2, np.clip(scaled, -1, self.N) + 1).astype("int32")
        return np.clip(positions.astype("int64"), -1, self.N) + 1

    def __call__(self, X: Any, alpha: float | None = None, bytes: bool = False) -> Any:
        table, positions = self._table(alpha), numbers(X)
        colors = np.take((table * 255).astype("uint8") if bytes else table, self._entries(positions), axis=0)
        return colors if positions.ndim else tuple(colors.tolist())

    def _packed(self, entries: Any, alpha: float | None) -> Any:
        """The colours as uint32, each with the bytes of its four channels."""
        return np.take(np.frombuffer(as_bytes(self._table(alpha)).tobytes(), "uint32"), entries)

    def _with(self, name: str, rows: Any) -> Self:
        twin = object.__new__(type(self))
        Colormap.__init__(twin, name, rows)
        twin._extremes = dict(self._extremes)
        return twin

    def copy(self) -> Self:
        return self._with(self.name, self._rows)

    __copy__ = copy

    def reversed(self, name: str | None = None) -> Self:
        twin = self._with(name or f"{self.name}_r", self._rows[::-1])
        twin._extremes |= {"under": self._extremes["over"], "over": self._extremes["under"]}
        return twin

    def resampled(self, lutsize: int) -> Self:
        return self._with(self.name, self(np.linspace(0, 1, lutsize)))

    def set_extremes(self, *, bad: Any = None, under: Any = None, over: Any = None) -> None:
        given = {"bad": bad, "under": under, "over": over}
        self._extremes |= {name: to_rgba(color) for name, color in given.items() if color is not None}

    def with_extremes(self, **colors: Any) -> Self:
        twin = self.copy()
        twin.set_extremes(**colors)
        return twin

    def set_bad(self, color: Any = "k", alpha: float | None = None) -> None:
        self.set_extremes(bad=to_rgba(color, alpha))

    def set_under(self, color: Any = "k", alpha: float | None = None) -> None:
        self.set_extremes(under=to_rgba(color, alpha))

    def set_over(self, color: Any = "k", alpha: float | None = None) -> None:
        self.set_extremes(over=to_rgba(color, alpha))


class ListedColormap(Colormap):
    def __init__(self, colors: Any, name: str = "from_list", N: int | None = None) -> None:
        rows = to_rgba_array(colors)
        super().__init__(name, rows if N is None else rows[np.arange(N) % len(rows)])

    @property
    def colors(self) -> list[RGBA]:
        opaque = bool((self._rows[:, 3] == 1).all())
        return [tuple(row[: 3 if opaque else 4]) for row in self._rows.tolist()]


class LinearSegmentedColormap(Colormap):
    def __init__(self, name: str, segmentdata: Mapping[str, Any], N: int = 256, gamma: float = 1.0) -> None:
        """Each channel is a function, or rows of a position and the levels to its left and its right."""
        at = np.linspace(0, 1, N) ** gamma

        def channel(segments: Any) -> Any:
            if callable(segments):
                return segments(at)
            rows = floats(segments)
            return np.interp(at, np.repeat(rows[:, 0], 2)[1:-1], rows[:, 1:].reshape(-1)[1:-1])

        channels = [channel(segmentdata.get(name, np.ones_like)) for name in ("red", "green", "blue", "alpha")]
        super().__init__(name, np.clip(np.stack(channels, axis=1), 0, 1))

    @staticmethod
    def from_list(name: str, colors: Any, N: int = 256, gamma: float = 1.0) -> LinearSegmentedColormap:
        """Blend evenly spaced colours, or pairs of a position and a colour."""
        if isinstance(colors[0], (tuple, list)) and len(colors[0]) == 2 and not is_color_like(colors[0]):
            at, colors = zip(*colors, strict=True)
        else:
            at = np.linspace(0, 1, len(colors))
        rows = to_rgba_array(colors if hasattr(colors, "ndim") else [to_rgba(color) for color in colors])
        segments = (np.stack([floats(at), levels, levels], axis=1) for levels in rows.T)
        return LinearSegmentedColormap(
            name, dict(zip(("red", "green", "blue", "alpha"), segments, strict=True)), N, gamma
        )


def _ramp(t: Any, *stops: float) -> Any:
    """The line through positions and levels, given in turn."""
    return np.interp(t, stops[::2], stops[1::2])


def _hot(t: Any) -> tuple[Any, ...]:
    return _ramp(t, 0, 0.0416, 0.365, 1), (t - 0.365) / 0.381, (t - 0.746) / 0.254


_FORMULAS: dict[str, Callable[[Any], tuple[Any, ...]]] = {
    "hot": _hot,
    "afmhot": lambda t: (2 * t, 2 * t - 0.5, 2 * t - 1),
    "bone": lambda t: tuple((7 * t + np.clip(level, 0, 1)) / 8 for level in reversed(_hot(t))),
    "pink": lambda t: tuple(np.sqrt((2 * t + np.clip(level, 0, 1)) / 3) for level in _hot(t)),
    "copper": lambda t: (1.2353 * t, 0.7812 * t, 0.4975 * t),
    "gist_heat": lambda t: (1.5 * t, 2 * t - 1, 4 * t - 3),
    "gnuplot": lambda t: (np.sqrt(t), t**3, np.sin(2 * np.pi * t)),
    "ocean": lambda t: (3 * t - 2, np.abs(3 * t - 1) / 2, t),
    "rainbow": lambda t: (np.abs(2 * t - 0.5), np.sin(np.pi * t), np.cos(np.pi / 2 * t)),
    "jet": lambda t: (
        _ramp(t, 0.35, 0, 0.66, 1, 0.89, 1, 1, 0.5),
        _ramp(t, 0.125, 0, 0.375, 1, 0.64, 1, 0.91, 0),
        _ramp(t, 0, 0.5, 0.11, 1, 0.34, 1, 0.65, 0),
    ),
}
# Evenly spaced colours to blend. coolwarm is Kenneth Moreland's.
_BLENDS = {
    **dict.fromkeys(("gray", "grey", "gist_gray"), "000 fff"),
    **dict.fromkeys(("binary", "gist_yarg"), "fff 000"),
    **{"spring": "f0f ff0", "summer": "008066 ff6", "autumn": "f00 ff0", "winter": "00f 00ff80", "cool": "0ff f0f"},
    **{"bwr": "00f fff f00", "brg": "00f f00 0f0", "seismic": "00004c 00f fff f00 800000"},
    "coolwarm": "3b4cc0 6282ea 8db0fe b8d0f9 dddddd f5c4ad f49a7b de604d b40426",
    "hsv": "f00 ff0 0f0 0ff 00f f0f f00",
    "gist_rainbow": "ff0029 ffbd00 5cff00 00ff8a 008dff 5c00ff ff00bf",
}
_LIGHT_TABLEAU = "#aec7e8 #ffbb78 #98df8a #ff9896 #c5b0d5 #c49c94 #f7b6d2 #c7c7c7 #dbdb8d #9edae5".split()
_BUILT_IN = [*_gradbook_figures.scheme_names(), *_FORMULAS, *_BLENDS, "tab20"]


def _built(name: str) -> Colormap:
    if name.endswith("_r"):
        return _built(name[:-2]).reversed()
    if name in _BLENDS:
        return LinearSegmentedColormap.from_list(name, ["#" + color for color in _BLENDS[name].split()])
    if name in _FORMULAS:
        return LinearSegmentedColormap.from_list(
            name, np.clip(np.stack(_FORMULAS[name](np.linspace(0, 1, 256)), 1), 0, 1)
        )
    if name == "tab20":
        return ListedColormap([color for pair in zip(TABLEAU, _LIGHT_TABLEAU, strict=True) for color in pair], name)
    levels, blended = _gradbook_figures.scheme(name) or (b"", False)
    colors = np.frombuffer(levels, "uint8").reshape(-1, 3) / 255.0
    return (
        LinearSegmentedColormap.from_list(name, colors)
        if blended and len(colors) < 256
        else ListedColormap(colors, name)
    )


class ColormapRegistry(Mapping[str, Colormap]):
    """The colour maps by name. Each look-up gives a copy."""

    def __init__(self) -> None:
        self._maps: dict[str, Colormap | None] = dict.fromkeys(name + end for end in ("", "_r") for name in _BUILT_IN)

    def __getitem__(self, name: str) -> Colormap:
        if name not in self._maps:
            raise KeyError(f"the colour map {name!r} is not supported by gradbook; choose from {', '.join(_BUILT_IN)}")
        found = self._maps[name] = self._maps[name] or _built(name)
        return found.copy()

    def __iter__(self) -> Iterator[str]:
        return iter(self._maps)

    def __len__(self) -> int:
        return len(self._maps)

    def __call__(self) -> list[str]:
        return list(self)

    def register(self, cmap: Colormap, *, name: str | None = None, force: bool = False) -> None:
        name = name or cmap.name
        if name in self._maps and not force:
            raise ValueError(f"a colour map named {name!r} is already registered")
        self._maps[name] = cmap.copy()

    def get_cmap(self, name: Colormap | str | None = None, lut: int | None = None) -> Colormap:
        """The colour map with this name, or the default one, with `lut` colours."""
        name = rcParams["image.cmap"] if name is None else name
        try:
            found = name if isinstance(name, Colormap) else self[name]
        except KeyError as error:
            raise ValueError(*error.args) from None
        return found if lut is None else found.resampled(lut)


colormaps = ColormapRegistry()
