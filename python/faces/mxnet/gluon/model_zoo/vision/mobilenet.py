"""MobileNets, which filter each channel alone and then mix the channels. `multiplier` scales their widths."""

from __future__ import annotations

from mxnet.gluon import nn
from mxnet.gluon._eager import direct
from mxnet.gluon.block import Block, HybridBlock
from mxnet.gluon.model_zoo.model_store import with_weights
from mxnet.gluon.model_zoo.vision._classifier import Classifier, chain, named, relu

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any


class RELU6(HybridBlock):
    """ReLU, kept at or below 6."""

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        core = direct(F).core
        return core.minimum(core.relu(x), 6.0)


def _conv(
    channels: int, activation: Callable[[], Block] | None, size: int = 1, stride: int = 1, groups: int = 1
) -> list[Block]:
    layers = [nn.Conv2D(channels, size, stride, size // 2, groups=groups, use_bias=False), nn.BatchNorm()]
    return [*layers, activation()] if activation else [*layers]


class MobileNet(Classifier):
    """The first version."""

    def __init__(self, multiplier: float = 1.0, classes: int = 1000, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        with self.name_scope():
            width = int(32 * multiplier)
            self.features = chain(*_conv(width, relu, 3, 2))
            for channels, count in ((64, 1), (128, 2), (256, 2), (512, 6), (1024, 2)):
                for stride in [1 if channels == 64 else 2] + [1] * (count - 1):
                    self.features.add(*_conv(width, relu, 3, stride, width), *_conv(int(channels * multiplier), relu))
                    width = int(channels * multiplier)
            self.features.add(nn.GlobalAvgPool2D(), nn.Flatten())
            self.output = nn.Dense(classes)


class LinearBottleneck(HybridBlock):
    """Widens by `t`, filters, and narrows with no activation, beside a shortcut if the shape stays."""

    def __init__(self, in_channels: int, channels: int, t: int, stride: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.use_shortcut, wide = stride == 1 and in_channels == channels, in_channels * t
        with self.name_scope():
            self.out = chain(*_conv(wide, RELU6), *_conv(wide, RELU6, 3, stride, wide), *_conv(channels, None))

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return self.out(x) + x if self.use_shortcut else self.out(x)


def _inverted_residuals(multiplier: float) -> Iterator[Block]:
    width = int(32 * multiplier)
    yield from _conv(width, RELU6, 3, 2)
    for channels, count, first_stride in (
        (16, 1, 1),
        (24, 2, 2),
        (32, 3, 2),
        (64, 4, 2),
        (96, 3, 1),
        (160, 3, 2),
        (320, 1, 1),
    ):
        for stride in [first_stride] + [1] * (count - 1):
            yield LinearBottleneck(width, int(channels * multiplier), 1 if channels == 16 else 6, stride)
            width = int(channels * multiplier)
    yield from (*_conv(int(1280 * max(multiplier, 1)), RELU6), nn.GlobalAvgPool2D())


class MobileNetV2(Classifier):
    """The second version, with inverted residuals."""

    def __init__(self, multiplier: float = 1.0, classes: int = 1000, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        with self.name_scope():
            self.features = named("features_", _inverted_residuals(multiplier))
            self.output = named("output_", ())
            with self.output.name_scope():
                self.output.add(nn.Conv2D(classes, 1, use_bias=False, prefix="pred_"), nn.Flatten())


def get_mobilenet(
    multiplier: float, pretrained: bool = False, ctx: Any = None, root: Any = None, **kwargs: Any
) -> MobileNet:
    """A MobileNet. There are weights for the multipliers 0.25, 0.5, 0.75 and 1."""
    return with_weights(MobileNet(multiplier, **kwargs), f"mobilenet{float(multiplier)}", pretrained, ctx, root)


def get_mobilenet_v2(
    multiplier: float, pretrained: bool = False, ctx: Any = None, root: Any = None, **kwargs: Any
) -> MobileNetV2:
    """A MobileNetV2. There are weights for the multipliers 0.25, 0.5, 0.75 and 1."""
    return with_weights(MobileNetV2(multiplier, **kwargs), f"mobilenetv2_{float(multiplier)}", pretrained, ctx, root)
