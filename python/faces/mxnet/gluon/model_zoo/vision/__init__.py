"""Image classifiers. Each function, such as `resnet18_v2`, takes `pretrained`, `ctx`, `root` and `classes`."""

from __future__ import annotations

from functools import partial

from _gradbook_unsupported import missing
from mxnet.gluon.model_zoo.vision.branching import (
    DENSENETS,
    DenseNet,
    Inception3,
    SqueezeNet,
    get_densenet,
    get_squeezenet,
    inception_v3,
)
from mxnet.gluon.model_zoo.vision.mobilenet import MobileNet, MobileNetV2, get_mobilenet, get_mobilenet_v2
from mxnet.gluon.model_zoo.vision.plain import VGG, VGG_STAGES, AlexNet, alexnet, get_vgg
from mxnet.gluon.model_zoo.vision.resnet import (
    STAGES,
    BasicBlockV1,
    BasicBlockV2,
    BottleneckV1,
    BottleneckV2,
    ResNetV1,
    ResNetV2,
    get_resnet,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_MULTIPLIERS = (0.25, 0.5, 0.75, 1.0)
_MODELS: dict[str, Callable[..., Any]] = {
    "alexnet": alexnet,
    "inceptionv3": inception_v3,
    **{f"resnet{depth}_v{version}": partial(get_resnet, version, depth) for version in (1, 2) for depth in STAGES},
    **{f"vgg{depth}": partial(get_vgg, depth) for depth in VGG_STAGES},
    **{f"vgg{depth}_bn": partial(get_vgg, depth, batch_norm=True) for depth in VGG_STAGES},
    **{f"densenet{depth}": partial(get_densenet, depth) for depth in DENSENETS},
    **{f"squeezenet{version}": partial(get_squeezenet, version) for version in ("1.0", "1.1")},
    **{f"mobilenet{multiplier}": partial(get_mobilenet, multiplier) for multiplier in _MULTIPLIERS},
    **{f"mobilenetv2_{multiplier}": partial(get_mobilenet_v2, multiplier) for multiplier in _MULTIPLIERS},
}
_FUNCTIONS = {
    name.replace(".", "_").replace("netv", "net_v").replace("nv3", "n_v3"): make for name, make in _MODELS.items()
}
globals().update(_FUNCTIONS)

__all__ = [
    "VGG", "AlexNet", "BasicBlockV1", "BasicBlockV2", "BottleneckV1", "BottleneckV2", "DenseNet", "Inception3",
    "MobileNet", "MobileNetV2", "ResNetV1", "ResNetV2", "SqueezeNet", "get_mobilenet", "get_mobilenet_v2", "get_model",
    "get_resnet", "get_vgg", *_FUNCTIONS,
]  # fmt: skip


def get_model(name: str, **kwargs: Any) -> Any:
    """The model of that name, such as `resnet18_v2` or `mobilenet0.5`."""
    if name.lower() not in _MODELS:
        raise ValueError(f"there is no model {name!r}; choose from {', '.join(sorted(_MODELS))}")
    return _MODELS[name.lower()](**kwargs)


def __getattr__(name: str) -> Any:
    raise missing(__name__, name)
