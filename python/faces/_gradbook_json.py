"""Keeps RustPython's JSON scanner from aborting on a malformed number, such as `2024-01` or `1e`."""

from __future__ import annotations

from functools import partial
from types import SimpleNamespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def amend(scanner: Any) -> None:
    def make_scanner(decoder: Any) -> Any:
        # The scanner converts numbers itself only when these are the built-in types.
        converters = {name: partial(getattr(decoder, name)) for name in ("parse_int", "parse_float")}
        quick = scanner.c_make_scanner(SimpleNamespace(**vars(decoder) | converters))

        def scan(text: str, start: int) -> Any:
            try:
                return quick(text, start)
            except ValueError as error:
                if type(error) is not ValueError:
                    raise
            # This one finds where the number ends, and reports what follows it.
            return scanner.py_make_scanner(decoder)(text, start)

        return scan

    scanner.make_scanner = make_scanner
