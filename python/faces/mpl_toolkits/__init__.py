"""matplotlib's toolkits: 3-D axes, and room beside an axes."""

from _gradbook_unsupported import missing_from

__getattr__ = missing_from(__name__, {name: name for name in ("axes_grid1", "mplot3d")})
