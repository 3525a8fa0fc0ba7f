"""The format in which a notebook shows figures."""

from _gradbook_unsupported import choice, missing_from, reject

__getattr__ = missing_from(__name__)


def set_matplotlib_formats(*formats: str, **others: object) -> None:
    """Ask for SVG, which is the only format."""
    reject("set_matplotlib_formats", others)
    for name in formats:
        choice("format", name, ("svg",))
