"""Grids of subplots, and the cells that an axes covers."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate
from operator import index
from typing import Any

from _gradbook_unsupported import Subset, missing_from, reject

from ._data import Scene, nonnegative, vector

__getattr__ = missing_from(__name__)

SPACING = ("left", "right", "bottom", "top", "wspace", "hspace")


class GridSpec(Subset):
    # The cell of another grid that this one divides.
    _parent: SubplotSpec | None = None

    def __init__(
        self,
        nrows: int,
        ncols: int,
        figure: Any = None,
        *,
        width_ratios: Any = None,
        height_ratios: Any = None,
        **spacing: Any,
    ) -> None:
        self.nrows, self.ncols, self.figure = index(nrows), index(ncols), figure
        if self.nrows < 1 or self.ncols < 1:
            raise ValueError(f"a grid needs at least one row and column, not {nrows} by {ncols}")
        self._shares = [_shares(self.ncols, width_ratios), _shares(self.nrows, height_ratios)]
        self._spacing: dict[str, float] = {}
        self.update(**spacing)

    def __repr__(self) -> str:
        return f"GridSpec({self.nrows}, {self.ncols})"

    def update(self, **spacing: Any) -> None:
        """Set left, right, bottom, top, wspace or hspace."""
        reject("GridSpec", {name: None for name in spacing if name not in SPACING})
        self._spacing |= {name: float(value) for name, value in spacing.items() if value is not None}

    def get_geometry(self) -> tuple[int, int]:
        return self.nrows, self.ncols

    def __getitem__(self, key: Any) -> SubplotSpec:
        if isinstance(key, tuple):
            rows, columns = (_span(part, count) for part, count in zip(key, self.get_geometry(), strict=True))
            return SubplotSpec(self, rows, columns)
        cells = _span(key, self.nrows * self.ncols)
        left, right = sorted((cells[0] % self.ncols, cells[-1] % self.ncols))
        return SubplotSpec(self, range(cells[0] // self.ncols, cells[-1] // self.ncols + 1), range(left, right + 1))

    def __iter__(self) -> Iterator[SubplotSpec]:
        return (self[number] for number in range(self.nrows * self.ncols))

    def subplots(self, **options: Any) -> Any:
        if self.figure is None:
            raise ValueError("the grid has no figure; make it with fig.add_gridspec")
        return self.figure._fill_grid(self, **options)


class GridSpecFromSubplotSpec(GridSpec):
    def __init__(self, nrows: int, ncols: int, subplot_spec: SubplotSpec, **options: Any) -> None:
        super().__init__(nrows, ncols, subplot_spec._grid.figure, **options)
        self._parent = subplot_spec


def _shares(count: int, ratios: Any) -> list[float] | None:
    """The part of the whole that lies before each track, and after the last. None if they are equal."""
    if ratios is None:
        return None
    sums = [0.0, *accumulate(nonnegative("a ratio", ratio) for ratio in vector(ratios).tolist())]
    if len(sums) != count + 1 or not sums[-1]:
        raise ValueError(f"a grid with {count} rows or columns needs as many ratios, not all zero")
    return [part / sums[-1] for part in sums]


def _span(key: Any, count: int) -> range:
    picked = range(count)[key]
    span = picked if isinstance(picked, range) else range(picked, picked + 1)
    if not span or span.step != 1:
        raise IndexError(f"{key} picks no run of cells from a grid with {count}")
    return span


class SubplotSpec(Subset):
    def __init__(self, grid: GridSpec, rowspan: range, colspan: range) -> None:
        self._grid, self.rowspan, self.colspan = grid, rowspan, colspan

    def _key(self) -> tuple[Any, ...]:
        grid = self._grid
        return grid.get_geometry(), grid._shares, grid._spacing, grid._parent, self.rowspan, self.colspan

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SubplotSpec) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash((self.rowspan, self.colspan))

    def get_gridspec(self) -> GridSpec:
        return self._grid

    def subgridspec(self, nrows: int, ncols: int, **options: Any) -> GridSpec:
        return GridSpecFromSubplotSpec(nrows, ncols, self, **options)

    def is_first_row(self) -> bool:
        return self.rowspan.start == 0

    def is_last_row(self) -> bool:
        return self.rowspan.stop == self._grid.nrows

    def is_first_col(self) -> bool:
        return self.colspan.start == 0

    def is_last_col(self) -> bool:
        return self.colspan.stop == self._grid.ncols

    def _cell(self) -> list[Scene]:
        cell = []
        for span, count, shares in zip(
            (self.colspan, self.rowspan), self._grid.get_geometry()[::-1], self._grid._shares, strict=True
        ):
            ends = [shares[end] if shares else end / count for end in (span.start, span.stop)]
            cell.append({"start": span.start, "end": span.stop, "count": count, "shares": ends})
        return cell

    def _is_plain(self) -> bool:
        """Whether the figure's layout spaces its grid."""
        return not (self._grid._spacing or self._grid._parent)

    def _place(self, spacing: dict[str, float]) -> tuple[list[Scene] | None, list[Any]]:
        """A cell and the squeezes of it, as a scene has them. `spacing` is the figure's."""
        if self._is_plain():
            return self._cell(), []
        own, ends = spacing | self._grid._spacing, []
        for span, space in zip(self._cell(), (own["wspace"], own["hspace"]), strict=True):
            gap = space / (span["count"] + space * (span["count"] - 1))
            tracks = 1 - gap * (span["count"] - 1)
            ends.append(
                (span["shares"][0] * tracks + gap * span["start"], span["shares"][1] * tracks + gap * (span["end"] - 1))
            )
        (left, right), (top, bottom) = ends
        part = (None, (left, 1 - bottom, right - left, bottom - top))
        if self._grid._parent is None and self._grid._spacing.keys() & SPACING[:4]:
            return None, [
                part,
                (None, (own["left"], own["bottom"], own["right"] - own["left"], own["top"] - own["bottom"])),
            ]
        cell, squeezes = (self._grid._parent or GridSpec(1, 1)[0])._place(spacing)
        return cell, [part, *squeezes]


def subplot_spec(args: tuple[Any, ...]) -> SubplotSpec:
    """The cell that the positional arguments of `subplot` name."""
    if len(args) == 1 and isinstance(args[0], SubplotSpec):
        return args[0]
    if len(args) == 1:
        args = tuple(map(int, str(index(args[0]))))
    if len(args) not in (0, 3):
        raise TypeError("a subplot is named by nrows, ncols and index, or by three digits")
    nrows, ncols, number = args or (1, 1, 1)
    first, last = map(index, number if isinstance(number, tuple) else (number, number))
    if index(nrows) < 1 or index(ncols) < 1 or not 1 <= first <= last <= nrows * ncols:
        raise ValueError(f"a grid of {nrows} by {ncols} has no subplot {number}")
    return GridSpec(nrows, ncols)[first - 1 : last]


class Place:
    """Where an axes lies: in a cell, in another axes or in the figure, and then squeezed. Twins share one."""

    def __init__(self, spec: SubplotSpec | None = None, bounds: Any = None, inside: Any = None) -> None:
        self.spec, self.inside = spec, inside
        # The parts of its own room that it keeps, the innermost first.
        self.parts: list[Any] = [] if bounds is None else [bounds]
        # Cells that it shrank with, to make room for a colour bar, and the part of each that it kept.
        self.squeezes: list[tuple[SubplotSpec, Any]] = []
        self.anchor: Any = (0.5, 0.5)

    def part(self, bounds: Any) -> Place:
        """A part of the room that this has now."""
        place = Place(self.spec, bounds, self.inside)
        place.parts += self.parts
        place.squeezes += self.squeezes
        return place

    def scene(self, spacing: dict[str, float], numbers: dict[Any, int]) -> Scene:
        cell, of_grid = self.spec._place(spacing) if self.spec else (None, [])
        squeezes = (
            [(None, part) for part in self.parts] + of_grid + [(spec._cell(), part) for spec, part in self.squeezes]
        )
        return {"cell": cell, "inside": numbers.get(self.inside), "squeezes": squeezes, "anchor": self.anchor}
