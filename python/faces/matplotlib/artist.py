"""What all parts of a figure share: setting properties by keyword."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from _gradbook_unsupported import Subset, missing_from, reject

from ._data import finite
from ._style import Scene, opacity

if TYPE_CHECKING:
    from ._frame import Frame

__getattr__ = missing_from(__name__)

_ALIASES = {
    **{"c": "color", "ls": "linestyle", "lw": "linewidth", "fc": "facecolor", "ec": "edgecolor"},
    **{"ms": "markersize", "mfc": "markerfacecolor", "mec": "markeredgecolor", "mew": "markeredgewidth"},
    **{"size": "fontsize", "weight": "fontweight", "style": "fontstyle"},
    **{"ha": "horizontalalignment", "va": "verticalalignment"},
    **{"facecolors": "facecolor", "edgecolors": "edgecolor", "linewidths": "linewidth"},
}


def spelled_out(properties: dict[str, Any]) -> dict[str, Any]:
    """Properties under their full names, less those that are None, which asks for the default."""
    return {_ALIASES.get(name, name): value for name, value in properties.items() if value is not None}


class Artist(Subset):
    _visible = True

    def set(self, **properties: Any) -> None:
        """Call `set_NAME(value)` for each keyword."""
        for name, value in spelled_out(properties).items():
            setter = getattr(self, f"set_{name}", None)
            if setter is None:
                reject(type(self).__name__, {name: value})
            else:
                setter(value)

    def set_visible(self, visible: bool) -> None:
        self._visible = bool(visible)

    def get_visible(self) -> bool:
        return self._visible


class Plotted(Artist):
    """Something that is drawn inside an axes."""

    axes: Frame
    _alpha: float | None = None
    _label = ""
    _zorder = 1.0

    def set_alpha(self, alpha: float | None) -> None:
        self._alpha = None if alpha is None else opacity(alpha)

    def set_label(self, label: object) -> None:
        self._label = "" if label is None else str(label)

    def get_label(self) -> str:
        return self._label

    def set_zorder(self, zorder: float) -> None:
        self._zorder = finite("zorder", zorder)

    def remove(self) -> None:
        self.axes._artists.remove(self)

    def _scene(self) -> Scene:
        raise NotImplementedError

    def _legend_key(self) -> Scene | None:
        """What stands for it in a legend, if anything can."""
        return None
