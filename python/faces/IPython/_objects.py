"""Text and pictures that know how they are shown."""

from __future__ import annotations

import json
import os
from binascii import b2a_base64
from typing import Any

from _gradbook_unsupported import choice, reject


def _content(data: Any, filename: Any) -> Any:
    """What is given, or the bytes of the file that it names."""
    if isinstance(data, os.PathLike) or (
        isinstance(data, str) and not {"<", "\n", "\0"} & set(data) and os.path.isfile(data)
    ):
        filename = data
    if filename is None:
        return data
    with open(filename, "rb") as file:
        return file.read()


class _Shown:
    def __repr__(self) -> str:
        return f"<IPython.core.display.{type(self).__name__} object>"


class _Source(_Shown):
    """Markup, given directly or as the name of a file."""

    _mime = "text/plain"

    def __init__(self, data: Any = None, *, filename: str | os.PathLike[str] | None = None, **others: Any) -> None:
        reject(type(self).__name__, others)
        data = _content(data, filename)
        if not isinstance(data, (str, bytes)):
            raise TypeError(f"{type(self).__name__} takes text or a file name, not {type(data).__name__}")
        self.data = data.decode("utf-8-sig") if isinstance(data, bytes) else data

    def _text(self) -> str:
        return self.data

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> dict[str, str]:
        return {self._mime: self._text()}


class Pretty(_Source):
    """Plain text."""


class HTML(_Source):
    _repr_html_ = _Source._text
    _mime = "text/html"


class Markdown(_Source):
    _repr_markdown_ = _Source._text
    _mime = "text/markdown"


class SVG(_Source):
    _repr_svg_ = _Source._text
    _mime = "image/svg+xml"


class Latex(_Source):
    _mime = "text/latex"


class Math(Latex):
    def _text(self) -> str:
        return f"$\\displaystyle {self.data.strip('$')}$"


class Code(_Source):
    _mime = "text/markdown"

    def __init__(self, data: Any = None, *, language: str | None = None, **source: Any) -> None:
        super().__init__(data, **source)
        self.language = language

    def _text(self) -> str:
        fence = "`" * (self.data.count("`") + 3)
        return f"{fence}{''.join(filter(str.isalnum, self.language or ''))}\n{self.data}\n{fence}"


class JSON(_Shown):
    def __init__(self, data: Any = None, *, filename: Any = None) -> None:
        data = _content(data, filename)
        self.data = json.loads(data) if isinstance(data, (str, bytes)) else data

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> dict[str, str]:
        return dict.fromkeys(("application/json", "text/plain"), json.dumps(self.data, indent=2))


class Image(_Shown):
    """A PNG, JPEG or GIF picture, from its bytes or its file."""

    def __init__(
        self,
        data: Any = None,
        *,
        filename: Any = None,
        format: str | None = None,
        width: int | None = None,
        height: int | None = None,
        **others: Any,
    ) -> None:
        reject("Image", others)
        self.data = _content(None, data) if isinstance(data, str) else _content(data, filename)
        if not isinstance(self.data, bytes):
            raise TypeError(f"Image takes bytes or a file name, not {type(data).__name__}")
        found = {b"\x89P": "png", b"\xff\xd8": "jpeg", b"GI": "gif"}.get(self.data[:2])
        self.format = choice("format", (format or found or "").lower().replace("jpg", "jpeg"), ("png", "jpeg", "gif"))
        self.width, self.height = width, height

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> dict[str, str]:
        mime, encoded = f"image/{self.format}", b2a_base64(self.data, newline=False).decode()
        size = "".join(f' {name}="{int(side)}"' for name in ("width", "height") if (side := getattr(self, name)))
        return {"text/html": f'<img src="data:{mime};base64,{encoded}"{size}>'} if size else {mime: encoded}
