"""Data sets of images, and their transforms."""

from _gradbook_unsupported import missing_from
from mxnet.gluon.data.vision import transforms
from mxnet.gluon.data.vision.datasets import (
    CIFAR10,
    CIFAR100,
    MNIST,
    FashionMNIST,
    ImageFolderDataset,
    ImageRecordDataset,
)

__all__ = ["CIFAR10", "CIFAR100", "MNIST", "FashionMNIST", "ImageFolderDataset", "ImageRecordDataset", "transforms"]
__getattr__ = missing_from("mxnet.gluon.data.vision")
