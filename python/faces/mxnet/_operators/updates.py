"""Single steps of the optimizers. Each changes its states in place, and gives the new weight."""

from __future__ import annotations

import math

from _arrays.engine import Any, ops

from .registry import operator


def _limit(clip: float) -> float | None:
    return clip if clip >= 0 else None


def _stored(results: Any, *states: Any) -> Any:
    for state, result in zip(states, results[1:], strict=True):
        state.detach()[...] = result.detach()
    return results[0]


@operator("sgd_update")
def sgd_update(
    weight: Any,
    grad: Any,
    lr: float,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
    lazy_update: bool = True,
) -> Any:
    """`lazy_update` concerns only sparse gradients, here and below."""
    return ops.sgd_update(weight, grad, lr, wd, rescale_grad, _limit(clip_gradient))[0]


@operator("sgd_mom_update")
def sgd_mom_update(
    weight: Any,
    grad: Any,
    mom: Any,
    lr: float,
    momentum: float = 0,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
    lazy_update: bool = True,
) -> Any:
    return _stored(
        ops.momentum_update(weight, grad, mom, lr, wd, rescale_grad, _limit(clip_gradient), momentum, False), mom
    )


@operator("nag_mom_update")
def nag_mom_update(
    weight: Any,
    grad: Any,
    mom: Any,
    lr: float,
    momentum: float = 0,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
) -> Any:
    return _stored(
        ops.momentum_update(weight, grad, mom, lr, wd, rescale_grad, _limit(clip_gradient), momentum, True), mom
    )


def _from_master(update: Any, weight: Any, grad: Any, states: list[Any], master: Any, *args: Any, **kwargs: Any) -> Any:
    master.detach()[...] = update(master, ops.cast(grad, master.dtype), *states, *args, **kwargs).detach()
    return ops.cast(master, weight.dtype)


@operator("mp_sgd_update")
def mp_sgd_update(weight: Any, grad: Any, weight32: Any, *args: Any, **kwargs: Any) -> Any:
    return _from_master(sgd_update, weight, grad, [], weight32, *args, **kwargs)


@operator("mp_sgd_mom_update")
def mp_sgd_mom_update(weight: Any, grad: Any, mom: Any, weight32: Any, *args: Any, **kwargs: Any) -> Any:
    return _from_master(sgd_mom_update, weight, grad, [mom], weight32, *args, **kwargs)


@operator("mp_nag_mom_update")
def mp_nag_mom_update(weight: Any, grad: Any, mom: Any, weight32: Any, *args: Any, **kwargs: Any) -> Any:
    return _from_master(nag_mom_update, weight, grad, [mom], weight32, *args, **kwargs)


@operator("adam_update")
def adam_update(
    weight: Any,
    grad: Any,
    mean: Any,
    var: Any,
    lr: float,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-8,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
    lazy_update: bool = True,
) -> Any:
    """The caller corrects the bias, in `lr`. After endless updates the core has none to correct."""
    settings = lr, wd, rescale_grad, _limit(clip_gradient), beta1, beta2, epsilon, math.inf
    return _stored(ops.adam_update(weight, grad, mean, var, *settings), mean, var)


@operator("sparse.adagrad_update")
def adagrad_update(
    weight: Any,
    grad: Any,
    history: Any,
    lr: float,
    epsilon: float = 1e-7,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
) -> Any:
    return _stored(
        ops.adagrad_update(weight, grad, history, lr, wd, rescale_grad, _limit(clip_gradient), epsilon), history
    )


@operator("ftrl_update")
def ftrl_update(
    weight: Any,
    grad: Any,
    z: Any,
    n: Any,
    lr: float,
    lamda1: float = 0.01,
    beta: float = 1,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
) -> Any:
    return _stored(ops.ftrl_update(weight, grad, z, n, lr, wd, rescale_grad, _limit(clip_gradient), lamda1, beta), z, n)


def _bounded(weight: Any, limit: float) -> Any:
    return weight if limit < 0 else weight.clip(-limit, limit)


@operator("rmsprop_update")
def rmsprop_update(
    weight: Any,
    grad: Any,
    n: Any,
    lr: float,
    gamma1: float = 0.95,
    epsilon: float = 1e-8,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
    clip_weights: float = -1,
) -> Any:
    results = ops.rmsprop_update(weight, grad, n, lr, wd, rescale_grad, _limit(clip_gradient), gamma1, epsilon)
    return _bounded(_stored(results, n), clip_weights)


@operator("rmspropalex_update")
def rmspropalex_update(
    weight: Any,
    grad: Any,
    n: Any,
    g: Any,
    delta: Any,
    lr: float,
    gamma1: float = 0.95,
    gamma2: float = 0.9,
    epsilon: float = 1e-8,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
    clip_weights: float = -1,
) -> Any:
    settings = lr, wd, rescale_grad, _limit(clip_gradient), gamma1, epsilon, gamma2
    return _bounded(
        _stored(ops.centered_rmsprop_update(weight, grad, n, g, delta, *settings), n, g, delta), clip_weights
    )


@operator("ftml_update")
def ftml_update(
    weight: Any,
    grad: Any,
    d: Any,
    v: Any,
    z: Any,
    lr: float,
    beta1: float = 0.6,
    beta2: float = 0.999,
    epsilon: float = 1e-8,
    t: int = 1,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_grad: float = -1,
) -> Any:
    return _stored(
        ops.ftml_update(weight, grad, d, v, z, lr, wd, rescale_grad, _limit(clip_grad), beta1, beta2, epsilon, t),
        d,
        v,
        z,
    )


@operator("signsgd_update")
def signsgd_update(
    weight: Any, grad: Any, lr: float, wd: float = 0, rescale_grad: float = 1, clip_gradient: float = -1
) -> Any:
    return ops.signum_update(weight, grad, None, lr, wd, rescale_grad, _limit(clip_gradient), 0, 0)[0]


@operator("signum_update")
def signum_update(
    weight: Any,
    grad: Any,
    mom: Any,
    lr: float,
    momentum: float = 0,
    wd: float = 0,
    rescale_grad: float = 1,
    clip_gradient: float = -1,
    wd_lh: float = 0,
) -> Any:
    return _stored(
        ops.signum_update(weight, grad, mom, lr, wd, rescale_grad, _limit(clip_gradient), momentum, wd_lh), mom
    )
