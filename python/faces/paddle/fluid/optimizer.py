"""Optimizers. Their states have Paddle's names and meanings, so that its checkpoints resume here."""

from __future__ import annotations

from _arrays.engine import Any
from _gradbook_unsupported import Subset, choice, missing_from

from . import layers, unique_name
from ._averages import ExponentialMovingAverage as ExponentialMovingAverage
from ._eager import VarBase
from ._updates import _update
from ._values import modes
from ._variable import Variable, name_of
from .backward import append_backward
from .clip import GradientClipBase, append_gradient_clip_ops
from .dygraph.learning_rate_scheduler import LearningRateDecay
from .framework import default_main_program, program_guard
from .initializer import Constant
from .layer_helper import initialized
from .regularizer import append_regularization_ops

__getattr__ = missing_from(__name__)


class Optimizer(Subset):
    """`type` names its rule in `_updates`, which takes `_settings`. `_states` are names with first values."""

    type = ""
    _settings: tuple[Any, ...] = ()
    _states: dict[str, Any] = {}

    def __init__(
        self,
        learning_rate: Any,
        parameter_list: Any = None,
        regularization: Any = None,
        grad_clip: Any = None,
        name: str | None = None,
    ) -> None:
        if not isinstance(learning_rate, (int, float, Variable, LearningRateDecay)):
            raise TypeError(
                f"learning_rate must be a number, a Variable or a schedule, not {type(learning_rate).__name__}"
            )
        if not isinstance(grad_clip, GradientClipBase | None):
            raise TypeError(f"grad_clip must be a GradientClipBy..., not {type(grad_clip).__name__}")
        if modes.eager and parameter_list is None:
            raise AttributeError("in dygraph an optimizer needs a parameter_list")
        self._learning_rate, self.regularization, self._grad_clip, self._name = (
            learning_rate,
            regularization,
            grad_clip,
            name,
        )
        self._parameter_list = None if parameter_list is None else list(parameter_list)
        self._accumulators: dict[str, list[Any]] = {}
        self._loaded: dict[str, Any] = {}
        self._rate: Any = None

    def _global_learning_rate(self) -> Any:
        return self._rate

    def _next_rate(self) -> Any:
        rate = self._learning_rate
        if modes.eager or isinstance(rate, Variable):
            return rate() if isinstance(rate, LearningRateDecay) else rate
        if isinstance(rate, LearningRateDecay):
            raise TypeError("a static program takes its schedule from fluid.layers, not from fluid.dygraph")
        variable = initialized(unique_name.generate("learning_rate"), [1], "float32", Constant(rate))
        variable.belong_to_optimizer = True
        return variable

    def current_step_lr(self) -> float:
        rate = self._learning_rate
        if isinstance(rate, LearningRateDecay):
            rate = rate.step() if self._rate is None else self._rate
        return float(rate)

    def set_lr(self, value: Any) -> None:
        if isinstance(self._learning_rate, LearningRateDecay):
            raise RuntimeError("set_lr cannot change the rate of an optimizer that has a schedule")
        self._learning_rate = float(value)

    def _states_of(self, parameter: Any) -> list[Any]:
        if parameter.name not in self._accumulators or not modes.eager:
            states = self._accumulators[parameter.name] = []
            for key, first in self._states.items():
                name = unique_name.generate("_".join(filter(None, [parameter.name, self._name, key])))
                shape = [1] if key.endswith("pow_acc") else parameter.shape
                states.append(state := initialized(name, shape, parameter.dtype, Constant(first)))
                state.belong_to_optimizer = True
                if self._loaded:
                    if name not in self._loaded:
                        raise AssertionError(f"the optimizer's loaded state has no {name}")
                    state.set_value(self._loaded[name])
        return self._accumulators[parameter.name]

    def _settings_for(self, parameter: Any) -> tuple[Any, ...]:
        return self._settings

    def backward(
        self,
        loss: Any,
        startup_program: Any = None,
        parameter_list: Any = None,
        no_grad_set: Any = None,
        callbacks: Any = None,
    ) -> list[tuple[Any, Any]]:
        chosen = parameter_list or self._parameter_list
        if not modes.eager:
            return append_backward(loss, chosen, no_grad_set, callbacks)
        frozen = set(map(name_of, no_grad_set or ()))
        return [
            (each, VarBase(each._grad))
            for each in chosen or ()
            if each.trainable and each._grad is not None and each.name not in frozen
        ]

    def apply_gradients(self, params_grads: Any) -> list[Any]:
        """Clips, regularizes and updates."""
        if modes.eager:
            previous = modes.trace(False)
            try:
                self._apply(params_grads)
            finally:
                modes.trace(previous)
            return []
        block = default_main_program().current_block()
        with block.program._optimized_guard():
            self._apply(params_grads)
        return [op for op in block.ops if op.type == "update"]

    def _apply(self, params_grads: Any) -> None:
        pairs = [(parameter, grad) for parameter, grad in params_grads if grad is not None and parameter.trainable]
        pairs = append_regularization_ops((self._grad_clip or append_gradient_clip_ops)(pairs), self.regularization)
        self._rate = self._next_rate()
        for parameter, grad in pairs:
            values, factor = [parameter, *self._states_of(parameter)], parameter.optimize_attr["learning_rate"]
            _update(values, grad, self.type, self._rate, factor, self._settings_for(parameter), values)

    def apply_optimize(self, loss: Any, startup_program: Any, params_grads: Any) -> list[Any]:
        if modes.eager:
            return self.apply_gradients(params_grads)
        with program_guard(loss.block.program, startup_program):
            return self.apply_gradients(params_grads)

    def minimize(
        self, loss: Any, startup_program: Any = None, parameter_list: Any = None, no_grad_set: Any = None
    ) -> Any:
        """In dygraph it uses the gradients that `backward` has left."""
        if not isinstance(loss, Variable):
            raise AssertionError(f"the loss must be a Variable, not {type(loss).__name__}")
        pairs = self.backward(loss, startup_program, parameter_list, no_grad_set)
        return self.apply_optimize(loss, startup_program, pairs), pairs

    def clear_gradients(self) -> None:
        for parameter in self._parameter_list or ():
            parameter.clear_gradient()

    def state_dict(self) -> dict[str, Any]:
        state = self._loaded | {
            each.name: each for states in zip(*self._accumulators.values(), strict=True) for each in states
        }
        if isinstance(self._learning_rate, LearningRateDecay):
            state["LR_Scheduler"] = self._learning_rate.state_dict()
            state["global_step"] = layers.fill_constant([1], "int64", self._learning_rate.step_num)
        return state

    def set_dict(self, state_dict: dict[str, Any]) -> None:
        """States that do not exist yet take their values at the first update."""
        pairs = [
            (each, each._fitting(state_dict[each.name])) for states in self._accumulators.values() for each in states
        ]
        if isinstance(self._learning_rate, LearningRateDecay):
            self._learning_rate.set_dict(
                state_dict.get("LR_Scheduler") or {"step_num": int(state_dict["global_step"][0])}
            )
        for state, value in pairs:
            state._take(value)
        self._loaded = {key: each.detach() if isinstance(each, VarBase) else each for key, each in state_dict.items()}


class SGDOptimizer(Optimizer):
    type = "sgd"


class MomentumOptimizer(Optimizer):
    type, _states = "momentum", {"velocity": 0}

    def __init__(
        self,
        learning_rate: Any,
        momentum: float,
        parameter_list: Any = None,
        use_nesterov: bool = False,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, parameter_list, *args, **kwargs)
        self._settings = momentum, use_nesterov


class LarsMomentumOptimizer(Optimizer):
    type, _states = "lars_momentum", {"velocity": 0}

    def __init__(
        self,
        learning_rate: Any,
        momentum: float,
        lars_coeff: float = 1e-3,
        lars_weight_decay: float = 5e-4,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, *args, **kwargs)
        self._settings = momentum, lars_coeff, lars_weight_decay


class AdagradOptimizer(Optimizer):
    type = "adagrad"

    def __init__(
        self,
        learning_rate: Any,
        epsilon: float = 1e-6,
        *args: Any,
        initial_accumulator_value: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, *args, **kwargs)
        self._settings, self._states = (1, 1, epsilon), {"moment": initial_accumulator_value}


class DecayedAdagradOptimizer(Optimizer):
    type, _states = "adagrad", {"moment": 0}

    def __init__(
        self, learning_rate: Any, decay: float = 0.95, epsilon: float = 1e-6, *args: Any, **kwargs: Any
    ) -> None:
        super().__init__(learning_rate, *args, **kwargs)
        self._settings = decay, 1 - decay, epsilon


class AdamOptimizer(Optimizer):
    """With `lazy_mode`, rows of a sparse embedding that have no gradient stay as they are."""

    type = "adam"

    def __init__(
        self,
        learning_rate: Any = 1e-3,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        *args: Any,
        lazy_mode: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, *args, **kwargs)
        self._settings, self._lazy_mode = (beta1, beta2, epsilon), lazy_mode
        self._states = {"moment1": 0, "moment2": 0, "beta1_pow_acc": beta1, "beta2_pow_acc": beta2}

    def _settings_for(self, parameter: Any) -> tuple[Any, ...]:
        return *self._settings, self._lazy_mode and parameter._is_sparse


class AdamaxOptimizer(Optimizer):
    type = "adamax"

    def __init__(
        self,
        learning_rate: Any = 1e-3,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, *args, **kwargs)
        self._settings, self._states = (beta1, beta2, epsilon), {"moment": 0, "inf_norm": 0, "beta1_pow_acc": beta1}


class LambOptimizer(AdamOptimizer):
    type = "lamb"

    def __init__(
        self,
        learning_rate: Any = 1e-3,
        lamb_weight_decay: float = 0.01,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-6,
        *args: Any,
        exclude_from_weight_decay_fn: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, beta1, beta2, epsilon, *args, **kwargs)
        self._decay, self._is_excluded = lamb_weight_decay, exclude_from_weight_decay_fn

    def _settings_for(self, parameter: Any) -> tuple[Any, ...]:
        return *self._settings, 0 if self._is_excluded and self._is_excluded(parameter) else self._decay


class AdadeltaOptimizer(Optimizer):
    """As in Paddle, the rule has no learning rate."""

    type, _states = "adadelta", {"_avg_squared_grad": 0, "_avg_squared_update": 0}

    def __init__(self, learning_rate: Any, epsilon: float = 1e-6, rho: float = 0.95, *args: Any, **kwargs: Any) -> None:
        super().__init__(learning_rate, *args, **kwargs)
        self._settings = rho, epsilon


class RMSPropOptimizer(Optimizer):
    type, _states = "rmsprop", {"momentum": 0, "mean_square": 0, "mean_grad": 0}

    def __init__(
        self,
        learning_rate: Any,
        rho: float = 0.95,
        epsilon: float = 1e-6,
        momentum: float = 0.0,
        centered: bool = False,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, *args, **kwargs)
        self._settings = rho, epsilon, momentum, centered


class FtrlOptimizer(Optimizer):
    type, _states = "ftrl", {"squared": 0, "linear": 0}

    def __init__(
        self, learning_rate: Any, l1: float = 0.0, l2: float = 0.0, lr_power: float = -0.5, *args: Any, **kwargs: Any
    ) -> None:
        super().__init__(learning_rate, *args, **kwargs)
        choice("lr_power", lr_power, [-0.5])
        self._settings = l1, l2


SGD, Momentum, LarsMomentum, Adagrad = SGDOptimizer, MomentumOptimizer, LarsMomentumOptimizer, AdagradOptimizer
DecayedAdagrad, Adam, Adamax, Lamb = DecayedAdagradOptimizer, AdamOptimizer, AdamaxOptimizer, LambOptimizer
Adadelta, RMSProp, Ftrl = AdadeltaOptimizer, RMSPropOptimizer, FtrlOptimizer
