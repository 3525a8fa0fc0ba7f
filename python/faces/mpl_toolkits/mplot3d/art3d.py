"""Collections of polygons and lines whose corners have three coordinates, and the light that falls on them."""

from typing import Any

from _gradbook_unsupported import missing_from
from matplotlib._data import floats, np
from matplotlib.collections import LineCollection, PolyCollection

__getattr__ = missing_from(__name__)

Poly3DCollection, Line3DCollection = PolyCollection, LineCollection

# Towards the light.
_LIGHT = (-2 / 3, -2 / 3, 1 / 3)
_DARKEST = 0.3


def shaded(colors: Any, corners: Any) -> Any:
    """Colours, darkened as far as their polygons face away from the light. `corners` has shape (N, K, 3)."""
    first, second, third = (corners[:, step * corners.shape[1] // 3] for step in range(3))
    normals = np.cross(first - second, second - third)
    facing = np.nan_to_num(normals @ floats(_LIGHT) / np.sqrt((normals**2).sum(axis=1)))
    brightness = (_DARKEST + (1 - _DARKEST) * np.clip(facing + 1, 0, 2) / 2)[:, None]
    return colors * np.concatenate([brightness] * 3 + [np.ones_like(brightness)], axis=1)
