"""An iterator over sparse rows in LibSVM's text format, which is read into memory."""

from __future__ import annotations

import os

from _arrays.engine import Any, as_tuple
from mxnet import ndarray
from mxnet.base import MXNetError
from mxnet.io.arrays import NDArrayIter


def _read(path: Any, shape: Any) -> tuple[Any, list[float]]:
    """The CSR matrix, and each line's label. A line is a label and then `column:value` pairs, counted from 0."""
    if len(as_tuple(shape)) != 1:
        raise MXNetError(f"LibSVMIter: a row has one axis, not shape {shape}")
    (width,) = as_tuple(shape)
    labels: list[float] = []
    values: list[float] = []
    rows: list[int] = []
    columns: list[int] = []
    for name in [os.path.join(path, name) for name in sorted(os.listdir(path))] if os.path.isdir(path) else [path]:
        with open(name, encoding="utf-8-sig", errors="replace") as file:
            lines = [(number, line.partition("#")[0].split()) for number, line in enumerate(file, 1)]
        for number, (label, *pairs) in (line for line in lines if line[1]):
            try:
                for column, value in (pair.split(":") for pair in pairs if not pair.startswith("qid:")):
                    rows.append(len(labels))
                    columns.append(int(column))
                    values.append(float(value))
                    if not 0 <= columns[-1] < width:
                        raise ValueError(f"column {column} is outside 0 to {width - 1}")
                labels.append(float(label.partition(":")[0]))
            except ValueError as error:
                raise MXNetError(f"{name}, line {number}: {error}") from None
    return ndarray.sparse.csr_matrix((values, (rows, columns)), (len(labels), width)), labels


class LibSVMIter(NDArrayIter):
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
        if not 0 <= part_index < num_parts:
            raise MXNetError(f"LibSVMIter: there is no part {part_index} of {num_parts}")
        if label_libsvm in (None, "NULL") and as_tuple(label_shape) != (1,):
            raise MXNetError(f"LibSVMIter: labels of shape {label_shape} need label_libsvm")
        data, labels = _read(data_libsvm, data_shape)
        label = ndarray.array(labels) if label_libsvm in (None, "NULL") else _read(label_libsvm, label_shape)[0]
        if len(label) != len(data):
            raise MXNetError(f"LibSVMIter: there are {len(data)} rows, but {len(label)} labels")
        part = slice(len(data) * part_index // num_parts, len(data) * (part_index + 1) // num_parts)
        self._goes_round = round_batch
        super().__init__(data[part], label[part], batch_size, False, "pad", data_name, label_name)
