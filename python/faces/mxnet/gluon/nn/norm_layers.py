"""Normalization layers. With `scale` they learn a factor `gamma`, and with `center` an offset `beta`."""

from __future__ import annotations

from mxnet._dialects import dtype_name
from mxnet.gluon._eager import direct
from mxnet.gluon.block import HybridBlock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mxnet.gluon.parameter import Parameter

__all__ = ["BatchNorm", "BatchNormReLU", "GroupNorm", "InstanceNorm", "LayerNorm"]


class _Norm(HybridBlock):
    def __init__(self, size: int, center: bool, scale: bool, beta_init: Any, gamma_init: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._center, self._scale = center, scale
        self.gamma = self._vector("gamma", size, gamma_init, scale)
        self.beta = self._vector("beta", size, beta_init, center)

    def _vector(self, name: str, size: int, init: Any, is_trained: bool) -> Parameter:
        # `grad_req` cannot thaw what is not differentiable, so freezing and thawing a network leaves these alone.
        return self.params.get(
            name,
            shape=(size,),
            init=init,
            allow_deferred_init=True,
            grad_req="write" if is_trained else "null",
            differentiable=is_trained,
        )

    def _described(self, **settings: object) -> str:
        return f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in settings.items())})"


class BatchNorm(_Norm):
    """Normalizes each channel: in training by the batch's statistics, and otherwise by their running averages."""

    def __init__(
        self,
        axis: int = 1,
        momentum: float = 0.9,
        epsilon: float = 1e-5,
        center: bool = True,
        scale: bool = True,
        use_global_stats: bool = False,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        running_mean_initializer: Any = "zeros",
        running_variance_initializer: Any = "ones",
        in_channels: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(in_channels, center, scale, beta_initializer, gamma_initializer, **kwargs)
        self._kwargs = dict(
            axis=axis, eps=epsilon, momentum=momentum, fix_gamma=not scale, use_global_stats=use_global_stats
        )
        self.running_mean = self._vector("running_mean", in_channels, running_mean_initializer, False)
        self.running_var = self._vector("running_var", in_channels, running_variance_initializer, False)

    def cast(self, dtype: Any) -> None:
        """The statistics need at least float32."""
        super().cast("float32" if dtype_name(dtype) == "float16" else dtype)

    def hybrid_forward(self, F: Any, x: Any, gamma: Any, beta: Any, running_mean: Any, running_var: Any) -> Any:
        return direct(F).BatchNorm(x, gamma, beta, running_mean, running_var, **self._kwargs)

    def __repr__(self) -> str:
        return self._described(**self._kwargs, in_channels=self.gamma.shape[0] or None)


class BatchNormReLU(BatchNorm):
    """BatchNorm, and then ReLU."""

    def hybrid_forward(self, F: Any, x: Any, *args: Any, **kwargs: Any) -> Any:
        return direct(F).Activation(super().hybrid_forward(F, x, *args, **kwargs), act_type="relu")


class LayerNorm(_Norm):
    """Normalizes each line along `axis`."""

    def __init__(
        self,
        axis: int = -1,
        epsilon: float = 1e-5,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        in_channels: int = 0,
        prefix: str | None = None,
        params: Any = None,
    ) -> None:
        super().__init__(in_channels, center, scale, beta_initializer, gamma_initializer, prefix=prefix, params=params)
        self._axis, self._epsilon = axis, epsilon

    def hybrid_forward(self, F: Any, x: Any, gamma: Any, beta: Any) -> Any:
        return direct(F).LayerNorm(x, gamma, beta, axis=self._axis, eps=self._epsilon)

    def __repr__(self) -> str:
        affine = {"center": self._center, "scale": self._scale}
        return self._described(eps=self._epsilon, axis=self._axis, **affine, in_channels=self.gamma.shape[0])


class InstanceNorm(_Norm):
    """Normalizes each channel of each item. The channels are on `axis`."""

    def __init__(
        self,
        axis: int = 1,
        epsilon: float = 1e-5,
        center: bool = True,
        scale: bool = False,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        in_channels: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(in_channels, center, scale, beta_initializer, gamma_initializer, **kwargs)
        self._axis, self._epsilon = axis, epsilon

    def hybrid_forward(self, F: Any, x: Any, gamma: Any, beta: Any) -> Any:
        F = direct(F)
        if self._axis == 1:
            return F.InstanceNorm(x, gamma, beta, eps=self._epsilon)
        order = list(range(x.ndim))
        order[1], order[self._axis] = order[self._axis], 1
        return F.core.transpose(F.InstanceNorm(F.core.transpose(x, order), gamma, beta, eps=self._epsilon), order)

    def __repr__(self) -> str:
        affine = {"center": self._center, "scale": self._scale}
        return self._described(eps=self._epsilon, axis=self._axis, **affine, in_channels=self.gamma.shape[0])


class GroupNorm(_Norm):
    """Normalizes each of `num_groups` runs of channels in each item. `gamma` and `beta` go by group."""

    def __init__(
        self,
        num_groups: int = 1,
        epsilon: float = 1e-5,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        prefix: str | None = None,
        params: Any = None,
    ) -> None:
        super().__init__(num_groups, center, scale, beta_initializer, gamma_initializer, prefix=prefix, params=params)
        self._num_groups, self._epsilon = num_groups, epsilon

    def hybrid_forward(self, F: Any, x: Any, gamma: Any, beta: Any) -> Any:
        return direct(F).GroupNorm(x, gamma, beta, num_groups=self._num_groups, eps=self._epsilon)

    def __repr__(self) -> str:
        return self._described(eps=self._epsilon, num_groups=self._num_groups, center=self._center, scale=self._scale)
