"""Collects the ways in which a value can be shown, by IPython's `_repr_*_` convention."""

from __future__ import annotations

import binascii

from .pretty import pretty

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

METHODS = {
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "text/latex": "_repr_latex_",
    "image/svg+xml": "_repr_svg_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
    "application/json": "_repr_json_",
}


def bundle_of(value: object) -> dict[str, str]:
    """The value's representations by MIME type. There is always a `text/plain`."""
    bundle = dict(ask(value, "_repr_mimebundle_", include=None, exclude=None) or {})
    for mime, method in METHODS.items():
        if mime not in bundle:
            bundle[mime] = ask(value, method)
    if bundle.get("text/plain") is None:
        bundle["text/plain"] = pretty(value)
    return {mime: as_text(mime, data) for mime, data in bundle.items() if data is not None}


def ask(value: object, method: str, **options: None) -> Any:
    # Looking on the type skips classes, and objects whose `__getattr__` answers to any name.
    if not callable(getattr(type(value), method, None)):
        return None
    data = getattr(value, method)(**options)
    return data[0] if isinstance(data, tuple) else data  # A pair's second half is metadata.


def as_text(mime: str, data: object) -> str:
    if isinstance(data, str):
        return data
    if isinstance(data, bytes):
        is_text = mime.startswith("text/") or mime.endswith(("xml", "json"))
        return (data if is_text else binascii.b2a_base64(data, newline=False)).decode()
    if mime.endswith("json"):
        import json

        return json.dumps(data)
    raise TypeError(f"the {mime} representation must be str or bytes, not {type(data).__name__}")
