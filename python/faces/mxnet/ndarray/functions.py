"""The functions of `nd` that take numbers, lists and NumPy arrays too."""

from __future__ import annotations

import _gradbook
from _arrays import binning
from _arrays.creation import Creator
from _arrays.engine import ND, NP, NUMPY, Any, into, ops
from _gradbook import Array
from _gradbook_unsupported import choice

from ..util import is_np_shape

ARITHMETIC = {
    **{name: name for name in "add subtract multiply divide power maximum minimum equal not_equal greater".split()},
    **{name: name for name in "greater_equal logical_and logical_or logical_xor".split()},
    **{"true_divide": "divide", "modulo": "remainder", "lesser": "less", "lesser_equal": "less_equal"},
}

__all__ = [*ARITHMETIC, *"array concatenate empty from_numpy full histogram ones onehot_encode waitall zeros".split()]

create = Creator(NP)


class Arithmetic(_gradbook.Elementwise):
    __slots__ = ()

    def _general(self, *operands: Any, **named: Any) -> Any:
        if named and named.keys() <= {"lhs", "rhs", "base", "exp"}:
            return self(*operands, *(value for _, value in sorted(named.items())))
        sparse = next((each for each in operands if hasattr(each, "_arithmetic")), None)
        result = sparse._arithmetic(self.__name__, *operands) if sparse is not None and not named else NotImplemented
        if result is not NotImplemented:
            return result
        given = ", ".join([*(type(each).__name__ for each in operands), *named])
        raise TypeError(f"{self.__name__}: needs two NDArrays or numbers, not {given}")


globals().update({name: Arithmetic(core_name, ND, False) for name, core_name in ARITHMETIC.items()})


def classic(a: Any) -> Any:
    """Only with NumPy's shapes may an NDArray have no axes."""
    return (a if a.ndim or is_np_shape() else a._reshape(1))._alias(ND, True)


def array(source_array: Any, ctx: Any = None, dtype: Any = None) -> Any:
    """An NDArray of the given elements. It is float32, unless the source is an NDArray."""
    if getattr(source_array, "stype", "default") != "default" or hasattr(source_array, "tocsr"):
        from . import sparse

        return sparse.array(source_array, ctx, dtype)
    if isinstance(source_array, Array) and source_array._dialect != NUMPY:
        source_array = source_array._alias(NP, False)
    elif dtype is None:
        dtype = "float32"
    return create.array(source_array, dtype, ctx)._alias(ND, True)


def from_numpy(ndarray: Any, zero_copy: bool = True) -> Any:
    """A copy with the same dtype. As in MXNet, `zero_copy` makes the source read-only."""
    if zero_copy:
        ndarray.flags.writeable = False
    return array(ndarray, dtype=ndarray.dtype)


def full(shape: Any, val: float, ctx: Any = None, dtype: Any = None, out: Any = None) -> Any:
    return into(out, classic(ops.full(shape, val, dtype or "float32", ctx, dialect=NP)))


def zeros(shape: Any, ctx: Any = None, dtype: Any = None, stype: str | None = None, out: Any = None) -> Any:
    if stype not in (None, "default"):
        from . import sparse

        return sparse.zeros(stype, shape, ctx, dtype) if out is None else full(shape, 0, ctx, dtype, out)
    return full(shape, 0, ctx, dtype, out)


def ones(shape: Any, ctx: Any = None, dtype: Any = None, out: Any = None) -> Any:
    return full(shape, 1, ctx, dtype, out)


empty = zeros


def concatenate(arrays: list[Any], axis: int = 0, always_copy: bool = True) -> Any:
    return (
        arrays[0] if len(arrays) == 1 and not always_copy else ops.concatenate([each._dense() for each in arrays], axis)
    )


def onehot_encode(indices: Any, out: Any) -> Any:
    return ops.one_hot(indices, out.shape[1], 1, 0, out.dtype, out=out)


def histogram(a: Any, bins: Any = 10, range: Any = None) -> list[Any]:
    edges = bins.as_np_ndarray() if isinstance(bins, Array) and choice("range", range, [None]) is None else bins
    return [classic(each) for each in binning.histogram(a._dense().as_np_ndarray(), edges, range)]


def waitall() -> None:
    """Wait until all work has finished."""
    _gradbook.wait_all()
