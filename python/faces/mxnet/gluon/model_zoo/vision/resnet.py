"""Residual networks: He et al.'s of 2015 (version 1), and their form that activates first (version 2)."""

from __future__ import annotations

from mxnet.gluon import nn
from mxnet.gluon._eager import direct
from mxnet.gluon.block import Block, HybridBlock
from mxnet.gluon.model_zoo.model_store import with_weights
from mxnet.gluon.model_zoo.vision._classifier import Classifier, chain, named, relu

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any


def _conv(channels: int, size: int, stride: int = 1, inputs: int = 0, use_bias: bool = False) -> Block:
    return nn.Conv2D(channels, size, stride, size // 2, use_bias=use_bias, in_channels=inputs)


class _UnitV1(HybridBlock):
    def __init__(
        self, channels: int, stride: int, downsample: bool = False, in_channels: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        layers = [
            layer for conv in self._convs(channels, stride, in_channels) for layer in (conv, nn.BatchNorm(), relu())
        ]
        self.body = chain(*layers[:-1])
        self.downsample = chain(_conv(channels, 1, stride, in_channels), nn.BatchNorm()) if downsample else None

    def _convs(self, channels: int, stride: int, inputs: int) -> list[Block]:
        raise NotImplementedError

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return direct(F).Activation(
            self.body(x) + (x if self.downsample is None else self.downsample(x)), act_type="relu"
        )


class BasicBlockV1(_UnitV1):
    """Two 3x3 convolutions beside a shortcut."""

    def _convs(self, channels: int, stride: int, inputs: int) -> list[Block]:
        return [_conv(channels, 3, stride, inputs), _conv(channels, 3, 1, channels)]


class BottleneckV1(_UnitV1):
    """A narrow 3x3 convolution between two 1x1, beside a shortcut."""

    def _convs(self, channels: int, stride: int, inputs: int) -> list[Block]:
        narrow = channels // 4
        return [_conv(narrow, 1, stride, use_bias=True), _conv(narrow, 3, 1, narrow), _conv(channels, 1, use_bias=True)]


class _UnitV2(HybridBlock):
    def __init__(
        self, channels: int, stride: int, downsample: bool = False, in_channels: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        convs = self._convs(channels, stride, in_channels)
        for number, conv in enumerate(convs, 1):
            setattr(self, f"bn{number}", nn.BatchNorm())
            setattr(self, f"conv{number}", conv)
        self._depth = len(convs)
        self.downsample = _conv(channels, 1, stride, in_channels) if downsample else None

    def _convs(self, channels: int, stride: int, inputs: int) -> list[Block]:
        raise NotImplementedError

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        shortcut = x
        for number in range(1, self._depth + 1):
            x = direct(F).Activation(self._children[f"bn{number}"](x), act_type="relu")
            if number == 1 and self.downsample is not None:
                shortcut = self.downsample(x)
            x = self._children[f"conv{number}"](x)
        return x + shortcut


class BasicBlockV2(_UnitV2):
    """BasicBlockV1, with each normalization and activation before its convolution."""

    def _convs(self, channels: int, stride: int, inputs: int) -> list[Block]:
        return [_conv(channels, 3, stride, inputs), _conv(channels, 3, 1, channels)]


class BottleneckV2(_UnitV2):
    """BottleneckV1, with each normalization and activation before its convolution."""

    def _convs(self, channels: int, stride: int, inputs: int) -> list[Block]:
        return [_conv(channels // 4, 1), _conv(channels // 4, 3, stride, channels // 4), _conv(channels, 1)]


class ResNetV1(Classifier):
    """Stages of `layers` units of the class `block`. `channels` is for the stem and then each stage.

    `thumbnail` is for small pictures, which the stem then does not shrink.
    """

    def __init__(
        self,
        block: Any,
        layers: Sequence[int],
        channels: Sequence[int],
        classes: int = 1000,
        thumbnail: bool = False,
        **kwargs: Any,
    ) -> None:
        if len(channels) != len(layers) + 1:
            raise AssertionError(f"{len(layers)} stages and the stem cannot take {len(channels)} widths")
        super().__init__(**kwargs)
        with self.name_scope():
            self.features = chain(*self._around(_stem_and_stages(block, layers, channels, thumbnail)))
            self.output = nn.Dense(classes, in_units=channels[-1])

    def _around(self, stages: Iterator[Block]) -> list[Block]:
        return [*stages, nn.GlobalAvgPool2D()]


class ResNetV2(ResNetV1):
    """ResNetV1 for units of version 2."""

    def _around(self, stages: Iterator[Block]) -> list[Block]:
        return [
            nn.BatchNorm(scale=False, center=False),
            *stages,
            nn.BatchNorm(),
            relu(),
            nn.GlobalAvgPool2D(),
            nn.Flatten(),
        ]


def _stem_and_stages(block: Any, layers: Sequence[int], channels: Sequence[int], thumbnail: bool) -> Iterator[Block]:
    if thumbnail:
        yield _conv(channels[0], 3)
    else:
        yield from (_conv(channels[0], 7, 2), nn.BatchNorm(), relu(), nn.MaxPool2D(3, 2, 1))
    for stage, count in enumerate(layers, 1):
        before, width = channels[stage - 1 : stage + 1]
        units = [(min(stage, 2), width != before, before)] + [(1, False, width)] * (count - 1)
        yield named(f"stage{stage}_", (block(width, *unit[:2], in_channels=unit[2], prefix="") for unit in units))


STAGES = {18: (2, 2, 2, 2), 34: (3, 4, 6, 3), 50: (3, 4, 6, 3), 101: (3, 4, 23, 3), 152: (3, 8, 36, 3)}


def get_resnet(
    version: int, num_layers: int, pretrained: bool = False, ctx: Any = None, root: Any = None, **kwargs: Any
) -> ResNetV1:
    """The ResNet of version 1 or 2 with 18, 34, 50, 101 or 152 layers."""
    if version not in (1, 2) or num_layers not in STAGES:
        raise AssertionError(f"there is no ResNet of version {version} with {num_layers} layers")
    network, basic, bottleneck = (
        (ResNetV1, BasicBlockV1, BottleneckV1) if version == 1 else (ResNetV2, BasicBlockV2, BottleneckV2)
    )
    block, widths = (basic, (64, 64, 128, 256, 512)) if num_layers < 50 else (bottleneck, (64, 256, 512, 1024, 2048))
    return with_weights(
        network(block, STAGES[num_layers], widths, **kwargs), f"resnet{num_layers}_v{version}", pretrained, ctx, root
    )
