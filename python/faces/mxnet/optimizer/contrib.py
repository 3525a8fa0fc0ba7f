"""Less common optimizers."""

from __future__ import annotations

from _arrays.engine import Any, filled, ops
from _gradbook_unsupported import choice
from mxnet.optimizer.base import Optimizer, register
from mxnet.optimizer.descent import _Momentum

# The power of the share of the warm-up that has passed.
_WARMUPS = {"linear": 1, "power2": 2, "sqrt": 0.5, "lars": 0}


@register
class LBSGD(_Momentum):
    """SGD for large batches: a step for every `batch_scale` gradients, at a rate that warms up to that many times.

    The strategy `lars` scales each layer's rate by the ratio of its weight's norm to its gradient's instead.
    """

    def __init__(
        self,
        momentum: float = 0.0,
        multi_precision: bool = False,
        warmup_strategy: str = "linear",
        warmup_epochs: int = 5,
        batch_scale: int = 1,
        updates_per_epoch: int = 32,
        begin_epoch: int = 0,
        num_epochs: int = 60,
        **kwargs: Any,
    ) -> None:
        super().__init__(momentum, multi_precision=multi_precision, **kwargs)
        self.warmup_strategy, self.warmup_epochs = choice("warmup_strategy", warmup_strategy, _WARMUPS), warmup_epochs
        self.batch_scale, self.updates_per_epoch, self.num_epochs = batch_scale, updates_per_epoch, num_epochs
        self.init_updates = begin_epoch * updates_per_epoch
        self.cumgrads: dict[Any, dict[str, Any]] = {}

    def update(self, index: Any, weight: Any, grad: Any, state: Any) -> None:
        # As in MXNet, the schedule is read before the update is counted.
        rate, (_, decay, rescale, clip) = self._get_lr(index), self._begin(index)
        so_far = self.cumgrads.setdefault(index, {"cum_grad": 0, "num_cums": self.init_updates})
        so_far |= {"cum_grad": grad + so_far["cum_grad"], "num_cums": so_far["num_cums"] + 1}
        if so_far["num_cums"] % self.batch_scale == 0:
            grad, so_far["cum_grad"] = so_far["cum_grad"] / self.batch_scale, 0
            rate *= self._factor(so_far["num_cums"], weight, grad, decay)
            self._descend(weight, grad, state, (rate, decay, rescale, clip), self.momentum)

    def _factor(self, count: int, weight: Any, grad: Any, decay: float) -> float:
        if self.warmup_strategy == "lars":
            size, slope = (float(ops.l2_norm(each, None, False)) ** 2 for each in (weight, grad))
            return min(max((size / (slope + decay * size + 1e-18)) ** 0.5, 0.01), 100)
        passed = count / max(self.warmup_epochs * self.updates_per_epoch, count)
        return 1 + (self.batch_scale - 1) * passed ** _WARMUPS[self.warmup_strategy]


@register
class GroupAdaGrad(Optimizer):
    """AdaGrad with one rate for each row of a matrix."""

    def __init__(self, eps: float = 1e-5, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.float_stable_eps = eps

    def create_state(self, index: Any, weight: Any) -> Any:
        if weight.ndim != 2:
            raise AssertionError(f"GroupAdaGrad needs a matrix, not shape {weight.shape}")
        return filled(weight, (len(weight), 1), 0)

    def update(self, index: Any, weight: Any, grad: Any, state: Any) -> None:
        if grad.stype != "default" or weight.stype != "default":
            return self._update_sparse(GroupAdaGrad.update, index, weight, grad, state, True)
        rate, decay, rescale, clip = self._begin(index)
        if decay:
            raise AssertionError("GroupAdaGrad has no weight decay")
        grad = grad * rescale if clip is None else (grad * rescale).clip(-clip, clip)
        state += ops.mean(ops.square(grad), 1, True)
        weight -= rate * grad / ops.sqrt(state + self.float_stable_eps)
