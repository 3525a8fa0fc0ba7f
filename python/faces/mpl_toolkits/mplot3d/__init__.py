"""3-D axes, which `projection="3d"` asks for."""

from _gradbook_unsupported import missing_from

from . import art3d, axes3d
from .axes3d import Axes3D

__all__ = ["Axes3D", "art3d", "axes3d"]
__getattr__ = missing_from(__name__)
