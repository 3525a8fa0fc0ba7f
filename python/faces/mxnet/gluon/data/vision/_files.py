"""Finds, checks and if need be downloads the files of the standard data sets."""

from __future__ import annotations

import hashlib
import os
import warnings

import _gradbook
from mxnet.gluon._downloads import fetch, note_repository_file, repository_url

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# Where system packages put a data set's files.
INSTALLED = {"fashion-mnist": ["/usr/share/datasets/fashion-mnist"]}

# Of the decompressed files, since mirrors and packages compress them differently.
_IDX_SHA256 = {
    "mnist": {
        "train-images-idx3-ubyte.gz": "ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db",
        "train-labels-idx1-ubyte.gz": "65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5",
        "t10k-images-idx3-ubyte.gz": "0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7",
        "t10k-labels-idx1-ubyte.gz": "ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2",
    },
    "fashion-mnist": {
        "train-images-idx3-ubyte.gz": "c59f468a2f672dc815687fe0f83887768d799fd8a3f3276145d20f83aa44d888",
        "train-labels-idx1-ubyte.gz": "bad3541b69d912435c50bb6ba87bec294ff4f6a2e1246121d8633921760443d9",
        "t10k-images-idx3-ubyte.gz": "5b4141f0afbad91edebe8549f8fcffe087ea10ca49f1dbef5c9a5cd8815ce37b",
        "t10k-labels-idx1-ubyte.gz": "0402a96d92fd2663957122ceb108a494c5af83dab82d92729df917d7dec38c34",
    },
}

CIFAR_SHA1 = {
    "data_batch_1.bin": "aadd24acce27caa71bf4b10992e9e7b2d74c2540",
    "data_batch_2.bin": "c0ba65cce70568cd57b4e03e9ac8d2a5367c1795",
    "data_batch_3.bin": "1dd00a74ab1d17a6e7d73e185b69dbf31242f295",
    "data_batch_4.bin": "aab85764eb3584312d3c7f65fd2fd016e36a258e",
    "data_batch_5.bin": "26e2849e66a845b7f1e4614ae70f4889ae604628",
    "test_batch.bin": "67eb016db431130d61cd03c7ad570b013799c88c",
    "train.bin": "e207cd2e05b73b1393c74c7f5e7bea451d63e08e",
    "test.bin": "8fb6623e830365ff53cf14adec797474f5478006",
}


def _checked(content: bytes, algorithm: str, digest: str) -> bytes:
    if getattr(hashlib, algorithm)(content).hexdigest() != digest:
        raise ValueError(f"its {algorithm} digest is not that of the published file")
    return content


def _first_sound[T](paths: list[str], read: Callable[[str], T]) -> T | None:
    for path in filter(os.path.exists, paths):
        try:
            return read(path)
        except (OSError, ValueError) as error:
            warnings.warn(f"{path} cannot be used: {error}", stacklevel=2)
    return None


def idx_array(dataset: str, name: str, root: str) -> _gradbook.Array:
    """The array in one of MNIST's or Fashion-MNIST's files: from `root`, a system package, or the repository."""
    published = f"gluon/dataset/{dataset}/{name}"

    def read(path: str) -> bytes:
        with open(path, "rb") as file:
            content = _checked(_gradbook.gunzip(file.read()), "sha256", _IDX_SHA256[dataset][name])
        note_repository_file(published, path)
        return content

    paths = [os.path.join(folder, name) for folder in (root, *INSTALLED.get(dataset, ()))]
    content = _first_sound(paths, read) or fetch(repository_url(published), paths[0], read)
    return _gradbook.from_idx(content)


def cifar_records(dataset: str, archive: str, names: list[str], root: str) -> bytes:
    """The named files, joined: from `root`, the archive there, or the repository's archive."""

    def read_files(folder: str) -> bytes:
        parts = []
        for name in names:
            with open(os.path.join(folder, name), "rb") as file:
                parts.append(_checked(file.read(), "sha1", CIFAR_SHA1[name]))
        return b"".join(parts)

    def read_archive(path: str) -> bytes:
        import io
        import tarfile

        with open(path, "rb") as file:
            unpacked = io.BytesIO(_gradbook.gunzip(file.read()))
        try:
            with tarfile.open(fileobj=unpacked, mode="r:") as tar:
                found = {os.path.basename(member.name): tar.extractfile(member) for member in tar if member.isfile()}
                parts = [part.read() if (part := found.get(name)) else b"" for name in names]
        except tarfile.TarError as error:
            raise ValueError(f"not a complete tar file: {error}") from error
        return b"".join(_checked(part, "sha1", CIFAR_SHA1[name]) for part, name in zip(parts, names, strict=True))

    path = os.path.join(root, archive)
    unpacked = [root] if all(os.path.exists(os.path.join(root, name)) for name in names) else []
    found = _first_sound(unpacked, read_files) or _first_sound([path], read_archive)
    return found or fetch(repository_url(f"gluon/dataset/{dataset}/{archive}"), path, read_archive)
