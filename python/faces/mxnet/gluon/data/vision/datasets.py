"""The standard data sets of images, and images in folders or RecordIO files. An item is an image and its label."""

from __future__ import annotations

import os

import _gradbook
from _arrays.engine import NP, NUMPY, ops
from mxnet._dialects import as_array, current_dialect
from mxnet.context import cpu
from mxnet.gluon._downloads import cache_folder
from mxnet.gluon.data._batches import rows_of
from mxnet.gluon.data.dataset import Dataset, RecordFileDataset

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    Transform = Callable[[Any, Any], Any] | None


class LabelledImages(Dataset):
    """Images (height, width, channels) of uint8 in memory, with int32 labels."""

    def __init__(self, images: Any, labels: Any, transform: Transform = None) -> None:
        self._data = as_array(images._reshape((*images.shape[:3], -1)), current_dialect(), ctx=cpu())
        self._label = as_array(labels, NP if current_dialect() == NP else NUMPY, "int32", cpu())
        self._transform = transform

    def __len__(self) -> int:
        return len(self._label)

    def __getitem__(self, idx: Any) -> Any:
        item = self._data[idx], self._label[idx]
        return item if self._transform is None else self._transform(*item)

    def _batch(self, indices: Sequence[int]) -> Any:
        return rows_of((self._data, self._label), indices) if self._transform is None else None


class MNIST(LabelledImages):
    """Handwritten digits, 28 by 28: 60,000 to train on and 10,000 to test. `root` is where the files are kept."""

    _name = "mnist"

    def __init__(self, root: Any = None, train: bool = True, transform: Transform = None) -> None:
        from mxnet.gluon.data.vision._files import idx_array

        self._root, part = cache_folder(root, "datasets", self._name), "train" if train else "t10k"
        names = f"{part}-images-idx3-ubyte.gz", f"{part}-labels-idx1-ubyte.gz"
        images, labels = (idx_array(self._name, name, self._root) for name in names)
        super().__init__(images, labels, transform)


class FashionMNIST(MNIST):
    """Clothes in ten classes, in the form of MNIST."""

    _name = "fashion-mnist"


class _Cifar(LabelledImages):
    def __init__(self, classes: int, root: Any, names: list[str], label_at: int, transform: Transform) -> None:
        from mxnet.gluon.data.vision._files import cifar_records

        self._root = cache_folder(root, "datasets", f"cifar{classes}")
        content = cifar_records(f"cifar{classes}", f"cifar-{classes}-binary.tar.gz", names, self._root)
        # A record is its labels, and then the red, green and blue planes.
        labels = 1 if classes == 10 else 2
        records: Any = _gradbook.from_bytes(NUMPY, content, "uint8", len(content), None)._reshape((-1, labels + 3072))
        images = ops.transpose(records[:, labels:]._reshape((-1, 3, 32, 32)), (0, 2, 3, 1))
        super().__init__(images, records[:, label_at], transform)


class CIFAR10(_Cifar):
    """Colour photographs, 32 by 32, in ten classes: 50,000 to train on and 10,000 to test."""

    def __init__(self, root: Any = None, train: bool = True, transform: Transform = None) -> None:
        names = [f"data_batch_{number}.bin" for number in range(1, 6)] if train else ["test_batch.bin"]
        super().__init__(10, root, names, 0, transform)


class CIFAR100(_Cifar):
    """As CIFAR10, in 20 classes, or with `fine_label` in 100."""

    def __init__(
        self, root: Any = None, fine_label: bool = False, train: bool = True, transform: Transform = None
    ) -> None:
        super().__init__(100, root, ["train.bin" if train else "test.bin"], int(fine_label), transform)


class _PictureFiles(Dataset):
    """A subclass's `_read(index)` gives a file's bytes, its name and its label."""

    _read: Any

    def __init__(self, flag: int, transform: Transform) -> None:
        from mxnet.image._lookahead import Lookahead

        self._flag, self._transform, self._ahead = flag, transform, Lookahead()

    def _expect(self, indices: Sequence[int]) -> bool:
        if indices:
            self._ahead.expect(indices, self._read, self._flag)
        else:
            self._ahead.forget()
        return True

    def __getitem__(self, idx: Any) -> Any:
        item = self._ahead.get(idx.__index__(), self._read, self._flag)
        return item if self._transform is None else self._transform(*item)


class ImageRecordDataset(_PictureFiles, RecordFileDataset):
    """The images of a RecordIO file: in colour, or with a `flag` of 0 in grey."""

    def __init__(self, filename: Any, flag: int = 1, transform: Transform = None) -> None:
        RecordFileDataset.__init__(self, filename)
        super().__init__(flag, transform)

    def _read(self, idx: int) -> tuple[bytes, str, Any]:
        header, file = self._record._unpacked_at(self._record.idx[self._record.keys[idx]])
        return file, f"{self.filename}, record {idx}", header.label


class ImageFolderDataset(_PictureFiles):
    """The PNG and JPEG files in each folder under `root`. `synsets` names the labels, and `items` lists the files."""

    def __init__(self, root: Any, flag: int = 1, transform: Transform = None) -> None:
        super().__init__(flag, transform)
        self._root = os.path.expanduser(root)
        entries = sorted(os.listdir(self._root))
        self.synsets = [name for name in entries if os.path.isdir(os.path.join(self._root, name))]
        self.items: list[tuple[str, int]] = []
        ignored = [name for name in entries if name not in self.synsets]
        for label, folder in enumerate(self.synsets):
            for name in sorted(os.listdir(os.path.join(self._root, folder))):
                if name.lower().endswith((".jpg", ".jpeg", ".png")):
                    self.items.append((os.path.join(self._root, folder, name), label))
                else:
                    ignored.append(os.path.join(folder, name))
        if ignored:
            import warnings

            reason = "as only PNG and JPEG files in its folders count"
            warnings.warn(f"{self._root}: ignoring {len(ignored)} files, such as {ignored[0]}, {reason}", stacklevel=2)

    def __len__(self) -> int:
        return len(self.items)

    def _read(self, idx: int) -> tuple[bytes, str, Any]:
        from mxnet.image.pictures import file_bytes

        path, label = self.items[idx]
        return file_bytes(path), path, label
