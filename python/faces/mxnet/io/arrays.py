"""Iterators over arrays in memory, and over CSV files, which are read into memory."""

from __future__ import annotations

import math

import _gradbook_data
from _arrays.engine import NUMPY, ops
from mxnet._dialects import as_array, current_dialect, dtype_name
from mxnet._text_files import parse_each
from mxnet.base import MXNetError
from mxnet.io.base import BuiltInIter, DataDesc, IndexedIter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _named(arrays: Any, name: str) -> list[tuple[str, Any]]:
    """MXNet arrays by name, in the order of their names."""
    if arrays is None or hasattr(arrays, "_device"):
        arrays = [] if arrays is None else [arrays]
    if isinstance(arrays, list):
        arrays = {name if len(arrays) == 1 else f"_{at}_{name}": array for at, array in enumerate(arrays)}
    if not isinstance(arrays, dict):
        raise TypeError(f"expected an array, or a list or dict of arrays, not {type(arrays).__name__}")
    dtypes = {key: None if getattr(array, "_device", -1) >= 0 else "float32" for key, array in arrays.items()}
    return [
        (key, array if _is_csr(array) else as_array(array, current_dialect(), dtypes[key]))
        for key, array in sorted(arrays.items(), key=lambda item: item[0])
    ]


def _is_csr(array: Any) -> bool:
    return getattr(array, "stype", None) == "csr"


def _rows(array: Any, positions: Any) -> Any:
    return array.take(positions) if _is_csr(array) else ops.take(array, positions, 0, "clip")


class NDArrayIter(IndexedIter):
    """Batches of the rows of `data` and `label`, each an array or a list or dict of them."""

    def __init__(
        self,
        data: Any,
        label: Any = None,
        batch_size: int = 1,
        shuffle: bool = False,
        last_batch_handle: str = "pad",
        data_name: str = "data",
        label_name: str = "softmax_label",
        layout: str = "NCHW",
    ) -> None:
        self.data, self.label, self.layout = _named(data, data_name), _named(label, label_name), layout
        lengths = {name: len(array) for name, array in self.data + self.label}
        if not self.data or len(self.data[0][1]) > min(lengths.values()):
            raise ValueError(f"NDArrayIter needs data, and all arrays of one length, not {lengths}")
        super().__init__(len(self.data[0][1]), batch_size, shuffle, last_batch_handle)
        if self.num_data < max(lengths.values()):
            import warnings

            warnings.warn(f"NDArrayIter uses only the first {self.num_data} rows of {lengths}", stacklevel=2)

    @property
    def idx(self) -> Any:
        """The rows in this epoch's order."""
        return as_array(self._order, NUMPY)

    def _described(self, arrays: list[tuple[str, Any]], layout: str) -> list[DataDesc]:
        return [DataDesc(name, (self.batch_size, *array.shape[1:]), array.dtype, layout) for name, array in arrays]

    @property
    def provide_data(self) -> list[DataDesc]:
        return self._described(self.data, self.layout)

    @property
    def provide_label(self) -> list[DataDesc]:
        return self._described(self.label, "NCHW")

    def _arrays(self, rows: list[int]) -> tuple[list[Any], list[Any]]:
        positions = as_array(rows, NUMPY, "int32")
        data, label = ([_rows(array, positions) for _, array in named] for named in (self.data, self.label))
        return data, label


def _read_csv(path: Any, shape: tuple[int, ...], dtype: str) -> Any:
    width, is_whole = math.prod(shape), "int" in dtype_name(dtype)
    numbers = ops.concatenate(parse_each(path, lambda text: _gradbook_data.parse_csv(text, width, is_whole)), 0)
    if not numbers.size:
        raise MXNetError(f"{path} holds no numbers")
    return as_array(numbers, current_dialect(), dtype)._reshape((-1, *shape))


class CSVIter(BuiltInIter, NDArrayIter):
    """Batches of the lines of a CSV file, or of a folder of them. With no `label_csv`, the labels are 0.

    With `round_batch`, each epoch starts after the rows that filled the last batch of the one before.
    """

    def __init__(
        self,
        *,
        data_csv: Any,
        data_shape: Any,
        batch_size: int,
        label_csv: Any = None,
        label_shape: Any = (1,),
        round_batch: bool = True,
        dtype: str | None = None,
        data_name: str = "data",
        label_name: str = "softmax_label",
        prefetch_buffer: int = 4,
        ctx: str = "gpu",
    ) -> None:
        data_shape, label_shape = (
            (shape,) if isinstance(shape, int) else tuple(shape) for shape in (data_shape, label_shape)
        )
        data, self._goes_round = _read_csv(data_csv, data_shape, dtype or "float32"), round_batch
        if label_csv in (None, "NULL"):
            label = ops.full((len(data), 1), 0, data.dtype, data, dialect=data._dialect)
        else:
            label = _read_csv(label_csv, label_shape, dtype or "float32")
        if len(label) < len(data):
            raise MXNetError(f"{data_csv} has {len(data)} rows, but {label_csv} has {len(label)}")
        super().__init__(
            data, label._reshape(-1) if label_shape == (1,) else label, batch_size, False, "pad", data_name, label_name
        )
