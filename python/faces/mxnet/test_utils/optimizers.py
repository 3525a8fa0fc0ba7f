"""Checks one optimizer against another."""

from __future__ import annotations

from _arrays.engine import Any

from .comparisons import assert_almost_equal, compare_ndarray_tuple
from .synthetic import rand_ndarray

__all__ = ["compare_optimizer"]


def compare_optimizer(
    opt1: Any,
    opt2: Any,
    shape: Any,
    dtype: Any,
    w_stype: str = "default",
    g_stype: str = "default",
    rtol: float = 1e-4,
    atol: float = 1e-5,
    compare_states: bool = True,
    ntensors: int = 1,
) -> None:
    """Both make one update of random weights, and must agree. Only `opt2` is given sparse arrays.

    With several tensors, `shape` lists their shapes.
    """
    for index, sizes in enumerate([shape] if ntensors == 1 else shape[:ntensors]):
        weight = rand_ndarray(sizes, w_stype, density=1, dtype=dtype)
        grad = rand_ndarray(sizes, g_stype, dtype=dtype)
        dense_weight, dense_grad = (array.tostype("default").copy() for array in (weight, grad))
        outcomes = []
        for optimizer, own_weight, own_grad in ((opt1, dense_weight, dense_grad), (opt2, weight, grad)):
            outcomes.append(optimizer.create_state_multi_precision(index, own_weight))
            optimizer.update_multi_precision(index, own_weight, own_grad, outcomes[-1])
        if compare_states:
            compare_ndarray_tuple(outcomes[0], outcomes[1], rtol=rtol, atol=atol)
        assert_almost_equal(dense_weight, weight, rtol=rtol, atol=atol)
