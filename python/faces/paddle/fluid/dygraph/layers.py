"""Layer, the base of models."""

from __future__ import annotations

import re
import warnings
from collections import OrderedDict
from collections.abc import Iterator

from _arrays.engine import Any

from .. import unique_name
from .._values import modes
from .._variable import Parameter
from ..layer_helper import LayerHelper


class HookRemoveHelper:
    def __init__(self, hooks: dict[Any, Any], hook: Any) -> None:
        self._hooks, hooks[self] = hooks, hook

    def remove(self) -> None:
        self._hooks.pop(self, None)


class Layer:
    """Parameters and layers that are set as its attributes become its own."""

    def __init__(self, name_scope: str | None = None, dtype: Any = "float32") -> None:
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])", "_", type(self).__name__).lower()
        self._full_name = unique_name.generate(name_scope or words)
        self._helper = LayerHelper(words, name=self._full_name)
        self._dtype, self._built, self.training = dtype, False, True
        self._forward_pre_hooks: dict[Any, Any] = {}
        self._forward_post_hooks: dict[Any, Any] = {}
        self._parameters: dict[str, Any] = OrderedDict()
        self._sub_layers: dict[str, Any] = OrderedDict()

    def __setattr__(self, name: str, value: Any) -> None:
        for group, kind in (("_parameters", Parameter), ("_sub_layers", Layer)):
            members = vars(self).get(group)
            if isinstance(value, kind):
                if members is None:
                    raise ValueError("call super().__init__() before giving a Layer parameters or layers")
                members[name] = value
            elif members and name in members:
                if not isinstance(value, Parameter | Layer | None):
                    raise TypeError(f"{name} must stay a {kind.__name__} or None, not {type(value).__name__}")
                del members[name]
        object.__setattr__(self, name, value)

    def __delattr__(self, name: str) -> None:
        self._parameters.pop(name, None), self._sub_layers.pop(name, None)
        object.__delattr__(self, name)

    def full_name(self) -> str:
        return self._full_name

    def _set_training(self, training: bool) -> None:
        modes.trace(training)
        for _, layer in self.named_sublayers(include_self=True):
            layer.training = training

    def train(self) -> None:
        self._set_training(True)

    def eval(self) -> None:
        """As in Paddle 1.8, it also stops all recording of gradients, until some layer's `train`."""
        self._set_training(False)

    def register_forward_pre_hook(self, hook: Any) -> HookRemoveHelper:
        return HookRemoveHelper(self._forward_pre_hooks, hook)

    def register_forward_post_hook(self, hook: Any) -> HookRemoveHelper:
        return HookRemoveHelper(self._forward_post_hooks, hook)

    def create_parameter(
        self,
        shape: Any,
        attr: Any = None,
        dtype: Any = "float32",
        is_bias: bool = False,
        default_initializer: Any = None,
    ) -> Any:
        return self._helper.create_parameter(None if attr == "" else attr, shape, dtype, is_bias, default_initializer)

    def add_sublayer(self, name: str, sublayer: Any) -> Any:
        setattr(self, name, sublayer)
        return sublayer

    def add_parameter(self, name: str, parameter: Any) -> Any:
        if not isinstance(parameter, Parameter | None):
            raise TypeError(f"add_parameter takes a Parameter, not {type(parameter).__name__}")
        return self.add_sublayer(name, parameter)

    def named_sublayers(
        self, prefix: str = "", include_sublayers: bool = True, include_self: bool = False, layers_set: Any = None
    ) -> Iterator[tuple[str, Layer]]:
        seen = set() if layers_set is None else layers_set
        if include_self and self not in seen:
            seen.add(self)
            yield prefix, self
        for key, layer in self._sub_layers.items() if include_sublayers else ():
            yield from layer.named_sublayers(f"{prefix}.{key}" if prefix else key, True, True, seen)

    def named_parameters(self, prefix: str = "", include_sublayers: bool = True) -> Iterator[tuple[str, Any]]:
        seen = set()
        for path, layer in self.named_sublayers(prefix, include_sublayers, True):
            for key, parameter in layer._parameters.items():
                if id(parameter) not in seen:
                    seen.add(id(parameter))
                    yield f"{path}.{key}" if path else key, parameter

    def parameters(self, include_sublayers: bool = True) -> list[Any]:
        return [parameter for _, parameter in self.named_parameters("", include_sublayers)]

    def sublayers(self, include_sublayers: bool = True) -> list[Layer]:
        return [layer for _, layer in self.named_sublayers()] if include_sublayers else list(self._sub_layers.values())

    def clear_gradients(self) -> None:
        for parameter in self._parameters.values():
            parameter.clear_gradient()
        for layer in self._sub_layers.values():
            layer.clear_gradients()

    def state_dict(
        self, destination: Any = None, include_sublayers: bool = True, structured_name_prefix: str = ""
    ) -> Any:
        state = OrderedDict() if destination is None else destination
        state.update((structured_name_prefix + key, parameter) for key, parameter in self._parameters.items())
        for key, layer in self._sub_layers.items() if include_sublayers else ():
            layer.state_dict(state, True, f"{structured_name_prefix}{key}.")
        return state

    def set_dict(self, stat_dict: Any, include_sublayers: bool = True, use_structured_name: bool = True) -> None:
        """It changes nothing unless every parameter has a value that fits."""
        own = {
            key if use_structured_name else each.name: each
            for key, each in self.state_dict(None, include_sublayers).items()
        }
        if lacking := [key for key in own if key not in stat_dict]:
            raise RuntimeError(f"the state has no value for {', '.join(lacking)}")
        if unused := [key for key in stat_dict if key not in own]:
            warnings.warn(f"the layer has no use for {', '.join(unused)}", stacklevel=2)
        for parameter, value in [(parameter, parameter._fitting(stat_dict[key])) for key, parameter in own.items()]:
            parameter._take(value)

    load_dict = set_dict

    def _build_once(self, *inputs: Any, **kwargs: Any) -> None:
        """Called with the first inputs, to make parameters that depend on them."""

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        raise NotImplementedError

    def __call__(self, *inputs: Any, **kwargs: Any) -> Any:
        for hook in self._forward_pre_hooks.values():
            if (changed := hook(self, inputs)) is not None:
                inputs = changed if isinstance(changed, tuple) else (changed,)
        if not self._built:
            self._build_once(*inputs, **kwargs)
            self._built = True
        outputs = self.forward(*inputs, **kwargs)
        for hook in self._forward_post_hooks.values():
            if (changed := hook(self, inputs, outputs)) is not None:
                outputs = changed
        return outputs
