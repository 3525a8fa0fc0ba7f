"""The settings of figures that are shown in a notebook."""

from _gradbook_unsupported import missing_from

from . import backend_inline

__all__ = ["backend_inline"]
__getattr__ = missing_from(__name__)
