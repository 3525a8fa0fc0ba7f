"""An axes with three directions, seen in perspective."""

from __future__ import annotations

from math import ceil, hypot
from typing import Any

from _gradbook_unsupported import choice, missing, missing_from
from matplotlib._data import Scene, finite, floats, nonnegative, np, together, vector, woven
from matplotlib._paint import to_rgba_array
from matplotlib.artist import Points, spelled_out
from matplotlib.axes import Axes
from matplotlib.axes._scales import add_axis_methods
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.contour import ContourSet
from matplotlib.gridspec import Place
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.transforms import bounds_of

from .art3d import shaded

__getattr__ = missing_from(__name__)

# The length of the box's diagonal, at which it fills the axes.
_DIAGONAL = 1.9057
_PANE_GREYS = (0.95, 0.9, 0.925)
# For each `zdir`, which of the given x, y and z goes along each direction.
_ORDERS = {"x": (2, 0, 1), "y": (0, 2, 1), "z": (0, 1, 2)}
# The corners of each face of a unit cube, anticlockwise from outside, as the bits of z, y and x.
_CUBE = ((0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5))
_FLAT_ONLY = """axhline axhspan axline axvline axvspan bar barh boxplot errorbar fill fill_between fill_betweenx hexbin
    hist hist2d hlines imshow matshow pcolor pcolormesh pie stackplot stairs stem step twinx twiny violinplot vlines"""


def _order(zdir: str) -> tuple[int, ...]:
    return _ORDERS[choice("zdir", zdir, _ORDERS)]


def _grid(X: Any, Y: Any, Z: Any) -> Any:
    """The points as an array of shape (rows, columns, 3)."""
    if (heights := floats(Z)).ndim != 2:
        raise ValueError("Argument Z must be 2-dimensional.")
    return np.stack(np.broadcast_arrays(floats(X), floats(Y), heights), axis=-1)


def _strides(shape: tuple[int, ...], options: dict[str, Any], default_stride: int) -> list[int]:
    """The steps between the rows and the columns that are drawn, from options that are taken out."""
    strides, counts = ([options.pop(f"{way}{name}", None) for way in "rc"] for name in ("stride", "count"))
    if strides != [None, None]:
        if counts != [None, None]:
            raise ValueError("Cannot specify both stride and count arguments")
        return [default_stride if stride is None else stride for stride in strides]
    return [0 if count == 0 else ceil(side / (count or 50)) for side, count in zip(shape, counts, strict=False)]


def _picked(count: int, stride: int) -> list[int]:
    return sorted({*range(0, count, stride), count - 1}) if stride else []


class Axes3D(Axes):
    name = "3d"
    _names = "xyz"

    def __init__(
        self,
        fig: Any,
        rect: Any = None,
        sharex: Any = None,
        sharey: Any = None,
        *,
        auto_add_to_figure: bool = True,
        **properties: Any,
    ) -> None:
        place = rect if isinstance(rect, Place) else Place(bounds=bounds_of((0, 0, 1, 1) if rect is None else rect))
        super().__init__(fig, place, sharex, sharey)
        self.zaxis = self._axis[2]
        self.elev, self.azim, self.roll, self.dist = 30.0, -60.0, 0.0, 10.0
        self._perspective = True
        self.set_box_aspect(None)
        for axis, grey in zip(self._axis, _PANE_GREYS, strict=True):
            axis.pane = Patch(color=(grey,) * 3, alpha=0.5)  # type: ignore[attr-defined]
        self.grid(True)
        self.update(properties)
        if auto_add_to_figure and place is not rect:
            fig.add_axes(self)

    def __repr__(self) -> str:
        return super().__repr__().replace("Axes", "Axes3D", 1)

    def clear(self) -> None:
        super().clear()
        self.grid(True)

    cla = clear

    def view_init(self, elev: float | None = None, azim: float | None = None, roll: float | None = None) -> None:
        """Look from these angles, in degrees."""
        self.elev, self.azim, self.roll = (
            default if given is None else finite("an angle", given)
            for given, default in ((elev, 30.0), (azim, -60.0), (roll, 0.0))
        )

    def set_elev(self, elev: float) -> None:
        self.view_init(elev, self.azim, self.roll)

    def set_azim(self, azim: float) -> None:
        self.view_init(self.elev, azim, self.roll)

    def set_proj_type(self, proj_type: str) -> None:
        self._perspective = choice("proj_type", proj_type, ("persp", "ortho")) == "persp"

    def set_box_aspect(self, aspect: Any, *, zoom: float = 1) -> None:
        """Set the proportions of the box's sides."""
        x, y, z = (nonnegative("a side", side) for side in ((4, 4, 3) if aspect is None else aspect))
        self._sides, self._zoom = (x, y, z), nonnegative("zoom", zoom)

    def _lift(self, artist: Any, zs: Any, zdir: str) -> None:
        x, y = artist._points.columns
        if len(heights := vector(zs)) not in (1, len(x)):
            raise ValueError(f"there are {len(x)} points but {len(heights)} values of z")
        columns = (x, y, np.broadcast_to(heights, x.shape))
        artist._points = Points(*(columns[way] for way in _order(zdir)))

    def plot(self, xs: Any, ys: Any, *args: Any, zs: Any = 0, zdir: str = "z", **properties: Any) -> list[Line2D]:
        """Draw a line through `xs, ys, [zs], [format]`."""
        if args and not isinstance(args[0], str):
            zs, args = args[0], args[1:]
        *flat, zs = together("plot", floats(xs), floats(ys), floats(zs))
        lines = super().plot(*flat, *args, **properties)
        self._lift(lines[0], zs, zdir)
        return lines

    def scatter(  # type: ignore[override]
        self,
        xs: Any,
        ys: Any,
        zs: Any = 0,
        zdir: str = "z",
        s: Any = 20,
        c: Any = None,
        depthshade: bool = True,
        **options: Any,
    ) -> PathCollection:
        xs, ys, zs = together("scatter", floats(xs), floats(ys), floats(zs))
        points = super().scatter(xs, ys, s=s, c=c, **options)
        self._lift(points, zs, zdir)
        points._fades = depthshade
        return points

    def plot_wireframe(self, X: Any, Y: Any, Z: Any, **options: Any) -> LineCollection:
        """Draw some of a grid's rows and columns: every `rstride` and `cstride`, or `rcount` and `ccount` of them."""
        grid = _grid(X, Y, Z)
        rows, columns = map(_picked, grid.shape, _strides(grid.shape, options, 1))
        return self._plotted(
            LineCollection([grid[row] for row in rows] + [grid[:, column] for column in columns], **options)
        )

    def plot_surface(
        self, X: Any, Y: Any, Z: Any, *, vmin: Any = None, vmax: Any = None, shade: bool | None = None, **options: Any
    ) -> PolyCollection:
        """Draw a surface in one lit colour, in `facecolors`, or coloured by its height with a `cmap`."""
        grid = _grid(X, Y, Z)
        strides = [max(stride, 1) for stride in _strides(grid.shape, options, 10)]
        (top, left), (down, across) = (
            (np.arange(0, side - 1, step) for side, step in zip(grid.shape, strides, strict=False)),
            strides,
        )
        # Each patch follows the grid all along its rim. Those at the far edges repeat their last points.
        rim = [(0, at) for at in range(across)] + [(at, across) for at in range(down)]
        rim += [(down - row, across - column) for row, column in rim]
        rows = np.minimum(top[:, None, None] + np.array([row for row, _ in rim]), grid.shape[0] - 1)
        columns = np.minimum(left[:, None] + np.array([column for _, column in rim]), grid.shape[1] - 1)
        corners = grid.reshape(-1, 3)[(rows * grid.shape[1] + columns).reshape(-1, len(rim))]
        kept = np.isfinite(corners).all(axis=(1, 2))
        faces, given = options.pop("facecolors", None), spelled_out(options)
        if faces is not None:
            given["color"] = to_rgba_array(floats(faces)[top][:, left].reshape(len(corners), -1)[kept])
        return self._solid(corners[kept], given, shade, (vmin, vmax))

    def _solid(
        self, corners: Any, given: dict[str, Any], shade: bool | None, clim: tuple[Any, Any] = (None, None)
    ) -> PolyCollection:
        color = given.pop("color", None)
        if "cmap" in given and color is None:
            solid = PolyCollection(corners, **given)
            solid._scale(corners[..., 2].mean(axis=1), *clim)
        else:
            faces = to_rgba_array(self._next_color("lines") if color is None else color)
            solid = PolyCollection(
                corners, **{"facecolor": faces if shade is False else shaded(faces, corners), **given}
            )
        if "edgecolor" not in given and solid._alpha in (None, 1.0):
            # A hairline in each face's own colour closes the seams between them.
            solid.set(edgecolor="face", linewidth=0.25)
        return self._colored(solid)

    def bar3d(
        self,
        x: Any,
        y: Any,
        z: Any,
        dx: Any,
        dy: Any,
        dz: Any,
        color: Any = None,
        *,
        shade: bool = True,
        **options: Any,
    ) -> PolyCollection:
        """Draw boxes from their lowest corners and their sizes, with one colour or one each."""
        values = np.stack(together("bar3d", *map(floats, (x, y, z, dx, dy, dz))), axis=1)[:, None, None]
        bits = floats([[[corner >> way & 1 for way in range(3)] for corner in face] for face in _CUBE])
        colors = to_rgba_array(self._next_color("fills") if color is None else color)
        given = {
            **spelled_out(options),
            "color": np.repeat(colors, 6, axis=0) if len(colors) == len(values) else colors,
        }
        return self._solid((values[..., :3] + values[..., 3:] * bits).reshape(-1, 4, 3), given, shade)

    def quiver(  # type: ignore[override]
        self, *args: Any, length: float = 1, arrow_length_ratio: float = 0.3, normalize: bool = False, **properties: Any
    ) -> LineCollection:
        """Draw arrows from `X, Y, Z, U, V, W`."""
        x, y, z, u, v, w = together("quiver", *map(floats, args))
        tails, shafts = np.stack([x, y, z], axis=1), np.stack([u, v, w], axis=1)
        sizes, level = np.sqrt((shafts**2).sum(axis=1, keepdims=True)), np.hypot(u, v)
        shafts = length * (shafts / sizes if normalize else shafts)
        hinge = np.stack([np.where(level > 0, v / level, 0), np.where(level > 0, -u / level, 1), 0 * w], axis=1)
        tips, back, side = (
            tails + shafts,
            shafts * 0.966 * arrow_length_ratio,
            np.cross(hinge, shafts) * 0.259 * arrow_length_ratio,
        )
        ends = np.concatenate([tails, tips - back + side, tips - back - side])
        arrows = LineCollection(**properties)
        arrows._set_even(2, *(woven(start, end) for start, end in zip(np.tile(tips, (3, 1)).T, ends.T, strict=True)))
        return self._plotted(arrows)

    def _contours(
        self,
        filled: bool,
        X: Any,
        Y: Any,
        Z: Any,
        *args: Any,
        zdir: str = "z",
        offset: float | None = None,
        **options: Any,
    ) -> ContourSet:
        order = _order(zdir)
        X, Y = np.meshgrid(X, Y) if floats(X).ndim == floats(Y).ndim == 1 else (X, Y)
        grid = _grid(X, Y, Z)
        contours = ContourSet((*(grid[..., order.index(way)] for way in range(3)), *args), filled, **options)
        contours._lifted, contours._points, contours._walls = (
            (offset, order),
            Points(*grid.reshape(-1, 3).T),
            ((), (), ()),
        )
        return self._colored(contours)

    def contour(self, *args: Any, **options: Any) -> ContourSet:
        """Draw level lines at their heights, or flat at `offset`, across `zdir`."""
        return self._contours(False, *args, **options)

    def contourf(self, *args: Any, **options: Any) -> ContourSet:
        return self._contours(True, *args, **options)

    def text(self, x: Any, y: Any, z: Any, s: object, **style: Any) -> Text:  # type: ignore[override]
        note = super().text(x, y, s, **style)
        note._z = (float(z),)
        return note

    text2D = Axes.text
    plot3D, scatter3D, contour3D, contourf3D, text3D, quiver3D = plot, scatter, contour, contourf, text, quiver
    add_collection3d = Axes._plotted

    def _scene(self, place: Scene, measured: Any, filled: bool) -> Scene:
        scene = super()._scene(place, measured, filled)
        for axis, described in zip(self._axis, scene["axis"], strict=True):
            described["pane"] = axis.pane._paint() if axis.pane._visible else {}
        sides = (
            self._sides
            if self._aspect is None
            else [abs(each["limits"][1] - each["limits"][0]) for each in scene["axis"]]
        )
        angles = {"elevation": self.elev, "azimuth": self.azim, "roll": self.roll}
        sides = [side * _DIAGONAL * self._zoom / (hypot(*sides) or 1) for side in sides]
        scene["camera"] = {**angles, "distance": self.dist, "perspective": self._perspective, "sides": sides}
        scene["place"] |= {"aspect": None, "box_aspect": 1.0}
        scene["under"][0] = 0
        return scene


def _absent(name: str) -> property:
    def refuse(self: Axes3D) -> None:
        raise missing("Axes3D", name)

    return property(refuse)


add_axis_methods(Axes3D, "z")
for _name in _FLAT_ONLY.split():
    setattr(Axes3D, _name, _absent(_name))
for _name in ("set_xlim", "set_ylim", "set_zlim", "get_xlim", "get_ylim", "get_zlim"):
    setattr(Axes3D, f"{_name}3d", getattr(Axes3D, _name))
