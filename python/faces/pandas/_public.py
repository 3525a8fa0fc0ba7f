"""Gathers the package's public names."""

from __future__ import annotations

from . import _categories, _combining, _options, _reshaping
from ._categories import Categorical as Categorical
from ._categories import CategoricalDtype as CategoricalDtype
from ._categories import Interval as Interval
from ._frame import DataFrame
from ._index import Index as Index
from ._index import MultiIndex as MultiIndex
from ._index import RangeIndex as RangeIndex
from ._keywords import strict
from ._options import get_option as get_option
from ._options import option_context as option_context
from ._options import reset_option as reset_option
from ._options import set_option as set_option
from ._reading import read_csv as read_csv
from ._reading import read_table as read_table
from ._series import Series as Series

options = _options.Options()
cut, qcut, concat, merge = map(strict, (_categories.cut, _categories.qcut, _combining.concat, _combining.merge))
crosstab, factorize, get_dummies, melt, pivot, pivot_table, to_numeric, unique = (
    strict(getattr(_reshaping, name))
    for name in "crosstab factorize get_dummies melt pivot pivot_table to_numeric unique".split()
)
isna = isnull = _reshaping.isna
notna = notnull = _reshaping.notna

# These functions are methods too.
for function in (merge, strict(_combining.join), melt, pivot, pivot_table):
    setattr(DataFrame, function.__name__, function)
