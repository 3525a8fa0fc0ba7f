"""Batches of augmented pictures, from a RecordIO file or from a list of files."""

from __future__ import annotations

import os

from _arrays.engine import ops
from mxnet import recordio
from mxnet._dialects import as_array, current_dialect
from mxnet.base import MXNetError
from mxnet.image.augmenters import CreateAugmenter
from mxnet.image.pictures import decoded, imread
from mxnet.io.base import DataDesc, IndexedIter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mxnet.ndarray import NDArray


def _listed_in(path: Any) -> dict[int, tuple[list[float], str]]:
    """Each line has a number, labels and a file's name, between tabs."""
    entries = {}
    with open(path, encoding="utf-8-sig") as file:
        for number, line in enumerate(file.read().splitlines(), 1):
            if line.strip():
                try:
                    key, *labels, name = line.strip().split("\t")
                    entries[int(key)] = list(map(float, labels)), name
                except ValueError:
                    raise MXNetError(f"{path}, line {number}: expected a number, labels and a file name") from None
    return entries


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
        self.auglist = CreateAugmenter(data_shape, **kwargs) if aug_list is None else aug_list
        self.data_shape, self.label_width, self.path_root, self._dtype = (
            tuple(data_shape),
            label_width,
            path_root,
            dtype,
        )
        self.imglist: dict[int, Any] = _listed_in(path_imglist) if path_imglist else {}
        for key, (*labels, name) in enumerate(imglist or (), 1):
            self.imglist[key] = labels, name
        self.imgrec: Any = None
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

    def _sample(self, entry: int) -> tuple[Any, NDArray]:
        flag = int(self.data_shape[0] == 3)
        if self.imgrec is None:
            labels, name = self.imglist[entry]
            return labels, imread(os.path.join(self.path_root or "", name), flag)
        self.imgrec._file.seek(entry)
        header, file = recordio.unpack(self.imgrec.read() or b"")
        labels = self.imglist[header.id][0] if self.imglist else header.label
        return labels, decoded(file, flag, True, f"{self.imgrec.uri}, record {header.id}")

    def augmentation_transform(self, data: NDArray) -> NDArray:
        for augment in self.auglist:
            data = augment(data)
        return data

    _picture_dtype: Any = "float32"

    def _arrays(self, rows: list[int]) -> tuple[list[NDArray], list[NDArray]]:
        labels, pictures = zip(*(self._sample(self._entries[row]) for row in rows), strict=True)
        batch = ops.transpose(
            ops.stack([self.augmentation_transform(picture) for picture in pictures], 0), (0, 3, 1, 2)
        )
        if batch.shape[1:] != self.data_shape:
            raise MXNetError(f"the augmented pictures have shape {batch.shape[1:]}, not {self.data_shape}")
        shape = (len(rows), self.label_width) if self.label_width > 1 else len(rows)
        return [ops.cast(batch, self._picture_dtype)], [
            as_array(labels, current_dialect(), self._dtype)._reshape(shape)
        ]
