"""The part of IPython that notebooks import: `IPython.display`."""

from typing import NoReturn

from . import display

__all__ = ["display"]


def __getattr__(name: str) -> NoReturn:
    raise AttributeError(f"IPython.{name} is not supported by gradbook")
