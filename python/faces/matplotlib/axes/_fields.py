"""Plots of values over a plane: images, meshes, contours and arrows."""

from __future__ import annotations

from math import sqrt
from typing import Any

from _gradbook_unsupported import choice

from .. import ticker
from .._data import finite_range, floats, np, numbers, together, vector, woven
from .._rc import setting
from ..artist import Points, spelled_out
from ..collections import PolyCollection
from ..contour import ContourSet
from ..image import AxesImage
from ..quiver import Quiver
from ._scales import Scales

# A hexagon's corners, in units of a cell's width and a third of its height.
_HEXAGON = ((0.5, 0.5, 0, -0.5, -0.5, 0), (-0.5, 0.5, 1, 0.5, -0.5, -1))


def _cell_edges(middles: Any) -> Any:
    """Edges along the last axis, halfway between the middles and as far again at the ends."""
    if middles.shape[-1] < 2:
        return np.concatenate([middles - 0.5, middles + 0.5], axis=-1)
    half = np.diff(middles, axis=-1) / 2
    return np.concatenate(
        [middles[..., :1] - half[..., :1], middles[..., :-1] + half, middles[..., -1:] + half[..., -1:]], axis=-1
    )


def cell_corners(grid: Any) -> Any:
    """The four corners of each cell of a grid in turn."""
    return woven(grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1])


class Fields(Scales):
    def _colored[P](self, artist: P) -> P:
        self._mappable = artist
        return self._plotted(artist)  # type: ignore[type-var]

    def imshow(
        self,
        X: Any,
        cmap: Any = None,
        norm: Any = None,
        *,
        aspect: float | str | None = None,
        vmin: float | None = None,
        vmax: float | None = None,
        origin: str | None = None,
        extent: Any = None,
        **properties: Any,
    ) -> AxesImage:
        """Show an array of shape (H, W), (H, W, 1), (H, W, 3) or (H, W, 4)."""
        image = AxesImage(X, cmap, norm, origin, extent)
        image.update(properties)
        image._scale(image._array, vmin, vmax)
        self.set_aspect(setting(aspect, "image.aspect"))
        self._colored(image)
        for axis, (start, end) in ((self.xaxis, image._extent[:2]), (self.yaxis, image._extent[2:])):
            if axis._ruler.fixed is None:
                axis._ruler.held, axis._ruler.inverted = (start, end), start > end
        return image

    def matshow(self, Z: Any, **options: Any) -> AxesImage:
        """Show a matrix, with its columns numbered along the top."""
        image = self.imshow(Z, **{"origin": "upper", "interpolation": "nearest", "aspect": "equal", **options})
        self.xaxis.tick_top()
        self.xaxis.set_ticks_position("both")
        for axis in self._axis:
            axis.set_major_locator(ticker.MaxNLocator(9, steps=[1, 2, 5, 10], integer=True))
        return image

    def spy(self, Z: Any, precision: float = 0, **options: Any) -> AxesImage:
        """Show where a matrix is not zero."""
        return self.matshow(np.abs(floats(Z)) > precision, **{"cmap": "binary", "vmin": 0, "vmax": 1, **options})

    def pcolormesh(
        self,
        *args: Any,
        cmap: Any = None,
        norm: Any = None,
        vmin: float | None = None,
        vmax: float | None = None,
        shading: str | None = None,
        **properties: Any,
    ) -> Any:
        """Colour the cells of a grid by `[X, Y], C`. X and Y hold the cells' edges, or their middles."""
        if len(args) not in (1, 3) or (values := numbers(args[-1])).ndim != 2:
            raise TypeError("pcolormesh takes a 2-D array C, or X, Y and C")
        choice("shading", shading, (None, "auto", "flat", "nearest", "gouraud"))
        x, y = (
            axis._read(given)
            for axis, given in zip(
                self._axis,
                args[:2] if len(args) == 3 else (range(side + 1) for side in values.shape[::-1]),
                strict=False,
            )
        )
        if x.ndim == y.ndim == 2 and (x == x[:1]).all() and (y == y[:, :1]).all():
            x, y = x[0], y[:, 0]
        if x.ndim != y.ndim:
            x, y = np.broadcast_arrays(x, y if y.ndim == 2 else y[:, None])
        if (len(y), x.shape[-1]) == values.shape and shading != "flat":
            x, y = (_cell_edges(_cell_edges(grid).T).T if grid.ndim == 2 else _cell_edges(grid) for grid in (x, y))
        if (len(y) - 1, x.shape[-1] - 1) != values.shape:
            raise TypeError(f"pcolormesh: C has shape {values.shape}, which does not fit X {x.shape} and Y {y.shape}")
        given, mesh = spelled_out(properties), None
        is_sorted = all((np.diff(edges) > 0).all() or (np.diff(edges) < 0).all() for edges in (x, y))
        if x.ndim == 1 and is_sorted and given.keys() <= {"alpha", "zorder", "label", "rasterized", "antialiased"}:
            mesh = AxesImage(values, cmap, norm)
            mesh.update({**given, "interpolation": "bilinear" if shading == "gouraud" else "nearest"})
            # Smoothing works on the cells as they are only if the outer edges alone place them.
            mesh._set_edges(
                *(
                    edges[[0, -1]] if np.allclose(np.diff(edges), edges[1] - edges[0], atol=0) else edges
                    for edges in (x, y)
                )
            )
            mesh._scale(values, vmin, vmax)
            mesh.set_zorder(given.get("zorder", 1))
            return self._colored(mesh)
        choice("shading of a slanted or outlined mesh", shading, (None, "auto", "flat", "nearest"))
        cells = PolyCollection(cmap=cmap, norm=norm, **given)
        cells._set_even(4, *map(cell_corners, (x, y) if x.ndim == 2 else np.meshgrid(x, y)))
        cells._crisp, cells._is_keyed, cells._walls = True, False, (finite_range(x) or (), finite_range(y) or (), ())
        cells._scale(values.reshape(-1), vmin, vmax)
        return self._colored(cells)

    pcolor = pcolormesh

    def hist2d(
        self,
        x: Any,
        y: Any,
        bins: Any = 10,
        range: Any = None,
        density: bool = False,
        weights: Any = None,
        cmin: Any = None,
        cmax: Any = None,
        **options: Any,
    ) -> tuple[Any, ...]:
        """Colour a grid by the number of points in each cell, and return the counts, both edges and the mesh."""
        counts, across, up = np.histogram2d(vector(x), vector(y), bins, range, density, weights)
        hidden = (counts < (-np.inf if cmin is None else cmin)) | (counts > (np.inf if cmax is None else cmax))
        counts = np.where(hidden, np.nan, counts)
        return counts, across, up, self.pcolormesh(across, up, counts.T, **options)

    def hexbin(
        self,
        x: Any,
        y: Any,
        *,
        gridsize: int = 100,
        bins: str | None = None,
        mincnt: int = 0,
        vmin: Any = None,
        vmax: Any = None,
        **options: Any,
    ) -> PolyCollection:
        """Colour hexagons by the number of points in each."""
        points = together("hexbin", floats(x), floats(y))
        points = [values[np.isfinite(points[0] + points[1])] for values in points]
        sides = (gridsize, max(int(gridsize / sqrt(3)), 1))
        ranges = [finite_range(values) or (0, 1) for values in points]
        steps = [((high - low) or 1) * (1 + 1e-9) / side for (low, high), side in zip(ranges, sides, strict=True)]
        u, v = ((values - low) / step for values, (low, _), step in zip(points, ranges, steps, strict=True))
        # The middles form two lattices, one of them offset by half a cell. A point goes to the nearer.
        is_whole = (u - np.rint(u)) ** 2 + 3 * (v - np.rint(v)) ** 2 < (u % 1 - 0.5) ** 2 + 3 * (v % 1 - 0.5) ** 2
        columns, rows = (
            np.where(is_whole, 2 * np.rint(levels), 2 * np.floor(levels) + 1).astype("int64") for levels in (u, v)
        )
        width, height = (2 * side + 1 for side in sides)
        counts, cells = np.bincount(rows * width + columns, minlength=width * height), np.arange(width * height)
        kept = cells[(cells % 2 == 0) & (counts >= mincnt)]
        corners = (
            low + step * (half[:, None] / 2 + floats(offsets) / scale)
            for (low, _), step, half, offsets, scale in zip(
                ranges, steps, (kept % width, kept // width), _HEXAGON, (1, 3), strict=True
            )
        )
        hexagons = PolyCollection(
            **{"edgecolor": "face", "norm": choice("bins", bins, (None, "log")), **spelled_out(options)}
        )
        hexagons._set_even(6, *(values.reshape(-1) for values in corners))
        hexagons._covered = Points(*ranges)
        hexagons._scale(floats(counts[kept]), vmin, vmax)
        return self._colored(hexagons)

    def contour(self, *args: Any, **options: Any) -> ContourSet:
        """Draw the lines along which `[X, Y], Z` is level. `levels` is their values, or about how many there are."""
        return self._colored(ContourSet(args, False, **options))

    def contourf(self, *args: Any, **options: Any) -> ContourSet:
        """Fill the bands between the levels of `[X, Y], Z`."""
        return self._colored(ContourSet(args, True, **options))

    def clabel(self, CS: ContourSet, levels: Any = None, **options: Any) -> list[Any]:
        return CS.clabel(levels, **options)

    def quiver(self, *args: Any, **options: Any) -> Quiver:
        """Draw arrows from `[X, Y], U, V, [C]`."""
        return self._colored(Quiver(args, **options))
