"""The settings of a reader or writer, and the registry of named ones."""

QUOTE_MINIMAL, QUOTE_ALL, QUOTE_NONNUMERIC, QUOTE_NONE, QUOTE_STRINGS, QUOTE_NOTNULL = range(6)


class Error(Exception):
    __module__ = "_csv"


class Dialect:
    """A checked copy of a named dialect, or of any object's attributes, with `settings` on top."""

    delimiter: str = ","
    doublequote: bool = True
    escapechar: str | None = None
    lineterminator: str = "\r\n"
    quotechar: str | None = '"'
    quoting: int = QUOTE_MINIMAL
    skipinitialspace: bool = False
    strict: bool = False

    def __init__(self, dialect: object = None, **settings: object) -> None:
        base = get_dialect(dialect) if isinstance(dialect, str) else dialect
        for name in settings:
            if name not in SETTINGS:
                raise TypeError(f"{name!r} is not a setting of a CSV dialect")
        given = {name: getattr(base, name) for name in SETTINGS if hasattr(base, name)} | settings
        vars(self).update(given)
        if self.quotechar is None and "quoting" not in given:
            self.quoting = QUOTE_NONE

        for name in ("delimiter", "escapechar", "quotechar"):
            value = getattr(self, name)
            if (value is not None or name == "delimiter") and not (isinstance(value, str) and len(value) == 1):
                raise TypeError(f'"{name}" must be a 1-character string')
        if not isinstance(self.lineterminator, str):
            raise TypeError('"lineterminator" must be a string')
        if self.quoting not in range(6):
            raise TypeError('bad "quoting" value')
        if self.quotechar is None and self.quoting != QUOTE_NONE:
            raise TypeError("quotechar must be set if quoting enabled")
        special = [*filter(None, (self.delimiter, self.escapechar, self.quotechar)), "\r", "\n"]
        if len(set(special)) < len(special):
            raise ValueError("delimiter, escapechar and quotechar must differ, and must not be line breaks")


SETTINGS = [name for name in vars(Dialect) if not name.startswith("_")]
registry: dict[str, Dialect] = {}


def register_dialect(name: str, dialect: object = None, **settings: object) -> None:
    if not isinstance(name, str):
        raise TypeError("dialect name must be a string")
    registry[name] = Dialect(dialect, **settings)


def get_dialect(name: str) -> Dialect:
    if name not in registry:
        raise Error("unknown dialect")
    return registry[name]


def unregister_dialect(name: str) -> None:
    get_dialect(name)
    del registry[name]


def list_dialects() -> list[str]:
    return list(registry)
