"""Deformable convolutions, with the plain convolution that finds their offsets."""

from __future__ import annotations

from _arrays.engine import Any
from _gradbook_unsupported import choice, missing_from
from mxnet.gluon.block import HybridBlock
from mxnet.gluon.nn import Activation

__getattr__ = missing_from(__name__)


class DeformableConvolution(HybridBlock):
    """Conv2D whose taps move by offsets that it learns, for each of `num_deformable_group` groups of channels."""

    # For each tap: two offsets, and in the modulated form a mask.
    _numbers = 2

    def __init__(
        self,
        channels: int,
        kernel_size: Any = (1, 1),
        strides: Any = (1, 1),
        padding: Any = (0, 0),
        dilation: Any = (1, 1),
        groups: int = 1,
        num_deformable_group: int = 1,
        layout: str = "NCHW",
        use_bias: bool = True,
        in_channels: int = 0,
        activation: str | None = None,
        weight_initializer: Any = None,
        bias_initializer: Any = "zeros",
        offset_weight_initializer: Any = "zeros",
        offset_bias_initializer: Any = "zeros",
        offset_use_bias: bool = True,
        prefix: str | None = None,
        params: Any = None,
    ) -> None:
        super().__init__(prefix, params)
        given = {"kernel": kernel_size, "stride": strides, "pad": padding, "dilate": dilation}
        window = {key: (size, size) if isinstance(size, int) else tuple(size) for key, size in given.items()}
        self._window = window | {"num_group": groups, "layout": choice("layout", layout, ["NCHW"])}
        self._channels, self._groups, self._offset_groups = channels, groups, num_deformable_group
        self._taps = window["kernel"][0] * window["kernel"][1] * num_deformable_group
        for start, rows, inits, has_bias in [
            (
                "offset",
                self._numbers * self._taps,
                (offset_weight_initializer, offset_bias_initializer),
                offset_use_bias,
            ),
            ("deformable_conv", channels, (weight_initializer, bias_initializer), use_bias),
        ]:
            shapes = {"weight": (rows, in_channels // groups, *window["kernel"])} | (
                {"bias": (rows,)} if has_bias else {}
            )
            for (kind, shape), init in zip(shapes.items(), inits, strict=False):
                name = f"{start}_{kind}"
                setattr(self, name, self.params.get(name, shape=shape, init=init, allow_deferred_init=True))
        with self.name_scope():
            self.act = activation and Activation(activation, prefix=f"{activation}_")

    def _alias(self) -> str:
        return "modulated_" * (self._numbers == 3) + "deformable_conv"

    def infer_shape(self, x: Any, *args: Any) -> None:
        for name in ("offset_weight", "deformable_conv_weight"):
            self._reg_params[name].shape = (0, x.shape[1] // self._groups, 0, 0)

    def hybrid_forward(self, F: Any, x: Any, **weights: Any) -> Any:
        def arguments(start: str, rows: int) -> dict[str, Any]:
            bias = weights.get(f"{start}_bias")
            return {
                "weight": weights[f"{start}_weight"],
                "bias": bias,
                "no_bias": bias is None,
                "num_filter": rows,
                **self._window,
            }

        moves = F.Convolution(x, **arguments("offset", self._numbers * self._taps))
        options = arguments("deformable_conv", self._channels) | {"num_deformable_group": self._offset_groups}
        if self._numbers == 2:
            result = F.contrib.DeformableConvolution(x, moves, **options)
        else:
            offsets, mask = (
                F.slice_axis(moves, axis=1, begin=a * self._taps, end=b * self._taps) for a, b in ((0, 2), (2, 3))
            )
            result = F.contrib.ModulatedDeformableConvolution(x, offsets, F.sigmoid(mask) * 2, **options)
        return self.act(result) if self.act else result


class ModulatedDeformableConvolution(DeformableConvolution):
    """It also learns a factor from 0 to 2 for each tap."""

    _numbers = 3
