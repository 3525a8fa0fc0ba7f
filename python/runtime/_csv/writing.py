"""`csv.writer`."""

from __future__ import annotations

from .dialects import QUOTE_ALL, QUOTE_NONE, QUOTE_NONNUMERIC, QUOTE_NOTNULL, QUOTE_STRINGS, Dialect, Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from _typeshed import SupportsWrite


class Writer:
    def __init__(self, file: SupportsWrite[str], /, dialect: object = None, **settings: object) -> None:
        if not hasattr(file, "write"):
            raise TypeError('argument 1 must have a "write" method')
        self._write = file.write
        self.dialect = form = Dialect(dialect, **settings)
        self._special = {form.delimiter, form.escapechar, form.quotechar, "\r", "\n", *form.lineterminator}

    def writerow(self, row: Iterable[object], /) -> object:
        try:
            values = iter(row)
        except TypeError:
            raise Error(f"iterable expected, not {type(row).__name__}") from None
        fields = list(values)
        # Without quotes, these empty fields would not be read back.
        fragile = len(fields) == 1 or (self.dialect.delimiter == " " and self.dialect.skipinitialspace)
        line = self.dialect.delimiter.join([self._format(field, fragile) for field in fields])
        return self._write(line + self.dialect.lineterminator)

    def writerows(self, rows: Iterable[Iterable[object]], /) -> None:
        for row in rows:
            self.writerow(row)

    def _format(self, value: object, quote_if_empty: bool) -> str:
        dialect, quoting = self.dialect, self.dialect.quoting
        text = "" if value is None else str(value)
        quoted = (
            quoting == QUOTE_ALL
            or (quoting == QUOTE_NONNUMERIC and not any(hasattr(value, name) for name in NUMERIC))
            or (quoting == QUOTE_STRINGS and isinstance(value, str))
            or (quoting == QUOTE_NOTNULL and value is not None)
        )
        if not text and quote_if_empty:
            if quoting == QUOTE_NONE or (value is None and quoting in (QUOTE_STRINGS, QUOTE_NOTNULL)):
                raise Error("an empty field must be quoted here")
            quoted = True
        if not self._special.isdisjoint(text):
            characters = []
            for character in text:
                if character not in self._special:
                    characters.append(character)
                elif quoting != QUOTE_NONE and character not in (dialect.escapechar, dialect.quotechar):
                    characters.append(character)
                    quoted = True
                elif quoting != QUOTE_NONE and character == dialect.quotechar and dialect.doublequote:
                    characters.append(character * 2)
                    quoted = True
                elif dialect.escapechar is None:
                    raise Error("need to escape, but no escapechar set")
                else:
                    characters.append(dialect.escapechar + character)
            text = "".join(characters)
        return f"{dialect.quotechar}{text}{dialect.quotechar}" if quoted else text


NUMERIC = ("__index__", "__int__", "__float__", "__complex__")
