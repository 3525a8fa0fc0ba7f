"""Plots of how values are distributed: histograms, boxes and violins."""

from __future__ import annotations

from typing import Any

from _gradbook_unsupported import choice

from .._data import finite_range, floats, is_single, listed, np, plain, together, vector
from .._paint import is_color_like, to_rgba_array
from .._rc import setting
from .._style import parse_format
from ..artist import spelled_out
from ..collections import LineCollection, PolyCollection
from ..lines import Line2D
from ..patches import Polygon
from ._areas import Areas
from ._curves import takes_data

# A violin's outline is smoothed from a histogram with this many bins.
_VIOLIN_BINS = 2048


def _per_sample(name: str, value: Any, count: int) -> list[Any]:
    if name == "color" and value is not None:
        values = [value] * count if is_color_like(value) else to_rgba_array(value).tolist()
    else:
        values = [value] + [None] * (count - 1) if is_single(value) else list(plain(value))
    if len(values) != count:
        raise ValueError(f"there are {count} data sets but {len(values)} of {name}")
    return values


class Distributions(Areas):
    def _samples(self, way: int, data: Any) -> list[Any]:
        """Data sets: the columns of an array, or the items of a list of collections."""
        read = self._axis[way]._read
        items = data if hasattr(data, "ndim") else plain(data)
        if isinstance(items, list) and items and not is_single(items[0]) and any(len(item) != 1 for item in items):
            return [read(sample).reshape(-1) for sample in items]
        values = read(items)
        if values.ndim > 2:
            raise ValueError(f"data can have at most 2 dimensions, but has shape {values.shape}")
        return list(values.T) if values.ndim == 2 and values.size and len(values) > 1 else [values.reshape(-1)]

    @takes_data
    def hist(
        self,
        x: Any,
        bins: Any = None,
        range: Any = None,
        density: bool = False,
        weights: Any = None,
        cumulative: Any = False,
        bottom: Any = None,
        histtype: str = "bar",
        align: str = "mid",
        orientation: str = "vertical",
        rwidth: float | None = None,
        log: bool = False,
        color: Any = None,
        label: Any = None,
        stacked: bool = False,
        **properties: Any,
    ) -> tuple[Any, Any, Any]:
        """Draw a histogram of one data set or of several, and return the heights, the bins' edges and the bars."""
        way = int(choice("orientation", orientation, ("vertical", "horizontal")) == "vertical")
        stacked = choice("histtype", histtype, ("bar", "barstacked", "step", "stepfilled")) == "barstacked" or stacked
        shift = ("left", "mid", "right").index(choice("align", align, ("left", "mid", "right"))) / 2 - 0.5
        samples = self._samples(1 - way, x)
        count = len(samples)
        colors, labels = _per_sample("color", color, count), _per_sample("label", label, count)
        bins, everything = setting(bins, "hist.bins"), np.concatenate(samples)
        edges = np.histogram_bin_edges(
            everything[np.isfinite(everything)], bins if is_single(bins) else vector(bins), range
        )
        edges, shares = floats(edges), [None] * count if weights is None else self._samples(way, weights)
        heights = floats(
            [np.histogram(sample, edges, weights=share)[0] for sample, share in zip(samples, shares, strict=True)]
        )
        widths = np.diff(edges)
        if density:
            heights = heights / widths / (heights.sum() if stacked else heights.sum(axis=1, keepdims=True))
        if cumulative:
            order = slice(None, None, -1 if cumulative < 0 else 1)
            heights = np.cumsum((heights * widths if density else heights)[:, order], axis=1)[:, order]
        tops, base = np.cumsum(heights, axis=0) if stacked else heights, floats(0 if bottom is None else bottom)
        filled = (0.8 if count > 1 and not stacked else 1.0) if rwidth is None else rwidth
        width = properties.pop("width", widths * filled / (1 if stacked else count))
        drawn: list[Any] = []
        for number, (height, top) in enumerate(zip(heights, tops, strict=True)):
            look = {"color": colors[number] or self._next_color("lines"), **properties}
            if histtype.startswith("bar"):
                offset = 0.5 + shift + (0 if stacked else filled * ((number + 0.5) / count - 0.5))
                drawn.append(self._bars(way, edges[:-1] + offset * widths, height, width, base + top - height, **look))
                if labels[number] is not None:
                    # The bars take the label from their container, which keeps their turn in a legend.
                    drawn[-1]._bars.set_label(labels[number])
                    drawn[-1].set_label("_nolegend_")
            else:
                shape = {"orientation": orientation, "baseline": base + top - height, "fill": histtype == "stepfilled"}
                drawn.append(
                    [self.stairs(base + top, edges + shift * widths[0], label=labels[number], **{**shape, **look})]
                )
        if log:
            self._axis[way]._ruler.set_scale("log", {})
        return (tops[0], edges, drawn[0]) if count == 1 else (tops, edges, drawn)

    def eventplot(
        self, positions: Any, *, lineoffsets: Any = 1, linelengths: Any = 1, colors: Any = None, **properties: Any
    ) -> list[LineCollection]:
        """Draw a row of upright marks for each data set. One offset is the distance between several rows."""
        rows = [vector(positions)] if all(map(is_single, positions)) else [vector(row) for row in positions]
        offsets = floats(lineoffsets) * (np.arange(len(rows)) if is_single(lineoffsets) and len(rows) > 1 else 1)
        _, offsets, lengths = together("eventplot", np.arange(len(rows)), offsets, floats(linelengths))
        looks = zip(rows, offsets, lengths, _per_sample("color", colors, len(rows)), strict=True)
        return [self.vlines(row, at - size / 2, at + size / 2, color, **properties) for row, at, size, color in looks]

    def _side_by_side(
        self, data: Any, vert: bool | None, orientation: str, positions: Any, widths: Any
    ) -> tuple[int, list[Any]]:
        """The direction of the values, and each data set's finite values with its position and its width."""
        way = int(
            choice("orientation", orientation, ("vertical", "horizontal")) == "vertical" if vert is None else vert
        )
        samples = [sample[np.isfinite(sample)] for sample in self._samples(way, data)]
        places = np.arange(1.0, len(samples) + 1) if positions is None else vector(positions)
        if len(places) != len(samples):
            raise ValueError(f"there are {len(samples)} data sets but {len(places)} positions")
        widths = np.clip(0.15 * np.ptp(places), 0.15, 0.5) if widths is None else widths
        return way, list(
            zip(samples, places.tolist(), together("widths", places, floats(widths))[1].tolist(), strict=True)
        )

    def boxplot(
        self,
        x: Any,
        notch: bool = False,
        sym: str | None = None,
        vert: bool | None = None,
        whis: Any = 1.5,
        positions: Any = None,
        widths: Any = None,
        patch_artist: bool = False,
        *,
        orientation: str = "vertical",
        labels: Any = None,
        tick_labels: Any = None,
        meanline: bool = False,
        showmeans: bool = False,
        showcaps: bool = True,
        showbox: bool = True,
        showfliers: bool = True,
        boxprops: Any = None,
        whiskerprops: Any = None,
        capprops: Any = None,
        medianprops: Any = None,
        meanprops: Any = None,
        flierprops: Any = None,
    ) -> dict[str, list[Any]]:
        """Draw a box of the quartiles for each data set, with whiskers, and return the artists by their kinds."""
        way, sets = self._side_by_side(x, vert, orientation, positions, widths)
        turn = slice(None, None, 1 if way else -1)
        parts: dict[str, list[Any]] = {kind: [] for kind in ("whiskers", "caps", "boxes", "medians", "fliers", "means")}
        mean_look = {"color": "C2", "linestyle": "--"} if meanline else {"color": "C2", "marker": "^", "linestyle": ""}
        flier_look = {
            "marker": "o",
            "linestyle": "",
            **({"markerfacecolor": "none"} if sym is None else parse_format(sym or " ")),
        }

        def line(kind: str, across: Any, along: Any, props: Any, **defaults: Any) -> None:
            look = {"color": "k", "linewidth": 1, "label": "_nolegend_", **defaults, **spelled_out(props or {})}
            parts[kind].append(self._plotted(Line2D(*(across, along)[turn], **look)))

        for sample, place, width in (each for each in sets if len(each[0])):
            first, median, third = np.percentile(sample, [25, 50, 75]).tolist()
            reach = (
                (first - whis * (third - first), third + whis * (third - first))
                if is_single(whis)
                else np.percentile(sample, whis)
            )
            low, high = finite_range(sample[(sample >= reach[0]) & (sample <= reach[1])]) or (first, third)
            low, high, half = min(low, first), max(high, third), width / 2
            waist, slope = (half / 2, 1.57 * (third - first) / len(sample) ** 0.5) if notch else (half, 0)
            side = [(half, first), (half, median - slope), (waist, median), (half, median + slope), (half, third)]
            ring = [(place + offset, level) for offset, level in side] + [
                (place - offset, level) for offset, level in side[::-1]
            ]
            if showbox and patch_artist:
                given = spelled_out(boxprops or {})
                look = {"edgecolor": given.pop("color", "k"), "zorder": 2, **given}
                parts["boxes"].append(self._plotted(Polygon([corner[turn] for corner in ring], **look)))
            elif showbox:
                across, along = zip(*ring, ring[0], strict=True)
                line("boxes", across, along, boxprops)
            for start, end in ((first, low), (third, high)):
                line("whiskers", [place] * 2, [start, end], whiskerprops)
                if showcaps:
                    line("caps", [place - half / 2, place + half / 2], [end] * 2, capprops)
            line(
                "medians",
                [place - waist, place + waist],
                [median] * 2,
                medianprops,
                color="C1",
                zorder=2.1,
                solid_capstyle="butt",
            )
            if showmeans:
                across = (place - half, place + half) if meanline else (place,)
                line("means", across, [float(sample.mean())] * len(across), meanprops, zorder=2.1, **mean_look)
            if showfliers:
                beyond = np.concatenate([sample[sample < low], sample[sample > high]])
                line("fliers", np.full(len(beyond), place), beyond, flierprops, **flier_look)
        places, names = [place for _, place, _ in sets], labels if tick_labels is None else tick_labels
        self._axis[1 - way].set_ticks(places, [f"{place:g}" for place in places] if names is None else listed(names))
        self._axis[1 - way]._ruler.fix(min(places) - 0.5, max(places) + 0.5)
        return parts

    def violinplot(
        self,
        dataset: Any,
        positions: Any = None,
        vert: bool | None = None,
        *,
        orientation: str = "vertical",
        widths: Any = 0.5,
        showmeans: bool = False,
        showextrema: bool = True,
        showmedians: bool = False,
        points: int = 100,
        bw_method: float | None = None,
    ) -> dict[str, Any]:
        """Draw the smoothed density of each data set, by Scott's rule unless `bw_method` gives another factor."""
        way, sets = self._side_by_side(dataset, vert, orientation, positions, widths)
        sets, color = [each for each in sets if len(each[0])], self._next_color("lines")
        bodies: list[PolyCollection] = []
        for sample, place, width in sets:
            levels, (counts, edges) = (
                np.linspace(sample.min(), sample.max(), points),
                np.histogram(sample, _VIOLIN_BINS),
            )
            spread = (float(sample.std(ddof=min(len(sample) - 1, 1))) or 1.0) * (bw_method or len(sample) ** -0.2)
            density = np.exp(-(((levels[:, None] - (edges[:-1] + edges[1:]) / 2) / spread) ** 2) / 2) @ floats(counts)
            half = width / 2 * density / density.max()
            bodies.append(
                self._between(
                    1 - way, (levels, place - half, place + half), None, False, None, {"facecolor": color, "alpha": 0.3}
                )
            )
        parts: dict[str, Any] = {"bodies": bodies}
        places, sizes = (floats([each[column] for each in sets]) for column in (1, 2))
        marks = {
            "cmeans": showmeans and np.mean,
            "cmaxes": showextrema and np.max,
            "cmins": showextrema and np.min,
            "cmedians": showmedians and np.median,
        }
        found = {name: floats([summary(each[0]) for each in sets]) for name, summary in marks.items() if summary}
        across, along = (self.hlines, self.vlines)[:: 1 if way else -1]
        parts |= {name: across(levels, places - sizes / 4, places + sizes / 4, color) for name, levels in found.items()}
        return parts | ({"cbars": along(places, found["cmins"], found["cmaxes"], color)} if showextrema else {})
