"""Locators, which place ticks, and formatters, which label them."""

from __future__ import annotations

from collections.abc import Callable
from math import ceil, floor, isclose, log, log10
from typing import Any

import _gradbook_figures
from _gradbook_unsupported import Subset, choice, missing_from

from ._data import finite, floats, np, plain, vector
from ._rc import rcParams, setting

__getattr__ = missing_from(__name__)

_MOST_TICKS = 10_000


class Locator(Subset):
    axis: Any = None

    def set_axis(self, axis: Any) -> None:
        self.axis = axis

    def tick_values(self, vmin: float, vmax: float) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no tick_values")

    def __call__(self) -> Any:
        return self.tick_values(*self.axis.get_view_interval())


def _counted(first: int, last: int, stride: int = 1) -> Any:
    if (last - first) // stride > _MOST_TICKS:
        raise ValueError(f"a locator would give {(last - first) // stride} ticks; the most is {_MOST_TICKS}")
    return np.arange(first, last + 1, stride, dtype="float64")


class FixedLocator(Locator):
    def __init__(self, locs: Any) -> None:
        self.locs = vector(locs)

    def tick_values(self, vmin: float, vmax: float) -> Any:
        return self.locs


class NullLocator(FixedLocator):
    def __init__(self) -> None:
        super().__init__([])


class LinearLocator(Locator):
    def __init__(self, numticks: int = 11) -> None:
        self.numticks = numticks

    def tick_values(self, vmin: float, vmax: float) -> Any:
        return np.linspace(min(vmin, vmax), max(vmin, vmax), self.numticks)


class MultipleLocator(Locator):
    def __init__(self, base: float = 1.0, offset: float = 0.0) -> None:
        self._base, self._offset = finite("base", base), finite("offset", offset)
        if self._base <= 0:
            raise ValueError("base must be positive")

    def tick_values(self, vmin: float, vmax: float) -> Any:
        low, high = sorted((end - self._offset) / self._base for end in (vmin, vmax))
        return _counted(ceil(low - 1e-10) - 1, floor(high + 1e-10) + 1) * self._base + self._offset


class MaxNLocator(Locator):
    """Round values that cut the range into at most `nbins` parts."""

    def __init__(self, nbins: Any = 10, **options: Any) -> None:
        self._steps, self._integer, self._prune, self._fewest = [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10], False, None, 2
        self.set_params(nbins=nbins, **options)

    def set_params(
        self, *, nbins: Any = None, steps: Any = None, integer: Any = None, prune: Any = None, min_n_ticks: Any = None
    ) -> None:
        if nbins is not None:
            self._nbins = 9 if nbins == "auto" else max(int(nbins), 1)
        if steps is not None:
            self._steps = sorted({1, 10, *vector(steps).tolist()})
            if self._steps[0] < 1 or self._steps[-1] > 10:
                raise ValueError("steps must be from 1 to 10")
        self._integer = self._integer if integer is None else bool(integer)
        self._prune = choice("prune", prune or self._prune, (None, "lower", "upper", "both"))
        self._fewest = min_n_ticks or self._fewest

    def tick_values(self, vmin: float, vmax: float) -> Any:
        wanted = {
            "intervals": min(self._nbins, _MOST_TICKS),
            "steps": self._steps,
            "integer": self._integer,
            "fewest": self._fewest,
        }
        values = _gradbook_figures.round_values({"range": (vmin, vmax), **wanted})
        return floats(values[self._prune in ("lower", "both") : -1 if self._prune in ("upper", "both") else None])


class AutoLocator(MaxNLocator):
    """As an axis's locator, it suits the number of ticks to the axis's length, until `nbins` is set."""

    def __init__(self) -> None:
        super().__init__("auto", steps=[1, 2, 2.5, 5, 10])
        self._is_automatic = True

    def set_params(self, **options: Any) -> None:
        super().set_params(**options)
        self._is_automatic = False


class AutoMinorLocator(Locator):
    """Cuts the intervals between major ticks into `n` parts, or by default into 4 or 5."""

    def __init__(self, n: int | None = None) -> None:
        self.ndivs = n


class LogLocator(Locator):
    def __init__(self, base: float = 10.0, subs: Any = (1.0,), *, numticks: Any = None) -> None:
        named = {"auto": np.arange(2, base), "all": np.arange(1, base)}
        self._base, self._most = float(base), 9 if numticks in (None, "auto") else numticks
        self._subs = (
            named[choice("subs", subs or "auto", named)] if subs is None or isinstance(subs, str) else vector(subs)
        )

    def tick_values(self, vmin: float, vmax: float) -> Any:
        low, high = sorted(log(end, self._base) for end in (vmin, vmax))
        stride = max(floor(high) - ceil(low), 0) // self._most + 1
        powers = self._base ** _counted(floor(low) - stride, ceil(high) + stride, stride)
        return (powers[:, None] * self._subs).reshape(-1) if stride == 1 or len(self._subs) == 1 else floats([])


class SymmetricalLogLocator(Locator):
    def __init__(self, *, linthresh: float, base: float = 10.0) -> None:
        self._linthresh, self._base = linthresh, base

    def tick_values(self, vmin: float, vmax: float) -> Any:
        first, last = (
            floor(log(end, self._base) + 1e-9) for end in (self._linthresh, max(abs(vmin), abs(vmax), self._linthresh))
        )
        powers = self._base ** _counted(first, last, (last - first) // 7 + 1)
        return np.concatenate([-powers[::-1], [0.0], powers])


class LogitLocator(Locator):
    def tick_values(self, vmin: float, vmax: float) -> Any:
        last = max(ceil(-log10(min(vmin, vmax, 1 - vmin, 1 - vmax))), 1)
        small = 10.0 ** -_counted(1, last, last // 5 + 1)
        return np.concatenate([small[::-1], [0.5], 1 - small])


class Formatter(Subset):
    axis: Any = None
    locs: Any = ()

    def set_axis(self, axis: Any) -> None:
        self.axis = axis

    def __call__(self, x: float, pos: int | None = None) -> str:
        raise NotImplementedError(f"{type(self).__name__} cannot be called")

    def format_ticks(self, values: Any) -> list[str]:
        self.locs = values = plain(values)
        return [str(self(value, position)) for position, value in enumerate(values)]

    @staticmethod
    def fix_minus(s: str) -> str:
        return s.replace("-", "−") if rcParams["axes.unicode_minus"] else s


class ScalarFormatter(Formatter):
    """As an axis's formatter, it gives the usual labels, with a shared offset and power of ten where those help."""

    def __init__(self, useOffset: bool | None = None) -> None:
        self._powers, self._scientific = rcParams["axes.formatter.limits"], True
        self.set_useOffset(setting(useOffset, "axes.formatter.useoffset"))

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.fix_minus(f"{x:g}")

    def set_useOffset(self, val: bool) -> None:
        self._offset = choice("useOffset", val, (True, False))

    def set_scientific(self, b: bool) -> None:
        self._scientific = b

    def set_powerlimits(self, lims: Any) -> None:
        low, high = lims
        self._powers = (low, high)

    def _notation(self) -> dict[str, Any]:
        return {
            "powers": self._powers if self._scientific else (-400, 400),
            "offset": self._offset,
            "hyphen": not rcParams["axes.unicode_minus"],
        }


class FixedFormatter(Formatter):
    def __init__(self, seq: Any) -> None:
        self.seq = list(seq)

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.seq[pos] if pos is not None and pos < len(self.seq) else ""


class NullFormatter(FixedFormatter):
    def __init__(self) -> None:
        super().__init__([])


class FuncFormatter(Formatter):
    def __init__(self, func: Callable[[float, int | None], str]) -> None:
        self.func = func

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.func(x, pos)


class FormatStrFormatter(FuncFormatter):
    def __init__(self, fmt: str) -> None:
        super().__init__(lambda x, pos: fmt % x)


class StrMethodFormatter(FuncFormatter):
    def __init__(self, fmt: str) -> None:
        super().__init__(lambda x, pos: self.fix_minus(fmt.format(x=x, pos=pos)))


class PercentFormatter(Formatter):
    def __init__(self, xmax: float = 100, decimals: int | None = None, symbol: str | None = "%") -> None:
        self.xmax, self.decimals, self.symbol = xmax, decimals, symbol or ""

    def __call__(self, x: float, pos: int | None = None) -> str:
        decimals = self.decimals
        if decimals is None:
            start, end = self.axis.get_view_interval() if self.axis else (0, self.xmax)
            decimals = min(max(ceil(2 - log10(200 * abs(end - start) / self.xmax)), 0), 5)
        return self.fix_minus(f"{100 * x / self.xmax:.{decimals}f}") + self.symbol


class EngFormatter(Formatter):
    """Labels such as '1.5 k'."""

    def __init__(self, unit: str = "", places: int | None = None, sep: str = " ") -> None:
        self.unit, self.places, self.sep = unit, places, sep

    def __call__(self, x: float, pos: int | None = None) -> str:
        thousands = min(max(floor(log10(abs(x)) / 3 + 1e-9), -6), 6) if x else 0
        suffix = "afpnµm kMGTPE"[thousands + 6].strip() + self.unit
        number = format(x / 1000.0**thousands, "g" if self.places is None else f".{self.places}f")
        return self.fix_minus(number) + (suffix and self.sep + suffix)


class LogFormatterMathtext(Formatter):
    """Labels powers of the base, and zero."""

    def __init__(self, base: float = 10.0) -> None:
        self._base = base

    def __call__(self, x: float, pos: int | None = None) -> str:
        if not x:
            return "0"
        power = log(abs(x), self._base)
        return (
            f"${'-' * (x < 0)}{self._base:g}^{{{round(power)}}}$" if isclose(power, round(power), abs_tol=1e-6) else ""
        )


class LogitFormatter(LogFormatterMathtext):
    def __call__(self, x: float, pos: int | None = None) -> str:
        if x == 0.5:
            return r"$\frac{1}{2}$"
        return super().__call__(x) if x < 0.5 else super().__call__(1 - x).replace("$", "$1-", 1)
