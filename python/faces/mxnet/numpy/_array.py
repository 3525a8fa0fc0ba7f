"""`mxnet.np.ndarray`."""

from __future__ import annotations

import _gradbook
from _arrays import ordering, printing
from _arrays.dtypes import DTYPES
from _arrays.engine import ND, NP, Any
from _arrays.methods import Methods

from ..ndarray.ndarray import NDArray
from . import _differences


class ndarray(Methods, NDArray):  # type: ignore[misc]
    """An array on a device, with NumPy's methods."""

    __slots__ = ()
    __module__ = "mxnet.numpy"
    __hash__ = object.__hash__  # type: ignore[assignment]
    __deepcopy__ = NDArray.__deepcopy__
    take = _differences.take  # type: ignore[assignment]

    def sort(self, axis: int = -1, kind: str | None = None, order: None = None) -> Any:
        """Unlike NumPy's, it gives a sorted copy."""
        return ordering.sort(self, axis, kind, order)

    def reshape_view(self, *shape: Any) -> Any:
        return self._alias(ND, True).reshape(*shape)._alias(NP, True)

    def __repr__(self) -> str:
        extras = [f"shape={self.shape}"] * (self.size == 0 and self.shape != (0,))
        extras += [f"dtype={self.dtype}"] * (
            self._dtype_name not in ("float32", "bool") or self.size == 0 and self.dtype == bool
        )
        return printing.representation(self, extras + [f"ctx={self.ctx}"] * (self.ctx.device_type != "cpu"))

    def __str__(self) -> str:
        return printing.array_str(self) + (f" @{self.ctx}" if self.ndim and self.ctx.device_type != "cpu" else "")


_gradbook.register_dialect(NP, ndarray, DTYPES)
