"""Convolutional layers. A size, stride, padding or dilation is one number, or one for each spatial axis."""

from __future__ import annotations

from mxnet._operators.layers_shapes import kernel_shape
from mxnet.gluon._eager import direct
from mxnet.gluon.block import HybridBlock
from mxnet.gluon.nn.activations import Activation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Conv1D", "Conv1DTranspose", "Conv2D", "Conv2DTranspose", "Conv3D", "Conv3DTranspose", "ReflectionPad2D"]


class _Spatial(HybridBlock):
    """A layer over `_axes`, such as `HW`."""

    _axes: str

    def _per_axis(self, what: str, value: Any) -> tuple[int, ...]:
        values = tuple(value) if isinstance(value, (tuple, list)) else (value,) * len(self._axes)
        if len(values) != len(self._axes):
            raise AssertionError(f"{type(self).__name__}: {what} must be 1 or {len(self._axes)} numbers, not {value!r}")
        return values

    def _layout(self, layout: str | None) -> str:
        first, last = f"NC{self._axes}", f"N{self._axes}C"
        if layout not in (None, first, last):
            raise AssertionError(f"{type(self).__name__}: layout must be {first!r} or {last!r}, not {layout!r}")
        return layout or first


class _Conv(_Spatial):
    _op_name = "Convolution"

    def __init__(
        self,
        channels: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        layout: str | None = None,
        activation: str | None = None,
        use_bias: bool = True,
        weight_initializer: Any = None,
        bias_initializer: Any = "zeros",
        in_channels: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._channels, self._in_channels = channels, in_channels
        self._kwargs: dict[str, Any] = {
            "kernel": self._per_axis("kernel_size", kernel_size),
            "stride": self._per_axis("strides", strides),
            "dilate": self._per_axis("dilation", dilation),
            "pad": self._per_axis("padding", padding),
            "num_filter": channels,
            "num_group": groups,
            "no_bias": not use_bias,
            "layout": self._layout(layout),
        }
        if groups < 1 or channels % groups or max(in_channels, 0) % groups:
            raise ValueError(f"{type(self).__name__}: the channels do not divide into {groups} groups")
        shape = kernel_shape(self._op_name == "Deconvolution", max(in_channels, 0), self._kwargs)
        self.weight = self.params.get("weight", shape=shape, init=weight_initializer, allow_deferred_init=True)
        self.bias = None
        if use_bias:
            self.bias = self.params.get("bias", shape=(channels,), init=bias_initializer, allow_deferred_init=True)
        with self.name_scope():
            self.act = None if activation is None else Activation(activation, prefix=f"{activation}_")

    def _alias(self) -> str:
        return "conv"

    def hybrid_forward(self, F: Any, x: Any, weight: Any, bias: Any = None) -> Any:
        y = getattr(direct(F), self._op_name)(x, weight, bias, **self._kwargs)
        return y if self.act is None else self.act(y)

    def __repr__(self) -> str:
        settings, shape = self._kwargs, self.weight.shape
        parts = [
            f"{shape[1] or None} -> {shape[0]}",
            f"kernel_size={settings['kernel']}",
            f"stride={settings['stride']}",
        ]
        for label, key, usual in (("padding", "pad", 0), ("dilation", "dilate", 1)):
            if set(settings[key]) != {usual}:
                parts.append(f"{label}={settings[key]}")
        parts += [f"groups={settings['num_group']}"] * (settings["num_group"] != 1)
        parts += ["bias=False"] * (self.bias is None) + [repr(self.act)] * (self.act is not None)
        return f"{type(self).__name__}({', '.join(parts)})"


class Conv1D(_Conv):
    """Convolution over (batch, channels, width), with `channels` filters."""

    _axes = "W"


class Conv2D(_Conv):
    """Convolution over (batch, channels, height, width), with `channels` filters."""

    _axes = "HW"


class Conv3D(_Conv):
    """Convolution over (batch, channels, depth, height, width), with `channels` filters."""

    _axes = "DHW"


class _ConvTranspose(_Conv):
    _op_name = "Deconvolution"

    def __init__(
        self,
        channels: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: Any = 0,
        output_padding: Any = 0,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        """The arguments after `output_padding` are those of Conv2D, from `dilation` on."""
        super().__init__(channels, kernel_size, strides, padding, *args, **kwargs)
        self.outpad = self._kwargs["adj"] = self._per_axis("output_padding", output_padding)


class Conv1DTranspose(_ConvTranspose):
    """The transpose of Conv1D. `output_padding` lengthens the result."""

    _axes = "W"


class Conv2DTranspose(_ConvTranspose):
    """The transpose of Conv2D. `output_padding` lengthens the result."""

    _axes = "HW"


class Conv3DTranspose(_ConvTranspose):
    """The transpose of Conv3D. `output_padding` lengthens the result."""

    _axes = "DHW"


class ReflectionPad2D(HybridBlock):
    """Pads images with their mirror image: by one width, or by those before and after each of the four axes."""

    def __init__(self, padding: Any = 0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._padding = (0, 0, 0, 0, *[padding] * 4) if isinstance(padding, int) else tuple(padding)
        if len(self._padding) != 8:
            raise AssertionError(f"ReflectionPad2D: padding must be 1 or 8 numbers, not {padding!r}")

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return direct(F).core.extend(x, self._padding, "reflect")
