"""`npx.random`."""

from __future__ import annotations

from _arrays.engine import Any, as_tuple, coerce, into, ops
from _arrays.layout import broadcast_shapes
from _gradbook_unsupported import missing_from

from ..numpy import random as _draw
from ..random import seed as _seed

__getattr__ = missing_from(__name__)


def seed(seed: int, ctx: Any = "all") -> None:
    _seed(seed, ctx)


def bernoulli(
    prob: Any = None, logit: Any = None, size: Any = None, dtype: Any = None, ctx: Any = None, out: Any = None
) -> Any:
    if (prob is None) == (logit is None):
        raise ValueError("bernoulli: give either prob or logit")
    chance = ops.sigmoid(coerce(logit * 1.0)) if prob is None else coerce(prob)
    if ((chance < 0) | (chance > 1)).any():
        raise ValueError("bernoulli: prob must be from 0 to 1")
    draws = _draw.uniform(size=chance.shape if size is None else size, ctx=_draw._place(ctx, out, chance))
    return into(out, ops.cast(draws < ops.cast(chance, "float32"), dtype or "float32"))


def _batched(batch_shape: Any, *parameters: Any) -> tuple[int, ...]:
    return as_tuple(batch_shape or ()) + broadcast_shapes(*(coerce(each).shape for each in parameters))


def uniform_n(low: Any = 0.0, high: Any = 1.0, batch_shape: Any = None, dtype: Any = None, ctx: Any = None) -> Any:
    return _draw.uniform(low, high, _batched(batch_shape, low, high), dtype, ctx)


def normal_n(loc: Any = 0.0, scale: Any = 1.0, batch_shape: Any = None, dtype: Any = None, ctx: Any = None) -> Any:
    return _draw.normal(loc, scale, _batched(batch_shape, loc, scale), dtype, ctx)
