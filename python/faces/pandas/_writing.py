"""`to_csv`."""

from __future__ import annotations

import io
import os

from _arrays.engine import Any
from _arrays.saving import write_file
from _gradbook_tables import write_rows
from _gradbook_unsupported import choice

from ._columns import as_list, is_list_like, kind_of
from ._files import byte_of, compressed
from ._keywords import strict, unsupported
from ._matching import each_present

QUOTE_MINIMAL, QUOTE_ALL = 0, 1


@strict
def to_csv(
    table: Any,
    target: Any,
    sep: str,
    *,
    na_rep: str = "",
    float_format: Any = None,
    columns: Any = None,
    header: Any = True,
    index: bool = True,
    index_label: Any = None,
    mode: str = "w",
    encoding: str | None = None,
    compression: str | None = "infer",
    quoting: int | None = None,
    quotechar: str = '"',
    lineterminator: str | None = None,
    decimal: str = ".",
) -> str | None:
    style = {
        "separator": byte_of("sep", sep),
        "quote": byte_of("quotechar", quotechar),
        "quote_all": choice("quoting", quoting, (None, QUOTE_MINIMAL, QUOTE_ALL)) == QUOTE_ALL,
        "crlf": choice("lineterminator", lineterminator or os.linesep, ("\n", "\r\n")) == "\r\n",
        "missing": str(na_rep),
        "decimal": decimal,
    }
    if table._labels.nlevels > 1 and header is True:
        raise unsupported("writing several levels of column labels (assign plain ones to `columns` first)")
    table = table if columns is None else table[list(columns)]
    data, labels = table._data, list(header if is_list_like(header) else table)
    if len(labels) != len(data):
        raise ValueError(f"Writing {len(data)} cols but got {len(labels)} aliases")
    if index:
        names = table._index.names if index_label is None else [] if index_label is False else as_list(index_label)
        data, labels = table._index._levels + data, ["" if name is None else name for name in names] + labels
    if float_format is not None:
        spell = float_format if callable(float_format) else float_format.__mod__
        data = [
            each_present(each, lambda value: spell(value).replace(".", decimal, 1), False)
            if kind_of(each) == "f"
            else each
            for each in data
        ]
    has_header = is_list_like(header) or header
    written = (write_rows([[label] for label in labels], style) if has_header else b"") + write_rows(data, style)
    if target is None:
        return written.decode()
    if hasattr(target, "write") and not isinstance(target, (io.RawIOBase, io.BufferedIOBase)):
        target.write(written.decode())
        return None
    adds = choice("mode", mode, ("w", "a", "x", "wb", "ab", "w+", "a+"))[0] != "w" and not hasattr(target, "write")
    target = target if hasattr(target, "write") else os.path.expanduser(target)
    if encoding is not None:
        # Text that is appended takes no second byte-order mark.
        mark = "".encode(encoding) if adds and os.path.exists(target) and os.path.getsize(target) else b""
        written = written.decode().encode(encoding).removeprefix(mark)
    written = compressed(written, target, compression)
    if adds:
        with open(target, mode[0] + "b") as file:
            file.write(written)
    else:
        write_file(target, written)
    return None
