"""Of NumPy's library of further functions, sliding windows."""

from _gradbook_unsupported import missing_from

__getattr__ = missing_from(__name__, {"stride_tricks": "stride_tricks"})
