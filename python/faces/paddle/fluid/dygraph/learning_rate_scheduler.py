"""Schedules of the learning rate. Static programs use the same formulas."""

from __future__ import annotations

import math
from bisect import bisect_right

from _arrays.engine import Any
from _gradbook_unsupported import choice

from .._eager import VarBase
from .._values import constant


class LearningRateDecay:
    """An optimizer calls it once for each update. A subclass may override `step`."""

    _saved: tuple[str, ...] = ("step_num",)

    def __init__(self, begin: int = 0, step: int = 1, dtype: str = "float32") -> None:
        self.step_num, self.step_size, self.dtype = begin, step, dtype

    def _rate(self, step: int) -> float:
        raise NotImplementedError

    def create_lr_var(self, lr: float) -> VarBase:
        return VarBase(constant(1, float(lr), self.dtype))

    def step(self, *args: Any) -> Any:
        return self.create_lr_var(self._rate(self.step_num))

    def __call__(self) -> VarBase:
        rate = self.create_lr_var(self.step())
        self.step_num += self.step_size
        return rate

    def state_dict(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in self._saved}

    def set_dict(self, state_dict: dict[str, Any]) -> None:
        vars(self).update({key: state_dict[key] for key in self._saved})


class PiecewiseDecay(LearningRateDecay):
    def __init__(self, boundaries: Any, values: Any, begin: int, step: int = 1, dtype: str = "float32") -> None:
        super().__init__(begin, step, dtype)
        if len(values) != len(boundaries) + 1:
            raise ValueError(f"{len(boundaries)} boundaries need {len(boundaries) + 1} values, not {len(values)}")
        self.boundaries, self.values = boundaries, values

    def _rate(self, step: int) -> float:
        return self.values[bisect_right(self.boundaries, step)]


class ExponentialDecay(LearningRateDecay):
    def __init__(
        self,
        learning_rate: float,
        decay_steps: int,
        decay_rate: float,
        staircase: bool = False,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.learning_rate, self.decay_steps, self.decay_rate, self.staircase = (
            learning_rate,
            decay_steps,
            decay_rate,
            staircase,
        )

    def _periods(self, step: int) -> float:
        return step // self.decay_steps if self.staircase else step / self.decay_steps

    def _rate(self, step: int) -> float:
        return self.learning_rate * self.decay_rate ** self._periods(step)


class NaturalExpDecay(ExponentialDecay):
    def _rate(self, step: int) -> float:
        return self.learning_rate * math.exp(-self.decay_rate * self._periods(step))


class InverseTimeDecay(ExponentialDecay):
    def _rate(self, step: int) -> float:
        return self.learning_rate / (1 + self.decay_rate * self._periods(step))


class PolynomialDecay(LearningRateDecay):
    def __init__(
        self,
        learning_rate: float,
        decay_steps: int,
        end_learning_rate: float = 1e-4,
        power: float = 1.0,
        cycle: bool = False,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.learning_rate, self.end_learning_rate = learning_rate, end_learning_rate
        self.decay_steps, self.power, self.cycle = decay_steps, power, cycle

    def _rate(self, step: int) -> float:
        span = self.decay_steps * (max(math.ceil(step / self.decay_steps), 1) if self.cycle else 1)
        return (self.learning_rate - self.end_learning_rate) * max(
            1 - step / span, 0
        ) ** self.power + self.end_learning_rate


class CosineDecay(LearningRateDecay):
    def __init__(self, learning_rate: float, step_each_epoch: int, epochs: int, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.learning_rate, self.step_each_epoch, self.epochs = learning_rate, step_each_epoch, epochs

    def _rate(self, step: int) -> float:
        return self.learning_rate * (math.cos(step // self.step_each_epoch * math.pi / self.epochs) + 1) / 2


class NoamDecay(LearningRateDecay):
    def __init__(
        self,
        d_model: int,
        warmup_steps: int,
        begin: int = 1,
        step: int = 1,
        dtype: str = "float32",
        learning_rate: float = 1.0,
    ) -> None:
        super().__init__(begin, step, dtype)
        self.d_model, self.warmup_steps, self.learning_rate = d_model, warmup_steps, learning_rate

    def _rate(self, step: int) -> float:
        return step and self.learning_rate * self.d_model**-0.5 * min(step**-0.5, step * self.warmup_steps**-1.5)


class LinearLrWarmup(LearningRateDecay):
    def __init__(
        self,
        learning_rate: Any,
        warmup_steps: int,
        start_lr: float,
        end_lr: float,
        begin: int = 1,
        step: int = 1,
        dtype: str = "float32",
    ) -> None:
        super().__init__(begin, step, dtype)
        self.learning_rate, self.warmup_steps, self.start_lr, self.end_lr = (
            learning_rate,
            warmup_steps,
            start_lr,
            end_lr,
        )

    def _rate(self, step: int) -> float:
        if step < self.warmup_steps:
            return self.start_lr + (self.end_lr - self.start_lr) * step / self.warmup_steps
        later = self.learning_rate
        return later._rate(later.step_num) if isinstance(later, LearningRateDecay) else later

    def __call__(self) -> VarBase:
        rate = super().__call__()
        if isinstance(self.learning_rate, LearningRateDecay):
            self.learning_rate()
        return rate


class LambdaDecay(LearningRateDecay):
    """It moves on only when `epoch` is called."""

    _saved = ("epoch_num",)

    def __init__(self, learning_rate: float, lr_lambda: Any) -> None:
        super().__init__()
        self.base_lr, self.lr_lambda, self.epoch_num = learning_rate, lr_lambda, 0

    def epoch(self, epoch: int | None = None) -> None:
        self.epoch_num = self.epoch_num + 1 if epoch is None else epoch

    def _rate(self, step: int) -> float:
        return self.base_lr * self.lr_lambda(self.epoch_num)


class StepDecay(LambdaDecay):
    def __init__(self, learning_rate: float, step_size: int, decay_rate: float = 0.1) -> None:
        super().__init__(learning_rate, lambda epoch: decay_rate ** (epoch // step_size))


class MultiStepDecay(LambdaDecay):
    def __init__(self, learning_rate: float, milestones: Any, decay_rate: float = 0.1) -> None:
        super().__init__(learning_rate, lambda epoch: decay_rate ** bisect_right(milestones, epoch))


class ReduceLROnPlateau(LearningRateDecay):
    """`step(loss)` lowers the rate once the loss has not improved for more than `patience` calls."""

    _saved = ("cooldown_counter", "best_loss", "num_bad_epochs", "epoch_num", "learning_rate")

    def __init__(
        self,
        learning_rate: Any,
        mode: str = "min",
        decay_rate: float = 0.1,
        patience: int = 10,
        verbose: bool = False,
        threshold: float = 1e-4,
        threshold_mode: str = "rel",
        cooldown: int = 0,
        min_lr: float = 0,
        eps: float = 1e-8,
        dtype: str = "float32",
    ) -> None:
        super().__init__(dtype=dtype)
        self._sign = 1 if choice("mode", mode.lower(), ("min", "max")) == "min" else -1
        self._is_relative = choice("threshold_mode", threshold_mode.lower(), ("rel", "abs")) == "rel"
        self.learning_rate, self.decay_rate, self.min_lr, self.eps = float(learning_rate), decay_rate, min_lr, eps
        self.patience, self.verbose, self.threshold, self.cooldown = patience, verbose, threshold, cooldown
        self.cooldown_counter = self.num_bad_epochs = self.epoch_num = 0
        self.best_loss: Any = None

    def __call__(self) -> VarBase:
        return self.create_lr_var(self.learning_rate)

    def step(self, loss: Any = None, *args: Any) -> Any:
        """With no loss, it gives the rate."""
        if loss is None:
            return self()
        self.epoch_num, loss, best = self.epoch_num + 1, float(loss), self.best_loss
        if self.cooldown_counter > 0:
            self.cooldown_counter -= 1
        elif best is None or self._sign * (best - loss) > self.threshold * (best if self._is_relative else 1):
            self.best_loss, self.num_bad_epochs = loss, 0
        elif self.num_bad_epochs < self.patience:
            self.num_bad_epochs += 1
        else:
            self.cooldown_counter, self.num_bad_epochs = self.cooldown, 0
            if self.learning_rate - (lower := max(self.learning_rate * self.decay_rate, self.min_lr)) > self.eps:
                if self.verbose:
                    print(f"epoch {self.epoch_num}: the learning rate falls from {self.learning_rate} to {lower}")
                self.learning_rate = lower
