"""The half of a figure that holds its axes, and adds more."""

from __future__ import annotations

from typing import Any

from _gradbook_unsupported import choice

from ._data import np
from .artist import Artist, flattened
from .axes import Axes
from .colorbar import SIDES, Colorbar, take_room
from .gridspec import GridSpec, Place, subplot_spec
from .transforms import bounds_of


def _sharing(name: str, mode: bool | str) -> str:
    return choice(name, mode, ("none", "all", "row", "col")) if isinstance(mode, str) else "all" if mode else "none"


class Subplots(Artist):
    axes: list[Axes]
    _current: Axes | None

    def get_axes(self) -> list[Axes]:
        return list(self.axes)

    def gca(self) -> Axes:
        return self._current or self.add_subplot()

    def sca(self, a: Axes) -> None:
        if a not in self.axes:
            raise ValueError("the axes is not in this figure")
        self._current = a

    def delaxes(self, ax: Axes) -> None:
        (ax._place.inside.child_axes if ax._place.inside and ax not in self.axes else self.axes).remove(ax)
        for axis in ax._axis:
            axis._ruler.members.remove(axis)
        if self._current is ax:
            self._current = self.axes[-1] if self.axes else None

    def _new_axes(self, place: Place, options: dict[str, Any]) -> Axes:
        properties = dict(options)
        kind: type[Axes] = Axes
        if (
            choice(
                "projection",
                "polar" if properties.pop("polar", False) else properties.pop("projection", None),
                (None, "rectilinear", "3d"),
            )
            == "3d"
        ):
            from mpl_toolkits.mplot3d import Axes3D

            kind = Axes3D
        axes = kind(self, place, properties.pop("sharex", None), properties.pop("sharey", None))
        if properties:
            axes.update(properties)
        return axes

    def _add(self, axes: Axes) -> Axes:
        if axes not in self.axes:
            self.axes.append(axes)
        self._current = axes
        return axes

    def add_subplot(self, *args: Any, **options: Any) -> Axes:
        """Add an axes at a grid's cell, at `nrows, ncols, index`, or at those as three digits."""
        return self._add(self._new_axes(Place(subplot_spec(args)), options))

    def add_axes(self, rect: Any, **options: Any) -> Axes:
        """Add an axes at the left, bottom, width and height, in fractions of the figure."""
        return self._add(rect if isinstance(rect, Axes) else self._new_axes(Place(bounds=bounds_of(rect)), options))

    def add_gridspec(self, nrows: int = 1, ncols: int = 1, **options: Any) -> GridSpec:
        return GridSpec(nrows, ncols, self, **options)

    def _grid(self, nrows: int, ncols: int, options: dict[str, Any]) -> GridSpec:
        """A grid, from those of the options that describe one, which are taken out."""
        ratios = {name: options.pop(name) for name in ("width_ratios", "height_ratios") if name in options}
        return self.add_gridspec(nrows, ncols, **ratios, **(options.pop("gridspec_kw", None) or {}))

    def subplots(self, nrows: int = 1, ncols: int = 1, **options: Any) -> Any:
        """Add a grid of axes. Only its outer axes label the ticks that they share."""
        grid = self._grid(nrows, ncols, options)
        return self._fill_grid(grid, **options)

    def _fill_grid(
        self,
        grid: GridSpec,
        *,
        sharex: bool | str = False,
        sharey: bool | str = False,
        squeeze: bool = True,
        subplot_kw: dict[str, Any] | None = None,
    ) -> Any:
        modes = [_sharing("sharex", sharex), _sharing("sharey", sharey)]
        added: list[Axes] = []
        for number, spec in enumerate(grid):
            row, column = divmod(number, grid.ncols)
            leaders = {"none": number, "all": 0, "row": row * grid.ncols, "col": column}
            x, y = (added[leaders[mode]] if leaders[mode] < number else None for mode in modes)
            added.append(axes := self.add_subplot(spec, sharex=x, sharey=y, **(subplot_kw or {})))
            if modes[0] in ("all", "col") and not spec.is_last_row():
                axes.xaxis._hide_tick_labels()
            if modes[1] in ("all", "row") and not spec.is_first_col():
                axes.yaxis._hide_tick_labels()
        shape = tuple(side for side in grid.get_geometry() if side > 1 or not squeeze)
        return np.array(added, dtype=object).reshape(shape) if shape else added[0]

    def subplot_mosaic(
        self,
        mosaic: Any,
        *,
        sharex: bool = False,
        sharey: bool = False,
        empty_sentinel: Any = ".",
        subplot_kw: dict[str, Any] | None = None,
        **options: Any,
    ) -> dict[Any, Axes]:
        """Add an axes for each name in rows of names, or for each letter in a string such as 'AB;CC'."""
        rows = [list(row) for row in (mosaic.replace(";", " ").split() if isinstance(mosaic, str) else mosaic)]
        grid = self._grid(len(rows), len(rows[0]), options)
        cells: dict[Any, list[tuple[int, int]]] = {}
        for row, names in enumerate(rows):
            for column, name in enumerate(names):
                cells.setdefault(name, []).append((row, column))
        cells.pop(empty_sentinel, None)
        added: dict[Any, Axes] = {}
        for name, covered in cells.items():
            spec = grid[covered[0][0] : covered[-1][0] + 1, covered[0][1] : covered[-1][1] + 1]
            if covered != [(row, column) for row in spec.rowspan for column in spec.colspan]:
                raise ValueError(f"subplot_mosaic: {name!r} does not fill a rectangle")
            first = next(iter(added.values()), None)
            shared = {"sharex": first if sharex else None, "sharey": first if sharey else None}
            added[name] = self.add_subplot(spec, label=name, **shared, **(subplot_kw or {}), **options)
        return added

    def colorbar(
        self,
        mappable: Any,
        cax: Axes | None = None,
        ax: Any = None,
        *,
        fraction: float = 0.15,
        pad: float | None = None,
        shrink: float = 1.0,
        aspect: float = 20,
        **options: Any,
    ) -> Colorbar:
        """Add a colour bar: in `cax`, or in room that is taken from one axes or from several."""
        if cax is not None:
            return Colorbar(cax, mappable, **options)
        parents = flattened(ax if ax is not None else getattr(mappable, "axes", None) or self.gca())
        side = choice(
            "location",
            options.get("location") or ("bottom" if options.get("orientation") == "horizontal" else "right"),
            SIDES,
        )
        cax = self._new_axes(
            Place(), {"box_aspect": aspect if side in ("left", "right") else 1 / aspect, "label": "<colorbar>"}
        )
        bar = Colorbar(cax, mappable, **options)
        cax._place = take_room(parents, side, fraction, pad, shrink / bar._length())
        self.axes.append(cax)
        return bar
