"""The optimizers' rules. Each takes a weight with its states, its gradient and the rate, and renews the first.

They are the core's updates wherever its states mean what Paddle's do.
"""

from __future__ import annotations

from math import inf

from _arrays.engine import Any, ops

from ._layer import Floats, Out, Tensors, layer
from ._values import constant


def _advanced(power: Any, beta: float) -> Any:
    """Powers stay constants, so that reading them never waits for recorded work."""
    return constant(1, power._item() * beta, power._dtype_name)


def sgd(values: Any, grad: Any, rate: float) -> Any:
    return ops.sgd_update(values[0], grad, rate, 0, 1, None)


def momentum(values: Any, grad: Any, rate: float, keep: float, nesterov: bool) -> Any:
    velocity = values[1] * keep + grad
    return values[0] - (grad + velocity * keep if nesterov else velocity) * rate, velocity


def lars_momentum(values: Any, grad: Any, rate: float, keep: float, eta: float, decay: float) -> Any:
    velocity = values[1] * keep + ops.lars_gradient(values[0], grad, decay, 1, None, eta, 0) * rate
    return values[0] - velocity, velocity


def adagrad(values: Any, grad: Any, rate: float, keep: float, share: float, epsilon: float) -> Any:
    history = values[1] * keep + grad * grad * share
    return values[0] - grad * rate / (ops.sqrt(history) + epsilon), history


def adam(values: Any, grad: Any, rate: float, beta1: float, beta2: float, epsilon: float, is_lazy: bool) -> Any:
    weight, mean, square, power1, power2 = values
    rate *= (1 - power2._item()) ** 0.5 / (1 - power1._item())
    results = ops.adam_update(weight, grad, mean, square, rate, 0, 1, None, beta1, beta2, epsilon, inf)
    if is_lazy:
        results = [ops.select(ops.any(grad != 0, 1, True), *pair) for pair in zip(results, values, strict=False)]
    return *results, _advanced(power1, beta1), _advanced(power2, beta2)


def adamax(values: Any, grad: Any, rate: float, beta1: float, beta2: float, epsilon: float) -> Any:
    mean, peak = values[1] * beta1 + grad * (1 - beta1), ops.maximum(values[2] * beta2 + epsilon, abs(grad))
    return values[0] - mean * (rate / (1 - values[3]._item())) / peak, mean, peak, _advanced(values[3], beta1)


def lamb(values: Any, grad: Any, rate: float, beta1: float, beta2: float, epsilon: float, decay: float) -> Any:
    weight, mean, square, *powers = values
    return *ops.lamb_update(
        weight, grad, mean, square, rate, decay, 1, None, beta1, beta2, epsilon, 1, False, None, None
    ), *powers


def adadelta(values: Any, grad: Any, rate: float, keep: float, epsilon: float) -> Any:
    """Paddle sizes the step by both averages after their update."""
    _, square, step_square = ops.adadelta_update(values[0], grad, *values[1:], 0, 1, None, keep, epsilon)
    return values[0] - grad * ops.sqrt((step_square + epsilon) / (square + epsilon)), square, step_square


def rmsprop(values: Any, grad: Any, rate: float, keep: float, epsilon: float, inertia: float, centered: bool) -> Any:
    weight, velocity, square, mean = values
    square, mean = square * keep + grad * grad * (1 - keep), mean * keep + grad * (1 - keep) if centered else mean
    velocity = velocity * inertia + grad * rate / ops.sqrt((square - mean * mean if centered else square) + epsilon)
    return weight - velocity, velocity, square, mean


def ftrl(values: Any, grad: Any, rate: float, l1: float, l2: float) -> Any:
    weight, total, history = ops.ftrl_update(values[0], grad, values[2], values[1], rate, 2 * l2, 1, None, l1, 0)
    return weight, history, total


RULES: dict[str, Any] = {
    rule.__name__: rule for rule in (sgd, momentum, lars_momentum, adagrad, adam, adamax, lamb, adadelta, rmsprop, ftrl)
}


@layer(infer=lambda values, *rest: [(each._shape, each._dtype, 0) for each in values])
def _update(values: Tensors, grad: Floats, rule: str, rate: Any, factor: float, settings: Any, out: Out) -> Tensors:
    return RULES[rule](values, grad, rate * factor, *settings)
