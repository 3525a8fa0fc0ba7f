"""Colours, colour maps and norms."""

from typing import Any

from _gradbook_unsupported import missing_from

from ._colormaps import Colormap as Colormap
from ._colormaps import LinearSegmentedColormap as LinearSegmentedColormap
from ._colormaps import ListedColormap as ListedColormap
from ._data import floats, np
from ._norms import BoundaryNorm as BoundaryNorm
from ._norms import CenteredNorm as CenteredNorm
from ._norms import LogNorm as LogNorm
from ._norms import Normalize as Normalize
from ._norms import PowerNorm as PowerNorm
from ._norms import SymLogNorm as SymLogNorm
from ._norms import TwoSlopeNorm as TwoSlopeNorm
from ._paint import BASE_COLORS as BASE_COLORS
from ._paint import RGBA
from ._paint import TABLEAU_COLORS as TABLEAU_COLORS
from ._paint import is_color_like as is_color_like
from ._paint import to_rgba as to_rgba
from ._paint import to_rgba_array as to_rgba_array

__getattr__ = missing_from(__name__)


def to_rgb(c: Any) -> RGBA:
    return to_rgba(c)[:3]


def to_hex(c: Any, keep_alpha: bool = False) -> str:
    return "#" + bytes(round(channel * 255) for channel in to_rgba(c)[: 4 if keep_alpha else 3]).hex()


rgb2hex, hex2color = to_hex, to_rgb


def same_color(c1: Any, c2: Any) -> bool:
    return bool(np.array_equal(to_rgba_array(c1), to_rgba_array(c2)))


def hsv_to_rgb(hsv: Any) -> Any:
    values = floats(hsv)
    sector = (values[..., :1] * 6 + floats([5, 3, 1])) % 6
    return values[..., 2:] * (1 - values[..., 1:2] * np.clip(np.minimum(sector, 4 - sector), 0, 1))


def rgb_to_hsv(arr: Any) -> Any:
    red, green, blue = np.moveaxis(values := floats(arr), -1, 0)
    high = values.max(axis=-1)
    spread = high - values.min(axis=-1)
    sixths = np.where(
        high == red, green - blue, np.where(high == green, blue - red + 2 * spread, red - green + 4 * spread)
    )
    hue = sixths / np.where(spread > 0, spread, 1) / 6 % 1
    return np.stack([hue, spread / np.where(high > 0, high, 1), high], axis=-1)
