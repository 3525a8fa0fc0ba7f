"""ImageRecordIter: ImageIter under the keywords of MXNet's built-in reader."""

from __future__ import annotations

import os
import random

from _arrays.engine import NP, Any, ops
from mxnet import ndarray
from mxnet._dialects import as_array, current_dialect
from mxnet.base import MXNetError
from mxnet.image.iterator import ImageIter
from mxnet.io._augmentation import Augmentation
from mxnet.io.base import BuiltInIter

_HINTS = "preprocess_threads verbose prefetch_buffer ctx device_id shuffle_chunk_size shuffle_chunk_seed".split()


class ImageRecordIter(BuiltInIter, ImageIter):
    """Batches from a RecordIO file. Each picture is resized, warped, padded, cropped, jittered, mirrored, normalized.

    `seed` fixes the order, and `seed_aug` the changes. With `round_batch`, each epoch starts after the rows that filled
    the one before. `mean_img` is a file with the mean picture, which is made if it is not there.
    """

    _default_dtype = "float32"

    def __init__(
        self,
        *,
        path_imgrec: Any,
        data_shape: tuple[int, int, int],
        batch_size: int,
        path_imgidx: Any = None,
        path_imglist: Any = None,
        label_width: int = 1,
        num_parts: int = 1,
        part_index: int = 0,
        shuffle: bool = False,
        seed: int = 0,
        round_batch: bool = True,
        mean_img: Any = None,
        dtype: str | None = None,
        data_name: str = "data",
        label_name: str = "softmax_label",
        **augmentation: Any,
    ) -> None:
        self._random, self._goes_round, self._picture_dtype = (
            random.Random(seed),
            round_batch,
            dtype or self._default_dtype,
        )
        self._augmentation = Augmentation(
            data_shape, **{key: value for key, value in augmentation.items() if key not in _HINTS}
        )
        self._normalizes = self._augmentation.is_normalizing or bool(mean_img)
        if self._normalizes and self._picture_dtype == "uint8":
            raise ValueError("ImageRecordIter: pictures of uint8 cannot be normalized")
        sources = path_imgrec, path_imglist, None, path_imgidx
        names = {"data_name": data_name, "label_name": label_name}
        super().__init__(batch_size, data_shape, label_width, *sources, shuffle, part_index, num_parts, [], **names)
        self.provide_data[0].dtype = ops.full((), 0, self._picture_dtype, None, dialect=NP).dtype.type
        if mean_img:
            self._augmentation.mean = ops.transpose(as_array(self._mean_picture(mean_img), NP), (1, 2, 0))

    def _mean_picture(self, path: Any) -> Any:
        if not os.path.exists(path):
            total: Any = 0
            for start in range(0, self.num_data, self.batch_size):
                rows = range(start, min(start + self.batch_size, self.num_data))
                total += ops.cast(self._augmentation.levels(self._samples(rows)[0]), "float64").sum(0)
            mean = ops.transpose(total / self.num_data, (2, 0, 1))
            ndarray.save(path, {"mean_img": as_array(mean, NP, "float32")})
        arrays = ndarray.load(path)
        arrays = list(arrays.values() if isinstance(arrays, dict) else arrays)
        if [array.shape for array in arrays] != [self.data_shape]:
            raise MXNetError(f"{path} must hold one array of shape {self.data_shape}")
        return arrays[0]

    def _shuffled(self) -> list[int]:
        return self._random.sample(range(self.num_data), self.num_data)

    def _augmented(self, pictures: list[Any]) -> Any:
        batch = self._augmentation.levels(pictures)
        return ops.cast(
            self._augmentation.normalized(batch) if self._normalizes else batch,
            self._picture_dtype,
            dialect=current_dialect(),
        )


class ImageRecordUInt8Iter(ImageRecordIter):
    """The same, in uint8, which is not normalized."""

    _default_dtype = "uint8"
