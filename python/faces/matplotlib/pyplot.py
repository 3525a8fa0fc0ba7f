"""The pyplot state machine: the open figures, and functions that act on the current one."""

import sys
import time
from collections.abc import Callable
from typing import Any

import _gradbook_host
from _gradbook_unsupported import missing_from
from IPython.display import display

from . import cm as cm
from ._frame import Limits
from ._rc import rc as rc
from ._rc import rcdefaults as rcdefaults
from ._rc import rcParams as rcParams
from .axes import Axes
from .axis import Axis
from .figure import Figure, subplot_cell

__getattr__ = missing_from(__name__)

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


def subplots(nrows: int = 1, ncols: int = 1, **options: Any) -> tuple[Figure, Any]:
    """Open a figure with a grid of axes."""
    of_grid = {name: options.pop(name) for name in ("sharex", "sharey", "squeeze", "subplot_kw") if name in options}
    opened = figure(**options)
    return opened, opened.subplots(nrows, ncols, **of_grid)


def subplot(*args: Any, **options: Any) -> Axes:
    """Make the axes at `nrows, ncols, index` current, adding it if it is not there."""
    current, cell = gcf(), subplot_cell(args)
    for axes in current.axes:
        if axes._cell == cell:
            axes.set(**options)
            current.sca(axes)
            return axes
    return current.add_subplot(*args, **options)


def show(*, block: bool | None = None) -> None:
    """Display the open figures and close them. There is no window, so it never blocks."""
    global _told_how_to_see
    if _figures and not _gradbook_host.is_notebook() and not _told_how_to_see:
        _told_how_to_see = True
        print("A script shows no figures. Use plt.savefig('figure.svg'), or run it as a notebook.", file=sys.stderr)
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


def xticks(ticks: Any = None, labels: Any = None, **style: Any) -> None:
    """Place, name or style the ticks of x."""
    _ticks(gca().xaxis, ticks, labels, style)


def yticks(ticks: Any = None, labels: Any = None, **style: Any) -> None:
    """Place, name or style the ticks of y."""
    _ticks(gca().yaxis, ticks, labels, style)


def _ticks(along: Axis, ticks: Any, labels: Any, style: dict[str, Any]) -> None:
    if ticks is not None:
        along.set_ticks(ticks, labels, **style)
    elif labels is not None:
        raise TypeError("tick labels need their ticks")
    elif style:
        along._tick_text.set(**style)
    else:
        raise NotImplementedError("reading the ticks is not supported by gradbook")


def _on(current: Callable[[], object], method: Callable[..., Any]) -> Callable[..., Any]:
    """A function that calls a method of the current axes or figure."""

    def call(*args: Any, **keywords: Any) -> Any:
        return method(current(), *args, **keywords)

    call.__name__, call.__doc__ = method.__name__, method.__doc__
    return call


autoscale = _on(gca, Axes.autoscale)
axhline = _on(gca, Axes.axhline)
axis = _on(gca, Axes.axis)
axvline = _on(gca, Axes.axvline)
bar = _on(gca, Axes.bar)
barh = _on(gca, Axes.barh)
cla = _on(gca, Axes.cla)
grid = _on(gca, Axes.grid)
hist = _on(gca, Axes.hist)
imshow = _on(gca, Axes.imshow)
legend = _on(gca, Axes.legend)
loglog = _on(gca, Axes.loglog)
plot = _on(gca, Axes.plot)
scatter = _on(gca, Axes.scatter)
semilogx = _on(gca, Axes.semilogx)
semilogy = _on(gca, Axes.semilogy)
text = _on(gca, Axes.text)
tick_params = _on(gca, Axes.tick_params)
twinx = _on(gca, Axes.twinx)
title = _on(gca, Axes.set_title)
xlabel = _on(gca, Axes.set_xlabel)
xscale = _on(gca, Axes.set_xscale)
ylabel = _on(gca, Axes.set_ylabel)
yscale = _on(gca, Axes.set_yscale)
clf = _on(gcf, Figure.clf)
savefig = _on(gcf, Figure.savefig)
subplots_adjust = _on(gcf, Figure.subplots_adjust)
suptitle = _on(gcf, Figure.suptitle)
tight_layout = _on(gcf, Figure.tight_layout)

_gradbook_host.after_cell(_flush)
