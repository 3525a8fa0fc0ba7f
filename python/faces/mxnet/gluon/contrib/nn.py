"""Further layers."""

from __future__ import annotations

from _arrays.engine import ops
from _gradbook_unsupported import missing_from
from mxnet._operators.layers_norm import check_one_device
from mxnet.gluon._eager import direct
from mxnet.gluon._nests import is_symbol
from mxnet.gluon.block import HybridBlock
from mxnet.gluon.nn import BatchNorm, Embedding, HybridSequential, Sequential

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


class SyncBatchNorm(BatchNorm):
    """BatchNorm. In training, `num_devices` must be 1, since statistics are not shared between contexts."""

    def __init__(self, in_channels: int = 0, num_devices: int | None = None, *args: Any, **kwargs: Any) -> None:
        kwargs["in_channels"] = in_channels
        super().__init__(1, *args, **kwargs)
        self._num_devices = num_devices

    def hybrid_forward(self, F: Any, x: Any, *args: Any, **kwargs: Any) -> Any:
        if not (is_symbol(x) or self._kwargs["use_global_stats"]):
            check_one_device(self._num_devices or len(self.gamma._ctx_list))
        return super().hybrid_forward(F, x, *args, **kwargs)


class _PixelShuffle(HybridBlock):
    """Moves groups of channels into the spatial axes, each of which grows by its `factor`."""

    _axes: int

    def __init__(self, factor: Any) -> None:
        super().__init__()
        self._factors = tuple(map(int, factor)) if isinstance(factor, (tuple, list)) else (int(factor),) * self._axes
        if len(self._factors) != self._axes:
            raise AssertionError(f"{type(self).__name__} needs one factor or {self._axes}, not {factor}")

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        count, is_numpy, x = self._axes, type(x) is not type(x.as_nd_ndarray()), x.as_nd_ndarray()
        # The last factor varies fastest among the channels, so it is split off first.
        for factor in reversed(self._factors):
            x = F.reshape(x, shape=(0, -4, -1, factor, -2))
        order = [axis for at in range(2, 2 + count) for axis in (at + count, at)]
        x = F.reshape(F.transpose(x, axes=(0, 1, *order)), shape=(0, 0, *[-3] * count))
        return x.as_np_ndarray() if is_numpy else x

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._factors if self._axes > 1 else self._factors[0]})"


class PixelShuffle1D(_PixelShuffle):
    _axes = 1


class PixelShuffle2D(_PixelShuffle):
    _axes = 2


class PixelShuffle3D(_PixelShuffle):
    _axes = 3
