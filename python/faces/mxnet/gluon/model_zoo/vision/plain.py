"""The networks with no branches: AlexNet and VGG."""

from __future__ import annotations

from mxnet.gluon import nn
from mxnet.gluon.model_zoo.model_store import with_weights
from mxnet.gluon.model_zoo.vision._classifier import Classifier, chain, relu
from mxnet.initializer import Xavier

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


def _head(init: str | None) -> list[nn.Block]:
    return [layer for _ in range(2) for layer in (nn.Dense(4096, "relu", weight_initializer=init), nn.Dropout(0.5))]


class AlexNet(Classifier):
    """Krizhevsky's network, in its form for one GPU."""

    def __init__(self, classes: int = 1000, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        with self.name_scope():
            self.features = chain()
            for stage in ([(64, 11, 4, 2)], [(192, 5, 1, 2)], [(384, 3, 1, 1), (256, 3, 1, 1), (256, 3, 1, 1)]):
                self.features.add(*(nn.Conv2D(*conv, activation="relu") for conv in stage), nn.MaxPool2D(3, 2))
            self.features.add(nn.Flatten(), *_head(None))
            self.output = nn.Dense(classes)


def alexnet(pretrained: bool = False, ctx: Any = None, root: Any = None, **kwargs: Any) -> AlexNet:
    """AlexNet."""
    return with_weights(AlexNet(**kwargs), "alexnet", pretrained, ctx, root)


class VGG(Classifier):
    """Stages of `layers` 3x3 convolutions with `filters` channels, each ending in a pooling."""

    def __init__(
        self,
        layers: Sequence[int],
        filters: Sequence[int],
        classes: int = 1000,
        batch_norm: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        with self.name_scope():
            self.features = chain()
            for count, channels in zip(layers, filters, strict=True):
                for _ in range(count):
                    self.features.add(
                        nn.Conv2D(channels, 3, padding=1, weight_initializer=Xavier("gaussian", "out", 2))
                    )
                    self.features.add(*([nn.BatchNorm()] if batch_norm else []), relu())
                self.features.add(nn.MaxPool2D())
            self.features.add(*_head("normal"))
            self.output = nn.Dense(classes, weight_initializer="normal")


VGG_STAGES = {11: (1, 1, 2, 2, 2), 13: (2, 2, 2, 2, 2), 16: (2, 2, 3, 3, 3), 19: (2, 2, 4, 4, 4)}


def get_vgg(num_layers: int, pretrained: bool = False, ctx: Any = None, root: Any = None, **kwargs: Any) -> VGG:
    """The VGG with 11, 13, 16 or 19 layers."""
    name = f"vgg{num_layers}{'_bn' if kwargs.get('batch_norm') else ''}"
    return with_weights(VGG(VGG_STAGES[num_layers], (64, 128, 256, 512, 512), **kwargs), name, pretrained, ctx, root)
