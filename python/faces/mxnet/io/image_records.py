"""ImageRecordIter: ImageIter under the keywords of MXNet's built-in reader."""

from __future__ import annotations

import random

from _arrays.engine import ops
from _gradbook_unsupported import reject
from mxnet import image
from mxnet._operators.layers_image import EIGENVALUES, EIGENVECTORS
from mxnet.image.iterator import ImageIter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HINTS = ("preprocess_threads", "verbose", "prefetch_buffer", "ctx", "device_id", "shuffle_chunk_size")


class ImageRecordIter(ImageIter):
    """Batches from a RecordIO file. Each picture is resized, padded, cropped, jittered, mirrored and normalized.

    `seed` fixes the order. With `round_batch`, each epoch starts after the rows that filled the one before.
    """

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
        dtype: str | None = None,
        data_name: str = "data",
        label_name: str = "softmax_label",
        **augmentation: Any,
    ) -> None:
        self._random, self._goes_round, self._picture_dtype = random.Random(seed), round_batch, dtype or "float32"
        steps = _augmenters(data_shape, **{key: value for key, value in augmentation.items() if key not in _HINTS})
        sources = path_imgrec, path_imglist, None, path_imgidx
        names = {"data_name": data_name, "label_name": label_name}
        super().__init__(batch_size, data_shape, label_width, *sources, shuffle, part_index, num_parts, steps, **names)
        self.provide_data[0].dtype = dtype or self.provide_data[0].dtype

    def _shuffled(self) -> list[int]:
        return self._random.sample(range(self.num_data), self.num_data)


def _augmenters(
    data_shape: tuple[int, int, int],
    resize: int = -1,
    inter_method: int = 1,
    pad: int = 0,
    fill_value: int = 255,
    rand_crop: bool = False,
    random_resized_crop: bool = False,
    min_random_area: float = 1,
    max_random_area: float = 1,
    min_aspect_ratio: float | None = None,
    max_aspect_ratio: float = 0,
    brightness: float = 0,
    contrast: float = 0,
    saturation: float = 0,
    pca_noise: float = 0,
    mirror: bool = False,
    rand_mirror: bool = False,
    scale: float = 1,
    **channelwise: Any,
) -> list[Any]:
    size, channels = (data_shape[2], data_shape[1]), data_shape[0]
    mean = [channelwise.pop(f"mean_{channel}", 0) for channel in "rgb"][:channels]
    std = [channelwise.pop(f"std_{channel}", 1) / scale for channel in "rgb"][:channels]
    reject("ImageRecordIter", channelwise)
    crop: Any = (image.RandomCropAug if rand_crop else image.CenterCropAug)(size, inter_method)
    if random_resized_crop:
        ratios = (
            (1 - max_aspect_ratio, 1 + max_aspect_ratio)
            if min_aspect_ratio is None
            else (min_aspect_ratio, max_aspect_ratio)
        )
        crop = image.RandomSizedCropAug(size, (min_random_area, max_random_area), ratios, inter_method)
    elif max_aspect_ratio or min_aspect_ratio or (min_random_area, max_random_area) != (1, 1):
        raise NotImplementedError(
            "ImageRecordIter: areas and aspect ratios are supported only with random_resized_crop"
        )
    steps = [
        (resize > 0, image.ResizeAug(resize, inter_method)),
        (pad > 0, lambda picture: ops.pad(picture, (pad, pad, pad, pad, 0, 0), fill_value)),
        (True, crop),
        (brightness or contrast or saturation, image.ColorJitterAug(brightness, contrast, saturation)),
        (pca_noise > 0, image.LightingAug(pca_noise, EIGENVALUES, EIGENVECTORS)),
        (mirror or rand_mirror, image.HorizontalFlipAug(1 if mirror else 0.5)),
        (True, image.CastAug()),
        (True, image.ColorNormalizeAug(mean, std)),
    ]
    return [step for is_wanted, step in steps if is_wanted]
