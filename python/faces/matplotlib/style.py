"""Named sets of rcParams, after the looks of matplotlib's style sheets."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from _gradbook_unsupported import choice, missing_from
from cycler import cycler

from ._rc import rc_context, rcParams, rcParamsDefault

__getattr__ = missing_from(__name__)


def _cycle(colors: str) -> dict[str, Any]:
    return {"axes.prop_cycle": cycler(color=["#" + color for color in colors.split()])}


def _each(keys: str, value: Any) -> dict[str, Any]:
    return dict.fromkeys(keys.split(), value)


def _ink(color: str) -> dict[str, Any]:
    return _each("axes.labelcolor xtick.color ytick.color", color)


def _panel(face: str, edge: str, grid: str | None) -> dict[str, Any]:
    lines = {"axes.grid": bool(grid), "axes.axisbelow": True, "grid.color": grid or "white"}
    return {"axes.facecolor": face, "axes.edgecolor": edge, **lines}


def _sizes(label: float, title: float, tick: float) -> dict[str, Any]:
    return {"axes.labelsize": label, "axes.titlesize": title, **_each("xtick.labelsize ytick.labelsize", tick)}


_NO_TICKS = _each("xtick.major.size ytick.major.size xtick.minor.size ytick.minor.size", 0)
_INWARD_TICKS = _each("xtick.direction ytick.direction", "in")
_SEABORN = {**_ink(".15"), **_NO_TICKS, "text.color": ".15", "legend.frameon": False, "image.cmap": "Greys"}
_DEEP = _cycle("4c72b0 55a868 c44e52 8172b2 ccb974 64b5cd")

# fmt: off
library: dict[str, dict[str, Any]] = {
    "bmh": {**_panel("#eeeeee", "#bcbcbc", "#b2b2b2"), **_sizes(12, 14.4, 10), **_INWARD_TICKS,
            **_cycle("348abd a60628 7a68a6 467821 d55e00 cc79a7 56b4e9 009e73 f0e442 0072b2"),
            "grid.linestyle": "--", "grid.linewidth": 0.5, "lines.linewidth": 2},
    "classic": {"axes.prop_cycle": cycler(color="bgrcmyk"), "figure.figsize": (8, 6), "font.size": 12,
                "lines.linewidth": 1, "patch.force_edgecolor": True, "grid.color": "k", "grid.linestyle": ":",
                **_INWARD_TICKS, **_each("xtick.top ytick.right", True), "image.cmap": "jet"},
    "dark_background": {**_ink("white"), **_each("text.color axes.edgecolor grid.color patch.edgecolor", "white"),
                        **_each("axes.facecolor figure.facecolor", "black"),
                        **_cycle("8dd3c7 feffb3 bfbbd9 fa8174 81b1d2 fdb462 b3de69 bc82bd ccebc4 ffed6f")},
    "fast": {},
    "fivethirtyeight": {**_panel("#f0f0f0", "#f0f0f0", "#cbcbcb"), **_NO_TICKS, **_sizes(16.8, 20.2, 14),
                        **_cycle("008fd5 fc4f30 e5ae38 6d904f 8b8b8b 810f7c"), "figure.facecolor": "#f0f0f0",
                        "font.size": 14, "lines.linewidth": 4, "lines.solid_capstyle": "butt", "grid.linewidth": 1},
    "ggplot": {**_panel("#e5e5e5", "white", "white"), **_ink("#555555"), **_sizes(12, 14.4, 10),
               **_cycle("e24a33 348abd 988ed5 777777 fbc15e 8eba42 ffb5b8")},
    "grayscale": {**_cycle("000000 666666 999999 b3b3b3"), "image.cmap": "gray"},
    "seaborn-v0_8": {**_SEABORN, **_panel("#eaeaf2", "white", "white"), **_DEEP, **_sizes(11, 12, 10),
                     **_each("xtick.major.pad ytick.major.pad", 7), "figure.figsize": (8, 5.5), "lines.linewidth": 1.75,
                     "grid.linewidth": 1},
    "seaborn-v0_8-bright": _cycle("003fff 03ed3a e8000b 8a2be2 ffc400 00d7ff"),
    "seaborn-v0_8-colorblind": _cycle("0072b2 009e73 d55e00 cc79a7 f0e442 56b4e9"),
    "seaborn-v0_8-dark": {**_SEABORN, **_panel("#eaeaf2", "white", None)},
    "seaborn-v0_8-darkgrid": {**_SEABORN, **_panel("#eaeaf2", "white", "white")},
    "seaborn-v0_8-deep": _DEEP,
    "seaborn-v0_8-muted": _cycle("4878cf 6acc65 d65f5f b47cc7 c4ad66 77bedb"),
    "seaborn-v0_8-notebook": {**_sizes(11, 12, 10), "figure.figsize": (8, 5.5), "lines.linewidth": 1.75},
    "seaborn-v0_8-paper": {**_sizes(8.8, 9.6, 8), "figure.figsize": (6.4, 4.4), "lines.linewidth": 1.4},
    "seaborn-v0_8-pastel": _cycle("92c6ff 97f0aa ff9f9a d0bbff fffea3 b0e0e6"),
    "seaborn-v0_8-poster": {**_sizes(17.6, 19.2, 16), "figure.figsize": (12.8, 8.8), "lines.linewidth": 2.8},
    "seaborn-v0_8-talk": {**_sizes(14.3, 15.6, 13), "figure.figsize": (10.4, 7.15), "lines.linewidth": 2.275},
    "seaborn-v0_8-ticks": {**_SEABORN, **_panel("white", ".15", None), **_each("xtick.major.size ytick.major.size", 6)},
    "seaborn-v0_8-white": {**_SEABORN, **_panel("white", ".15", None)},
    "seaborn-v0_8-whitegrid": {**_SEABORN, **_panel("white", ".8", ".8")},
    "tableau-colorblind10": _cycle("006ba4 ff800e ababab 595959 5f9ed1 c85200 898989 a2c8ec ffbc79 cfcfcf"),
}
# fmt: on
available = list(library)


def use(style: Any) -> None:
    """Apply a style: a name, a dict of rcParams, or a list of those."""
    for each in [style] if isinstance(style, (str, Mapping)) else style:
        if each == "default":
            each = rcParamsDefault
        elif isinstance(each, str):
            # Older notebooks name seaborn's styles without the version.
            each = library[choice("style", each.replace("-v0_8", "").replace("seaborn", "seaborn-v0_8"), library)]
        rcParams.update(each)


@contextmanager
def context(style: Any, after_reset: bool = False) -> Iterator[None]:
    """Apply a style for the length of a `with` block."""
    with rc_context(rcParamsDefault if after_reset else None):
        use(style)
        yield
