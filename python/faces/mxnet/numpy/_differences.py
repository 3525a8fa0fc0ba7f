"""The functions whose parameters or results in `mxnet.np` are not NumPy's."""

from __future__ import annotations

from _arrays import arithmetic, assembly, binning, indexing, layout, polynomials, reductions, statistics
from _arrays.engine import NP, Any, coerce, into, ops
from _gradbook import Array

IN_FLOAT64 = (
    *(statistics.corrcoef, statistics.cov, statistics.nanpercentile, statistics.nanquantile, arithmetic.interp),
    *(binning.histogram2d, binning.histogramdd, polynomials.polyfit, polynomials.polyint, polynomials.vander),
)

__all__ = "bincount count_nonzero genfromtxt meshgrid reshape take unravel_index".split()
__all__ += [function.__name__ for function in IN_FLOAT64]


def in_float64(function: Any) -> Any:
    """MXNet leaves these functions to NumPy, which computes them in float64."""

    def widened(*args: Any, **kwargs: Any) -> Any:
        wide = (
            ops.cast(each, "float64") if isinstance(each, Array) and each.dtype.kind == "f" else each for each in args
        )
        return function(*wide, **kwargs)

    widened.__name__, widened.__wrapped__ = function.__name__, function  # type: ignore[attr-defined]
    return widened


globals().update({function.__name__: in_float64(function) for function in IN_FLOAT64})


def bincount(x: Any, weights: Any = None, minlength: int = 0) -> Any:
    counts = binning.bincount(x, weights, minlength)
    return ops.cast(counts, "int32") if weights is None else counts


def count_nonzero(a: Any, axis: Any = None) -> Any:
    return int(reductions.count_nonzero(a)) if axis is None else reductions.count_nonzero(a, axis)


def unravel_index(indices: Any, shape: Any, order: str = "C") -> tuple[Any, ...]:
    return tuple(ops.cast(each, coerce(indices).dtype) for each in indexing.unravel_index(indices, shape, order))


def take(a: Any, indices: Any, axis: int | None = None, mode: str = "raise", out: Any = None) -> Any:
    return indexing.take(a, indices, axis, out, mode)


def reshape(a: Any, newshape: Any, order: str = "C", out: Any = None) -> Any:
    return into(out, layout.reshape(a, newshape, order))


def meshgrid(*xi: Any, **options: Any) -> list[Any]:
    return list(assembly.meshgrid(*xi, **options))


def genfromtxt(*args: Any, ctx: Any = None, **kwargs: Any) -> Any:
    from numpy._text_files import genfromtxt

    return ops.copy(genfromtxt(*args, **kwargs)._converted(NP, None, ctx))
