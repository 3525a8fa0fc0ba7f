"""Colour maps as attributes, and what colours values with one."""

from __future__ import annotations

from typing import Any

from _gradbook_unsupported import choice, missing

from ._colormaps import Colormap, colormaps
from ._data import np, numbers
from ._norms import LogNorm, Normalize

get_cmap = colormaps.get_cmap

_NORMS = {"linear": Normalize, "log": LogNorm}


def __getattr__(name: str) -> Colormap:
    if name not in colormaps:
        raise missing(__name__, name)
    return colormaps[name]


class ScalarMappable:
    """Values, with the norm and the colour map that colour them."""

    colorbar: Any = None
    _array: Any = None

    def __init__(self, norm: Any = None, cmap: Any = None) -> None:
        self.set_norm(norm)
        self.set_cmap(cmap)

    def _scale(self, values: Any, vmin: float | None, vmax: float | None) -> None:
        """Take the values, and fit the norm to them where `vmin` and `vmax` leave it open."""
        self.set_array(values)
        self.set_clim(vmin, vmax)
        self.autoscale_None()
        if self.norm.scaled():
            self.norm._ends()

    def set_array(self, A: Any) -> None:
        self._array = None if A is None else numbers(A)

    def get_array(self) -> Any:
        return self._array

    def set_cmap(self, cmap: Any) -> None:
        self.cmap = get_cmap(cmap)

    def get_cmap(self) -> Colormap:
        return self.cmap

    def set_norm(self, norm: Any) -> None:
        self.norm = norm if isinstance(norm, Normalize) else _NORMS[choice("norm", norm or "linear", _NORMS)]()

    def set_clim(self, vmin: Any = None, vmax: Any = None) -> None:
        if vmax is None and isinstance(vmin, (tuple, list)):
            vmin, vmax = vmin
        given = Normalize(vmin, vmax)
        self.norm.vmin = self.norm.vmin if vmin is None else given.vmin
        self.norm.vmax = self.norm.vmax if vmax is None else given.vmax

    def get_clim(self) -> tuple[float | None, float | None]:
        return self.norm.vmin, self.norm.vmax

    def autoscale(self) -> None:
        self.norm.autoscale(self._array)

    def autoscale_None(self) -> None:
        if self._array is not None:
            self.norm.autoscale_None(self._array)

    def to_rgba(self, x: Any, alpha: float | None = None, bytes: bool = False, norm: bool = True) -> Any:
        return self.cmap(self.norm(x) if norm else x, alpha, bytes)

    def _mapped(self, values: Any, alpha: Any) -> bytes:
        """The colours as RGBA bytes, with one alpha or one each."""
        entries = np.where(np.isfinite(values), self.cmap._entries(np.asarray(self.norm(values))), self.cmap.N + 2)
        if alpha is None or isinstance(alpha, float):
            return self.cmap._packed(entries, alpha).tobytes()
        colors = np.frombuffer(self.cmap._packed(entries, None).tobytes(), "uint8").reshape(-1, 4)
        return np.concatenate([colors[:, :3], (colors[:, 3:] * alpha.reshape(-1, 1)).astype("uint8")], axis=1).tobytes()
