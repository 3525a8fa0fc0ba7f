"""The part of IPython that notebooks import: `IPython.display`."""

from _gradbook_unsupported import missing_from

from . import display

__all__ = ["display", "get_ipython"]
__getattr__ = missing_from(__name__)


def get_ipython() -> None:
    """None, as wherever the shell is not IPython's."""
