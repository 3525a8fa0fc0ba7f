"""rcParams: the defaults that can be changed."""

from collections.abc import Iterator, MutableMapping
from typing import Any

_DEFAULTS: dict[str, Any] = {
    "axes.facecolor": "white",
    "axes.grid": False,
    "axes.labelsize": "medium",
    "axes.spines.bottom": True,
    "axes.spines.left": True,
    "axes.spines.right": True,
    "axes.spines.top": True,
    "axes.titlesize": "large",
    "figure.dpi": 100.0,
    "figure.facecolor": "white",
    "figure.figsize": (6.4, 4.8),
    "figure.titlesize": "large",
    "font.size": 10.0,
    "grid.alpha": 1.0,
    "grid.color": "#b0b0b0",
    "grid.linestyle": "-",
    "grid.linewidth": 0.8,
    "image.cmap": "viridis",
    "legend.fontsize": "medium",
    "legend.frameon": True,
    "legend.loc": "best",
    "lines.linewidth": 1.5,
    "lines.markersize": 6.0,
    "xtick.labelsize": "medium",
    "ytick.labelsize": "medium",
}


class RcParams(MutableMapping[str, Any]):
    """Holds only the settings that are honoured."""

    def __init__(self) -> None:
        self._values = dict(_DEFAULTS)

    def __getitem__(self, key: str) -> Any:
        if key not in self._values:
            raise KeyError(f"rcParams[{key!r}] is not supported by gradbook")
        return self._values[key]

    def __setitem__(self, key: str, value: Any) -> None:
        self[key]  # Fails on an unknown key.
        self._values[key] = value

    def __delitem__(self, key: str) -> None:
        raise TypeError("a setting cannot be removed from rcParams")

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"RcParams({self._values})"


rcParams = RcParams()


def rc(group: str, **settings: Any) -> None:
    """Set several of one group's rcParams."""
    rcParams.update({f"{group}.{name}": value for name, value in settings.items()})


def rcdefaults() -> None:
    rcParams.update(_DEFAULTS)
