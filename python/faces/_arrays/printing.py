"""Arrays as text, under NumPy's print options."""

from __future__ import annotations

from .comparison import iscomplexobj
from .engine import Any, coerce

__all__ = "array2string array_repr array_str get_printoptions printoptions set_printoptions".split()

OPTIONS = {"linewidth": 75, "precision": 8, "threshold": 1000, "edgeitems": 3, "suppress": False}
MOST = 1 << 30


def set_printoptions(
    precision: int | None = None,
    threshold: float | None = None,
    edgeitems: int | None = None,
    linewidth: float | None = None,
    suppress: bool | None = None,
) -> None:
    given = {
        "linewidth": linewidth,
        "precision": precision,
        "threshold": threshold,
        "edgeitems": edgeitems,
        "suppress": suppress,
    }
    if any(value is not None and not value >= 0 for value in given.values()):
        raise ValueError("a print option must not be negative")
    OPTIONS.update({name: value for name, value in given.items() if value is not None})  # type: ignore[misc]


def get_printoptions() -> dict[str, Any]:
    return dict(OPTIONS)


class printoptions:
    """Sets print options for a `with` block."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.args, self.kwargs = args, kwargs

    def __enter__(self) -> dict[str, Any]:
        self.before = get_printoptions()
        set_printoptions(*self.args, **self.kwargs)
        return get_printoptions()

    def __exit__(self, *failure: object) -> None:
        OPTIONS.update(self.before)


def array2string(
    a: Any,
    max_line_width: int | None = None,
    precision: int | None = None,
    suppress_small: bool | None = None,
    separator: str = " ",
    prefix: str = "",
    *,
    threshold: int | None = None,
    edgeitems: int | None = None,
    suffix: str = "",
) -> str:
    given = (max_line_width, precision, threshold, edgeitems, suppress_small)
    options = [
        int(min(usual if value is None else value, MOST)) for usual, value in zip(OPTIONS.values(), given, strict=True)
    ]
    options[0] = max(options[0] - len(suffix), 0)
    real, imaginary = (a.real, a.imag) if iscomplexobj(a) else (a, None)
    return coerce(real)._format(separator, len(prefix), options, imaginary)


def array_str(
    a: Any, max_line_width: int | None = None, precision: int | None = None, suppress_small: bool | None = None
) -> str:
    a = coerce(a)
    return (
        array2string(a, max_line_width, precision, suppress_small) if a.ndim else str(a._converted(0, None, None)[()])
    )


def representation(
    a: Any, extras: list[str], width: int | None = None, precision: int | None = None, suppress: bool | None = None
) -> str:
    """`array(elements, extras)`."""
    body = "array(" + array2string(a, width, precision, suppress, ", ", "array(", suffix=")")
    return with_extras(body, extras, width)


def with_extras(body: str, extras: list[str], width: int | None = None) -> str:
    """The extras go on a line of their own if they do not fit."""
    if not extras:
        return body + ")"
    tail = ", ".join(extras) + ")"
    fits = len(body.rpartition("\n")[2]) + 2 + len(tail) <= (width or OPTIONS["linewidth"])
    return body + (", " if fits else ",\n      ") + tail


def array_repr(
    arr: Any, max_line_width: int | None = None, precision: int | None = None, suppress_small: bool | None = None
) -> str:
    extras = [f"shape={arr.shape}"] if arr.size > OPTIONS["threshold"] or arr.size == 0 and arr.shape != (0,) else []
    if arr.size == 0 or arr.dtype.name not in ("float64", "int64", "bool", "complex128"):
        extras.append(f"dtype={arr.dtype}")
    return representation(arr, extras, max_line_width, precision, suppress_small)
