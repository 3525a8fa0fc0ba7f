"""Layers that make their own parameters."""

from __future__ import annotations

from math import prod

from _arrays.engine import Any
from _gradbook_unsupported import choice, reject

from .._layer import Count, Out, Tensor, activated, layer
from .._values import FLOATS, constant
from .._variable import Variable, as_list
from ..framework import default_main_program
from ..initializer import Constant, Normal
from ..layer_helper import LayerHelper, initialized
from ..param_attr import ParamAttr
from ._arithmetic import _affine, _bilinear, sums
from ._indexing import _lookup
from ._norms import _batch_normalize, _group_normalize, _layer_normalize, _leak, _spectral_normalize
from ._windows import _convolve, _convolve_back, _each_axis, _geometry, _is_channels_last


def _helper(kind: str, name: str | None, *inputs: Any) -> LayerHelper:
    """The inputs are checked before any parameter is made for them."""
    for input in inputs:
        if not isinstance(input, Variable) or input._dtype not in FLOATS:
            raise TypeError(
                f"{kind}: the input must be a Variable of floats, not {getattr(input, 'dtype', type(input))}"
            )
    return LayerHelper(kind, name=name)


def fc(
    input: Any,
    size: int,
    num_flatten_dims: int = 1,
    param_attr: Any = None,
    bias_attr: Any = None,
    act: str | None = None,
    name: str | None = None,
) -> Any:
    """Each input has a weight of its own, and the products are summed."""
    inputs, attrs = as_list(input), as_list(param_attr)
    helper = _helper("fc", name, *inputs)
    weights = [
        helper.create_parameter(attr, [_features(each, num_flatten_dims), size], each.dtype)
        for each, attr in zip(inputs, attrs * len(inputs) if len(attrs) == 1 else attrs, strict=True)
    ]
    bias = helper.create_parameter(bias_attr, [size], inputs[0].dtype, True)
    terms = [
        _affine(each, weight, None if at else bias, num_flatten_dims, None, helper.name)
        for at, (each, weight) in enumerate(zip(inputs, weights, strict=True))
    ]
    return activated(terms[0] if len(terms) == 1 else sums(terms), act)


def _features(input: Variable, axis: int) -> int:
    if -1 in input._shape[axis:]:
        raise ValueError(f"the sizes from axis {axis} on must be known, but the shape is {input._shape}")
    return prod(input._shape[axis:])


def _table(helper: LayerHelper, size: Any, is_sparse: bool, is_distributed: bool, param_attr: Any, dtype: Any) -> Any:
    reject("embedding", {"is_distributed": True} if is_distributed else {})
    table = helper.create_parameter(param_attr, size, dtype)
    table._is_sparse = is_sparse
    return table


def _embedding(drops_last: bool) -> Any:
    def embedding(
        input: Any,
        size: Any,
        is_sparse: bool = False,
        is_distributed: bool = False,
        padding_idx: int | None = None,
        param_attr: Any = None,
        dtype: Any = "float32",
    ) -> Any:
        """`layers.embedding` replaces a last axis of size 1, and `fluid.embedding` adds an axis."""
        if not isinstance(input, Variable) or input._dtype in FLOATS:
            raise TypeError("embedding: the input must be a Variable of integers")
        helper = LayerHelper("embedding")
        table = _table(helper, size, is_sparse, is_distributed, param_attr, dtype)
        return _lookup(input, table, padding_idx, drops_last, helper.name)

    return embedding


embedding = _embedding(True)


def _filters(helper: LayerHelper, channels: int, count: int, window: Any, groups: int, attrs: Any, dtype: Any) -> Any:
    """The weight and the bias of a convolution."""
    if channels < 0 or channels % groups:
        raise ValueError(f"{helper.layer_type}: {channels} channels cannot make {groups} groups")
    spread = Normal(0.0, (2 / (prod(window) * channels)) ** 0.5)
    weight = helper.create_parameter(attrs[0], [count, channels // groups, *window], dtype, False, spread)
    return weight, helper.create_parameter(attrs[1], [count], dtype, True)


def _filters_back(
    helper: LayerHelper, channels: int, count: int, window: Any, groups: int, attrs: Any, dtype: Any
) -> Any:
    weight = helper.create_parameter(attrs[0], [channels, count // groups, *window], dtype)
    return weight, helper.create_parameter(attrs[1], [count], dtype, True)


def _convolution(axes: int) -> Any:
    def conv(
        input: Any,
        num_filters: int,
        filter_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int | None = None,
        param_attr: Any = None,
        bias_attr: Any = None,
        use_cudnn: bool = True,
        act: str | None = None,
        name: str | None = None,
        data_format: str = "NCHW",
    ) -> Any:
        geometry = _geometry(axes, stride, padding, dilation, groups, data_format)
        channels = input.shape[-1 if geometry[-1] else 1] if isinstance(input, Variable) else 0
        is_depthwise = axes == 2 and channels == groups and num_filters % channels == 0 and not use_cudnn
        helper = _helper("depthwise_conv2d" if is_depthwise else f"conv{axes}d", name, input)
        window, attrs = _each_axis(filter_size, axes), (param_attr, bias_attr)
        weights = _filters(helper, channels, num_filters, window, groups or 1, attrs, input.dtype)
        return _convolve(input, *weights, act, *geometry)

    return conv


def _transposed_convolution(axes: int) -> Any:
    def conv_transpose(
        input: Any,
        num_filters: int,
        output_size: Any = None,
        filter_size: Any = None,
        padding: Any = 0,
        stride: Any = 1,
        dilation: Any = 1,
        groups: int | None = None,
        param_attr: Any = None,
        bias_attr: Any = None,
        use_cudnn: bool = True,
        act: str | None = None,
        name: str | None = None,
        data_format: str = "NCHW",
    ) -> Any:
        helper = _helper(f"conv{axes}d_transpose", name, input)
        strides, widths, gaps, groups, is_last = geometry = _geometry(
            axes, stride, padding, dilation, groups, data_format
        )
        wanted = None if output_size is None else _each_axis(output_size, axes)
        if filter_size is None:
            if wanted is None or widths == "SAME":
                raise ValueError(f"{helper.layer_type}: needs a filter_size, or an output_size and a known padding")
            sizes = input.shape[1:-1] if is_last else input.shape[2:]
            filter_size = [
                (wanted[at] - (size - 1) * strides[at] + sum(widths[2 * at : 2 * at + 2]) - 1) // gaps[at] + 1
                for at, size in enumerate(sizes)
            ]
        channels, window = input.shape[-1 if is_last else 1], _each_axis(filter_size, axes)
        weights = _filters_back(helper, channels, num_filters, window, groups, (param_attr, bias_attr), input.dtype)
        return _convolve_back(input, *weights, act, wanted, *geometry)

    return conv_transpose


conv2d, conv3d = _convolution(2), _convolution(3)
conv2d_transpose, conv3d_transpose = _transposed_convolution(2), _transposed_convolution(3)


def _scale_and_bias(helper: LayerHelper, size: int, param_attr: Any, bias_attr: Any, dtype: Any) -> tuple[Any, Any]:
    scale = helper.create_parameter(param_attr, [size], dtype, False, Constant(1.0))
    return scale, helper.create_parameter(bias_attr, [size], dtype, True)


def _untrained(helper: LayerHelper, size: int, dtype: Any, initializer: Any, **options: Any) -> Any:
    state = helper.create_parameter(ParamAttr(initializer=initializer, trainable=False, **options), [size], dtype)
    state.stop_gradient = True
    return state


def _statistics(helper: LayerHelper, size: int, dtype: Any, names: Any, averaged: bool) -> list[Any]:
    pairs = zip((0.0, 1.0), names, strict=True)
    return [
        _untrained(helper, size, dtype, Constant(value), name=name, do_model_average=averaged) for value, name in pairs
    ]


def batch_norm(
    input: Any,
    act: str | None = None,
    is_test: bool = False,
    momentum: Any = 0.9,
    epsilon: float = 1e-5,
    param_attr: Any = None,
    bias_attr: Any = None,
    data_layout: str = "NCHW",
    in_place: bool = False,
    name: str | None = None,
    moving_mean_name: str | None = None,
    moving_variance_name: str | None = None,
    do_model_average_for_mean_and_var: bool = True,
    use_global_stats: bool = False,
) -> Any:
    helper, is_last = _helper("batch_norm", name, input), _is_channels_last(data_layout)
    size, names = input.shape[-1 if is_last else 1], (moving_mean_name, moving_variance_name)
    weights = _scale_and_bias(helper, size, param_attr, bias_attr, input.dtype)
    running = _statistics(helper, size, input.dtype, names, do_model_average_for_mean_and_var)
    options = momentum, epsilon, is_last, use_global_stats, is_test
    return activated(_batch_normalize(input, *weights, *running, *options, [None, *running])[0], act)


def instance_norm(
    input: Any, epsilon: float = 1e-5, param_attr: Any = None, bias_attr: Any = None, name: Any = None
) -> Any:
    weights = _scale_and_bias(_helper("instance_norm", name, input), input.shape[1], param_attr, bias_attr, input.dtype)
    return _group_normalize(input, *weights, input.shape[1], epsilon, False, None)


def layer_norm(
    input: Any,
    scale: bool = True,
    shift: bool = True,
    begin_norm_axis: int = 1,
    epsilon: float = 1e-5,
    param_attr: Any = None,
    bias_attr: Any = None,
    act: str | None = None,
    name: str | None = None,
) -> Any:
    helper, attrs = _helper("layer_norm", name, input), (param_attr if scale else False, bias_attr if shift else False)
    weights = _scale_and_bias(helper, _features(input, begin_norm_axis), *attrs, input.dtype)
    return _layer_normalize(input, *weights, begin_norm_axis, epsilon, act)


def group_norm(
    input: Any,
    groups: int,
    epsilon: float = 1e-5,
    param_attr: Any = None,
    bias_attr: Any = None,
    act: str | None = None,
    data_layout: str = "NCHW",
    name: str | None = None,
) -> Any:
    helper, is_last = _helper("group_norm", name, input), _is_channels_last(data_layout)
    weights = _scale_and_bias(helper, input.shape[-1 if is_last else 1], param_attr, bias_attr, input.dtype)
    return _group_normalize(input, *weights, groups, epsilon, is_last, act)


def _singular_vectors(helper: LayerHelper, shape: Any, dim: int, dtype: Any) -> list[Any]:
    return [_untrained(helper, size, dtype, Normal()) for size in (shape[dim], prod(shape) // shape[dim])]


def spectral_norm(weight: Any, dim: int = 0, power_iters: int = 1, eps: float = 1e-12, name: Any = None) -> Any:
    vectors = _singular_vectors(_helper("spectral_norm", name, weight), weight.shape, dim, weight.dtype)
    return _spectral_normalize(weight, *vectors, dim, power_iters, eps)


def _slopes(helper: LayerHelper, mode: str, shape: Any, param_attr: Any, dtype: Any) -> Any:
    choice("mode", mode, ("all", "channel", "element"))
    sizes = [1] if mode == "all" else [1, shape[1], 1, 1] if mode == "channel" else [1, *shape[1:]]
    return helper.create_parameter(param_attr, sizes, dtype, False, Constant(0.25))


def prelu(x: Any, mode: str, param_attr: Any = None, name: str | None = None) -> Any:
    return _leak(x, _slopes(_helper("prelu", name, x), mode, x.shape, param_attr, x.dtype), mode)


def bilinear_tensor_product(
    x: Any, y: Any, size: int, act: Any = None, name: Any = None, param_attr: Any = None, bias_attr: Any = None
) -> Any:
    helper = _helper("bilinear_tensor_product", name, x, y)
    weight = helper.create_parameter(param_attr, [size, x.shape[1], y.shape[1]], x.dtype)
    return _bilinear(x, y, weight, helper.create_parameter(bias_attr, [1, size], x.dtype, True), act)


@layer
def _count_on(counter: Count, step: int, out: Out) -> Tensor:
    return constant(1, counter + step, "int64")


def autoincreased_step_counter(counter_name: str | None = None, begin: int = 1, step: int = 1) -> Any:
    """It counts the runs of the program."""
    block, name = default_main_program().global_block(), counter_name or "@STEP_COUNTER@"
    if not block.has_var(name):
        counter = initialized(name, [1], "int64", Constant(begin - 1))
        counter.belong_to_optimizer = True
        with block._current():
            _count_on(counter, step, counter)
        block.ops.insert(0, block.ops.pop())
    return block.var(name)
