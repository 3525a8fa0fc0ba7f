"""Requests and responses."""

from __future__ import annotations

import codecs
import datetime
import io
import json
import re

import _gradbook_http
from _gradbook_http.messages import ChunkReader
from _gradbook_unsupported import Subset

from . import _bodies, exceptions
from .auth import HTTPBasicAuth
from .structures import CaseInsensitiveDict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .cookies import RequestsCookieJar

_BODY_ERRORS = {"decoding": exceptions.ContentDecodingError, "read_timeout": exceptions.ConnectionError}


class PreparedRequest(Subset):
    def __init__(self, method: str, url: str, headers: CaseInsensitiveDict, body: str | bytes | None) -> None:
        self.method, self.url, self.headers, self.body = method, url, headers, body

    def __repr__(self) -> str:
        return f"<PreparedRequest [{self.method}]>"

    def _for_host(self) -> _gradbook_http.Request:
        headers = {}
        for name, value in self.headers.items():
            if not isinstance(value, str | bytes):
                raise exceptions.InvalidHeader(f"the header {name} must be str or bytes, not {type(value).__name__}")
            headers[name] = value if isinstance(value, str) else value.decode("latin-1")
        body = self.body.encode() if isinstance(self.body, str) else self.body
        try:
            return _gradbook_http.Request(self.method, self.url, headers, body)
        except _gradbook_http.Failure as error:
            is_header = str(error).startswith("the header")
            raise (exceptions.InvalidHeader if is_header else exceptions.InvalidURL)(str(error)) from None


class Request(Subset):
    def __init__(
        self,
        method: str,
        url: str,
        headers: Any = None,
        files: Any = None,
        data: Any = None,
        params: Any = None,
        auth: Any = None,
        *,
        json: Any = None,
    ) -> None:
        self.method, self.url, self.headers, self.files = method, url, headers or {}, files
        self.data, self.params, self.auth, self.json = data, params, auth, json

    def prepare(self) -> PreparedRequest:
        url = (self.url.decode() if isinstance(self.url, bytes) else str(self.url)).lstrip().partition("#")[0]
        if "://" not in url:
            raise exceptions.MissingSchema(f"{url!r} has no scheme: try 'https://{url}'")
        if query := _bodies.query_of(self.params):
            url += ("&" if "?" in url else "?") + query
        headers = CaseInsensitiveDict({name: value for name, value in self.headers.items() if value is not None})
        body, content_type = _bodies.encode(self.data, self.files, self.json)
        if content_type:
            headers.setdefault("Content-Type", content_type)
        prepared = PreparedRequest(self.method.upper(), url, headers, body)
        auth = HTTPBasicAuth(*self.auth) if isinstance(self.auth, tuple | list) else self.auth
        return auth(prepared) if auth else prepared


class RawBody(io.BufferedIOBase):
    """`Response.raw`: the body as it was sent, unless `decode_content` is set before the first read."""

    def __init__(self, response: _gradbook_http.Response) -> None:
        self.decode_content = False
        self._response = response
        self._file: io.BufferedReader | None = None

    def readable(self) -> bool:
        return True

    def read(self, amt: int | None = None, decode_content: bool | None = None) -> bytes:
        if self.closed:
            raise exceptions.StreamConsumedError("the response is closed")
        if self._file is None:
            decodes = self.decode_content if decode_content is None else decode_content
            chunks = self._response.decoded_chunks() if decodes else self._response.chunks
            self._file = io.BufferedReader(ChunkReader(chunks))
        return self._file.read(amt)

    def read1(self, size: int = -1, /) -> bytes:
        return self.read(size)

    def close(self) -> None:
        self._file, self._response.chunks = None, iter(())
        super().close()


class Response(Subset):
    def __init__(self, request: PreparedRequest, response: _gradbook_http.Response) -> None:
        self.request, self._host_response = request, response
        self.status_code, self.reason, self.url = response.status, response.reason, response.url
        self.headers = CaseInsensitiveDict()
        for name, value in response.headers:
            self.headers[name.title()] = f"{self.headers[name]}, {value}" if name in self.headers else value
        self.encoding = _encoding_of(self.headers.get("content-type", ""))
        self.raw = RawBody(response)
        self.history: list[Response] = []
        self.elapsed = datetime.timedelta()
        self._set_cookies = [value for name, value in response.headers if name == "set-cookie"]
        self._content: bytes | None = None
        self._is_consumed = False

    def __repr__(self) -> str:
        return f"<Response [{self.status_code}]>"

    def __bool__(self) -> bool:
        return self.ok

    def __iter__(self) -> Iterator[Any]:
        return self.iter_content(128)

    def __enter__(self) -> Response:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.raw.close()

    @property
    def ok(self) -> bool:
        return not 400 <= self.status_code < 600

    @property
    def is_redirect(self) -> bool:
        return "location" in self.headers and self.status_code in (301, 302, 303, 307, 308)

    @property
    def cookies(self) -> RequestsCookieJar:
        from . import cookies

        jar = cookies.RequestsCookieJar()
        cookies.receive(jar, self.url, self._set_cookies)
        return jar

    @property
    def content(self) -> bytes:
        if self._content is None:
            self._content = b"".join(self.iter_content(1 << 20))
        return self._content

    @property
    def apparent_encoding(self) -> str:
        """Always UTF-8: gradbook does not guess."""
        return "utf-8"

    @property
    def text(self) -> str:
        return self.content.decode(self.encoding or self.apparent_encoding, "replace")

    def json(self, **options: Any) -> Any:
        try:
            return json.loads(self.text.removeprefix("\ufeff"), **options)
        except json.JSONDecodeError as error:
            raise exceptions.JSONDecodeError(error.msg, error.doc, error.pos) from None

    def raise_for_status(self) -> None:
        if not self.ok:
            side = "Client" if self.status_code < 500 else "Server"
            message = f"{self.status_code} {side} Error: {self.reason} for url: {self.url}"
            raise exceptions.HTTPError(message, response=self)

    def iter_content(self, chunk_size: int | None = 1, decode_unicode: bool = False) -> Iterator[Any]:
        if self._content is None and self._is_consumed:
            raise exceptions.StreamConsumedError("the body has been read already")
        chunks = self._chunks(chunk_size or 1 << 16)
        return codecs.iterdecode(chunks, self.encoding, "replace") if decode_unicode and self.encoding else chunks

    def _chunks(self, size: int) -> Iterator[bytes]:
        if self._content is not None:
            yield from (self._content[start : start + size] for start in range(0, len(self._content), size))
            return
        try:
            while chunk := self.raw.read(size, decode_content=True):
                yield chunk
        except _gradbook_http.Failure as error:
            raise _BODY_ERRORS.get(error.cause, exceptions.ChunkedEncodingError)(str(error), response=self) from None
        self._is_consumed = True

    def iter_lines(self, chunk_size: int = 512, decode_unicode: bool = False, delimiter: Any = None) -> Iterator[Any]:
        unfinished = None
        for chunk in self.iter_content(chunk_size, decode_unicode):
            text = chunk if unfinished is None else unfinished + chunk
            # The last line may go on in the next chunk, even between a CR and its LF.
            *lines, unfinished = text.split(delimiter) if delimiter else text.splitlines(True)
            yield from lines if delimiter else (line.splitlines()[0] for line in lines)
        if unfinished is not None:
            yield unfinished if delimiter else unfinished.splitlines()[0]


def _encoding_of(content_type: str) -> str | None:
    if named := re.search(r"charset=[\"']?([-\w.:]+)", content_type, re.IGNORECASE):
        return named[1]
    return "ISO-8859-1" if "text" in content_type else "utf-8" if "application/json" in content_type else None
