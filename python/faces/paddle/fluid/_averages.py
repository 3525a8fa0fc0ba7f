"""Running averages of a static program's parameters."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from _arrays.engine import Any

from . import layers, unique_name
from .executor import global_scope
from .framework import Program, default_main_program, program_guard


class ExponentialMovingAverage:
    """`update` adds the averaging to the program. Under `apply` the parameters are their averages, without bias."""

    def __init__(self, decay: float = 0.999, thres_steps: Any = None, name: str | None = None) -> None:
        self._decay = layers.create_global_var([1], decay, "float32", True, name="scheduled_ema_decay_rate")
        if thres_steps is not None:
            layers.clamp((thres_steps + 1.0) / (thres_steps + 10.0), max=decay, output=self._decay)
        self._pairs = [
            (
                each,
                layers.create_global_var(
                    each.shape, 0, each.dtype, True, name=unique_name.generate(f"{name or ''}{each.name}_ema")
                ),
            )
            for each in default_main_program().all_parameters()
            if each.do_model_average
        ]
        self._replaced: list[tuple[Any, Any]] = []

    def update(self) -> None:
        with default_main_program()._optimized_guard():
            steps = layers.autoincreased_step_counter("@EMA_STEP_COUNTER@")
            for parameter, average in self._pairs:
                layers.assign(average * self._decay + parameter * (1 - self._decay), average)
        self._applying = Program()
        with program_guard(self._applying), layers.Switch() as switch, switch.case(steps > 0):
            for parameter, average in self._pairs:
                layers.assign(average / (1 - self._decay**steps), parameter)

    @contextmanager
    def apply(self, executor: Any, need_restore: bool = True) -> Iterator[None]:
        tensors = [global_scope()._initialized(parameter.name) for parameter, _ in self._pairs]
        self._replaced = [(tensor, tensor._value) for tensor in tensors]
        executor.run(self._applying)
        try:
            yield
        finally:
            if need_restore:
                self.restore(executor)

    def restore(self, executor: Any) -> None:
        for tensor, value in self._replaced:
            tensor._value = value
