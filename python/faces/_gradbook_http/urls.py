"""Sends `urllib.request`'s requests through the Host: natively there is no `ssl`, and a browser has no sockets."""

from __future__ import annotations

import base64
import http.client
import io
import socket
from urllib.error import URLError
from urllib.parse import quote
from urllib.response import addinfourl

from .messages import ChunkReader, Failure, Request
from .transport import Route, send

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class HostResponse(addinfourl):
    """With what programs use of `http.client.HTTPResponse`."""

    def getheader(self, name: str, default: str | None = None) -> str | None:
        return ", ".join(self.headers.get_all(name, [])) or default

    def getheaders(self) -> list[tuple[str, str]]:
        return self.headers.items()


def whole_body(data: Any) -> Any:
    if isinstance(data, str):
        raise TypeError("POST data should be bytes, an iterable of bytes, or a file object. It cannot be of type str.")
    if data is None or isinstance(data, bytes | bytearray | memoryview):
        return data
    return data.read() if hasattr(data, "read") else b"".join(data)


def chosen_proxy(request: Any, credentials: str | None) -> str | None:
    """The proxy that `ProxyHandler` has put in the place of the request's host."""
    if not (request.has_proxy() or request._tunnel_host):
        return None
    login = quote(base64.b64decode(credentials.split()[-1]), safe=":") + "@" if credentials else ""
    return f"http://{login}{request.host}"


def open_through_host(handler: object, request: Any) -> HostResponse:
    headers = {name.lower(): value for name, value in request.header_items()}
    headers = {
        name: value.decode("latin-1") if isinstance(value, bytes) else str(value) for name, value in headers.items()
    }
    # The Host works these out.
    for name in ("content-length", "transfer-encoding", *(() if "Host" in request.headers else ("host",))):
        headers.pop(name, None)
    timeout = request.timeout if isinstance(request.timeout, int | float | None) else socket.getdefaulttimeout()
    route = Route((timeout, timeout), proxy=chosen_proxy(request, headers.pop("proxy-authorization", None)))
    try:
        response = send(Request(request.get_method(), request.full_url, headers, whole_body(request.data)), route)
    except Failure as error:
        if error.cause == "read_timeout":
            raise TimeoutError(str(error)) from None
        raise URLError(TimeoutError(str(error)) if error.cause == "connect_timeout" else error) from None
    message = http.client.HTTPMessage()
    for name, value in response.headers:
        message[name.title()] = value
    answer = HostResponse(io.BufferedReader(ChunkReader(response.chunks)), message, response.url, response.status)
    vars(answer).update(msg=response.reason, reason=response.reason, length=response.length())
    return answer


def amend(request_module: Any) -> None:
    handler = request_module.HTTPHandler
    handler.http_open = handler.https_open = open_through_host
    handler.https_request = handler.http_request
