"""Names for annotations."""

from typing import Any

from _arrays.host_array import ndarray

ArrayLike = DTypeLike = Any
NDArray = ndarray
