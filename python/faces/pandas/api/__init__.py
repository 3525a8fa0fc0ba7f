"""Of pandas' interface for libraries, the tests of dtypes."""

from _gradbook_unsupported import missing_from

from . import types

__getattr__ = missing_from(__name__)
