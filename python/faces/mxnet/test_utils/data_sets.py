"""Downloads, and MNIST as tutorials load it."""

from __future__ import annotations

import os

from _arrays.engine import Any

__all__ = ["download", "get_mnist", "get_mnist_iterator"]


def download(url: str, fname: Any = None, dirname: Any = None, overwrite: bool = False, retries: int = 5) -> str:
    """Save `url` as `fname` in `dirname`, unless it is there already, and give the path."""
    from mxnet.gluon import utils

    path = os.path.join(dirname or "", fname or url.partition("?")[0].rpartition("/")[2])
    return utils.download(url, path, overwrite, retries=retries)


def get_mnist() -> dict[str, Any]:
    """`train_data`, `train_label`, `test_data` and `test_label`, from the files of `gluon.data.vision.MNIST`."""
    from mxnet.gluon.data.vision import MNIST

    arrays = {}
    for part in ("train", "test"):
        digits = MNIST(train=part == "train")
        arrays[f"{part}_data"] = digits._data.asnumpy().transpose(0, 3, 1, 2).astype("float32") / 255
        arrays[f"{part}_label"] = digits._label.astype("int8")
    return arrays


def get_mnist_iterator(batch_size: int, input_shape: Any, num_parts: int = 1, part_index: int = 0) -> tuple[Any, ...]:
    """Shuffled batches to train on, and to test on."""
    from mxnet.io import NDArrayIter

    arrays, share = get_mnist(), slice(part_index, None, num_parts)
    pairs = ((arrays[f"{part}_data"][share], arrays[f"{part}_label"][share]) for part in ("train", "test"))
    return tuple(
        NDArrayIter(data.reshape(-1, *input_shape), label, batch_size, True, "discard") for data, label in pairs
    )
