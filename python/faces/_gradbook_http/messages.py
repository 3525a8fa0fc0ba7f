"""A request, its response, and the ways in which it can fail."""

from __future__ import annotations

import io
import re
from urllib.parse import quote, unquote, urlsplit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from typing import Any

_TOKEN = re.compile(r"[-!#$%&'*+.^_`|~0-9A-Za-z]+")
_UNQUOTED = "!#$%&'()*+,/:;=?@[]~"


class Failure(OSError):
    """`cause` is one of python/src/http.rs, `"decoding"`, or `"status"` for an answer that is not a success."""

    def __new__(cls, cause: str, message: str, status: int | None = None) -> Failure:
        # RustPython would take the first of several arguments for an errno.
        return super().__new__(cls, message)

    def __init__(self, cause: str, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.cause, self.status = cause, status


def basic_credentials(user: str | bytes, password: str | bytes) -> str:
    import binascii

    parts = (part if isinstance(part, bytes) else str(part).encode() for part in (user, password))
    return "Basic " + binascii.b2a_base64(b":".join(parts), newline=False).decode()


def without_credentials(url: str) -> str:
    return re.sub(r"(?<=://)[^/?#]*@", "", url, count=1)


class Request:
    """Credentials move from the address to a header, so that no message shows them. Header names are in lower case."""

    def __init__(self, method: str, url: str, headers: Mapping[str, str] | None = None, body: Any = None) -> None:
        self.method, self.body = method, body
        self.headers = {name.lower(): value for name, value in (headers or {}).items()}
        for name, value in self.headers.items():
            if not _TOKEN.fullmatch(name) or re.search(r"[\r\n\0]", value):
                raise Failure("invalid", f"the header {name!r} has a character that headers cannot hold")
        try:
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
                raise ValueError("it needs http:// or https://, and a host")
            place = parts.netloc.rpartition("@")[2].lower()
            place = place if place.isascii() else place.encode("idna").decode()
        except ValueError as error:
            raise Failure("invalid", f"{without_credentials(url)!r} is not a web address: {error}") from None
        if parts.username is not None:
            credentials = basic_credentials(unquote(parts.username), unquote(parts.password or ""))
            self.headers.setdefault("authorization", credentials)
        self.host, self.origin = parts.hostname, f"{parts.scheme}://{place}"
        self.url = self.origin + quote((parts.path or "/") + (f"?{parts.query}" if parts.query else ""), _UNQUOTED)


class Response:
    """`chunks` raises Failure rather than end early."""

    def __init__(self, status: int, reason: str, url: str, headers: list[Any], chunks: Iterator[bytes]) -> None:
        self.status, self.reason, self.url, self.headers, self.chunks = status, reason, url, headers, chunks

    def header(self, name: str) -> str | None:
        return next((value for known, value in self.headers if known == name), None)

    def length(self) -> int | None:
        length = self.header("content-length") or ""
        return int(length) if length.isdecimal() and not self.header("content-encoding") else None

    def decoded_chunks(self) -> Iterator[bytes]:
        is_compressed = (self.header("content-encoding") or "").lower() in ("gzip", "x-gzip", "deflate")
        return _inflated(self.chunks, self.url) if is_compressed else self.chunks


def _inflated(chunks: Iterator[bytes], url: str) -> Iterator[bytes]:
    import zlib

    inflater = None
    try:
        for chunk in chunks:
            while chunk:
                if inflater is None or inflater.eof:
                    inflater = zlib.decompressobj(zlib.MAX_WBITS + (16 if chunk[0] == 0x1F else 0))
                if inflated := inflater.decompress(chunk):
                    yield inflated
                chunk = inflater.unused_data
        if inflater and not inflater.eof:
            raise zlib.error("it ends early")
    except zlib.error as error:
        raise Failure("decoding", f"cannot decompress {url}: {error}") from None


class ChunkReader(io.RawIOBase):
    """Chunks as a file."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._unread = chunks, io.BytesIO()
        self._failure: BaseException | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._unread.readinto(buffer):
            return count
        self._unread = io.BytesIO(self._next_chunk())
        return self._unread.readinto(buffer)

    def readall(self) -> bytes:
        return b"".join([self._unread.read(), *iter(self._next_chunk, b"")])

    def close(self) -> None:
        self._chunks = iter(())
        super().close()

    def _next_chunk(self) -> bytes:
        # A generator that has raised is at its end, which a second read must not take for the body's.
        if self._failure:
            raise Failure("connection", "the download was cut short") from self._failure
        try:
            return next(self._chunks, b"")
        except BaseException as error:
            self._failure = error
            raise
