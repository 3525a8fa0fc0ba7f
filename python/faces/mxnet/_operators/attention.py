"""The products of attention in exported transformers. An input is (time, batch, heads × projections × width)."""

from __future__ import annotations

from _arrays.engine import Any, ops
from _arrays.errors import BadValue

from .registry import operator


def _heads(data: Any, heads: int, count: int, which: int) -> Any:
    """One of the `count` projections that each head has side by side, as (batch × heads, time, width)."""
    if data.ndim != 3 or heads < 1 or data.shape[2] % (heads * count):
        raise BadValue(f"interleaved_matmul: shape {data.shape} does not hold {count} projections of {heads} heads")
    return ops.transpose(data._reshape((len(data), data.shape[1] * heads, count, -1))[:, :, which], (1, 0, 2))


def _scores(queries: Any, keys: Any) -> Any:
    return ops.matmul(queries, ops.transpose(keys, (0, 2, 1))) * queries.shape[2] ** -0.5


def _mixed(attention: Any, values: Any, heads: int) -> Any:
    return ops.transpose(ops.matmul(attention, values), (1, 0, 2))._reshape(
        (attention.shape[1], len(values) // heads, -1)
    )


@operator("contrib.interleaved_matmul_selfatt_qk")
def self_scores(queries_keys_values: Any, heads: int) -> Any:
    return _scores(_heads(queries_keys_values, heads, 3, 0), _heads(queries_keys_values, heads, 3, 1))


@operator("contrib.interleaved_matmul_selfatt_valatt")
def self_values(queries_keys_values: Any, attention: Any, heads: int) -> Any:
    return _mixed(attention, _heads(queries_keys_values, heads, 3, 2), heads)


@operator("contrib.interleaved_matmul_encdec_qk")
def cross_scores(queries: Any, keys_values: Any, heads: int) -> Any:
    return _scores(_heads(queries, heads, 1, 0), _heads(keys_values, heads, 2, 0))


@operator("contrib.interleaved_matmul_encdec_valatt")
def cross_values(keys_values: Any, attention: Any, heads: int) -> Any:
    return _mixed(attention, _heads(keys_values, heads, 2, 1), heads)
