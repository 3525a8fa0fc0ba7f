"""`Series.str`. A missing value, or one that is not text, gives a missing value."""

from __future__ import annotations

import operator
import re

from _arrays.engine import Any
from _gradbook_unsupported import missing

from . import _columns as columns
from ._columns import NAN
from ._keywords import strict_methods
from ._matching import each_present

# These are the methods of Python's strings, with the same arguments.
PLAIN = """
    capitalize casefold center find isalnum isalpha isdecimal isdigit islower isnumeric isspace istitle isupper ljust
    lower lstrip removeprefix removesuffix rfind rjust rstrip strip swapcase title translate upper zfill
""".split()


@strict_methods
class StringMethods:
    def __init__(self, owner: Any) -> None:
        if columns.is_numeric(owner._column):
            raise AttributeError("Can only use .str accessor with string values!")
        self._owner = owner

    def _each(self, function: Any, na: Any = None, kinds: Any = str, shared: bool = True) -> Any:
        column = self._owner._column
        if not all(issubclass(kind, kinds) for kind in columns.kinds_in(column)):
            column = [value if isinstance(value, kinds) else NAN for value in column]
        results = each_present(column, function, shared)
        if na is not None:
            results = columns.inferred(columns.replaced(columns.items_of(results), columns.missing(results), [na]))
        return self._owner._with(results)

    def _test(self, function: Any, na: Any) -> Any:
        result = self._each(function, na)
        return result if len(result) else result.astype(bool)

    def __getattr__(self, name: str) -> Any:
        if name not in PLAIN:
            raise missing("Series.str", name)
        return lambda *args: self._each(operator.methodcaller(name, *args) if args else getattr(str, name))

    def __getitem__(self, key: Any) -> Any:
        return (
            self._each(operator.itemgetter(key), kinds=(str, list, tuple)) if isinstance(key, slice) else self.get(key)
        )

    def __iter__(self) -> Any:
        raise TypeError("'StringMethods' object is not iterable")

    def get(self, i: Any) -> Any:
        def item(value: Any) -> Any:
            return value.get(i) if isinstance(value, dict) else value[i] if -len(value) <= i < len(value) else NAN

        return self._each(item, kinds=(str, list, tuple, dict))

    def slice(self, start: int | None = None, stop: int | None = None, step: int | None = None) -> Any:
        return self[start:stop:step]

    def len(self) -> Any:
        return self._each(len, kinds=(str, bytes, list, tuple, dict, set))

    def join(self, sep: str) -> Any:
        return self._each(sep.join, kinds=(str, list, tuple))

    def startswith(self, pat: Any, na: Any = None) -> Any:
        return self._test(operator.methodcaller("startswith", pat), na)

    def endswith(self, pat: Any, na: Any = None) -> Any:
        return self._test(operator.methodcaller("endswith", pat), na)

    def _searched(self, how: str, pat: Any, case: bool, flags: int, na: Any) -> Any:
        search = getattr(re.compile(pat, flags if case else flags | re.IGNORECASE), how)
        return self._test(lambda text: search(text) is not None, na)

    def contains(self, pat: Any, case: bool = True, flags: int = 0, na: Any = None, regex: bool = True) -> Any:
        return self._searched("search", pat if regex else re.escape(pat), case, flags, na)

    def match(self, pat: Any, case: bool = True, flags: int = 0, na: Any = None) -> Any:
        return self._searched("match", pat, case, flags, na)

    def fullmatch(self, pat: Any, case: bool = True, flags: int = 0, na: Any = None) -> Any:
        return self._searched("fullmatch", pat, case, flags, na)

    def count(self, pat: Any, flags: int = 0) -> Any:
        return self.findall(pat, flags).str.len()

    def findall(self, pat: Any, flags: int = 0) -> Any:
        return self._each(re.compile(pat, flags).findall, shared=False)

    def replace(self, pat: Any, repl: Any, n: int = -1, case: bool = True, flags: int = 0, regex: bool = False) -> Any:
        if not regex and case and not flags:
            return self._each(operator.methodcaller("replace", pat, repl, n))
        pattern = re.compile(pat if regex else re.escape(pat), flags if case else flags | re.IGNORECASE)
        return self._each(lambda text: pattern.sub(repl, text, max(n, 0)), shared=not callable(repl))

    def _expanded(self, parts: Any, labels: Any = None) -> Any:
        from ._frame import DataFrame

        width = max((len(row) for row in parts if isinstance(row, (list, tuple))), default=len(labels or ()))
        rows = [row if isinstance(row, (list, tuple)) else [NAN] * width for row in parts]
        return DataFrame(rows, self._owner.index, labels, object)

    def split(self, pat: Any = None, n: int = -1, *, expand: bool = False, regex: bool | None = None) -> Any:
        if regex or regex is None and pat is not None and (not isinstance(pat, str) or len(pat) > 1):
            pattern = re.compile(pat)
            parts = self._each(lambda text: pattern.split(text, max(n, 0)), shared=False)
        else:
            parts = self._each(operator.methodcaller("split", pat, n or -1), shared=False)
        return self._expanded(parts) if expand else parts

    def rsplit(self, pat: str | None = None, n: int = -1, *, expand: bool = False) -> Any:
        parts = self._each(operator.methodcaller("rsplit", pat, n or -1), shared=False)
        return self._expanded(parts) if expand else parts

    def extract(self, pat: Any, flags: int = 0, expand: bool = True) -> Any:
        pattern = re.compile(pat, flags)
        if not pattern.groups:
            raise ValueError("pattern contains no capture groups")
        names = {number - 1: name for name, number in pattern.groupindex.items()}
        found = self._each(lambda text: match.groups(NAN) if (match := pattern.search(text)) else NAN)
        table = self._expanded(found, [names.get(at, at) for at in range(pattern.groups)])
        return table if expand or pattern.groups > 1 else table.iloc[:, 0].rename(names.get(0, self._owner.name))

    def cat(self, others: Any = None, sep: str = "", na_rep: str | None = None) -> Any:
        def filled(series: Any) -> Any:
            return series if na_rep is None else series.fillna(na_rep)

        result = filled(self._owner)
        if others is None:
            return sep.join(result.dropna())
        is_several = isinstance(others, list) and all(map(columns.is_list_like, others))
        for other in others if is_several else [others]:
            result = result + sep + filled(result._with(result._aligned(other)))
        return result

    def get_dummies(self, sep: str = "|") -> Any:
        from ._frame import DataFrame

        tags = {tag for text in self._owner.dropna().unique() for tag in text.split(sep)} - {""}
        fenced = (sep + self._owner + sep).str
        found = {tag: fenced.contains(sep + tag + sep, na=False, regex=False) for tag in sorted(tags)}
        return DataFrame(found, self._owner.index, dtype="int64")
