"""Optimizers that adapt the step of each element to its past gradients."""

from __future__ import annotations

from _arrays.engine import filled, ops
from mxnet.optimizer.base import Optimizer, register, zeros_like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mxnet.ndarray import NDArray
    from mxnet.optimizer.base import Row


class _Moments(Optimizer):
    """Keeps two running averages for each weight, at the rates `beta1` and `beta2`."""

    def __init__(self, beta1: float, beta2: float, epsilon: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.beta1, self.beta2, self.epsilon = beta1, beta2, epsilon

    def create_state(self, index: Any, weight: NDArray) -> Any:
        return zeros_like(weight, 2)

    def _begin_moments(self, index: Any) -> tuple[Any, ...]:
        return *self._begin(index), self.beta1, self.beta2, self.epsilon, self._index_update_count[index]


@register
class Adam(_Moments):
    """Adam. `lazy_update` concerns only sparse gradients."""

    def __init__(
        self,
        learning_rate: float = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        lazy_update: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(beta1, beta2, epsilon, learning_rate=learning_rate, **kwargs)
        self.lazy_update = lazy_update

    def update(self, index: Any, weight: NDArray, grad: NDArray, state: Any) -> None:
        if grad.stype != "default" or weight.stype != "default":
            return self._update_sparse(Adam.update, index, weight, grad, state, self.lazy_update)
        ops.adam_update(weight, grad, *state, *self._begin_moments(index), out=(weight, *state))

    def _update_all(self, rows: list[Row], states: list[Any]) -> None:
        if (settings := self._begin_all(rows, Adam)) is None:
            return super()._update_all(rows, states)
        shared = self.beta1, self.beta2, self.epsilon, self._index_update_count[rows[0][0]]
        for (_, weight, grad), state, own in zip(rows, states, settings, strict=True):
            ops.adam_update(weight, grad, *state, *own, *shared, out=(weight, *state))


@register
class Adamax(_Moments):
    """Adam with the greatest past gradient in place of the root mean square."""

    # States that MXNet saved have none.
    epsilon = 0.0

    def __init__(self, learning_rate: float = 0.002, beta1: float = 0.9, beta2: float = 0.999, **kwargs: Any) -> None:
        super().__init__(beta1, beta2, 0.0, learning_rate=learning_rate, **kwargs)

    def update(self, index: Any, weight: NDArray, grad: NDArray, state: Any) -> None:
        ops.adamax_update(weight, grad, *state, *self._begin_moments(index), out=(weight, *state))


@register
class Nadam(_Moments):
    """Adam with Nesterov's momentum, which warms up at the pace `schedule_decay`."""

    def __init__(
        self,
        learning_rate: float = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        schedule_decay: float = 0.004,
        **kwargs: Any,
    ) -> None:
        super().__init__(beta1, beta2, epsilon, learning_rate=learning_rate, **kwargs)
        self.schedule_decay, self.m_schedule = schedule_decay, 1.0

    def update(self, index: Any, weight: NDArray, grad: NDArray, state: Any) -> None:
        settings = self._begin_moments(index)
        now, soon = (
            self.beta1 * (1 - 0.5 * 0.96 ** ((settings[-1] + ahead) * self.schedule_decay)) for ahead in (0, 1)
        )
        # As in MXNet, all weights advance one product.
        self.m_schedule *= now
        ops.nadam_update(weight, grad, *state, *settings, now, soon, self.m_schedule, out=(weight, *state))


@register
class LAMB(_Moments):
    """Adam with each layer's step scaled to its weight's norm, which the two bounds limit."""

    def __init__(
        self,
        learning_rate: float = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-6,
        lower_bound: float | None = None,
        upper_bound: float | None = None,
        bias_correction: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(beta1, beta2, epsilon, learning_rate=learning_rate, **kwargs)
        self.lower_bound, self.upper_bound, self.bias_correction = lower_bound, upper_bound, bias_correction
        self.aggregate_num = 4

    def update(self, index: Any, weight: NDArray, grad: NDArray, state: Any) -> None:
        own = self.bias_correction, self.lower_bound or None, self.upper_bound or None
        ops.lamb_update(weight, grad, *state, *self._begin_moments(index), *own, out=(weight, *state))


@register
class FTML(_Moments):
    """Follow the moving leader."""

    def __init__(self, beta1: float = 0.6, beta2: float = 0.999, epsilon: float = 1e-8, **kwargs: Any) -> None:
        super().__init__(beta1, beta2, epsilon, **kwargs)

    def create_state(self, index: Any, weight: NDArray) -> Any:
        return zeros_like(weight, 3)

    def update(self, index: Any, weight: NDArray, grad: NDArray, state: Any) -> None:
        ops.ftml_update(weight, grad, *state, *self._begin_moments(index), out=(weight, *state))


@register
class AdaGrad(Optimizer):
    """Divides by the root of the sum of all squared gradients."""

    def __init__(self, eps: float = 1e-7, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.float_stable_eps = eps

    def create_state(self, index: Any, weight: NDArray) -> Any:
        return filled(weight, weight.shape, 0)

    def update(self, index: Any, weight: NDArray, grad: NDArray, state: Any) -> None:
        if grad.stype != "default" or weight.stype != "default":
            return self._update_sparse(AdaGrad.update, index, weight, grad, state, not self.wd)
        ops.adagrad_update(weight, grad, state, *self._begin(index), self.float_stable_eps, out=(weight, state))


@register
class RMSProp(Optimizer):
    """Divides by the gradient's running root mean square, or if `centered` its deviation, with momentum `gamma2`."""

    def __init__(
        self,
        learning_rate: float = 0.001,
        gamma1: float = 0.9,
        gamma2: float = 0.9,
        epsilon: float = 1e-8,
        centered: bool = False,
        clip_weights: float | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate=learning_rate, **kwargs)
        self.gamma1, self.gamma2, self.epsilon = gamma1, gamma2, epsilon
        self.centered, self.clip_weights = centered, clip_weights

    def create_state(self, index: Any, weight: NDArray) -> Any:
        return zeros_like(weight, 3 if self.centered else 1)

    def update(self, index: Any, weight: NDArray, grad: NDArray, state: Any) -> None:
        arguments = weight, grad, *state, *self._begin(index), self.gamma1, self.epsilon
        if self.centered:
            ops.centered_rmsprop_update(*arguments, self.gamma2, out=(weight, *state))
        else:
            ops.rmsprop_update(*arguments, out=(weight, *state))
        if self.clip_weights:
            ops.maximum(ops.minimum(weight, self.clip_weights), -self.clip_weights, out=weight)


@register
class AdaDelta(Optimizer):
    """Scales by the ratio of past steps to past gradients. It needs no learning rate."""

    def __init__(self, rho: float = 0.9, epsilon: float = 1e-5, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.rho, self.epsilon = rho, epsilon

    def create_state(self, index: Any, weight: NDArray) -> Any:
        return zeros_like(weight, 2)

    def update(self, index: Any, weight: NDArray, grad: NDArray, state: Any) -> None:
        settings = self._begin(index)[1:]
        ops.adadelta_update(weight, grad, *state, *settings, self.rho, self.epsilon, out=(weight, *state))


@register
class Ftrl(Optimizer):
    """Follow the regularized leader, with the L1 penalty `lamda1`."""

    def __init__(self, lamda1: float = 0.01, learning_rate: float = 0.1, beta: float = 1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.lamda1, self.lr, self.beta = lamda1, learning_rate, beta

    def create_state(self, index: Any, weight: NDArray) -> Any:
        return zeros_like(weight, 2)

    def update(self, index: Any, weight: NDArray, grad: NDArray, state: Any) -> None:
        if grad.stype != "default" or weight.stype != "default":
            return self._update_sparse(Ftrl.update, index, weight, grad, state, True)
        ops.ftrl_update(weight, grad, *state, *self._begin(index), self.lamda1, self.beta, out=(weight, *state))
