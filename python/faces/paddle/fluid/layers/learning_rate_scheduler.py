"""Learning rates that change with the number of runs. In dygraph each is the schedule's object."""

from __future__ import annotations

from _arrays.engine import Any

from .._layer import Count, Tensor, layer
from .._values import constant, modes
from .._variable import Variable
from ..dygraph import learning_rate_scheduler as schedules
from ..framework import default_main_program
from .nn import autoincreased_step_counter


@layer(infer=lambda *arguments: [((1,), "float32", 0)], stops=True)
def _scheduled_rate(step: Count, kind: str, settings: Any) -> Tensor:
    return constant(1, getattr(schedules, kind)(*settings)._rate(step), "float32")


def _schedule(kind: str, *settings: Any, begin: int = 0) -> Variable:
    schedule = getattr(schedules, kind)(*settings)
    if modes.eager:
        return schedule
    with default_main_program()._lr_schedule_guard():
        return _scheduled_rate(autoincreased_step_counter("@LR_DECAY_COUNTER@", begin), kind, settings)


def exponential_decay(learning_rate: Any, decay_steps: int, decay_rate: float, staircase: bool = False) -> Any:
    return _schedule("ExponentialDecay", learning_rate, decay_steps, decay_rate, staircase)


def natural_exp_decay(learning_rate: Any, decay_steps: int, decay_rate: float, staircase: bool = False) -> Any:
    return _schedule("NaturalExpDecay", learning_rate, decay_steps, decay_rate, staircase)


def inverse_time_decay(learning_rate: Any, decay_steps: int, decay_rate: float, staircase: bool = False) -> Any:
    return _schedule("InverseTimeDecay", learning_rate, decay_steps, decay_rate, staircase)


def polynomial_decay(
    learning_rate: Any, decay_steps: int, end_learning_rate: float = 1e-4, power: float = 1.0, cycle: bool = False
) -> Any:
    return _schedule("PolynomialDecay", learning_rate, decay_steps, end_learning_rate, power, cycle)


def piecewise_decay(boundaries: Any, values: Any) -> Any:
    return _schedule("PiecewiseDecay", boundaries, values, 0)


def noam_decay(d_model: int, warmup_steps: int, learning_rate: float = 1.0) -> Any:
    return _schedule("NoamDecay", d_model, warmup_steps, 1, 1, "float32", learning_rate, begin=1)


def cosine_decay(learning_rate: Any, step_each_epoch: int, epochs: int) -> Any:
    return _schedule("CosineDecay", learning_rate, step_each_epoch, epochs)


def linear_lr_warmup(learning_rate: Any, warmup_steps: int, start_lr: float, end_lr: float) -> Any:
    return _schedule("LinearLrWarmup", learning_rate, warmup_steps, start_lr, end_lr)
