"""The options for display."""

from __future__ import annotations

from _arrays.engine import Any

from ._keywords import unsupported

DEFAULTS: dict[str, Any] = {
    **{"display.max_rows": 60, "display.min_rows": 10, "display.max_columns": 20, "display.max_colwidth": 50},
    **{"display.width": 80, "display.precision": 6, "display.float_format": None, "display.expand_frame_repr": True},
    # It chooses how pandas warns, and there is no such warning here.
    "mode.chained_assignment": "warn",
}
VALUES = dict(DEFAULTS)


def full_name(pattern: str) -> str:
    found = [name for name in VALUES if pattern.lower() in name]
    if len(found) != 1:
        raise unsupported(f"the option {pattern!r}")
    return found[0]


def get_option(pat: str) -> Any:
    return VALUES[full_name(pat)]


def set_option(*pairs: Any) -> None:
    VALUES.update(zip(map(full_name, pairs[::2]), pairs[1::2], strict=True))


def reset_option(pat: str) -> None:
    VALUES.update({name: DEFAULTS[name] for name in (DEFAULTS if pat == "all" else [full_name(pat)])})


def display(name: str) -> Any:
    return VALUES["display." + name]


class option_context:
    def __init__(self, *pairs: Any) -> None:
        self._pairs = pairs

    def __enter__(self) -> None:
        self._before = dict(VALUES)
        set_option(*self._pairs)

    def __exit__(self, *failure: object) -> None:
        VALUES.update(self._before)


class Options:
    """`pandas.options`, and each of its sections."""

    def __init__(self, prefix: str = "") -> None:
        vars(self)["_prefix"] = prefix

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return get_option(self._prefix + name) if self._prefix else Options(name + ".")

    def __setattr__(self, name: str, value: Any) -> None:
        set_option(self._prefix + name, value)
