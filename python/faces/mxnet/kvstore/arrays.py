"""Summing and assigning arrays of any storage type, across contexts and unseen by autograd."""

from __future__ import annotations

from _arrays.engine import ND, ops
from mxnet import autograd
from mxnet._dialects import overwrite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def is_dense(array: Any) -> bool:
    return getattr(array, "stype", "default") == "default"


def densified(array: Any) -> Any:
    return array if is_dense(array) else array.tostype("default")


def total(arrays: list[Any], beside: Any) -> Any:
    """A new array in the context of `beside`. It is sparse if all of `arrays` are."""
    with autograd.pause():
        if any(map(is_dense, arrays)):
            moved = [ops.to_device(densified(array), beside.context) for array in arrays]
        else:
            moved = [array.copyto(beside.context) for array in arrays]
        return sum(moved[1:], moved[0].copy())


def assign(target: Any, source: Any) -> None:
    """Write all of `target`, which keeps its context, dtype and storage type."""
    if is_dense(target):
        overwrite(target, densified(source))
        return
    with autograd.pause():
        (source._alias(ND, False) if is_dense(source) else source).tostype(target.stype).copyto(target)
