"""`mxnet.contrib`: ONNX, text, and other names for `nd.contrib` and `sym.contrib`."""

from __future__ import annotations

from _gradbook_unsupported import missing_from

_find = missing_from(__name__, {"onnx": "onnx", "text": "text"})


def __getattr__(name: str) -> object:
    import mxnet

    return getattr(mxnet, name).contrib if name in ("nd", "ndarray", "sym", "symbol") else _find(name)
