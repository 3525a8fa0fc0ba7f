"""The core of `csv`. It replaces RustPython's, which splits a quoted field that holds a line break into two rows."""

# ruff: noqa: F401
from .dialects import (
    QUOTE_ALL,
    QUOTE_MINIMAL,
    QUOTE_NONE,
    QUOTE_NONNUMERIC,
    QUOTE_NOTNULL,
    QUOTE_STRINGS,
    Dialect,
    Error,
    get_dialect,
    list_dialects,
    register_dialect,
    unregister_dialect,
)
from .reading import Reader as reader
from .reading import field_size_limit
from .writing import Writer as writer
