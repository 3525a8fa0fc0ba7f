"""Pooling layers. The strides default to the window's size, and `ceil_mode` keeps a last, partial window."""

from __future__ import annotations

from mxnet.gluon._eager import direct
from mxnet.gluon.nn.conv_layers import _Spatial

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "AvgPool1D", "AvgPool2D", "AvgPool3D", "GlobalAvgPool1D", "GlobalAvgPool2D", "GlobalAvgPool3D",
    "GlobalMaxPool1D", "GlobalMaxPool2D", "GlobalMaxPool3D", "MaxPool1D", "MaxPool2D", "MaxPool3D",
]  # fmt: skip


class _Pooling(_Spatial):
    _kind: str
    _is_global = False

    def __init__(
        self,
        pool_size: Any = 2,
        strides: Any = None,
        padding: Any = 0,
        layout: str | None = None,
        ceil_mode: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._kwargs: dict[str, Any] = {
            "kernel": self._per_axis("pool_size", pool_size),
            "stride": self._per_axis("strides", pool_size if strides is None else strides),
            "pad": self._per_axis("padding", padding),
            "global_pool": self._is_global,
            "pool_type": self._kind,
            "layout": self._layout(layout),
            "pooling_convention": "full" if ceil_mode else "valid",
        }

    def _alias(self) -> str:
        return "pool"

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return direct(F).Pooling(x, **self._kwargs)

    def __repr__(self) -> str:
        window = "size={kernel}, stride={stride}, padding={pad}".format(**self._kwargs)
        kind = "global_pool={global_pool}, pool_type={pool_type}, layout={layout}".format(**self._kwargs)
        return f"{type(self).__name__}({window}, ceil_mode={self._kwargs['pooling_convention'] == 'full'}, {kind})"


class MaxPool1D(_Pooling):
    """The greatest value of each window of (batch, channels, width)."""

    _kind, _axes = "max", "W"


class MaxPool2D(_Pooling):
    """The greatest value of each window of (batch, channels, height, width)."""

    _kind, _axes = "max", "HW"


class MaxPool3D(_Pooling):
    """The greatest value of each window of (batch, channels, depth, height, width)."""

    _kind, _axes = "max", "DHW"

    def __init__(
        self,
        pool_size: Any = 2,
        strides: Any = None,
        padding: Any = 0,
        ceil_mode: bool = False,
        layout: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(pool_size, strides, padding, layout, ceil_mode, **kwargs)


class _AvgPool(_Pooling):
    _kind = "avg"

    def __init__(
        self,
        pool_size: Any = 2,
        strides: Any = None,
        padding: Any = 0,
        ceil_mode: bool = False,
        layout: str | None = None,
        count_include_pad: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(pool_size, strides, padding, layout, ceil_mode, **kwargs)
        self._kwargs["count_include_pad"] = count_include_pad


class AvgPool1D(_AvgPool):
    """The average of each window of (batch, channels, width)."""

    _axes = "W"

    def __init__(
        self,
        pool_size: Any = 2,
        strides: Any = None,
        padding: Any = 0,
        layout: str | None = None,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(pool_size, strides, padding, ceil_mode, layout, count_include_pad, **kwargs)


class AvgPool2D(_AvgPool):
    """The average of each window of (batch, channels, height, width)."""

    _axes = "HW"


class AvgPool3D(_AvgPool):
    """The average of each window of (batch, channels, depth, height, width)."""

    _axes = "DHW"


class _GlobalPool(_Pooling):
    _is_global = True

    def __init__(self, layout: str | None = None, **kwargs: Any) -> None:
        super().__init__(1, None, 0, layout, True, **kwargs)


class GlobalMaxPool1D(_GlobalPool):
    """Each channel's greatest value, as (batch, channels, 1)."""

    _kind, _axes = "max", "W"


class GlobalMaxPool2D(_GlobalPool):
    """Each channel's greatest value, as (batch, channels, 1, 1)."""

    _kind, _axes = "max", "HW"


class GlobalMaxPool3D(_GlobalPool):
    """Each channel's greatest value, as (batch, channels, 1, 1, 1)."""

    _kind, _axes = "max", "DHW"


class GlobalAvgPool1D(_GlobalPool):
    """Each channel's average, as (batch, channels, 1)."""

    _kind, _axes = "avg", "W"


class GlobalAvgPool2D(_GlobalPool):
    """Each channel's average, as (batch, channels, 1, 1)."""

    _kind, _axes = "avg", "HW"


class GlobalAvgPool3D(_GlobalPool):
    """Each channel's average, as (batch, channels, 1, 1, 1)."""

    _kind, _axes = "avg", "DHW"
