"""MXNet's `gluon.utils`: splitting a batch over contexts, clipping gradients, and downloads."""

from __future__ import annotations

from _arrays.engine import ops
from _gradbook_unsupported import missing_from
from mxnet._dialects import as_array, current_dialect, overwrite
from mxnet.gluon._downloads import check_sha1, download
from mxnet.gluon._scopes import HookHandle
from mxnet.gluon.parameter import is_known as shape_is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from mxnet.context import Context
    from mxnet.ndarray import NDArray

__all__ = ["HookHandle", "check_sha1", "clip_global_norm", "download", "shape_is_known", "split_and_load", "split_data"]
__getattr__ = missing_from("mxnet.gluon.utils")


def split_data(data: NDArray, num_slice: int, batch_axis: int = 0, even_split: bool = True) -> list[NDArray]:
    """`num_slice` runs along `batch_axis`. Without `even_split`, the first ones may be longer by one."""
    each, spare = divmod(data.shape[batch_axis], num_slice)
    if even_split and spare:
        raise ValueError(
            f"axis {batch_axis} of shape {data.shape} does not divide into {num_slice} slices; "
            "change the batch size, or pass even_split=False"
        )
    starts = [part * each + min(part, spare) for part in range(num_slice + 1)]
    before = (slice(None),) * (batch_axis % data.ndim)
    return [ops.copy(data[*before, starts[part] : starts[part + 1]]) for part in range(num_slice)]


def split_and_load(
    data: Any, ctx_list: Sequence[Context], batch_axis: int = 0, even_split: bool = True
) -> list[NDArray]:
    """One slice of the batch on each context."""
    if getattr(data, "_device", -1) < 0:
        data = as_array(data, current_dialect(), "float32", ctx_list[0])
    parts = [data] if len(ctx_list) == 1 else split_data(data, len(ctx_list), batch_axis, even_split)
    return [part.as_in_context(ctx) for part, ctx in zip(parts, ctx_list, strict=True)]


def clip_global_norm(arrays: Sequence[NDArray], max_norm: float, check_isfinite: bool = True) -> Any:
    """Scale the arrays in place so that their joint norm is at most `max_norm`, and return the norm that they had.

    It is a number with `check_isfinite`, which warns if it is not finite, and otherwise an array, which needs no wait.
    """
    if not arrays:
        raise AssertionError("clip_global_norm needs at least one array")
    wide = "float64" if any(array._dtype_name == "float64" for array in arrays) else "float32"
    squares = [ops.to_device(ops.sum(ops.square(ops.cast(array, wide)), None, False), arrays[0]) for array in arrays]
    norm = ops.sqrt(sum(squares[1:], squares[0]))
    scale = ops.minimum(max_norm / (norm + 1e-8), 1.0)
    for array in arrays:
        overwrite(array, array * ops.cast(ops.to_device(scale, array), array.dtype))
    if not check_isfinite:
        return norm
    value = float(norm)
    if not value < float("inf"):
        import warnings

        warnings.warn("the gradients hold nan or inf, so clipping them is meaningless", stacklevel=2)
    return value
