"""Batches of pictures with their objects' boxes."""

from __future__ import annotations

import numpy
from _arrays.engine import Any, ops
from mxnet._dialects import as_array, current_dialect
from mxnet.base import MXNetError
from mxnet.image.detection import CreateDetAugmenter
from mxnet.image.iterator import ImageIter
from mxnet.io.base import DataDesc


def _objects(label: Any, source: str) -> Any:
    """A stored label is a header, which starts with its own length and a row's, and then the rows."""
    numbers = numpy.array(label, "float32").reshape(-1).tolist()
    is_headed = len(numbers) >= 7 and 2 <= numbers[0] < len(numbers) and 5 <= numbers[1] < len(numbers)
    start, width = (int(numbers[0]), int(numbers[1])) if is_headed else (0, 0)
    if not is_headed or (len(numbers) - start) % width:
        raise MXNetError(f"{source}: its {len(numbers)} labels are not a header and rows of a class and a box")
    rows = [numbers[at : at + width] for at in range(start, len(numbers), width)]
    return numpy.array([row for row in rows if row[3] > row[1] and row[4] > row[2]], "float32").reshape(-1, width)


class ImageDetIter(ImageIter):
    """ImageIter whose labels are rows of objects, filled with -1. Further keywords go to CreateDetAugmenter."""

    _create_augmenters = staticmethod(CreateDetAugmenter)

    def __init__(
        self, batch_size: int, data_shape: Any, *sources: Any, label_name: str = "label", **kwargs: Any
    ) -> None:
        kwargs["label_name"] = label_name
        super().__init__(batch_size, data_shape, 1, *sources, **kwargs)
        shapes = [self._read(entry)[2].shape for entry in self._entries]
        if len({width for _, width in shapes}) != 1:
            raise MXNetError("ImageDetIter needs pictures whose objects all have as many numbers")
        self.label_shape = max(shapes)
        self.reshape(label_shape=self.label_shape)

    def _read(self, entry: int) -> tuple[bytes, str, Any]:
        file, source, label = super()._read(entry)
        return file, source, _objects(label, source)

    def reshape(self, data_shape: Any = None, label_shape: Any = None) -> None:
        """Change the shapes that are provided. There must be room for the most objects of any picture."""
        if data_shape is not None:
            self.data_shape = tuple(data_shape)
            self.provide_data = [DataDesc(self.provide_data[0][0], (self.batch_size, *data_shape))]
        if label_shape is not None:
            if len(label_shape) != 2 or label_shape[0] < self.label_shape[0] or label_shape[1] != self.label_shape[1]:
                raise ValueError(f"labels of shape {self.label_shape} do not fit in {label_shape}")
            self.label_shape = tuple(label_shape)
            self.provide_label = [DataDesc(self.provide_label[0][0], (self.batch_size, *label_shape))]

    def sync_label_shape(self, it: ImageDetIter, verbose: bool = False) -> ImageDetIter:
        """Give this iterator and `it` room for the objects of either."""
        shape = max(self.label_shape, it.label_shape)
        for each in (self, it):
            each.reshape(label_shape=shape)
        if verbose:
            import logging

            logging.info("Labels now have shape %s", shape)
        return it

    def augmentation_transform(self, data: Any, label: Any) -> tuple[Any, Any]:  # type: ignore[override]
        for augment in self.auglist:
            data, label = augment(data, label)
        return data, label

    def _arrays(self, rows: list[int]) -> tuple[list[Any], list[Any]]:
        pictures, labels = zip(*map(self.augmentation_transform, *self._samples(rows)), strict=True)
        most, width = self.label_shape
        filled = [label.tolist() + [[-1] * width] * (most - len(label)) for label in labels]
        batch = ops.cast(ops.stack(pictures, 0), "float32")
        return [self._channels_first(batch)], [as_array(filled, current_dialect(), "float32")]
