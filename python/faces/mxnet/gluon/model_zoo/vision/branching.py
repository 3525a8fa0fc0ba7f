"""The networks that join branches along the channels: SqueezeNet, DenseNet and Inception."""

from __future__ import annotations

from functools import partial

from mxnet.gluon import nn
from mxnet.gluon.block import Block
from mxnet.gluon.contrib.nn import HybridConcurrent, Identity
from mxnet.gluon.model_zoo.model_store import with_weights
from mxnet.gluon.model_zoo.vision._classifier import Classifier, chain, named, relu

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any


def _branches(branches: Iterable[Block], prefix: str = "") -> Block:
    return named(prefix, branches, partial(HybridConcurrent, 1))


def _fire(narrow: int) -> Block:
    def conv(channels: int, size: int) -> Block:
        return chain(nn.Conv2D(channels, size, padding=size // 2), relu())

    return chain(conv(narrow, 1), _branches([conv(4 * narrow, 1), conv(4 * narrow, 3)]))


class SqueezeNet(Classifier):
    """Version "1.0", or the lighter "1.1"."""

    def __init__(self, version: str, classes: int = 1000, **kwargs: Any) -> None:
        plans = {
            "1.0": ((96, 7), ([16, 16, 32], [32, 48, 48, 64], [64])),
            "1.1": ((64, 3), ([16, 16], [32, 32], [48, 48, 64, 64])),
        }
        if version not in plans:
            raise AssertionError(f"SqueezeNet's version must be '1.0' or '1.1', not {version!r}")
        super().__init__(**kwargs)
        stem, stages = plans[version]
        with self.name_scope():
            self.features = chain(nn.Conv2D(*stem, 2), relu())
            for stage in stages:
                self.features.add(nn.MaxPool2D(3, 2, ceil_mode=True), *map(_fire, stage))
            self.features.add(nn.Dropout(0.5))
            self.output = chain(nn.Conv2D(classes, 1), relu(), nn.AvgPool2D(13), nn.Flatten())


def get_squeezenet(
    version: str, pretrained: bool = False, ctx: Any = None, root: Any = None, **kwargs: Any
) -> SqueezeNet:
    """A SqueezeNet."""
    return with_weights(SqueezeNet(version, **kwargs), f"squeezenet{version}", pretrained, ctx, root)


def _activated_conv(channels: int, size: int) -> list[Block]:
    return [nn.BatchNorm(), relu(), nn.Conv2D(channels, size, padding=size // 2, use_bias=False)]


class DenseNet(Classifier):
    """Stages of `block_config` layers, each of which adds `growth_rate` channels to all those before."""

    def __init__(
        self,
        num_init_features: int,
        growth_rate: int,
        block_config: Sequence[int],
        bn_size: int = 4,
        dropout: float = 0,
        classes: int = 1000,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)

        def layer() -> Block:
            convs = [*_activated_conv(bn_size * growth_rate, 1), *_activated_conv(growth_rate, 3)]
            return _branches([Identity(), chain(*convs, *([nn.Dropout(dropout)] if dropout else []))])

        with self.name_scope():
            width = num_init_features
            self.features = chain(
                nn.Conv2D(width, 7, 2, 3, use_bias=False), nn.BatchNorm(), relu(), nn.MaxPool2D(3, 2, 1)
            )
            for stage, count in enumerate(block_config, 1):
                self.features.add(named(f"stage{stage}_", (layer() for _ in range(count))))
                width = (width + count * growth_rate) // 2
                if stage < len(block_config):
                    self.features.add(chain(*_activated_conv(width, 1), nn.AvgPool2D(2)))
            self.features.add(nn.BatchNorm(), relu(), nn.AvgPool2D(7), nn.Flatten())
            self.output = nn.Dense(classes)


DENSENETS = {
    121: (64, 32, (6, 12, 24, 16)),
    161: (96, 48, (6, 12, 36, 24)),
    169: (64, 32, (6, 12, 32, 32)),
    201: (64, 32, (6, 12, 48, 32)),
}


def get_densenet(
    num_layers: int, pretrained: bool = False, ctx: Any = None, root: Any = None, **kwargs: Any
) -> DenseNet:
    """The DenseNet with 121, 161, 169 or 201 layers."""
    return with_weights(DenseNet(*DENSENETS[num_layers], **kwargs), f"densenet{num_layers}", pretrained, ctx, root)


def _inception_layer(step: Any) -> Block:
    """A pooling by name, or a normalized convolution from Conv2D's first arguments."""
    if isinstance(step, str):
        return nn.MaxPool2D(3, 2) if step == "max" else nn.AvgPool2D(3, 1, 1)
    return chain(partial(nn.Conv2D, use_bias=False)(*step), nn.BatchNorm(epsilon=0.001), relu())


def _path(steps: Any) -> Block:
    return chain(*map(_inception_layer, steps))


def _across(channels: int, size: int) -> tuple[Any, ...]:
    return channels, (1, size), 1, (0, size // 2)


def _down(channels: int, size: int) -> tuple[Any, ...]:
    return channels, (size, 1), 1, (size // 2, 0)


def _inception_modules() -> Iterable[Block]:
    wide = (96, 3, 1, 1)
    for number, pooled in enumerate((32, 64, 64), 1):
        paths: Any = [(64, 1)], [(48, 1), (64, 5, 1, 2)], [(64, 1), wide, wide], ["average", (pooled, 1)]
        yield _branches(map(_path, paths), f"A{number}_")
    yield _branches(map(_path, ([(384, 3, 2)], [(64, 1), wide, (96, 3, 2)], ["max"])), "B_")
    for number, width in enumerate((128, 160, 160, 192), 1):
        short = [(width, 1), _across(width, 7), _down(192, 7)]
        long = [(width, 1), _down(width, 7), _across(width, 7), _down(width, 7), _across(192, 7)]
        yield _branches(map(_path, ([(192, 1)], short, long, ["average", (192, 1)])), f"C{number}_")
    paths = [(192, 1), (320, 3, 2)], [(192, 1), _across(192, 7), _down(192, 7), (192, 3, 2)], ["max"]
    yield _branches(map(_path, paths), "D_")

    def forks() -> Iterable[Block]:
        yield _path([(320, 1)])
        for start in ([(384, 1)], [(448, 1), (384, 3, 1, 1)]):
            yield chain(_path(start), _branches(map(_path, ([_across(384, 3)], [_down(384, 3)]))))
        yield _path(["average", (192, 1)])

    yield from (_branches(forks(), f"E{number}_") for number in (1, 2))


class Inception3(Classifier):
    """The third Inception network, for pictures of 299 by 299."""

    def __init__(self, classes: int = 1000, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        with self.name_scope():
            stem = map(_inception_layer, [(32, 3, 2), (32, 3), (64, 3, 1, 1), "max", (80, 1), (192, 3), "max"])
            self.features = chain(*stem, *_inception_modules(), nn.AvgPool2D(8), nn.Dropout(0.5))
            self.output = nn.Dense(classes)


def inception_v3(pretrained: bool = False, ctx: Any = None, root: Any = None, **kwargs: Any) -> Inception3:
    """Inception3."""
    return with_weights(Inception3(**kwargs), "inceptionv3", pretrained, ctx, root)
