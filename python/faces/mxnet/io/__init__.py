"""Iterators over batches, in the style that predates Gluon's DataLoader."""

from __future__ import annotations

from _gradbook_unsupported import missing
from mxnet.io.arrays import CSVIter, NDArrayIter
from mxnet.io.base import DataBatch, DataDesc, DataIter, PrefetchingIter, ResizeIter
from mxnet.io.libsvm import LibSVMIter
from mxnet.io.mnist import MNISTIter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "CSVIter",
    "DataBatch",
    "DataDesc",
    "DataIter",
    "LibSVMIter",
    "MNISTIter",
    "NDArrayIter",
    "PrefetchingIter",
    "ResizeIter",
]


def __getattr__(name: str) -> Any:
    if name not in ("ImageRecordIter", "ImageRecordUInt8Iter"):
        raise missing(__name__, name)
    from mxnet.io import image_records

    return getattr(image_records, name)
