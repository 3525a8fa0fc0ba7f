"""The outline that the zoo's networks share.

Trained weights are found by their layers' paths and names, so the nesting and the prefixes in this package are fixed.
"""

from __future__ import annotations

from mxnet.gluon import nn
from mxnet.gluon.block import Block, HybridBlock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


class Classifier(HybridBlock):
    """`features`, and then `output`, which gives a score for each class."""

    features: Any
    output: Any

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return self.output(self.features(x))


def chain(*layers: Block) -> nn.HybridSequential:
    """Layers in order, which keep their names."""
    return named("", layers)


def named(prefix: str, layers: Iterable[Block], kind: Any = nn.HybridSequential) -> Any:
    """A container for the layers. A generator makes them inside its name scope."""
    container = kind(prefix=prefix)
    with container.name_scope():
        container.add(*layers)
    return container


def relu() -> Block:
    return nn.Activation("relu")
