"""Sentences as numbers, in batches of about one length."""

from __future__ import annotations

import random
import warnings
from collections import Counter
from itertools import count

from _arrays.engine import Any
from _gradbook_unsupported import choice
from mxnet import ndarray
from mxnet.io import DataBatch, DataDesc, DataIter


def encode_sentences(
    sentences: Any,
    vocab: dict[str, int] | None = None,
    invalid_label: int = -1,
    invalid_key: str = "\n",
    start_label: int = 0,
    unknown_token: str | None = None,
) -> tuple[list[list[int]], dict[str, int]]:
    """Each word's number, and the vocabulary. With none given, one is made."""
    known = {invalid_key: invalid_label} if vocab is None else vocab
    taken = {invalid_label, *known.values()}
    unused = (number for number in count(start_label) if number not in taken)

    def number_of(word: str) -> int:
        if word not in known and vocab is not None:
            if not unknown_token:
                raise AssertionError(f"{word!r} is not in the vocabulary; see unknown_token")
            word = unknown_token
        return known[word] if word in known else known.setdefault(word, next(unused))

    return [[number_of(word) for word in sentence] for sentence in sentences], known


class BucketSentenceIter(DataIter):
    """Pads each sentence to the least of `buckets` that holds it. A word's label is the next word.

    By default there is a bucket for each length that fills a batch. The order is new in each epoch.
    """

    def __init__(
        self,
        sentences: Any,
        batch_size: int,
        buckets: Any = None,
        invalid_label: int = -1,
        data_name: str = "data",
        label_name: str = "softmax_label",
        dtype: Any = "float32",
        layout: str = "NT",
    ) -> None:
        super().__init__(batch_size)
        self.layout, self._names, self.dtype = choice("layout", layout, ("NT", "TN")), (data_name, label_name), dtype
        lengths = sorted(buckets or (n for n, times in Counter(map(len, sentences)).items() if times >= batch_size))
        self._rows: dict[int, list[list[int]]] = {length: [] for length in lengths}
        for sentence in sentences:
            if (length := next((each for each in lengths if each >= len(sentence)), None)) is not None:
                self._rows[length].append([*sentence] + [invalid_label] * (length + 1 - len(sentence)))
        self.buckets = [length for length in lengths if self._rows[length]]
        if not self.buckets:
            raise ValueError("BucketSentenceIter: no sentence fits a bucket")
        if dropped := len(sentences) - sum(map(len, self._rows.values())):
            warnings.warn(f"{dropped} sentences are longer than the largest bucket, and are left out", stacklevel=2)
        self.default_bucket_key = self.buckets[-1]
        self.provide_data, self.provide_label = self._described(self.default_bucket_key)
        self.reset()

    def _described(self, length: int) -> list[list[DataDesc]]:
        shape = (self.batch_size, length) if self.layout == "NT" else (length, self.batch_size)
        return [[DataDesc(name, shape, layout=self.layout)] for name in self._names]

    def reset(self) -> None:
        self._left = []
        for rows in self._rows.values():
            random.shuffle(rows)
            self._left += [
                rows[end - self.batch_size : end] for end in range(self.batch_size, len(rows) + 1, self.batch_size)
            ]
        random.shuffle(self._left)

    def next(self) -> DataBatch:
        if not self._left:
            raise StopIteration
        words = ndarray.array(self._left.pop(), dtype=self.dtype)
        data, label = (
            [part if self.layout == "NT" else part.T] for part in (words[:, :-1].copy(), words[:, 1:].copy())
        )
        return DataBatch(data, label, 0, None, words.shape[1] - 1, *self._described(words.shape[1] - 1))
