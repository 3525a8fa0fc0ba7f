"""Layers that branch and join."""

from __future__ import annotations

from _arrays.engine import ops
from _gradbook_unsupported import missing_from
from mxnet.gluon._eager import direct
from mxnet.gluon.block import HybridBlock
from mxnet.gluon.nn import Embedding, HybridSequential, Sequential

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__getattr__ = missing_from("mxnet.gluon.contrib.nn")


class Concurrent(Sequential):
    """Gives its input to each block, and joins their outputs along `axis`."""

    def __init__(self, axis: int = -1, prefix: str | None = None, params: Any = None) -> None:
        super().__init__(prefix, params)
        self.axis = axis

    def forward(self, x: Any) -> Any:
        return ops.concatenate([block(x) for block in self], self.axis)


class HybridConcurrent(HybridSequential):
    """Concurrent, for HybridBlocks."""

    def __init__(self, axis: int = -1, prefix: str | None = None, params: Any = None) -> None:
        super().__init__(prefix, params)
        self.axis = axis

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return direct(F).core.concatenate([block(x) for block in self], self.axis)


class Identity(HybridBlock):
    """Gives its input back."""

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        return x


class SparseEmbedding(Embedding):
    """An Embedding whose weight and gradient are `row_sparse`."""

    def __init__(
        self, input_dim: int, output_dim: int, dtype: Any = "float32", weight_initializer: Any = None, **kwargs: Any
    ) -> None:
        super().__init__(input_dim, output_dim, dtype, weight_initializer, sparse_grad=True, **kwargs)
        self.weight._stype = "row_sparse"
