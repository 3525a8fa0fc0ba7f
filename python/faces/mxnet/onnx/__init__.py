"""ONNX models, in and out."""

from __future__ import annotations

from _gradbook_unsupported import missing_from

from ._export import export_model, get_operator_support
from ._import import get_model_metadata, import_model, import_to_gluon, importable_operators

__all__ = [
    "export_model",
    "get_model_metadata",
    "get_operator_support",
    "import_model",
    "import_to_gluon",
    "importable_operators",
]
__getattr__ = missing_from(__name__)
