"""Many shapes that are drawn as one artist: markers, lines, polygons or patches."""

from __future__ import annotations

from itertools import accumulate
from typing import Any

from _gradbook_unsupported import choice, missing_from

from ._data import Scene, floats, is_single, np, pack, vector
from ._paint import CLEAR, as_bytes, faded, opacity, to_rgba, to_rgba_array
from ._rc import rcParams
from ._style import cap_style, hatch_pattern, line_style, stroke
from .artist import Plotted, Points, optional
from .cm import ScalarMappable
from .lines import Line2D
from .markers import outline
from .patches import Patch
from .ticker import MaxNLocator

__getattr__ = missing_from(__name__)


def opacities(alpha: Any) -> Any:
    """One alpha, or an array of them."""
    if is_single(alpha):
        return opacity(alpha)
    levels = floats(alpha)
    if levels.size:
        opacity(levels.min()), opacity(levels.max())
    return levels


def _widths(widths: Any) -> Any:
    values = vector(widths)
    if not (values >= 0).all():
        raise ValueError("linewidth cannot be negative")
    return values


def _only_style(style: Any) -> Any:
    if isinstance(style, list) and len(set(style)) > 1:
        raise NotImplementedError("several line styles in one collection is not supported by gradbook")
    return line_style(style[0] if isinstance(style, list) else style)


class Collection(
    Plotted,
    ScalarMappable,
    alpha=optional(opacities),
    capstyle=cap_style,
    hatch=hatch_pattern,
    linestyle=_only_style,
    linewidth=_widths,
):
    _capstyle, _linestyle = "butt", "-"
    _hatch: str | None = None
    # None stands for the colours of the faces.
    _edges: Any = None
    # Values colour the edges, and not the faces.
    _is_stroked = False

    def __init__(self, *, norm: Any = None, cmap: Any = None, **properties: Any) -> None:
        ScalarMappable.__init__(self, norm, cmap)
        self._faces = to_rgba_array("none" if self._is_stroked else rcParams["patch.facecolor"])
        self._linewidth = vector(rcParams["lines.linewidth" if self._is_stroked else "patch.linewidth"])
        self.update(properties)

    def set_facecolor(self, colors: Any) -> None:
        self._faces = to_rgba_array(colors)
        if not self._is_stroked:
            self._array = None

    def set_edgecolor(self, colors: Any) -> None:
        self._edges = None if isinstance(colors, str) and colors == "face" else to_rgba_array(colors)

    def set_color(self, colors: Any) -> None:
        if not self._is_stroked:
            self.set_facecolor(colors)
        self.set_edgecolor(colors)

    def get_facecolor(self) -> Any:
        mapped = self._array is not None and not self._is_stroked
        return faded(self.to_rgba(self._array.reshape(-1)) if mapped else self._faces, self._alpha)

    def get_edgecolor(self) -> Any:
        if self._array is not None and self._is_stroked:
            return faded(self.to_rgba(self._array.reshape(-1)), self._alpha)
        return self.get_facecolor() if self._edges is None else faded(self._edges, self._alpha)

    def _shared_paint(self) -> Scene:
        own_edge = self._edges is not None and len(self._edges)
        hatch = (
            (self._hatch, to_rgba(self.get_edgecolor()[0] if own_edge else rcParams["hatch.color"]))
            if self._hatch
            else None
        )
        return {"edge": stroke(CLEAR, 0, self._linestyle, self._capstyle), "hatch": hatch}

    def _inks(self) -> Scene:
        faces, edges = (
            None if rows is None else as_bytes(faded(rows, self._alpha)).tobytes()
            for rows in (self._faces, self._edges)
        )
        if self._array is not None:
            mapped = self._mapped(self._array, self._alpha)
            faces, edges = (faces, mapped) if self._is_stroked else (mapped, edges)
        widths = () if self._linestyle == "None" else pack(self._linewidth)
        return {
            "faces": faces,
            "edges": faces if edges is None else edges,
            "widths": widths,
            "paint": self._shared_paint(),
        }

    def _first_paint(self) -> Scene:
        face, edge = (rows[0].tolist() if len(rows) else CLEAR for rows in (self.get_facecolor(), self.get_edgecolor()))
        width = float(self._linewidth[0]) if len(self._linewidth) else 0
        return {**self._shared_paint(), "face": face, "edge": stroke(edge, width, self._linestyle, self._capstyle)}

    def _legend_keys(self) -> list[Scene] | None:
        paint = self._first_paint()
        return [{"line": paint["edge"]} if self._is_stroked else {"swatch": paint}]


class PathCollection(
    Collection,
    sizes=vector,
    hatch=lambda pattern: choice("a marker's hatch", pattern, (None, "")),
    linestyle=lambda style: choice("a marker's linestyle", _only_style(style), ("-", "None")),
):
    """What `scatter` draws."""

    # In three dimensions, farther points are fainter.
    _fades = False

    def __init__(self, points: Points, sizes: Any, marker: Any, **properties: Any) -> None:
        self._points, self._sizes, self._marker, self._shape = points, sizes, marker, outline(marker) or "none"
        super().__init__(**properties)

    def set_offsets(self, offsets: Any) -> None:
        self._points = Points(*floats(offsets).reshape(-1, 2).T)

    def get_offsets(self) -> Any:
        return np.stack(self._points.columns[:2], axis=1)

    def legend_elements(
        self, prop: str = "colors", num: Any = "auto", fmt: Any = None, **style: Any
    ) -> tuple[list[Line2D], list[str]]:
        """Handles and labels for a legend of the values that `prop`, 'colors' or 'sizes', stands for."""
        source = {"colors": self._array, "sizes": self._sizes}[prop]
        values = [] if source is None else np.unique(source).tolist()
        if num == "auto":
            num = 9 if len(values) > 9 else None
        if num is not None and values:
            spread = MaxNLocator(num).tick_values(values[0], values[-1]) if is_single(num) else num
            values = [value for value in vector(spread).tolist() if values[0] <= value <= values[-1]]
        handles = []
        for value in values:
            look = {"color": self.to_rgba(value)} if prop == "colors" else {"color": "k", "ms": value**0.5}
            handles.append(
                Line2D([0], [0], **{"ls": "", "marker": self._marker, "alpha": self._alpha, **look, **style})
            )
        return handles, [
            fmt.format(x=value) if isinstance(fmt, str) else fmt(value) if fmt else f"{value:g}" for value in values
        ]

    def _legend_keys(self) -> list[Scene]:
        area = float(self._sizes.min() + self._sizes.max()) / 2 if len(self._sizes) else 0
        return [{"marker": {"shape": self._shape, "size": max(0, area) ** 0.5, "paint": self._first_paint()}}]

    def _scenes(self) -> list[Scene]:
        inks = self._inks()
        if "spokes" in self._shape and inks["faces"]:
            inks["edges"] = inks["faces"]
        look = {"shape": self._shape, "areas": pack(self._sizes), "inks": inks, "fades": self._fades}
        return [{"scatter": {"points": self._placed(), **look}}]


class PolyCollection(Collection):
    """Polygons, from an array or a list of arrays of their corners."""

    _closed = True
    _crisp = _sharp = False
    _codes: Any = ()

    def __init__(self, verts: Any = (), *, closed: bool | None = None, **properties: Any) -> None:
        self.set_verts(verts)
        self._closed = self._closed if closed is None else closed
        self._edges = to_rgba_array("C0" if self._is_stroked else "none")
        super().__init__(**properties)

    def set_verts(self, verts: Any) -> None:
        if getattr(verts, "ndim", 0) == 3:
            self._set_even(verts.shape[1], *floats(verts).reshape(-1, verts.shape[2]).T)
            return
        shapes = [floats(shape) for shape in verts]
        self._points = Points(*np.concatenate(shapes).T) if shapes else Points([], [])
        self._ends: Any = list(accumulate(map(len, shapes)))

    def _set_even(self, corners: int, *columns: Any) -> None:
        """Take shapes that all have the same number of corners."""
        self._points, self._ends = Points(*columns), np.arange(corners, len(columns[0]) + 1, max(corners, 1))

    def _shared_paint(self) -> Scene:
        paint = super()._shared_paint()
        return {**paint, "edge": {**paint["edge"], "sharp": self._sharp}, "crisp": self._crisp}

    def _scenes(self) -> list[Scene]:
        shapes = {"ends": pack(self._ends), "codes": pack(self._codes), "closed": self._closed}
        return [{"paths": {"points": self._placed(), "inks": self._inks(), **shapes}}]


class LineCollection(PolyCollection):
    _zorder = 2.0
    _closed = False
    _is_stroked = True

    def __init__(self, segments: Any = (), **properties: Any) -> None:
        super().__init__(segments, **properties)

    def set_segments(self, segments: Any) -> None:
        self.set_verts(segments)

    def get_segments(self) -> list[Any]:
        ends = [int(end) for end in self._ends]
        return np.split(np.stack(self._points.columns, axis=1), ends[:-1]) if ends else []


class PatchCollection(PolyCollection):
    def __init__(self, patches: Any, *, match_original: bool = False, **properties: Any) -> None:
        shapes: list[Patch] = list(patches)
        if any(len(patch._codes) for patch in shapes):
            raise NotImplementedError("a PathPatch with codes in a collection is not supported by gradbook")
        if match_original:
            for name in ("facecolor", "edgecolor", "linewidth"):
                properties[name] = [getattr(patch, f"get_{name}")() for patch in shapes]
        super().__init__([floats(patch._outline().columns).T for patch in shapes], **properties)
