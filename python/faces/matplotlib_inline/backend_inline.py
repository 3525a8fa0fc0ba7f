"""The formats in which a notebook shows figures."""

from _gradbook_unsupported import choice, missing_from, reject

__getattr__ = missing_from(__name__)

# A figure is as sharp as any screen in SVG, so that serves for 'retina'.
_FORMATS = {"svg": "svg", "retina": "svg", "png2x": "svg", "png": "png", "jpeg": "jpeg", "jpg": "jpeg"}

selected = ["svg"]


def set_matplotlib_formats(*formats: str, **others: object) -> None:
    """Show figures as 'svg', which is the default, as 'png' or 'jpeg', or as several."""
    reject("set_matplotlib_formats", others)
    selected[:] = [_FORMATS[choice("format", name, _FORMATS)] for name in formats or ["svg"]]
