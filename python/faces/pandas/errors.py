"""The errors and warnings of reading a table."""

from _gradbook_unsupported import missing_from


class ParserError(ValueError):
    """The text is not a table."""


class EmptyDataError(ValueError):
    """The text has no rows."""


class ParserWarning(Warning):
    """A row was left out."""


__getattr__ = missing_from(__name__)
