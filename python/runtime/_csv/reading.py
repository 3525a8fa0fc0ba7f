"""`csv.reader`."""

from __future__ import annotations

from .dialects import QUOTE_NONE, QUOTE_NONNUMERIC, QUOTE_NOTNULL, QUOTE_STRINGS, Dialect, Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    type Field = str | float | None

longest_field = 128 * 1024


def field_size_limit(new_limit: int | None = None) -> int:
    global longest_field
    previous = longest_field
    if new_limit is not None:
        longest_field = new_limit.__index__()
    return previous


class Reader:
    def __init__(self, lines: Iterable[str], /, dialect: object = None, **settings: object) -> None:
        self._lines = iter(lines)
        self.dialect = Dialect(dialect, **settings)
        self.line_num = 0
        self._quote = None if self.dialect.quoting == QUOTE_NONE else self.dialect.quotechar
        self._converts = self.dialect.quoting in (QUOTE_NONNUMERIC, QUOTE_STRINGS, QUOTE_NOTNULL)
        # Most lines have none of these, and are simply split.
        self._special = [*filter(None, (self._quote, self.dialect.escapechar)), "\r", "\n"]

    def __iter__(self) -> Reader:
        return self

    def __next__(self) -> list[Field]:
        line = self._next_line()
        if line is None:
            raise StopIteration
        bare = line.rstrip("\r\n")
        if not bare:
            return []
        is_plain = not (self._converts or self.dialect.skipinitialspace or any(map(bare.__contains__, self._special)))
        if is_plain and len(bare) <= longest_field:
            return list(bare.split(self.dialect.delimiter))
        return self._parse(line)

    def _next_line(self) -> str | None:
        for line in self._lines:
            if not isinstance(line, str):
                kind = type(line).__name__
                raise Error(f"iterator should return strings, not {kind} (the file should be opened in text mode)")
            self.line_num += 1
            return line
        return None

    def _parse(self, first_line: str) -> list[Field]:
        dialect, quote = self.dialect, self._quote
        row: list[Field] = []
        text: list[str] = []
        # The field began with a quote; the quote is still open; the last character closed it; it was an escape.
        quoted = inside = just_closed = escaped = False
        line: str | None = first_line
        while line is not None:
            goes_on = False
            for index, character in enumerate(line):
                follows_quote, just_closed = just_closed, False
                if escaped:
                    text.append(character)
                    escaped, goes_on = False, character in "\r\n"
                elif follows_quote and character == quote:
                    text.append(character)
                    inside = True
                elif follows_quote and character not in (dialect.delimiter, "\r", "\n"):
                    if dialect.strict:
                        raise Error(f"'{dialect.delimiter}' expected after '{quote}'")
                    text.append(character)
                elif character == dialect.escapechar:
                    escaped = True
                elif inside and character == quote:
                    inside, just_closed = False, dialect.doublequote
                elif inside:
                    text.append(character)
                elif character in "\r\n":
                    if line[index:].strip("\r\n"):
                        raise Error("new-line character seen in unquoted field: open the file with newline=''")
                    goes_on = False
                    break
                elif character == quote and not text and not quoted:
                    quoted = inside = True
                elif character == " " and dialect.skipinitialspace and not text and not quoted:
                    continue
                elif character == dialect.delimiter:
                    row.append(self._finish(text, quoted))
                    text, quoted, goes_on = [], False, False
                else:
                    text.append(character)
            if escaped:
                text.append("\n")
            elif not inside and not goes_on:
                break
            escaped = False
            line = self._next_line()
        if line is None and dialect.strict:
            raise Error("unexpected end of data")
        return [*row, self._finish(text, quoted)]

    def _finish(self, characters: list[str], quoted: bool) -> Field:
        if len(characters) > longest_field:
            raise Error(f"field larger than field limit ({longest_field})")
        text, quoting = "".join(characters), self.dialect.quoting
        if quoted or not self._converts:
            return text
        if not text:
            return text if quoting == QUOTE_NONNUMERIC else None
        return text if quoting == QUOTE_NOTNULL else float(text)
