"""The standard layers, which hold the parameters for the functions of `fluid.layers`."""

from __future__ import annotations

from math import prod

from _arrays.engine import Any
from _gradbook_unsupported import missing_from

from .._layer import activated
from .._values import modes
from .._variable import as_list
from ..layers import _arithmetic, _indexing, _norms, _random, _windows, nn
from ..layers.rnn import _gru_step, _gru_weights
from ._losses import BCELoss, L1Loss, MSELoss, NLLLoss  # noqa: F401
from .layers import Layer

__getattr__ = missing_from(__name__)


class Linear(Layer):
    def __init__(
        self,
        input_dim: int,
        output_dim: int,
        param_attr: Any = None,
        bias_attr: Any = None,
        act: Any = None,
        dtype: Any = "float32",
    ) -> None:
        super().__init__()
        self.weight = self.create_parameter([input_dim, output_dim], param_attr, dtype)
        self.bias, self._act = self.create_parameter([output_dim], bias_attr, dtype, True), act

    def forward(self, input: Any) -> Any:
        return _arithmetic._affine(input, self.weight, self.bias, -1, self._act, None)


class Conv2D(Layer):
    _axes, _make_weights = 2, staticmethod(nn._filters)

    def __init__(
        self,
        num_channels: int,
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
        dtype: Any = "float32",
    ) -> None:
        super().__init__()
        self._num_channels, self._num_filters, self._groups, self._act = num_channels, num_filters, groups, act
        self._filter_size = _windows._each_axis(filter_size, self._axes)
        self._stride, self._padding, self._dilation = (
            each if isinstance(each, (str, list, tuple)) else [each] * self._axes
            for each in (stride, padding, dilation)
        )
        sizes = num_channels, num_filters, self._filter_size, groups or 1
        self.weight, self.bias = self._make_weights(self._helper, *sizes, (param_attr, bias_attr), dtype)

    def _geometry(self) -> tuple[Any, ...]:
        return _windows._geometry(self._axes, self._stride, self._padding, self._dilation, self._groups, "NCHW")

    def forward(self, input: Any) -> Any:
        return _windows._convolve(input, self.weight, self.bias, self._act, *self._geometry())


class Conv3D(Conv2D):
    _axes = 3


class Conv2DTranspose(Conv2D):
    _make_weights = staticmethod(nn._filters_back)

    def __init__(
        self,
        num_channels: int,
        num_filters: int,
        filter_size: Any,
        output_size: Any = None,
        padding: Any = 0,
        stride: Any = 1,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        super().__init__(num_channels, num_filters, filter_size, stride, padding, *args, **kwargs)
        self._output_size = output_size and _windows._each_axis(output_size, self._axes)

    def forward(self, input: Any) -> Any:
        return _windows._convolve_back(input, self.weight, self.bias, self._act, self._output_size, *self._geometry())


class Conv3DTranspose(Conv2DTranspose):
    _axes = 3

    def __init__(self, num_channels: int, num_filters: int, filter_size: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(num_channels, num_filters, filter_size, None, *args, **kwargs)


class Pool2D(Layer):
    def __init__(
        self,
        pool_size: Any = -1,
        pool_type: str = "max",
        pool_stride: Any = 1,
        pool_padding: Any = 0,
        global_pooling: bool = False,
        use_cudnn: bool = True,
        ceil_mode: bool = False,
        exclusive: bool = True,
    ) -> None:
        super().__init__()
        self._options = (
            pool_size,
            pool_type,
            pool_stride,
            pool_padding,
            global_pooling,
            use_cudnn,
            ceil_mode,
            None,
            exclusive,
        )

    def forward(self, input: Any) -> Any:
        return _windows.pool2d(input, *self._options)


class BatchNorm(Layer):
    def __init__(
        self,
        num_channels: int,
        act: str | None = None,
        is_test: bool = False,
        momentum: float = 0.9,
        epsilon: float = 1e-5,
        param_attr: Any = None,
        bias_attr: Any = None,
        dtype: Any = "float32",
        data_layout: str = "NCHW",
        in_place: bool = False,
        moving_mean_name: str | None = None,
        moving_variance_name: str | None = None,
        do_model_average_for_mean_and_var: bool = True,
        use_global_stats: bool = False,
        trainable_statistics: bool = False,
    ) -> None:
        super().__init__()
        self.weight, self.bias = nn._scale_and_bias(self._helper, num_channels, param_attr, bias_attr, dtype)
        names = moving_mean_name, moving_variance_name
        self._mean, self._variance = nn._statistics(
            self._helper, num_channels, dtype, names, do_model_average_for_mean_and_var
        )
        self._momentum, self._epsilon, self._use_global_stats = momentum, epsilon, use_global_stats
        self._is_last, self._is_test = _windows._is_channels_last(data_layout), is_test
        self._act, self._trainable_statistics = act, trainable_statistics

    def forward(self, input: Any) -> Any:
        is_test = (not self.training or self._is_test and not modes.eager) and not self._trainable_statistics
        running, options = (
            [self._mean, self._variance],
            (self._momentum, self._epsilon, self._is_last, self._use_global_stats),
        )
        results = _norms._batch_normalize(input, self.weight, self.bias, *running, *options, is_test, [None, *running])
        return activated(results[0], self._act)


class Dropout(Layer):
    def __init__(
        self,
        p: float = 0.5,
        seed: Any = None,
        dropout_implementation: str = "downgrade_in_infer",
        is_test: bool = False,
    ) -> None:
        super().__init__()
        self._dropout_prob, self._seed, self._implementation, self._is_test = p, seed, dropout_implementation, is_test

    def forward(self, input: Any) -> Any:
        is_test = not self.training or self._is_test and not modes.eager
        return _random._dropped(input, self._dropout_prob, is_test, self._seed, None, self._implementation)


class Embedding(Layer):
    def __init__(
        self,
        size: Any,
        is_sparse: bool = False,
        is_distributed: bool = False,
        padding_idx: int | None = None,
        param_attr: Any = None,
        dtype: Any = "float32",
    ) -> None:
        super().__init__()
        self.weight = nn._table(self._helper, size, is_sparse, is_distributed, param_attr, dtype)
        self._size, self._padding_idx = size, padding_idx

    def forward(self, input: Any) -> Any:
        return _indexing._lookup(input, self.weight, self._padding_idx, False, None)


class LayerNorm(Layer):
    def __init__(
        self,
        normalized_shape: Any,
        scale: bool = True,
        shift: bool = True,
        epsilon: float = 1e-5,
        param_attr: Any = None,
        bias_attr: Any = None,
        act: str | None = None,
        dtype: Any = "float32",
    ) -> None:
        super().__init__()
        self._normalized_shape, self._epsilon, self._act = as_list(normalized_shape), epsilon, act
        attrs = param_attr if scale else False, bias_attr if shift else False
        self.weight, self.bias = nn._scale_and_bias(self._helper, prod(self._normalized_shape), *attrs, dtype)

    def forward(self, input: Any) -> Any:
        axis = input.ndim - len(self._normalized_shape)
        if list(input.shape[axis:]) != self._normalized_shape:
            raise ValueError(f"LayerNorm: shape {input.shape} does not end with {self._normalized_shape}")
        return _norms._layer_normalize(input, self.weight, self.bias, axis, self._epsilon, self._act)


class GroupNorm(Layer):
    """As in Paddle 1.8, it has a weight and a bias only if their attributes are given."""

    def __init__(
        self,
        channels: int,
        groups: int,
        epsilon: float = 1e-5,
        param_attr: Any = None,
        bias_attr: Any = None,
        act: str | None = None,
        data_layout: str = "NCHW",
        dtype: Any = "float32",
    ) -> None:
        super().__init__()
        self.weight, self.bias = nn._scale_and_bias(
            self._helper, channels, param_attr or False, bias_attr or False, dtype
        )
        self._options = groups, epsilon, _windows._is_channels_last(data_layout), act

    def forward(self, input: Any) -> Any:
        return _norms._group_normalize(input, self.weight, self.bias, *self._options)


class InstanceNorm(Layer):
    def __init__(
        self,
        num_channels: int,
        epsilon: float = 1e-5,
        param_attr: Any = None,
        bias_attr: Any = None,
        dtype: Any = "float32",
    ) -> None:
        super().__init__()
        self.scale, self.bias = nn._scale_and_bias(self._helper, num_channels, param_attr, bias_attr, dtype)
        self._options = num_channels, epsilon, False, None

    def forward(self, input: Any) -> Any:
        return _norms._group_normalize(input, self.scale, self.bias, *self._options)


class SpectralNorm(Layer):
    def __init__(
        self, weight_shape: Any, dim: int = 0, power_iters: int = 1, eps: float = 1e-12, dtype: Any = "float32"
    ) -> None:
        super().__init__()
        self.weight_u, self.weight_v = nn._singular_vectors(self._helper, weight_shape, dim, dtype)
        self._options = dim, power_iters, eps

    def forward(self, weight: Any) -> Any:
        return _norms._spectral_normalize(weight, self.weight_u, self.weight_v, *self._options)


class PRelu(Layer):
    def __init__(
        self, mode: str, channel: Any = None, input_shape: Any = None, param_attr: Any = None, dtype: Any = "float32"
    ) -> None:
        super().__init__("prelu")
        self.weight, self._mode = nn._slopes(self._helper, mode, input_shape or [1, channel], param_attr, dtype), mode

    def forward(self, input: Any) -> Any:
        return _norms._leak(input, self.weight, self._mode)


class BilinearTensorProduct(Layer):
    def __init__(
        self,
        input1_dim: int,
        input2_dim: int,
        output_dim: int,
        name: Any = None,
        act: Any = None,
        param_attr: Any = None,
        bias_attr: Any = None,
        dtype: Any = "float32",
    ) -> None:
        super().__init__()
        self.weight = self.create_parameter([output_dim, input1_dim, input2_dim], param_attr, dtype)
        self.bias, self._act = self.create_parameter([1, output_dim], bias_attr, dtype, True), act

    def forward(self, x: Any, y: Any) -> Any:
        return _arithmetic._bilinear(x, y, self.weight, self.bias, self._act)


class GRUUnit(Layer):
    def __init__(
        self,
        size: int,
        param_attr: Any = None,
        bias_attr: Any = None,
        activation: str = "tanh",
        gate_activation: str = "sigmoid",
        origin_mode: bool = False,
        dtype: Any = "float32",
    ) -> None:
        super().__init__()
        self.weight, self.bias = _gru_weights(self._helper, size // 3, param_attr, bias_attr, dtype)
        self._options = [gate_activation, activation], origin_mode

    def forward(self, input: Any, hidden: Any) -> Any:
        return _gru_step(input, hidden, self.weight, self.bias, *self._options)
