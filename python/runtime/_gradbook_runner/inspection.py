"""Describes an object: for signature help, Jupyter's tooltip and `name?`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import _gradbook_system

from .names import MISSING, enclosing_call, path_ending, resolve
from .scanning import Ending
from .variables import summary_of, type_name

if TYPE_CHECKING:
    from inspect import Signature

NATIVE_FUNCTIONS = (type(len), type(str.upper), type("".upper))
NATIVE_HEADER = re.compile(r"\A.*\n--\n\n")


def inspect_at(request: dict[str, Any]) -> dict[str, Any]:
    """Describe the function whose arguments the cursor is in, or else the name that it touches."""
    before, after = request["code"][: request["cursor"]], request["code"][request["cursor"] :]
    rest_of_word = re.split(r"\W", after, maxsplit=1)[0]
    ending = Ending(before)
    touched = "" if ending.quote or ending.in_comment else path_ending((before + rest_of_word).removesuffix("."))
    paths = [enclosing_call(before, ending), touched]
    if after[len(rest_of_word) :].startswith("("):
        paths.reverse()
    for path in paths:
        if (value := resolve(path)) is not MISSING:
            page = page_of(path, value, with_source=bool(request.get("source")))
            return {
                "found": True,
                "name": path,
                "signature": call_form(path, value),
                "doc": doc_of(value),
                "text": page,
            }
    return {"found": False, "name": touched, "signature": "", "doc": "", "text": ""}


def show_help(path: str, with_source: bool) -> None:
    """`name?` and `name??`."""
    value = resolve(path)
    page = f"Object `{path}` not found." if value is MISSING else page_of(path, value, with_source)
    _gradbook_system.publish_display({"text/plain": page}, None)


def signature_of(value: Any) -> Signature | None:
    import inspect

    try:
        # For its own functions RustPython reports Rust's parameters, such as `len(module, obj)`.
        return None if isinstance(value, NATIVE_FUNCTIONS) else inspect.signature(value)
    except Exception:  # Beyond the documented errors, annotations may name what is imported only for type checkers.
        return None


def call_form(path: str, value: object) -> str:
    """Such as `ones(shape, dtype=None)`, or an empty string for what cannot be called."""
    if not callable(value):
        return ""
    signature = signature_of(value)
    name = path.rpartition(".")[2]
    if signature is None:
        return f"{name}(...)"
    bare = [parameter.replace(annotation=parameter.empty) for parameter in signature.parameters.values()]
    return f"{name}{signature.replace(parameters=bare, return_annotation=signature.empty)}"


def doc_of(value: object) -> str:
    import inspect

    doc = inspect.getdoc(value) or ""
    return "" if doc == inspect.getdoc(object) and value is not object else NATIVE_HEADER.sub("", doc)


def source_of(value: Any) -> str:
    import inspect
    import textwrap

    try:
        return textwrap.dedent(inspect.getsource(value))
    except (OSError, TypeError):
        return ""


def page_of(path: str, value: object, with_source: bool) -> str:
    lines = [f"Signature: {call_form(path, value)}" if callable(value) else f"Value: {summary_of(value)}"]
    lines.append(f"Type: {type_name(value)}")
    if with_source and (source := source_of(value)):
        lines += ["Source:", source.rstrip()]
    elif doc := doc_of(value):
        lines += ["Docstring:", doc]
    return "\n".join(lines)
