"""pandas 2, for preparing a table. What it holds loads on first use, so importing it costs nothing."""

from __future__ import annotations

from _gradbook_unsupported import missing_from as _missing_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__version__ = "2.2.3"

__all__ = """
    Categorical CategoricalDtype DataFrame Index Interval MultiIndex RangeIndex Series concat crosstab cut factorize
    get_dummies get_option isna isnull melt merge notna notnull option_context options pivot pivot_table qcut read_csv
    read_table reset_option set_option to_numeric unique
""".split()
_submodule = _missing_from(__name__, {"api": "api", "errors": "errors"})


def __getattr__(name: str) -> Any:
    if name not in __all__:
        return _submodule(name)
    public = __import__("pandas._public", fromlist=["_"])
    globals().update({each: getattr(public, each) for each in __all__})
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "api", "errors"]
