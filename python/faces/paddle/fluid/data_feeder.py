"""Turns lists of samples into the tensors that a program is fed, and checks the arguments of custom layers."""

from __future__ import annotations

import numpy as np
from _arrays.engine import Any
from _gradbook_unsupported import Subset

from ._variable import Variable
from .core import LoDTensor
from .core import convert_dtype as convert_dtype
from .framework import default_main_program
from .lod_tensor import create_lod_tensor


def check_type(input: Any, input_name: str, expected_type: Any, op_name: str, extra_message: str = "") -> None:
    if not isinstance(input, expected_type):
        raise TypeError(f"{op_name}: {input_name!r} must be {expected_type}, not {type(input)}. {extra_message}")


def check_dtype(input_dtype: Any, input_name: str, expected_dtype: Any, op_name: str, extra_message: str = "") -> None:
    if (dtype := convert_dtype(input_dtype)) not in expected_dtype:
        raise TypeError(f"{op_name}: {input_name!r} must be one of {expected_dtype}, not {dtype}. {extra_message}")


def check_variable_and_dtype(
    input: Any, input_name: str, expected_dtype: Any, op_name: str, extra_message: str = ""
) -> None:
    check_type(input, input_name, Variable, op_name, extra_message)
    check_dtype(input.dtype, input_name, expected_dtype, op_name, extra_message)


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
