"""Dtypes, places, tensors with sequence offsets, and the scopes that hold them."""

from __future__ import annotations

from enum import Enum
from itertools import accumulate, pairwise

import _gradbook
import numpy as np
from _arrays.engine import Any
from _arrays.errors import BadValue, MXNetError
from _gradbook_unsupported import missing

from ._values import from_host, modes, to_host

EnforceNotMet = MXNetError


class EOFException(Exception):
    """A started reader has no more batches."""


class VarType(Enum):
    """The numbers are those of Paddle's files."""

    BOOL, INT16, INT32, INT64, FP16, FP32, FP64, LOD_TENSOR, SELECTED_ROWS, FEED_MINIBATCH, FETCH_LIST = range(11)
    STEP_SCOPES, LOD_RANK_TABLE, LOD_TENSOR_ARRAY, PLACE_LIST, READER = range(11, 16)
    RAW, TUPLE, SIZE_T, UINT8, INT8 = range(17, 22)

    def __int__(self) -> int:
        return self.value

    def __repr__(self) -> str:
        return str(self)


class VarDesc:
    VarType = VarType


VAR_TYPES = {
    name: VarType[name.upper().replace("FLOAT", "FP")]
    for name in "bool int16 int32 int64 float16 float32 float64 uint8 int8".split()
}
_DTYPE_NAMES: dict[Any, str] = {key: name for name, kind in VAR_TYPES.items() for key in (name, kind, kind.value)}


def convert_dtype(dtype: Any) -> str:
    """Such as `float32`, from any way of writing a dtype."""
    name = _DTYPE_NAMES.get(dtype) or (dtype is not None and np.dtype(dtype).name)
    if name not in VAR_TYPES:
        raise ValueError(f"dtype must be one of {', '.join(VAR_TYPES)}, not {dtype!r}")
    return name


class Place:
    _device = 0

    def __repr__(self) -> str:
        return type(self).__name__

    def __eq__(self, other: object) -> bool:
        return repr(self) == repr(other)

    def __hash__(self) -> int:
        return self._device

    def _equals(self, other: Place) -> bool:
        return self == other


class CPUPlace(Place):
    """The CPU."""


class CUDAPinnedPlace(Place):
    """Ordinary host memory."""


class CUDAPlace(Place):
    """A GPU, through CUDA or WebGPU."""

    def __init__(self, device_id: int) -> None:
        if not 0 <= device_id < get_cuda_device_count():
            raise BadValue(f"there is no CUDAPlace({device_id}): this machine has {get_cuda_device_count()} GPUs")
        self._device = 2 * device_id + 1

    def __repr__(self) -> str:
        return f"CUDAPlace({self._device // 2})"


modes.place = CPUPlace()


def get_cuda_device_count() -> int:
    return _gradbook.gpu_count()


def is_compiled_with_cuda() -> bool:
    """Whether `CUDAPlace(0)` exists, which is what programs use this to find out."""
    return get_cuda_device_count() > 0


def offsets_of(lengths: Any) -> list[int]:
    return [0, *accumulate(map(int, lengths))]


def lengths_of(offsets: list[int]) -> list[int]:
    return [end - start for start, end in pairwise(offsets)]


def is_valid_lod(lod: list[list[int]], rows: int | None) -> bool:
    """Each level rises from 0 to the number of entries in the next."""
    ends = [len(level) - 1 for level in lod[1:]] + [rows]
    return all(
        level and level[0] == 0 and end in (None, level[-1]) and level == sorted(level)
        for level, end in zip(lod, ends, strict=False)
    )


class LoDTensor:
    """An array, and at each level of detail the offsets at which its sequences start and end."""

    def __init__(self, recursive_sequence_lengths: Any = ()) -> None:
        self._value: Any = None
        self._lod = [offsets_of(level) for level in recursive_sequence_lengths]

    @staticmethod
    def _of(value: Any, lod: Any = None) -> LoDTensor:
        """Offsets that a value inherited are dropped once they no longer describe its rows."""
        tensor = LoDTensor()
        tensor._value = value
        if lod and lod[-1][-1] == len(value):
            tensor._lod = lod
        return tensor

    def set(self, array: Any, place: Place, zero_copy: bool = False) -> None:
        self._value = from_host(array, place)

    def lod(self) -> list[list[int]]:
        return [list(level) for level in self._lod]

    def set_lod(self, lod: Any) -> None:
        levels = [list(map(int, level)) for level in lod]
        if not is_valid_lod(levels, None if self._value is None else len(self._value)):
            raise BadValue(f"the offsets {levels} do not describe a tensor of shape {self.shape()}")
        self._lod = levels

    def recursive_sequence_lengths(self) -> list[list[int]]:
        return [lengths_of(level) for level in self._lod]

    def set_recursive_sequence_lengths(self, lengths: Any) -> None:
        levels = [offsets_of(level) for level in lengths]
        if not is_valid_lod(levels, None):
            raise BadValue(f"the lengths {lengths} are negative, or their levels do not fit each other")
        self._lod = levels

    def has_valid_recursive_sequence_lengths(self) -> bool:
        return is_valid_lod(self._lod, self.shape()[0])

    def shape(self) -> list[int]:
        return [0] if self._value is None else list(self._value.shape)

    _get_dims = shape

    def _dtype(self) -> VarType:
        return VAR_TYPES[self._value._dtype_name]

    def _is_initialized(self) -> bool:
        return self._value is not None

    def _place(self) -> Place:
        return CUDAPlace(self._value._device // 2) if self._value._device & 1 else CPUPlace()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        array = np.zeros(0, "float32") if self._value is None else to_host(self._value)
        return array if dtype is None else array.astype(dtype)

    def __str__(self) -> str:
        return f"lod: {self._lod}\ndim: {self.shape()}\ndata: {self.__array__()}"


Tensor = LoDTensor


class LoDTensorArray(list[LoDTensor]):
    """What fetching a tensor array gives."""


class ScopeVariable:
    def __init__(self) -> None:
        self._tensor = LoDTensor()

    def get_tensor(self) -> LoDTensor:
        return self._tensor


class Scope:
    """Persistable variables by name. A scope also sees those of its parents."""

    def __init__(self) -> None:
        self._variables: dict[str, ScopeVariable] = {}
        self._parent: Scope | None = None

    def var(self, name: str) -> ScopeVariable:
        if name not in self._variables:
            self._variables[name] = ScopeVariable()
        return self._variables[name]

    def find_var(self, name: str) -> ScopeVariable | None:
        return self._variables.get(name) or (self._parent.find_var(name) if self._parent else None)

    def new_scope(self) -> Scope:
        child = Scope()
        child._parent = self
        return child

    def drop_kids(self) -> None:
        """A scope does not hold its children, so they go when their last user does."""

    def _tensor(self, name: str) -> LoDTensor:
        """To write to. It is made here unless a parent has it."""
        return (self.find_var(name) or self.var(name))._tensor

    def _initialized(self, name: str) -> LoDTensor:
        found = self.find_var(name)
        if found is None or found._tensor._value is None:
            raise BadValue(f"the variable {name!r} has no value: feed it, load it, or run the startup program first")
        return found._tensor


_Scope = Scope


def __getattr__(name: str) -> Any:
    if name != "VarBase":
        raise missing(__name__, name)
    from ._eager import VarBase

    return VarBase
