"""The names of `IPython.display`."""

from functools import partial

from .. import display as _display

__getattr__ = partial(getattr, _display)
