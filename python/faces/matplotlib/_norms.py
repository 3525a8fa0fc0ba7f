"""Norms: the ways in which values become positions in a colour map."""

from __future__ import annotations

from typing import Any

from _gradbook_unsupported import Subset, choice

from ._data import finite, finite_range, floats, np, vector


class Normalize(Subset):
    """Maps `vmin` to 0 and `vmax` to 1, evenly. An end that is missing comes from the first data."""

    def __init__(self, vmin: float | None = None, vmax: float | None = None, clip: bool = False) -> None:
        self.vmin: Any = None if vmin is None else finite("vmin", vmin)
        self.vmax: Any = None if vmax is None else finite("vmax", vmax)
        self.clip = clip

    def _forward(self, values: Any) -> Any:
        return values

    def _backward(self, levels: Any) -> Any:
        return levels

    def _scale(self) -> tuple[str, dict[str, float]]:
        """The scale of a colour bar's axis, with its options."""
        return "linear", {}

    def _ends(self) -> list[float]:
        if self.vmin > self.vmax:
            raise ValueError(f"vmin ({self.vmin}) cannot be above vmax ({self.vmax})")
        return [float(self._forward(end)) for end in (self.vmin, self.vmax)]

    def scaled(self) -> bool:
        return self.vmin is not None and self.vmax is not None

    def autoscale_None(self, A: Any) -> None:
        if not self.scaled() and (found := finite_range(np.asarray(A))):
            self.vmin = found[0] if self.vmin is None else self.vmin
            self.vmax = found[1] if self.vmax is None else self.vmax

    def autoscale(self, A: Any) -> None:
        self.vmin = self.vmax = None
        self.autoscale_None(A)

    def __call__(self, value: Any, clip: bool | None = None) -> Any:
        values = np.asarray(value, "float64")
        self.autoscale_None(values)
        positions = self._positions(values) if self.scaled() else values * np.nan
        return np.clip(positions, 0, 1) if (self.clip if clip is None else clip) else positions

    def _positions(self, values: Any) -> Any:
        low, high = self._ends()
        return (self._forward(values) - low) / (high - low) if high > low else values * 0

    def inverse(self, value: Any) -> Any:
        low, high = self._ends()
        return self._backward(low + floats(value) * (high - low))


class LogNorm(Normalize):
    def _forward(self, values: Any) -> Any:
        return np.log(np.where(np.greater(values, 0), values, np.nan))

    def _backward(self, levels: Any) -> Any:
        return np.exp(levels)

    def _scale(self) -> tuple[str, dict[str, float]]:
        return "log", {}

    def _ends(self) -> list[float]:
        if self.vmin <= 0:
            raise ValueError(f"LogNorm needs a positive vmin, not {self.vmin}")
        return super()._ends()

    def autoscale_None(self, A: Any) -> None:
        if not self.scaled():
            super().autoscale_None(np.where(np.greater(A, 0), A, np.nan))


class SymLogNorm(Normalize):
    """Linear within `linthresh` of zero, and logarithmic beyond."""

    def __init__(
        self,
        linthresh: float,
        linscale: float = 1,
        vmin: Any = None,
        vmax: Any = None,
        clip: bool = False,
        *,
        base: float = 10,
    ) -> None:
        super().__init__(vmin, vmax, clip)
        self.linthresh, self._linscale, self._base = linthresh, linscale, base
        self._length = linscale / (1 - 1 / base)

    def _forward(self, values: Any) -> Any:
        size = np.abs(values) / self.linthresh
        return np.sign(values) * (np.minimum(size, 1) * self._length + np.log(np.maximum(size, 1)) / np.log(self._base))

    def _backward(self, levels: Any) -> Any:
        size = np.abs(levels)
        return (
            np.sign(levels)
            * self.linthresh
            * np.where(size < self._length, size / self._length, self._base ** (size - self._length))
        )

    def _scale(self) -> tuple[str, dict[str, float]]:
        return "symlog", {"linthresh": self.linthresh, "linscale": self._linscale, "base": self._base}


class PowerNorm(Normalize):
    def __init__(self, gamma: float, vmin: Any = None, vmax: Any = None, clip: bool = False) -> None:
        super().__init__(vmin, vmax, clip)
        self.gamma = gamma

    def _positions(self, values: Any) -> Any:
        even = super()._positions(values)
        return np.where(even > 0, np.abs(even) ** self.gamma, even)

    def inverse(self, value: Any) -> Any:
        return super().inverse(floats(value) ** (1 / self.gamma))


class TwoSlopeNorm(Normalize):
    """Maps `vcenter` to the middle."""

    def __init__(self, vcenter: float, vmin: Any = None, vmax: Any = None) -> None:
        super().__init__(vmin, vmax)
        self.vcenter = float(vcenter)
        if (vmin is not None and vmin >= vcenter) or (vmax is not None and vmax <= vcenter):
            raise ValueError("vmin, vcenter, and vmax must be in ascending order")

    def autoscale_None(self, A: Any) -> None:
        super().autoscale_None(A)
        if self.scaled() and not self.vmin < self.vcenter < self.vmax:
            reach = max(abs(self.vmin - self.vcenter), abs(self.vmax - self.vcenter)) or 1.0
            self.vmin, self.vmax = self.vcenter - reach, self.vcenter + reach

    def _positions(self, values: Any) -> Any:
        offsets = values - self.vcenter
        return 0.5 + offsets / np.where(offsets < 0, self.vcenter - self.vmin, self.vmax - self.vcenter) / 2

    def inverse(self, value: Any) -> Any:
        return np.interp(value, [0, 0.5, 1], [self.vmin, self.vcenter, self.vmax])


class CenteredNorm(Normalize):
    def __init__(self, vcenter: float = 0, halfrange: float | None = None, clip: bool = False) -> None:
        low, high = (None, None) if halfrange is None else (vcenter - halfrange, vcenter + halfrange)
        super().__init__(low, high, clip)
        self.vcenter = vcenter

    def autoscale_None(self, A: Any) -> None:
        if not self.scaled() and (found := finite_range(np.abs(floats(A) - self.vcenter))):
            self.vmin, self.vmax = self.vcenter - found[1], self.vcenter + found[1]


class BoundaryNorm(Normalize):
    """Maps each interval between boundaries to the number of a colour."""

    def __init__(self, boundaries: Any, ncolors: int, clip: bool = False, *, extend: str = "neither") -> None:
        self.boundaries = vector(boundaries)
        self.extend = choice("extend", extend, ("neither", "min", "max", "both"))
        self._first = int(extend in ("min", "both"))
        self._regions = len(self.boundaries) - 1 + self._first + (extend in ("max", "both"))
        if len(self.boundaries) < 2 or self._regions > ncolors:
            raise ValueError(
                f"BoundaryNorm needs 2 or more boundaries, and a colour for each of its {self._regions} bins"
            )
        super().__init__(self.boundaries[0], self.boundaries[-1], clip)
        self.Ncmap = ncolors

    def __call__(self, value: Any, clip: bool | None = None) -> Any:
        values = floats(value)
        region = np.searchsorted(self.boundaries, values, side="right") - 1 + self._first
        spread = region * ((self.Ncmap - 1) / (self._regions - 1)) if self._regions > 1 else (self.Ncmap - 1) // 2
        color = np.where(values < self.vmin, -1, np.where(values >= self.vmax, self.Ncmap, spread)).astype("int64")
        return np.clip(color, 0, self.Ncmap - 1) if (self.clip if clip is None else clip) else color
