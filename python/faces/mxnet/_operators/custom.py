"""The way in to the operators that users write. `mxnet.operator` holds the rest."""

from __future__ import annotations

from _arrays.engine import Any

from .registry import operator


@operator("Custom")
def custom(*data: Any, op_type: str, **keywords: Any) -> Any:
    """Run the operator that was registered as `op_type`. Keywords are its arrays by name, or its settings."""
    from ..operator import _run

    return _run(op_type, data, keywords)
