"""Assertions about arrays."""

from __future__ import annotations

import unittest

from _arrays.comparison import isclose, iscomplexobj
from _arrays.engine import NUMPY, Any, coerce, ops
from _arrays.layout import broadcast_arrays
from _gradbook_unsupported import missing_from

TestCase = unittest.TestCase
assert_raises, assert_raises_regex, assert_warns = (
    TestCase().assertRaises,
    TestCase().assertRaisesRegex,
    TestCase().assertWarns,
)
__getattr__ = missing_from(__name__)


def compare(holds: Any, actual: Any, desired: Any, claim: str, err_msg: str, verbose: bool) -> None:
    if iscomplexobj(actual) or iscomplexobj(desired):
        for part in ("real", "imag"):
            first, second = (getattr(each if iscomplexobj(each) else coerce(each), part) for each in (actual, desired))
            compare(holds, first, second, claim, err_msg, verbose)
        return
    a, b = (coerce(each)._converted(NUMPY, None, None) for each in (actual, desired))
    if a.ndim and b.ndim and a.shape != b.shape:
        problem = f"(shapes {a.shape}, {b.shape} mismatch)"
    else:
        wrong = ~coerce(holds(*broadcast_arrays(a, b)))
        if not wrong.any():
            return
        problem = f"Mismatched elements: {wrong.sum()} / {coerce(wrong).size}"
    raise AssertionError(
        "\n".join(
            ["", f"Arrays are not {claim}", err_msg, problem, *([f" ACTUAL: {a!r}", f" DESIRED: {b!r}"] * verbose)]
        )
    )


def assert_(val: Any, msg: str = "") -> None:
    if not val:
        raise AssertionError(msg)


def assert_array_equal(actual: Any, desired: Any, err_msg: str = "", verbose: bool = True) -> None:
    compare(lambda a, b: (a == b) | ops.isnan(a) & ops.isnan(b), actual, desired, "equal", err_msg, verbose)


def assert_allclose(
    actual: Any,
    desired: Any,
    rtol: float = 1e-7,
    atol: float = 0,
    equal_nan: bool = True,
    err_msg: str = "",
    verbose: bool = True,
) -> None:
    compare(
        lambda a, b: isclose(a, b, rtol, atol, equal_nan),
        actual,
        desired,
        f"equal to rtol={rtol:g}, atol={atol:g}",
        err_msg,
        verbose,
    )


def assert_almost_equal(actual: Any, desired: Any, decimal: int = 7, err_msg: str = "", verbose: bool = True) -> None:
    compare(
        lambda a, b: isclose(a, b, 0, 1.5 * 10.0**-decimal, True),
        actual,
        desired,
        f"equal to {decimal} decimals",
        err_msg,
        verbose,
    )


def assert_array_almost_equal(
    actual: Any, desired: Any, decimal: int = 6, err_msg: str = "", verbose: bool = True
) -> None:
    assert_almost_equal(actual, desired, decimal, err_msg, verbose)


def assert_approx_equal(
    actual: float, desired: float, significant: int = 7, err_msg: str = "", verbose: bool = True
) -> None:
    assert_allclose(actual, desired, 10.0 ** (1 - significant), 0, True, err_msg, verbose)


def assert_array_less(x: Any, y: Any, err_msg: str = "", verbose: bool = True) -> None:
    compare(lambda a, b: a < b, x, y, "strictly ordered", err_msg, verbose)


def assert_equal(actual: Any, desired: Any, err_msg: str = "", verbose: bool = True) -> None:
    unequal = f"\nItems are not equal: {err_msg}\n ACTUAL: {actual!r}\n DESIRED: {desired!r}"
    if isinstance(actual, dict) and isinstance(desired, dict):
        assert_(actual.keys() == desired.keys(), unequal)
        assert_equal([actual[key] for key in desired], list(desired.values()), err_msg, verbose)
    elif isinstance(actual, (list, tuple)) and isinstance(desired, (list, tuple)):
        assert_(len(actual) == len(desired), unequal)
        for pair in zip(actual, desired, strict=True):
            assert_equal(*pair, err_msg, verbose)
    elif any(isinstance(each, float) or hasattr(each, "tolist") for each in (actual, desired)):
        assert_array_equal(actual, desired, err_msg, verbose)
    else:
        assert_(actual == desired, unequal)
