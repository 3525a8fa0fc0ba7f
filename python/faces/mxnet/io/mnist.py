"""An iterator over a pair of IDX files, such as MNIST's."""

from __future__ import annotations

import math
import random

import _gradbook
from _arrays.engine import Any, as_tuple
from _arrays.saving import parse_file
from mxnet.base import MXNetError
from mxnet.io.arrays import NDArrayIter
from mxnet.io.base import BuiltInIter


class MNISTIter(BuiltInIter, NDArrayIter):
    """Whole batches of pictures, divided by 256: of one channel, or with `flat` as rows. `shuffle` orders them once."""

    def __init__(
        self,
        *,
        image: Any = "./train-images-idx3-ubyte",
        label: Any = "./train-labels-idx1-ubyte",
        batch_size: int = 128,
        shuffle: bool = True,
        flat: bool = False,
        seed: int = 0,
        num_parts: int = 1,
        part_index: int = 0,
        input_shape: Any = None,
        data_shape: Any = None,
        data_name: str = "data",
        label_name: str = "softmax_label",
        silent: bool = False,
        prefetch_buffer: int = 4,
        ctx: str = "gpu",
    ) -> None:
        pictures, labels = (parse_file(path, _gradbook.from_idx) for path in (image, label))
        if pictures.ndim != 3 or labels.shape != pictures.shape[:1]:
            raise MXNetError(
                f"{image} and {label} hold shapes {pictures.shape} and {labels.shape}, not labelled pictures"
            )
        size = math.prod(pictures.shape[1:])
        if math.prod(as_tuple(input_shape or data_shape or size)) != size:
            raise MXNetError(f"the pictures of {image} do not have shape {input_shape or data_shape}")
        rows = list(range(len(labels))[self._part(len(labels), num_parts, part_index)])
        if shuffle:
            random.Random(seed).shuffle(rows)
        data = (
            pictures[rows].astype("float32").reshape(len(rows), *((size,) if flat else (1, *pictures.shape[1:]))) / 256
        )
        super().__init__(data, labels[rows], batch_size, False, "discard", data_name, label_name)
