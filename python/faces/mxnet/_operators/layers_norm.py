"""Normalization operators."""

from __future__ import annotations

from _arrays.engine import ops
from _arrays.errors import BadValue
from _gradbook import is_training
from _gradbook_unsupported import choice
from mxnet._dialects import overwrite
from mxnet._operators.registry import operator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mxnet.numpy import ndarray


def _moments(data: ndarray, axes: Any, eps: float, keepdims: bool) -> tuple[ndarray, ndarray]:
    return ops.mean(data, axes, keepdims), ops.sqrt(ops.variance(data, axes, 0, keepdims) + eps)


@operator("BatchNorm", npx="batch_norm")
def batch_norm(
    data: ndarray,
    gamma: ndarray,
    beta: ndarray,
    moving_mean: ndarray,
    moving_var: ndarray,
    eps: float = 1e-3,
    momentum: float = 0.9,
    fix_gamma: bool = True,
    use_global_stats: bool = False,
    output_mean_var: bool = False,
    axis: int = 1,
    cudnn_off: bool = False,
) -> Any:
    """Normalizes each channel: in training by the batch, which also updates the moving statistics, else by those.

    `fix_gamma` takes gamma as 1. `output_mean_var` adds the mean and the reciprocal of the deviation.
    """
    if fix_gamma:
        gamma = gamma * 0 + 1
    if use_global_stats or not is_training():
        result = ops.batch_norm_inference(data, gamma, beta, moving_mean, moving_var, axis, eps)
        return [result, ops.copy(moving_mean), 1 / ops.sqrt(moving_var + eps)] if output_mean_var else result
    result, mean, variance = ops.batch_norm(data, gamma, beta, moving_mean, moving_var, axis, eps, momentum)
    overwrite(moving_mean, mean)
    overwrite(moving_var, variance)
    if not output_mean_var:
        return result
    mean, deviation = _moments(data, [other for other in range(data.ndim) if other != axis % data.ndim], eps, False)
    return [result, mean, 1 / deviation]


def check_one_device(count: int) -> None:
    if count > 1 and is_training():
        raise NotImplementedError(
            f"SyncBatchNorm: training on {count} devices is not supported by gradbook; use BatchNorm"
        )


@operator("contrib.SyncBatchNorm")
def sync_batch_norm(
    data: ndarray,
    gamma: ndarray,
    beta: ndarray,
    moving_mean: ndarray,
    moving_var: ndarray,
    eps: float = 1e-3,
    momentum: float = 0.9,
    fix_gamma: bool = True,
    use_global_stats: bool = False,
    output_mean_var: bool = False,
    ndev: int = 1,
    key: str = "",
) -> Any:
    """BatchNorm. It trains on one device only, so there are no others for `key` to pair it with."""
    check_one_device(1 if use_global_stats else ndev)
    return batch_norm(
        data, gamma, beta, moving_mean, moving_var, eps, momentum, fix_gamma, use_global_stats, output_mean_var
    )


@operator("LayerNorm", npx="layer_norm")
def layer_norm(
    data: ndarray, gamma: ndarray, beta: ndarray, axis: int = -1, eps: float = 1e-5, output_mean_var: bool = False
) -> Any:
    """Normalizes each line along `axis`. `output_mean_var` adds the means and deviations."""
    result = ops.layer_norm(data, gamma, beta, axis, eps)
    return [result, *_moments(data, axis, eps, True)] if output_mean_var else result


@operator("InstanceNorm")
def instance_norm(data: ndarray, gamma: ndarray, beta: ndarray, eps: float = 1e-3) -> ndarray:
    """Normalizes each channel of each item."""
    return ops.group_norm(data, gamma, beta, gamma.size, eps)


@operator("GroupNorm")
def group_norm(
    data: ndarray, gamma: ndarray, beta: ndarray, num_groups: int = 1, eps: float = 1e-5, output_mean_var: bool = False
) -> Any:
    """Normalizes each group of channels of each item. `output_mean_var` adds the means and deviations."""
    result = ops.group_norm(data, gamma, beta, num_groups, eps)
    if not output_mean_var:
        return result
    return [result, *_moments(data._reshape((data.shape[0], num_groups, -1)), 2, eps, False)]


@operator("L2Normalization")
def l2_normalization(data: ndarray, eps: float = 1e-10, mode: str = "instance") -> ndarray:
    """Divides by the norm of each `instance`, along the `channel` axis, or over the `spatial` axes."""
    axes = {"instance": range(1, data.ndim), "channel": 1, "spatial": range(2, data.ndim)}
    choice("L2Normalization: mode", mode, axes, BadValue)
    return data / ops.sqrt(ops.sum(ops.square(data), axes[mode], True) + eps)


@operator("LRN")
def lrn(data: ndarray, alpha: float = 1e-4, beta: float = 0.75, knorm: float = 2, *, nsize: int) -> ndarray:
    """Local response normalization, over `nsize` neighbouring channels."""
    return ops.local_response_norm(data, nsize, alpha, beta, knorm)
