"""Stores that sum gradients over contexts and over machines."""

from __future__ import annotations

from _gradbook_unsupported import missing_from as _missing_from
from mxnet.kvstore.store import KVStore, create

__all__ = ["KVStore", "create"]

__getattr__ = _missing_from(__name__)
