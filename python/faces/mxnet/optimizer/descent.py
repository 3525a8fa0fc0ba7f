"""Gradient descent, and its variants with momentum."""

from __future__ import annotations

from _arrays.engine import filled, ops
from mxnet._dialects import as_array
from mxnet.optimizer.base import Optimizer, register

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mxnet.ndarray import NDArray
    from mxnet.optimizer.base import Row


class _Momentum(Optimizer):
    """Keeps a velocity for each weight, unless the momentum is zero."""

    _master_order = -1
    _looks_ahead = lazy_update = False

    def __init__(self, momentum: float = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.momentum = momentum

    def create_state(self, index: Any, weight: NDArray) -> Any:
        return filled(weight, weight.shape, 0) if self.momentum else None

    def update(self, index: Any, weight: NDArray, grad: NDArray, state: Any) -> None:
        if grad.stype != "default" or weight.stype != "default":
            return self._update_sparse(_Momentum.update, index, weight, grad, state, self.lazy_update)
        self._descend(weight, grad, state, self._begin(index), self.momentum)

    def _descend(self, weight: NDArray, grad: NDArray, state: Any, settings: Any, momentum: float) -> None:
        if state is None:
            ops.sgd_update(weight, grad, *settings, out=(weight,))
        else:
            ops.momentum_update(weight, grad, state, *settings, momentum, self._looks_ahead, out=(weight, state))


@register
class SGD(_Momentum):
    """Stochastic gradient descent. `lazy_update` concerns only sparse gradients."""

    def __init__(self, momentum: float = 0.0, lazy_update: bool = True, **kwargs: Any) -> None:
        super().__init__(momentum, **kwargs)
        self.lazy_update, self.aggregate_num = lazy_update, 4

    def _update_all(self, rows: list[Row], states: list[Any]) -> None:
        if (settings := self._begin_all(rows, SGD)) is None:
            return super()._update_all(rows, states)
        for (_, weight, grad), state, own in zip(rows, states, settings, strict=True):
            self._descend(weight, grad, state, own, self.momentum)


@register
class ccSGD(SGD):
    """An old name of SGD."""


@register
class NAG(_Momentum):
    """Nesterov's accelerated gradient."""

    _looks_ahead = True

    def _descend(self, weight: NDArray, grad: NDArray, state: Any, settings: Any, momentum: float) -> None:
        rate, decay = settings[:2]
        before = ops.copy(weight) if decay and state is not None else None
        super()._descend(weight, grad, state, settings, momentum)
        if before is not None:
            # MXNet's velocity takes its decay from the new weight.
            state += (before - weight) * (rate * decay)


@register
class LARS(SGD):
    """SGD with each layer's rate scaled by `eta` times the ratio of its weight's norm to its gradient's."""

    # A class attribute, since states that MXNet saved lack it.
    _corrected_at = -1

    def __init__(
        self,
        momentum: float = 0.0,
        lazy_update: bool = True,
        eta: float = 0.001,
        eps: float = 0,
        momentum_correction: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(momentum, lazy_update, **kwargs)
        self.eta, self.eps, self.momentum_correction = eta, eps, momentum_correction
        self.last_lr: float | None = None
        self.cur_lr: float | None = None

    def update(self, index: Any, weight: NDArray, grad: NDArray, state: Any) -> None:
        rate, decay, rescale, clip = self._begin(index)
        if self._corrected_at != self.num_update:
            self._corrected_at, self.last_lr, self.cur_lr = self.num_update, self.cur_lr, self.learning_rate
        momentum = self.momentum
        if self.momentum_correction and self.last_lr:
            momentum *= self.learning_rate / self.last_lr
        if not self.idx2name.get(index, "").endswith(("gamma", "beta", "bias")):
            grad = ops.lars_gradient(weight, grad, decay, rescale, clip, self.eta, self.eps)
            decay, rescale, clip = 0.0, 1.0, None
        self._descend(weight, grad, state, (rate, decay, rescale, clip), momentum)


@register
class Signum(_Momentum):
    """Steps by the sign of the momentum. `wd_lh` is a decay that is applied apart from the gradient."""

    _master_order = 1

    def __init__(self, learning_rate: float = 0.01, momentum: float = 0.9, wd_lh: float = 0.0, **kwargs: Any) -> None:
        super().__init__(momentum, learning_rate=learning_rate, **kwargs)
        self.wd_lh = wd_lh

    def update(self, index: Any, weight: NDArray, grad: NDArray, state: Any) -> None:
        results = (weight,) if state is None else (weight, state)
        ops.signum_update(weight, grad, state, *self._begin(index), self.momentum, self.wd_lh, out=results)


@register
class DCASGD(Optimizer):
    """SGD that compensates for a delayed gradient, with strength `lamda`."""

    def __init__(self, momentum: float = 0.0, lamda: float = 0.04, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.momentum, self.lamda = momentum, lamda

    def create_state(self, index: Any, weight: NDArray) -> Any:
        return filled(weight, weight.shape, 0) if self.momentum else None, as_array(weight, weight._dialect)

    def update(self, index: Any, weight: NDArray, grad: NDArray, state: Any) -> None:
        velocity, previous = state
        results = (weight, previous) if velocity is None else (weight, previous, velocity)
        settings = self._begin(index)
        ops.dcasgd_update(weight, grad, previous, velocity, *settings, self.momentum, self.lamda, out=results)


@register
class SGLD(Optimizer):
    """Stochastic gradient Langevin dynamics: half a step of descent, plus noise whose variance is the rate."""

    def update(self, index: Any, weight: NDArray, grad: NDArray, state: Any) -> None:
        ops.langevin_update(weight, grad, *self._begin(index), out=(weight,))
