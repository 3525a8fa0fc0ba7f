"""An iterator over sparse rows in LibSVM's text format, which is read into memory."""

from __future__ import annotations

import _gradbook_data
from _arrays.engine import Any, as_tuple, ops
from mxnet import ndarray
from mxnet._text_files import parse_each
from mxnet.base import MXNetError
from mxnet.io.arrays import NDArrayIter
from mxnet.io.base import BuiltInIter


def _read(path: Any, shape: Any) -> tuple[Any, Any]:
    """The CSR matrix, and each line's label. A line is a label and then `column:value` pairs, counted from 0."""
    if len(as_tuple(shape)) != 1:
        raise MXNetError(f"LibSVMIter: a row has one axis, not shape {shape}")
    (width,) = as_tuple(shape)
    files = parse_each(path, lambda text: _gradbook_data.parse_libsvm(text, width))
    count = 0
    for labels, rows, _, _ in files:
        rows += count
        count += len(labels)
    if not count:
        raise MXNetError(f"{path} holds no rows")
    labels, rows, columns, values = (ops.concatenate(parts, 0) for parts in zip(*files, strict=True))
    return ndarray.sparse.csr_matrix((values, (rows, columns)), (count, width)), labels


class LibSVMIter(BuiltInIter, NDArrayIter):
    """CSR batches of the lines of a file or a folder. The labels start the lines, or are the rows of `label_libsvm`.

    With `round_batch`, each epoch starts after the rows that filled the last batch of the one before.
    """

    def __init__(
        self,
        *,
        data_libsvm: Any,
        data_shape: Any,
        batch_size: int,
        label_libsvm: Any = None,
        label_shape: Any = (1,),
        num_parts: int = 1,
        part_index: int = 0,
        round_batch: bool = True,
        data_name: str = "data",
        label_name: str = "softmax_label",
        prefetch_buffer: int = 4,
        ctx: str = "gpu",
    ) -> None:
        if label_libsvm in (None, "NULL") and as_tuple(label_shape) != (1,):
            raise MXNetError(f"LibSVMIter: labels of shape {label_shape} need label_libsvm")
        data, labels = _read(data_libsvm, data_shape)
        label = ndarray.array(labels) if label_libsvm in (None, "NULL") else _read(label_libsvm, label_shape)[0]
        if len(label) != len(data):
            raise MXNetError(f"{data_libsvm} has {len(data)} rows, but {label_libsvm} has {len(label)}")
        part = self._part(len(data), num_parts, part_index)
        self._goes_round = round_batch
        super().__init__(data[part], label[part], batch_size, False, "pad", data_name, label_name)
