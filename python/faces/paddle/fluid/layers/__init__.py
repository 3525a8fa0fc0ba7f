"""`fluid.layers`. Each layer is defined once, and serves static programs and dygraph."""

from __future__ import annotations

from importlib import import_module as _import_module

from _arrays.engine import Any as _Any
from _gradbook_unsupported import missing as _missing

_MODULES = """
    ops tensor _arithmetic _reductions _shapes _indexing math_op_patch _random _windows _images nn _arrays sequence_lod
    control_flow _recurrences _effects loss metric_op _crf _beams rnn _sampled _cells _decoders
    detection _matching distributions learning_rate_scheduler io utils
"""
_PLUMBING = ("RankTable", "Recurrence")
_public: dict[str, _Any] = {}


def __getattr__(name: str) -> _Any:
    """Paddle's submodules are divided otherwise, so each of them also finds every layer here."""
    if name not in _public:
        raise _missing(__name__, name)
    return _public[name]


for _name in _MODULES.split():
    _module = _import_module(f"{__name__}.{_name}")
    vars(_module)["__getattr__"] = __getattr__
    for _key, _value in vars(_module).items():
        _is_own = getattr(_value, "__module__", None) == _module.__name__ and callable(_value)
        if _is_own and _key[0] != "_" and _key not in _PLUMBING and _name != "utils":
            _public[_key.removesuffix("_")] = _value
globals().update(_public)
__all__ = list(_public)
