"""The pyplot state machine: the open figures, and functions that act on the current one."""

import sys
import time
from collections.abc import Callable
from typing import Any

import _gradbook_host
from _gradbook_unsupported import missing_from
from cycler import cycler as cycler
from IPython.display import display

from . import cm as cm
from . import get_backend as get_backend
from . import lines, patches, ticker
from . import style as style
from . import text as _text
from . import use as _use
from ._colormaps import colormaps as colormaps
from ._data import floats
from ._norms import Normalize as Normalize
from ._rc import rc as rc
from ._rc import rc_context as rc_context
from ._rc import rcdefaults as rcdefaults
from ._rc import rcParams as rcParams
from ._ruler import Limits
from .artist import getp as getp
from .artist import setp as setp
from .axes import Axes
from .axis import Axis
from .cm import get_cmap as get_cmap
from .colorbar import Colorbar
from .figure import Figure
from .gridspec import GridSpec, subplot_spec
from .image import imread as imread
from .image import imsave as imsave

__getattr__ = missing_from(__name__)

_OF_GRID = "sharex sharey squeeze subplot_kw gridspec_kw width_ratios height_ratios empty_sentinel".split()

# In the order of opening.
_figures: dict[int | str, Figure] = {}
# In the order of use; the last is current.
_recent: list[Figure] = []
_told_how_to_see = False


def figure(
    num: int | str | Figure | None = None, figsize: Any = None, *, clear: bool = False, **options: Any
) -> Figure:
    """Open a figure, or return to the one numbered or named `num`, and make it current."""
    if isinstance(num, Figure):
        if num not in _recent:
            raise ValueError("the figure is not open in pyplot")
        num = num.number
    if num is None:
        num = max(get_fignums(), default=0) + 1
    if num in _figures:
        chosen = _figures[num]
        if options:
            raise ValueError(f"figure {num!r} is already open, so {', '.join(options)} cannot be set")
        if figsize is not None:
            chosen.set_size_inches(figsize)
        _recent.remove(chosen)
    else:
        chosen = _figures[num] = Figure(figsize, **options)
        chosen.number = num
    _recent.append(chosen)
    if clear:
        chosen.clear()
    return chosen


def get_fignums() -> list[int]:
    return sorted(number for number in _figures if isinstance(number, int))


def gcf() -> Figure:
    return _recent[-1] if _recent else figure()


def gca() -> Axes:
    return gcf().gca()


def sca(ax: Axes) -> None:
    figure(ax.figure).sca(ax)


def close(fig: int | str | Figure | None = None) -> None:
    """Close the current figure, the one given, or 'all'. A closed figure can still be displayed and saved."""
    for each in _recent[-1:] if fig is None else list(_recent):
        if fig in (None, "all", each, each.number):
            _recent.remove(each)
            del _figures[each.number]


def fignum_exists(num: int | str) -> bool:
    return num in _figures


def _figure_with(method: Callable[..., Any], *args: Any, **options: Any) -> tuple[Figure, Any]:
    of_grid = {name: options.pop(name) for name in _OF_GRID if name in options}
    opened = figure(**options)
    return opened, method(opened, *args, **of_grid)


def subplots(nrows: int = 1, ncols: int = 1, **options: Any) -> tuple[Figure, Any]:
    """Open a figure with a grid of axes."""
    return _figure_with(Figure.subplots, nrows, ncols, **options)


def subplot_mosaic(mosaic: Any, **options: Any) -> tuple[Figure, dict[Any, Axes]]:
    """Open a figure with an axes for each name in rows of names."""
    return _figure_with(Figure.subplot_mosaic, mosaic, **options)


def subplot(*args: Any, **options: Any) -> Axes:
    """Make the axes at `nrows, ncols, index` current, adding it if it is not there."""
    current, spec = gcf(), subplot_spec(args)
    for each in current.axes:
        if each._place.spec == spec and not each._refresh and options.get("projection", each.name) == each.name:
            each.set(**{name: value for name, value in options.items() if name != "projection"})
            current.sca(each)
            return each
    return current.add_subplot(spec, **options)


def subplot2grid(shape: Any, loc: Any, rowspan: int = 1, colspan: int = 1, fig: Any = None, **options: Any) -> Axes:
    return (fig or gcf()).add_subplot(GridSpec(*shape)[loc[0] : loc[0] + rowspan, loc[1] : loc[1] + colspan], **options)


def axes(arg: Any = None, **options: Any) -> Axes:
    """Add an axes that fills the figure, or one at the left, bottom, width and height."""
    return gcf().add_subplot(**options) if arg is None else gcf().add_axes(arg, **options)


def twinx(ax: Axes | None = None) -> Axes:
    return (ax or gca()).twinx()


def twiny(ax: Axes | None = None) -> Axes:
    return (ax or gca()).twiny()


def figaspect(arg: Any) -> tuple[float, float]:
    """The size of a figure whose height over its width is `arg`, or that of an array."""
    shape = floats(arg).shape
    ratio = shape[0] / shape[1] if shape else float(arg)
    height = min(max(rcParams["figure.figsize"][1], 4 * ratio), 16, 16 * ratio)
    return min(max(height / ratio, 4), 16), max(height, 2)


def matshow(A: Any, fignum: int | None = None, **options: Any) -> Any:
    """Show a matrix in a new figure of its shape, or with a `fignum` of 0 in the current axes."""
    return (gca() if fignum == 0 else figure(fignum, figaspect(A)).gca()).matshow(A, **options)


def gci() -> Any:
    """The last image or other coloured plot: of the current axes, or else of any."""
    return next((each._mappable for each in [gcf()._current, *gcf().axes[::-1]] if each and each._mappable), None)


def _current_image() -> Any:
    if (found := gci()) is None:
        raise RuntimeError("No mappable was found: first draw an image, a contour plot or a scatter plot")
    return found


def colorbar(mappable: Any = None, cax: Axes | None = None, ax: Any = None, **options: Any) -> Colorbar:
    return gcf().colorbar(_current_image() if mappable is None else mappable, cax, ax, **options)


def clim(vmin: Any = None, vmax: Any = None) -> None:
    _current_image().set_clim(vmin, vmax)


def set_cmap(cmap: Any) -> None:
    """Set the default colour map, and that of the current image."""
    get_cmap(cmap)
    rcParams["image.cmap"] = cmap
    if _recent and (image := gci()):
        image.set_cmap(cmap)


def gray() -> None:
    set_cmap("gray")


def box(on: bool | None = None) -> None:
    gca().set_frame_on(not gca()._frame_on if on is None else on)


def draw() -> None:
    """Never needed, and nor are `ion` and `ioff`: there is no window, and a figure is drawn when it is shown."""


ion = ioff = draw


def switch_backend(newbackend: str) -> None:
    _use(newbackend)


def isinteractive() -> bool:
    return _gradbook_host.is_notebook()


def show(*, block: bool | None = None) -> None:
    """Display the open figures and close them. There is no window, so it never blocks."""
    global _told_how_to_see
    if _figures and not _gradbook_host.is_notebook() and not _told_how_to_see:
        _told_how_to_see = True
        print("A script shows no figures. Use plt.savefig('figure.png'), or run it as a notebook.", file=sys.stderr)
    _flush()


def _flush() -> None:
    # Closing first keeps a figure that cannot be drawn from failing every later cell too.
    pending = list(_figures.values())
    close("all")
    if _gradbook_host.is_notebook():
        display(*pending)


def pause(interval: float) -> None:
    """Wait; in a notebook, show the open figures first."""
    if _gradbook_host.is_notebook():
        _flush()
    time.sleep(interval)


def xlim(*args: Any, **ends: Any) -> Limits:
    """Set the limits of x, or with no arguments return them."""
    return gca().set_xlim(*args, **ends) if args or ends else gca().get_xlim()


def ylim(*args: Any, **ends: Any) -> Limits:
    """Set the limits of y, or with no arguments return them."""
    return gca().set_ylim(*args, **ends) if args or ends else gca().get_ylim()


def xticks(ticks: Any = None, labels: Any = None, *, minor: bool = False, **style: Any) -> Any:
    """Place, name or style the ticks of x. With no ticks, return them and their labels."""
    return _ticks(gca().xaxis, ticks, labels, minor, style)


def yticks(ticks: Any = None, labels: Any = None, *, minor: bool = False, **style: Any) -> Any:
    """Place, name or style the ticks of y. With no ticks, return them and their labels."""
    return _ticks(gca().yaxis, ticks, labels, minor, style)


def _ticks(along: Axis, ticks: Any, labels: Any, minor: bool, style: dict[str, Any]) -> Any:
    if ticks is not None:
        return along.set_ticks(ticks, labels, minor=minor, **style)
    if labels is not None:
        raise TypeError("tick labels need their ticks")
    along._styles[minor].style_labels(style)
    return along.get_ticklocs(minor=minor), along.get_ticklabels(minor)


def _on(current: Callable[[], object], owner: type, name: str) -> Callable[..., Any]:
    """A function that calls a method of the current axes or figure."""

    def call(*args: Any, **keywords: Any) -> Any:
        return getattr(current(), name)(*args, **keywords)

    call.__name__, call.__doc__ = name, getattr(owner, name).__doc__
    return call


_OF_AXES = """annotate arrow autoscale axhline axhspan axis axline axvline axvspan bar bar_label barh boxplot cla clabel
    broken_barh contour contourf errorbar eventplot
    fill fill_between fill_betweenx grid hexbin hist hist2d hlines imshow legend
    locator_params loglog margins minorticks_off minorticks_on pcolor pcolormesh pie plot quiver scatter semilogx
    semilogy spy stackplot stairs stem step text tick_params ticklabel_format violinplot vlines"""
_OF_FIGURE = "clf delaxes savefig subplots_adjust suptitle tight_layout"
_CLASSES = {
    lines: "Line2D",
    patches: "Circle Polygon Rectangle",
    _text: "Annotation Text",
    ticker: """AutoLocator FixedFormatter FixedLocator FormatStrFormatter Formatter FuncFormatter LinearLocator Locator
        LogFormatterMathtext LogLocator MaxNLocator MultipleLocator NullFormatter NullLocator ScalarFormatter""",
}
globals().update(
    {name: _on(gca, Axes, name) for name in _OF_AXES.split()}
    | {name: _on(gca, Axes, f"set_{name}") for name in ("title", "xlabel", "xscale", "ylabel", "yscale")}
    | {name: _on(gcf, Figure, name) for name in _OF_FIGURE.split()}
    | {f"fig{name}": _on(gcf, Figure, name) for name in ("legend", "text")}
    | {name: getattr(module, name) for module, names in _CLASSES.items() for name in names.split()}
)

_gradbook_host.after_cell(_flush)
