"""Optimizer steps that take several weights at once, or that come in phases."""

from __future__ import annotations

from _arrays.engine import Any, ops
from _arrays.errors import BadValue

from . import updates
from .registry import operator


def publish(name: str, arrays_per_weight: int) -> None:
    update = getattr(updates, name)

    def multiple(*data: Any, lrs: Any, wds: Any, num_weights: int = 1, **settings: Any) -> list[Any]:
        if len(data) != num_weights * arrays_per_weight or not len(lrs) == len(wds) == num_weights:
            raise BadValue(
                f"multi_{name}: each of {num_weights} weights needs {arrays_per_weight} arrays, an lr and a wd"
            )
        groups = (data[start : start + arrays_per_weight] for start in range(0, len(data), arrays_per_weight))
        return [update(*group, lr=lr, wd=wd, **settings) for group, lr, wd in zip(groups, lrs, wds, strict=True)]

    def preloaded(*data: Any, **settings: Any) -> list[Any]:
        """The last two arrays hold the learning rates and the decays."""
        return multiple(*data[:-2], lrs=data[-2].tolist(), wds=data[-1].tolist(), **settings)

    operator(f"multi_{name}")(multiple)
    operator(f"preloaded_multi_{name}")(preloaded)


for name, count in {"sgd_update": 2, "sgd_mom_update": 3, "mp_sgd_update": 3, "mp_sgd_mom_update": 4}.items():
    publish(name, count)


@operator("reset_arrays")
def reset_arrays(*data: Any, num_arrays: int) -> list[Any]:
    for array, _ in zip(data, range(num_arrays), strict=True):
        array.detach()[...] = 0
    return []


@operator("multi_lars")
def multi_lars(
    lrs: Any, weights_sum_sq: Any, grads_sum_sq: Any, wds: Any, eta: float, eps: float, rescale_grad: float = 1
) -> Any:
    size, slope = ops.sqrt(weights_sum_sq), ops.sqrt(grads_sum_sq)
    return lrs * ops.select((size > 0) & (slope > 0), eta * size / (slope * rescale_grad + wds * size + eps), 1.0)


@operator("lamb_update_phase1")
def lamb_update_phase1(
    weight: Any,
    grad: Any,
    mean: Any,
    var: Any,
    *,
    t: int,
    wd: float,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-6,
    bias_correction: bool = True,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
) -> Any:
    """The direction of the step."""
    grad = grad * rescale_grad if clip_gradient < 0 else (grad * rescale_grad).clip(-clip_gradient, clip_gradient)
    mean.detach()[...] = beta1 * mean + (1 - beta1) * grad
    var.detach()[...] = beta2 * var + (1 - beta2) * grad**2
    first, second = (1 - beta1**t, 1 - beta2**t) if bias_correction else (1, 1)
    return mean / first / (ops.sqrt(var / second) + epsilon) + wd * weight


@operator("lamb_update_phase2")
def lamb_update_phase2(
    weight: Any, g: Any, r1: Any, r2: Any, lr: float, lower_bound: float = -1, upper_bound: float = -1
) -> Any:
    """The new weight, from the direction `g` and the norms of the two."""
    r1 = r1.clip(lower_bound if lower_bound >= 0 else None, upper_bound if upper_bound >= 0 else None)
    return weight - lr * ops.select((r1 == 0) | (r2 == 0), 1.0, r1 / r2) * g


@operator("mp_lamb_update_phase1")
def mp_lamb_update_phase1(weight: Any, grad: Any, mean: Any, var: Any, weight32: Any, **settings: Any) -> Any:
    """`weight32` stands for `weight`, with more precision."""
    return lamb_update_phase1(weight32._reshape(weight.shape), ops.cast(grad, weight32.dtype), mean, var, **settings)


@operator("mp_lamb_update_phase2")
def mp_lamb_update_phase2(weight: Any, g: Any, r1: Any, r2: Any, weight32: Any, **settings: Any) -> Any:
    return ops.cast(lamb_update_phase2(weight32, g, r1, r2, **settings), weight.dtype)
