"""`mxnet.contrib.onnx`: the earlier home of `mxnet.onnx`."""

from __future__ import annotations

from _gradbook_unsupported import missing_from
from mxnet.onnx import export_model, get_model_metadata, import_model, import_to_gluon

__all__ = ["export_model", "get_model_metadata", "import_model", "import_to_gluon"]
__getattr__ = missing_from(__name__)
