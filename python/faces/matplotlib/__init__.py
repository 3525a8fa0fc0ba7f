"""The part of matplotlib that training notebooks use. Figures are laid out and drawn in Rust."""

from _gradbook_unsupported import choice, missing_from

from ._rc import rc, rcdefaults, rcParams

__all__ = ["rc", "rcParams", "rcdefaults", "use"]
__getattr__ = missing_from(__name__)


def use(backend: str) -> None:
    """Accept a back end that opens no window. All of them draw the same SVG."""
    choice("backend", backend.lower(), ("agg", "svg", "inline", "module://matplotlib_inline.backend_inline"))
