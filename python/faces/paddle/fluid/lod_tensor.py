"""Makes tensors of sequences."""

from __future__ import annotations

import numpy as np
from _arrays.engine import Any

from .core import LoDTensor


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
