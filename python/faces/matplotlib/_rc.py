"""rcParams: the defaults that can be changed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import _gradbook_figures
from cycler import cycler

ALIASES = {
    **{"c": "color", "ls": "linestyle", "lw": "linewidth", "fc": "facecolor", "ec": "edgecolor", "aa": "antialiased"},
    **{"ms": "markersize", "mfc": "markerfacecolor", "mec": "markeredgecolor", "mew": "markeredgewidth"},
}

_TAB10 = (_gradbook_figures.scheme("tab10") or (b"",))[0].hex(" ", 3).split()
TABLEAU = ["#" + color for color in _TAB10]


def _group(prefix: str, **settings: Any) -> dict[str, Any]:
    return {f"{prefix}.{name.replace('__', '.')}": value for name, value in settings.items()}


def _ticks(prefix: str, near: str, far: str) -> dict[str, Any]:
    sides = {near: True, far: False, f"label{near}": True, f"label{far}": False}
    sizes = {"major__size": 3.5, "minor__size": 2.0, "major__width": 0.8, "minor__width": 0.6}
    others = {"major__pad": 3.5, "minor__pad": 3.4, "minor__visible": False, "direction": "out"}
    return _group(prefix, color="black", labelcolor="inherit", labelsize="medium", **sides, **sizes, **others)


# fmt: off
_DEFAULTS: dict[str, Any] = {
    "backend": "inline",
    **_group("axes", axisbelow="line", edgecolor="black", facecolor="white", grid=False, grid__axis="both",
             grid__which="major", labelcolor="black", labelpad=4.0, labelsize="medium", labelweight="normal",
             linewidth=0.8, prop_cycle=cycler(color=TABLEAU), spines__bottom=True, spines__left=True,
             spines__right=True, spines__top=True, titlecolor="auto", titlelocation="center", titlepad=6.0,
             titlesize="large", titleweight="normal", unicode_minus=True, xmargin=0.05, ymargin=0.05, zmargin=0.05,
             formatter__limits=(-5, 6), formatter__useoffset=True),
    **_group("contour", negative_linestyle="dashed"),
    **_group("errorbar", capsize=0.0),
    **_group("figure", autolayout=False, constrained_layout__use=False, dpi=100.0, facecolor="white",
             figsize=(6.4, 4.8), labelsize="large", titlesize="large", titleweight="normal"),
    **_group("figure.subplot", left=0.125, right=0.9, bottom=0.11, top=0.88, wspace=0.2, hspace=0.2),
    **_group("font", family=["sans-serif"], size=10.0, style="normal", weight="normal"),
    **_group("grid", alpha=1.0, color="#b0b0b0", linestyle="-", linewidth=0.8),
    **_group("hatch", color="black"),
    **_group("hist", bins=10),
    **_group("image", aspect="equal", cmap="viridis", interpolation="auto", origin="upper"),
    **_group("legend", borderaxespad=0.5, borderpad=0.4, columnspacing=2.0, edgecolor="0.8", facecolor="inherit",
             fancybox=True, fontsize="medium", framealpha=0.8, frameon=True, handlelength=2.0, handletextpad=0.8,
             labelspacing=0.5, loc="best", markerscale=1.0, shadow=False, title_fontsize=None),
    **_group("lines", linestyle="-", linewidth=1.5, marker="None", markeredgewidth=1.0, markersize=6.0,
             solid_capstyle="projecting"),
    **_group("patch", edgecolor="black", facecolor="C0", force_edgecolor=False, linewidth=1.0),
    **_group("savefig", bbox=None, dpi="figure", facecolor="auto", format="png", pad_inches=0.1, transparent=False),
    **_group("scatter", edgecolors="face", marker="o"),
    **_group("text", color="black", usetex=False),
    **_ticks("xtick", "bottom", "top"),
    **_ticks("ytick", "left", "right"),
    # Hints. Fonts are wishes that fall back to DejaVu, as they do where matplotlib does not find them.
    "font.sans-serif": ["DejaVu Sans"], "font.serif": ["DejaVu Serif"], "font.monospace": ["DejaVu Sans Mono"],
    "mathtext.fontset": "dejavusans", "svg.fonttype": "none", "pdf.fonttype": 3, "ps.fonttype": 3,
    "agg.path.chunksize": 0, "figure.max_open_warning": 20, "path.simplify": True,
}
# fmt: on


class RcParams(dict[str, Any]):
    """Holds only the settings that are honoured."""

    def __missing__(self, key: str) -> Any:
        raise KeyError(f"rcParams[{key!r}] is not supported by gradbook")

    def __setitem__(self, key: str, value: Any) -> None:
        default = rcParamsDefault[key]
        if key == "text.usetex" and value:
            raise KeyError("rcParams['text.usetex'] = True is not supported by gradbook; $...$ is typeset without it")
        super().__setitem__(key, float(value) if isinstance(default, float) else value)

    def __delitem__(self, key: str) -> None:
        raise TypeError("a setting cannot be removed from rcParams")

    def update(self, *args: Any, **settings: Any) -> None:
        for key, value in dict(*args, **settings).items():
            self[key] = value


rcParamsDefault = RcParams(_DEFAULTS)
rcParams = RcParams(_DEFAULTS)


def setting(value: Any, key: str) -> Any:
    """A value, or if that is None the default."""
    return rcParams[key] if value is None else value


def rc(group: str | tuple[str, ...], **settings: Any) -> None:
    """Set several rcParams of one group, or of each of several."""
    for prefix in [group] if isinstance(group, str) else group:
        rcParams.update({f"{prefix}.{ALIASES.get(name, name)}": value for name, value in settings.items()})


def rcdefaults() -> None:
    dict.update(rcParams, _DEFAULTS)


@contextmanager
def rc_context(rc: Mapping[str, Any] | None = None) -> Iterator[None]:
    """Change rcParams for the length of a `with` block."""
    before = dict(rcParams)
    try:
        rcParams.update(rc or {})
        yield
    finally:
        dict.update(rcParams, before)
