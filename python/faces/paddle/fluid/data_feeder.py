"""Turns lists of samples into the tensors that a program is fed."""

from __future__ import annotations

import numpy as np
from _arrays.engine import Any
from _gradbook_unsupported import Subset

from ._variable import Variable
from .core import LoDTensor
from .core import convert_dtype as convert_dtype
from .framework import default_main_program


def create_lod_tensor(data: Any, recursive_seq_lens: Any, place: Any) -> LoDTensor:
    """From an array, a LoDTensor, or a list of sequences of numbers."""
    if isinstance(data, list):
        if [list(map(len, data))] != recursive_seq_lens:
            raise AssertionError(f"the sequences do not have the lengths {recursive_seq_lens}")
        data = np.array([item for sequence in data for item in sequence])[..., None]
    tensor = LoDTensor(recursive_seq_lens)
    tensor.set(data, place)
    if not tensor.has_valid_recursive_sequence_lengths():
        raise AssertionError(f"the lengths {recursive_seq_lens} do not describe {tensor.shape()[0]} rows")
    return tensor


def create_random_int_lodtensor(recursive_seq_lens: Any, base_shape: Any, place: Any, low: int, high: int) -> LoDTensor:
    values = np.random.randint(low, high + 1, [sum(recursive_seq_lens[-1]), *base_shape])
    return create_lod_tensor(values, recursive_seq_lens, place)


def _batch(variable: Variable, items: Any, place: Any) -> LoDTensor:
    lengths = []
    for _ in range(variable.lod_level):
        lengths.append(list(map(len, items)))
        items = [item for sequence in items for item in sequence]
    values, shape = np.array(items, variable._dtype), variable._shape
    if shape.count(-1) < 2 and values.ndim != len(shape):
        values = values.reshape(shape)
    return create_lod_tensor(values, lengths, place)


class DataFeeder(Subset):
    def __init__(self, feed_list: Any, place: Any, program: Any = None) -> None:
        block = (program or default_main_program()).global_block()
        self._variables = [block.var(each) if isinstance(each, str) else each for each in feed_list]
        if not all(isinstance(each, Variable) for each in self._variables):
            raise TypeError("feed_list must hold Variables or their names")
        self.feed_names, self.place = [each.name for each in self._variables], place

    def feed(self, iterable: Any) -> dict[str, LoDTensor]:
        """Each sample has one field for each variable."""
        samples = list(iterable)
        if any(len(sample) != len(self._variables) for sample in samples):
            raise AssertionError(f"each sample needs one field for each of {self.feed_names}")
        columns = zip(self._variables, zip(*samples, strict=True), strict=True)
        return {variable.name: _batch(variable, items, self.place) for variable, items in columns}

    def feed_parallel(self, iterable: Any, num_places: int | None = None) -> Any:
        return map(self.feed, iterable)
