"""Arrays as text, under NumPy's print options."""

from __future__ import annotations

from .comparison import iscomplexobj
from .engine import Any, coerce

__all__ = "array2string array_repr array_str get_printoptions printoptions set_printoptions".split()

OPTIONS = {"linewidth": 75, "precision": 8, "threshold": 1000, "edgeitems": 3, "suppress": False}
MOST = 1 << 30
# The functions that spell elements, by the names that NumPy gives to kinds of dtype.
FORMATTERS: dict[str, Any] = {}
KINDS = {"b": ["bool"], "i": ["int", "int_kind"], "u": ["int", "int_kind"], "f": ["float", "float_kind"]}


def set_printoptions(
    precision: int | None = None,
    threshold: float | None = None,
    edgeitems: int | None = None,
    linewidth: float | None = None,
    suppress: bool | None = None,
    *,
    formatter: dict[str, Any] | None = None,
) -> None:
    """As in NumPy, each call drops the formatter of the one before."""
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
    FORMATTERS.clear()
    FORMATTERS.update(formatter or {})


def get_printoptions() -> dict[str, Any]:
    return OPTIONS | {"formatter": dict(FORMATTERS) or None}


class printoptions:
    """Sets print options for a `with` block."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.args, self.kwargs = args, kwargs

    def __enter__(self) -> dict[str, Any]:
        self.before = get_printoptions()
        set_printoptions(*self.args, **self.kwargs)
        return get_printoptions()

    def __exit__(self, *failure: object) -> None:
        set_printoptions(**self.before)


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
    formatter: dict[str, Any] | None = None,
) -> str:
    given = (max_line_width, precision, threshold, edgeitems, suppress_small)
    options = [
        int(min(usual if value is None else value, MOST)) for usual, value in zip(OPTIONS.values(), given, strict=True)
    ]
    options[0] = max(options[0] - len(suffix), 0)
    if formatters := formatter or FORMATTERS:
        names = [*KINDS.get(getattr(a.dtype, "kind", ""), ()), "all"]
        if spell := next((formatters[name] for name in names if name in formatters), None):
            return laid_out(a, spell, separator, len(prefix), options)
    if getattr(getattr(a, "dtype", None), "kind", None) in ("O", "U"):
        return laid_out(a, repr, separator, len(prefix), options)
    real, imaginary = (a.real, a.imag) if iscomplexobj(a) else (a, None)
    return coerce(real)._format(separator, len(prefix), options, imaginary)


def laid_out(a: Any, spell: Any, separator: str, indent: int, options: list[int]) -> str:
    """For elements that the core cannot spell."""
    width, _, threshold, edge, _ = options

    def block(part: Any, margin: int) -> str:
        is_cut = a.size > threshold and len(part) > 2 * edge
        pieces = [part[:edge], part[len(part) - edge :]] if is_cut else [part]
        words = [spell(each) if part.ndim == 1 else block(each, margin + 1) for piece in pieces for each in piece]
        if is_cut:
            words.insert(edge, "...")
        if part.ndim > 1:
            return "[" + (separator.rstrip() + "\n" * (part.ndim - 1) + " " * margin).join(words) + "]"
        lines = [""]
        for word in words:
            if lines[-1] and margin + len(lines[-1]) + len(word) > width - a.ndim:
                lines.append("")
            lines[-1] += word + separator
        lines[-1] = lines[-1].removesuffix(separator)
        return "[" + ("\n" + " " * margin).join(map(str.rstrip, lines)) + "]"

    return "[]" if not a.size else block(a, indent + 1) if a.ndim else spell(a.item())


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
    """`array(elements, extras)`, with the extras on a line of their own if they do not fit."""
    body = "array(" + array2string(a, width, precision, suppress, ", ", "array(", suffix=")")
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
