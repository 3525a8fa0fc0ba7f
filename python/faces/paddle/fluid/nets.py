"""Common groups of layers."""

from __future__ import annotations

from _arrays.engine import Any
from _gradbook_unsupported import missing_from

from . import layers
from .layers._windows import _each_axis

__getattr__ = missing_from(__name__)


def simple_img_conv_pool(
    input: Any,
    num_filters: int,
    filter_size: Any,
    pool_size: Any,
    pool_stride: Any,
    pool_padding: Any = 0,
    pool_type: str = "max",
    global_pooling: bool = False,
    conv_stride: Any = 1,
    conv_padding: Any = 0,
    conv_dilation: Any = 1,
    conv_groups: int = 1,
    param_attr: Any = None,
    bias_attr: Any = None,
    act: str | None = None,
    use_cudnn: bool = True,
) -> Any:
    geometry = conv_stride, conv_padding, conv_dilation, conv_groups
    maps = layers.conv2d(input, num_filters, filter_size, *geometry, param_attr, bias_attr, use_cudnn, act)
    return layers.pool2d(maps, pool_size, pool_type, pool_stride, pool_padding, global_pooling)


def img_conv_group(
    input: Any,
    conv_num_filter: Any,
    pool_size: Any,
    conv_padding: Any = 1,
    conv_filter_size: Any = 3,
    conv_act: str | None = None,
    param_attr: Any = None,
    conv_with_batchnorm: Any = False,
    conv_batchnorm_drop_rate: Any = 0.0,
    pool_stride: Any = 1,
    pool_type: str = "max",
    use_cudnn: bool = True,
) -> Any:
    """Each option of the convolutions is one value for all of them, or a list."""
    options = conv_num_filter, conv_filter_size, conv_padding, param_attr, conv_with_batchnorm, conv_batchnorm_drop_rate
    for count, size, padding, attr, is_normed, rate in zip(
        *(_each_axis(each, len(conv_num_filter)) for each in options), strict=True
    ):
        input = layers.conv2d(input, count, size, padding=padding, param_attr=attr, act=None if is_normed else conv_act)
        if is_normed:
            input = layers.batch_norm(input, conv_act)
            input = layers.dropout(input, rate) if rate else input
    return layers.pool2d(input, pool_size, pool_type, pool_stride)


def sequence_conv_pool(
    input: Any,
    num_filters: int,
    filter_size: int,
    param_attr: Any = None,
    act: str = "sigmoid",
    pool_type: str = "max",
    bias_attr: Any = None,
) -> Any:
    maps = layers.sequence_conv(input, num_filters, filter_size, bias_attr=bias_attr, param_attr=param_attr, act=act)
    return layers.sequence_pool(maps, pool_type)


def glu(input: Any, dim: int = -1) -> Any:
    values, gates = layers.split(input, 2, dim)
    return values * layers.sigmoid(gates)


def scaled_dot_product_attention(
    queries: Any, keys: Any, values: Any, num_heads: int = 1, dropout_rate: float = 0.0
) -> Any:
    """With several heads, each input is first projected by an `fc` of its own."""
    if any(each.ndim != 3 or each.shape[2] % num_heads for each in (queries, keys, values)):
        raise ValueError(f"attention needs [batch, time, features], with features that make {num_heads} heads")

    def heads(x: Any) -> Any:
        projected = layers.fc(x, x.shape[2], 2) if num_heads > 1 else x
        return layers.transpose(layers.reshape(projected, [0, 0, num_heads, x.shape[2] // num_heads]), [0, 2, 1, 3])

    q, k, v = map(heads, (queries, keys, values))
    weights = layers.softmax(layers.matmul(q, k, transpose_y=True, alpha=k.shape[3] ** -0.5))
    mixed = layers.matmul(layers.dropout(weights, dropout_rate), v)
    return layers.reshape(layers.transpose(mixed, [0, 2, 1, 3]), [0, 0, values.shape[2]])
