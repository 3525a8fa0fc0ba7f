"""Batches of augmented pictures, from a RecordIO file or from a list of files."""

from __future__ import annotations

import os

from _arrays.engine import ops
from mxnet import recordio
from mxnet._dialects import as_array, current_dialect
from mxnet._text_files import tabbed_lines
from mxnet.base import MXNetError
from mxnet.image._lookahead import Lookahead
from mxnet.image.augmenters import CreateAugmenter
from mxnet.image.pictures import file_bytes
from mxnet.io.base import DataDesc, IndexedIter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mxnet.ndarray import NDArray


def _listed(key: str, *fields: str) -> tuple[int, tuple[list[float], str]]:
    *labels, name = fields
    return int(key), (list(map(float, labels)), name)


def _positions_in(records: recordio.MXRecordIO) -> list[int]:
    positions = [0]
    while records.read() is not None:
        positions.append(records.tell())
    return positions[:-1]


class ImageIter(IndexedIter):
    """Batches of `data_shape`, which is (channels, height, width). With no `aug_list`, keywords go to CreateAugmenter.

    The pictures are in `path_imgrec`, or under `path_root`. Labels come from `path_imglist`, from `imglist`, whose
    entries are labels and then a file's name, or else from the records.
    """

    _create_augmenters: Any = staticmethod(CreateAugmenter)

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        # MXNet calls these for each picture. Here they would never run.
        for name in vars(cls).keys() & {
            "check_valid_image",
            "imdecode",
            "next_sample",
            "postprocess_data",
            "read_image",
        }:
            if "next" not in vars(cls):
                raise NotImplementedError(f"overriding ImageIter.{name} is not supported by gradbook")

    def __init__(
        self,
        batch_size: int,
        data_shape: tuple[int, int, int],
        label_width: int = 1,
        path_imgrec: Any = None,
        path_imglist: Any = None,
        path_root: Any = None,
        path_imgidx: Any = None,
        shuffle: bool = False,
        part_index: int = 0,
        num_parts: int = 1,
        aug_list: Any = None,
        imglist: Any = None,
        data_name: str = "data",
        label_name: str = "softmax_label",
        dtype: str = "float32",
        last_batch_handle: str = "pad",
        **kwargs: Any,
    ) -> None:
        if not (path_imgrec or path_imglist or imglist is not None):
            raise AssertionError("ImageIter needs path_imgrec, path_imglist or imglist")
        if len(data_shape) != 3 or data_shape[0] not in (1, 3):
            raise ValueError(f"data_shape must be 1 or 3 channels, a height and a width, not {data_shape}")
        if aug_list is not None and kwargs:
            raise TypeError(f"with an aug_list, {', '.join(kwargs)} would have no effect")
        self.auglist = self._create_augmenters(data_shape, **kwargs) if aug_list is None else aug_list
        self.data_shape, self.label_width, self.path_root, self._dtype = (
            tuple(data_shape),
            label_width,
            path_root,
            dtype,
        )
        self.imglist: dict[int, Any] = dict(
            tabbed_lines(path_imglist, _listed, "a number, labels and a file name") if path_imglist else ()
        )
        for key, (*labels, name) in enumerate(imglist or (), 1):
            self.imglist[key] = labels, name
        self.imgrec: Any = None
        self._ahead = Lookahead()
        # Positions in the RecordIO file, or else keys of the list.
        entries = list(self.imglist)
        if path_imgrec and path_imgidx:
            self.imgrec = recordio.MXIndexedRecordIO(path_imgidx, path_imgrec, "r")
            entries = [self.imgrec.idx[key] for key in entries or self.imgrec.keys]
        elif path_imgrec:
            self.imgrec = recordio.MXRecordIO(path_imgrec, "r")
            entries = _positions_in(self.imgrec)
        if not 0 <= part_index < num_parts:
            raise AssertionError(f"there is no part {part_index} among {num_parts}")
        self._entries = entries[len(entries) // num_parts * part_index :][: len(entries) // num_parts]
        self.provide_data = [DataDesc(data_name, (batch_size, *data_shape))]
        self.provide_label = [
            DataDesc(label_name, (batch_size, label_width) if label_width > 1 else (batch_size,), dtype)
        ]
        super().__init__(len(self._entries), batch_size, shuffle, last_batch_handle)

    def _read(self, entry: int) -> tuple[bytes, str, Any]:
        if self.imgrec is None:
            labels, name = self.imglist[entry]
            path = os.path.join(self.path_root or "", name)
            return file_bytes(path), path, labels
        header, file = self.imgrec._unpacked_at(entry)
        labels = self.imglist[header.id][0] if self.imglist else header.label
        return file, f"{self.imgrec.uri}, record {header.id}", labels

    def _samples(self, rows: Any) -> tuple[list[NDArray], list[Any]]:
        """The pictures and their labels."""
        flag = int(self.data_shape[0] == 3)
        for batch in (rows, self._queue[self._cursor : self._cursor + self.batch_size]):
            self._ahead.expect([self._entries[row] for row in batch], self._read, flag)
        samples = [self._ahead.get(self._entries[row], self._read, flag) for row in rows]
        return [picture for picture, _ in samples], [label for _, label in samples]

    def augmentation_transform(self, data: NDArray) -> NDArray:
        for augment in self.auglist:
            data = augment(data)
        return data

    def _augmented(self, pictures: list[NDArray]) -> NDArray:
        return ops.cast(ops.stack([self.augmentation_transform(picture) for picture in pictures], 0), "float32")

    def _channels_first(self, batch: NDArray) -> NDArray:
        batch = ops.transpose(batch, (0, 3, 1, 2))
        if batch.shape[1:] != self.data_shape:
            raise MXNetError(f"the augmented pictures have shape {batch.shape[1:]}, not {self.data_shape}")
        return batch

    def _arrays(self, rows: list[int]) -> tuple[list[NDArray], list[NDArray]]:
        pictures, labels = self._samples(rows)
        shape = (len(rows), self.label_width) if self.label_width > 1 else len(rows)
        try:
            label = as_array(labels, current_dialect(), self._dtype)._reshape(shape)
        except ValueError:
            source = self.imgrec.uri if self.imgrec else "the list"
            raise MXNetError(f"{source}: not every picture has label_width={self.label_width} labels") from None
        return [self._channels_first(self._augmented(pictures))], [label]
