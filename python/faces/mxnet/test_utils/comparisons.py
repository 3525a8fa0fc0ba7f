"""Comparisons of arrays of any kind, with default tolerances that follow the dtype."""

from __future__ import annotations

import numpy as np
from _arrays.engine import Any, as_tuple

__all__ = """
    almost_equal assert_allclose assert_almost_equal assert_almost_equal_ignore_nan assert_almost_equal_with_err
    collapse_sum_like compare_ndarray_tuple default_atols default_numeric_eps default_rtols effective_dtype get_atol
    get_etol get_rtol get_tolerance get_tols mean_check np_reduce same same_array var_check
""".split()


def _by_dtype(
    half: float, single: float, double: float, others: str = "bool int8 uint8 int32 int64"
) -> dict[Any, float]:
    floats = {"float16": half, "float32": single, "float64": double}
    return {np.dtype(name): value for name, value in (floats | dict.fromkeys(others.split(), 0)).items()}


def default_rtols() -> dict[Any, float]:
    return _by_dtype(1e-2, 1e-4, 1e-5)


def default_atols() -> dict[Any, float]:
    return _by_dtype(1e-1, 1e-3, 1e-20)


def default_numeric_eps() -> dict[Any, float]:
    return _by_dtype(2**-6, 2**-9, 2**-14, "")


def effective_dtype(dat: Any) -> Any:
    return np.dtype(dat.dtype)


def get_tolerance(dat: Any, tol: Any, default_tol: dict[Any, float]) -> float:
    """`tol` may be a number, None, or a dictionary by dtype."""
    if tol is not None and not isinstance(tol, dict):
        return tol
    return (tol or {}).get(effective_dtype(dat), default_tol.get(effective_dtype(dat), 0))


def get_tols(x: Any, y: Any, rtol: Any, atol: Any) -> tuple[float, ...]:
    """The looser of the two arrays' tolerances."""
    arrays = [each if hasattr(each, "dtype") else np.array(each) for each in (x, y)]
    pairs = (rtol, default_rtols()), (atol, default_atols())
    return tuple(max(get_tolerance(each, *pair) for each in arrays) for pair in pairs)


def get_atol(atol: float | None = None, dtype: Any = "float64") -> float:
    return default_atols()[np.dtype(dtype)] if atol is None else atol


def get_rtol(rtol: float | None = None, dtype: Any = "float64") -> float:
    return default_rtols()[np.dtype(dtype)] if rtol is None else rtol


def get_etol(etol: float | None = None) -> float:
    return etol or 0


def _on_host(a: Any) -> Any:
    return a.asnumpy() if hasattr(a, "asnumpy") else np.asarray(a)


def same(a: Any, b: Any) -> bool:
    return bool(np.array_equal(_on_host(a), _on_host(b)))


def same_array(array1: Any, array2: Any) -> bool:
    """Whether a write to one would change the other alike."""
    return array1.shape == array2.shape and array1._placement() == array2._placement()


def _misses(a: Any, b: Any, rtol: Any, atol: Any, equal_nan: bool, use_broadcast: bool = True) -> Any:
    a, b = _on_host(a), _on_host(b)
    if not use_broadcast and a.shape != b.shape:
        raise AssertionError(f"the shapes {a.shape} and {b.shape} differ")
    return ~np.asarray(np.isclose(a, b, *get_tols(a, b, rtol, atol), equal_nan))


def almost_equal(
    a: Any, b: Any, rtol: Any = None, atol: Any = None, equal_nan: bool = False, use_broadcast: bool = True
) -> bool:
    return not _misses(a, b, rtol, atol, equal_nan, use_broadcast).any()


def _failure(a: Any, b: Any, misses: Any, names: Any, listed: int) -> AssertionError:
    a, b = (np.broadcast_to(_on_host(each), misses.shape).reshape(-1) for each in (a, b))
    lines = [f"{names[0]} and {names[1]} differ in {misses.sum()} of {misses.size} elements"]
    for at in np.flatnonzero(misses)[:listed].tolist():
        where = tuple(map(int, np.unravel_index(at, misses.shape or (1,))))
        lines.append(f"at {where}: {names[0]}={a[at]}, {names[1]}={b[at]}")
    return AssertionError("\n".join(lines))


def assert_almost_equal(
    a: Any,
    b: Any,
    rtol: Any = None,
    atol: Any = None,
    names: Any = ("a", "b"),
    equal_nan: bool = False,
    use_broadcast: bool = True,
    mismatches: Any = (10, 10),
) -> None:
    """The error lists the first `mismatches[0]` differences."""
    misses = _misses(a, b, rtol, atol, equal_nan, use_broadcast)
    if misses.any():
        raise _failure(a, b, misses, names, mismatches[0])


def assert_almost_equal_with_err(
    a: Any,
    b: Any,
    rtol: Any = None,
    atol: Any = None,
    etol: float | None = None,
    names: Any = ("a", "b"),
    equal_nan: bool = False,
    mismatches: Any = (10, 10),
) -> None:
    """The fraction `etol` of the elements may differ."""
    misses = _misses(a, b, rtol, atol, equal_nan)
    if misses.sum() > get_etol(etol) * misses.size:
        raise _failure(a, b, misses, names, mismatches[0])


def assert_almost_equal_ignore_nan(a: Any, b: Any, rtol: Any = None, atol: Any = None, names: Any = ("a", "b")) -> None:
    a, b = _on_host(a), _on_host(b)
    skipped = np.isnan(a) | np.isnan(b)
    assert_almost_equal(np.where(skipped, 0, a), np.where(skipped, 0, b), rtol, atol, names)


def assert_allclose(a: Any, b: Any, rtol: float = 1e-7, atol: float = 0, equal_nan: bool = True) -> None:
    assert_almost_equal(a, b, rtol, atol, equal_nan=equal_nan)


def compare_ndarray_tuple(t1: Any, t2: Any, rtol: Any = None, atol: Any = None) -> None:
    if isinstance(t1, tuple):
        for pair in zip(t1, t2, strict=True):
            compare_ndarray_tuple(*pair, rtol, atol)
    elif t1 is not None and t2 is not None:
        assert_almost_equal(t1, t2, rtol, atol)


def np_reduce(dat: Any, axis: Any, keepdims: bool, numpy_reduce_func: Any) -> Any:
    """Reduces over several axes, with a function that takes only one."""
    axes, result = range(dat.ndim) if axis is None else [each % dat.ndim for each in as_tuple(axis)], dat
    for each in sorted(axes, reverse=True):
        result = numpy_reduce_func(result, axis=each)
    return (
        np.reshape(result, [1 if each in axes else size for each, size in enumerate(dat.shape)]) if keepdims else result
    )


def collapse_sum_like(a: Any, shape: Any) -> Any:
    """Sums over the axes along which `shape` was broadcast."""
    sizes = (1,) * (a.ndim - len(shape)) + tuple(shape)
    return a.sum(axis=tuple(axis for axis, size in enumerate(sizes) if size == 1), keepdims=True).reshape(shape)


def mean_check(generator: Any, mu: float, sigma: float, nsamples: int = 1000000) -> bool:
    """Whether the mean of `generator(nsamples)` lies within three standard errors of `mu`."""
    return bool(abs(_on_host(generator(nsamples)).mean() - mu) < 3 * sigma / nsamples**0.5)


def var_check(generator: Any, sigma: float, nsamples: int = 1000000) -> bool:
    """As `mean_check`, for the variance."""
    return bool(abs(_on_host(generator(nsamples)).var(ddof=1) - sigma**2) < 3 * sigma**2 * (2 / (nsamples - 1)) ** 0.5)
