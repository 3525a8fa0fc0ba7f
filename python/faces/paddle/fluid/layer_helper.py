"""Makes the parameters and persistable variables of a layer, in either mode."""

from __future__ import annotations

from _arrays.engine import Any
from _gradbook_unsupported import Subset

from . import layers, unique_name
from ._eager import ParamBase, VarBase
from ._layer import activated
from ._values import FLOATS, constant, modes
from ._variable import Parameter, Variable, as_list
from .core import convert_dtype
from .framework import default_main_program, default_startup_program
from .initializer import Constant, Xavier
from .param_attr import ParamAttr, WeightNormParamAttr


def initialized(name: str, shape: Any, dtype: Any, initializer: Any, is_parameter: bool = False) -> Any:
    """A persistable variable. Static programs share it by name, and their startup program gives it its value."""
    shape, dtype = tuple(map(int, shape)), convert_dtype(dtype)
    if not shape or min(shape) < 0:
        raise ValueError(f"every size of {name!r} must be known, but its shape is {shape}")
    if modes.eager:
        variable = (ParamBase if is_parameter else VarBase)(constant(shape, 0, dtype))
        variable.name, variable.persistable = name, True
        initializer(variable)
        return variable
    for program in (default_startup_program(), default_main_program()):
        block = program.global_block()
        if not block.has_var(name):
            kind = Parameter if is_parameter else Variable
            made = kind(block, name=name, shape=shape, dtype=dtype, persistable=True, stop_gradient=not is_parameter)
            if program is default_startup_program():
                initializer(made, block)
        elif block.var(name)._shape != shape:
            raise ValueError(f"{name!r} has shape {block.var(name)._shape}, so it cannot be shared as {shape}")
    return block.var(name)


class LayerHelper(Subset):
    """`name` is the prefix of what it makes, such as `fc_0` in `fc_0.w_0`."""

    def __init__(self, layer_type: str, **kwargs: Any) -> None:
        self.layer_type, self.kwargs = layer_type, kwargs
        self.name = kwargs.get("name") or unique_name.generate(layer_type)

    @property
    def main_program(self) -> Any:
        return default_main_program()

    @property
    def startup_program(self) -> Any:
        return default_startup_program()

    @property
    def param_attr(self) -> Any:
        return ParamAttr._to_attr(self.kwargs.get("param_attr"))

    @property
    def bias_attr(self) -> Any:
        return ParamAttr._to_attr(self.kwargs.get("bias_attr"))

    def input(self, input_param_name: str = "input") -> Any:
        return as_list(self.kwargs[input_param_name])[0]

    def input_dtype(self, input_param_name: str = "input") -> Any:
        return self.input(input_param_name).dtype

    def create_parameter(
        self, attr: Any, shape: Any, dtype: Any = "float32", is_bias: bool = False, default_initializer: Any = None
    ) -> Any:
        attr = ParamAttr._to_attr(attr)
        if attr is False:
            return None
        initializer = attr.initializer or default_initializer
        if initializer is None and convert_dtype(dtype) not in FLOATS:
            raise TypeError(f"a parameter of {convert_dtype(dtype)} needs an initializer")
        name = attr.name or unique_name.generate(f"{self.name}.{'b' if is_bias else 'w'}")
        initializer = initializer or (Constant() if is_bias else Xavier())
        if isinstance(attr, WeightNormParamAttr):
            return _normalized_weight(attr, name, shape, dtype, initializer)
        return _parameter(attr, name, shape, dtype, initializer)

    def get_parameter(self, name: str) -> Any:
        return default_main_program().global_block().var(name)

    def create_variable_for_type_inference(self, dtype: Any, stop_gradient: bool = False) -> Any:
        variable = layers.create_tensor(dtype or "float32", unique_name.generate(self.name + ".tmp"))
        if not modes.eager:
            variable.stop_gradient = stop_gradient
        return variable

    def create_variable(self, *args: Any, **kwargs: Any) -> Any:
        return default_main_program().current_block().create_var(*args, **kwargs)

    def create_global_variable(self, persistable: bool = False, **kwargs: Any) -> Any:
        return default_main_program().global_block().create_var(persistable=persistable, **kwargs)

    def set_variable_initializer(self, var: Variable, initializer: Any) -> None:
        block = default_startup_program().global_block()
        initializer(var if modes.eager else var._copied(block), block)

    def append_op(self, type: str, inputs: Any = None, outputs: Any = None, attrs: Any = None) -> None:
        default_main_program().current_block().append_op(type, inputs, outputs, attrs)

    def append_bias_op(self, input_var: Any, dim_start: int = 1, dim_end: int | None = None) -> Any:
        bias = self.create_parameter(self.bias_attr, input_var.shape[dim_start:dim_end], input_var.dtype, True)
        return input_var if bias is None else layers.elementwise_add(input_var, bias, dim_start)

    def append_activation(self, input_var: Any) -> Any:
        return activated(input_var, self.kwargs.get("act"))


def _parameter(attr: ParamAttr, name: str, shape: Any, dtype: Any, initializer: Any) -> Any:
    parameter = initialized(name, shape, dtype, initializer, True)
    parameter.trainable, parameter.do_model_average = attr.trainable, attr.do_model_average
    parameter.optimize_attr = {"learning_rate": attr.learning_rate}
    parameter.regularizer, parameter.gradient_clip_attr = attr.regularizer, attr.gradient_clip
    parameter.stop_gradient = modes.eager and not attr.trainable
    return parameter


def _normalized_weight(attr: WeightNormParamAttr, name: str, shape: Any, dtype: Any, initializer: Any) -> Any:
    if modes.eager:
        raise NotImplementedError("WeightNormParamAttr is not supported in dygraph")
    axes = [axis for axis in range(len(shape)) if attr.dim is None or axis != attr.dim % len(shape)]

    def length_of(weight: Any) -> Any:
        return layers.sqrt(layers.reduce_sum(layers.square(weight), axes, keep_dim=True))

    def initial_length(variable: Variable, block: Any) -> None:
        with block._current():
            layers.assign(length_of(block.var(name + "_v")), variable)

    direction = _parameter(attr, name + "_v", shape, dtype, initializer)
    norm = length_of(direction)
    return direction * (_parameter(attr, name + "_g", norm.shape, dtype, initial_length) / norm)
