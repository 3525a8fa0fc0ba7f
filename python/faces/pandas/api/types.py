"""Tests of a dtype, or of what has one."""

import numpy as np
from _arrays.engine import Any
from _gradbook_unsupported import missing_from

from .._categories import CategoricalDtype as CategoricalDtype
from .._columns import is_list_like as is_list_like


def _test(*names: str) -> Any:
    def test(arr_or_dtype: Any) -> bool:
        dtype = arr_or_dtype if isinstance(arr_or_dtype, type) else getattr(arr_or_dtype, "dtype", arr_or_dtype)
        return ("category" if dtype == "category" else np.dtype(dtype).kind) in names

    return test


is_numeric_dtype, is_integer_dtype, is_float_dtype = _test(*"biuf"), _test(*"iu"), _test("f")
is_bool_dtype, is_object_dtype, is_categorical_dtype = _test("b"), _test("O"), _test("category")


def is_string_dtype(arr_or_dtype: Any) -> bool:
    values = getattr(arr_or_dtype, "_column", [])
    return _test("O", "U")(arr_or_dtype) and set(map(type, values)) <= {str}


__getattr__ = missing_from(__name__)
