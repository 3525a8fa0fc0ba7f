"""Lets `urllib.request` download through the Host: natively there is no `ssl`, and a browser has no sockets."""

from __future__ import annotations

import email.message
import io
import sys
from urllib.error import URLError
from urllib.response import addinfourl

import _gradbook_system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any
    from urllib.request import Request


class Body(io.RawIOBase):
    def __init__(self, next_chunk: Callable[[], bytes]) -> None:
        self._next_chunk = next_chunk
        self._unread = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._unread.readinto(buffer):
            return count
        self._unread = io.BytesIO(self._next_chunk())
        return self._unread.readinto(buffer)


def open_through_host(handler: object, request: Request) -> addinfourl:
    if request.get_method() != "GET" or request.data or request.headers or isinstance(request.timeout, int | float):
        raise URLError(f"gradbook supports only a GET of {request.type} with no data, headers or timeout")
    try:
        length, next_chunk = _gradbook_system.open_url(request.full_url)
    except OSError as error:
        raise URLError(error) from None
    headers = email.message.Message()
    if length is not None:
        headers["Content-Length"] = str(length)
    response = addinfourl(io.BufferedReader(Body(next_chunk)), headers, request.full_url, 200)
    vars(response).update(msg="OK", reason="OK")
    return response


def amend(request_module: Any) -> None:
    request_module.HTTPHandler.https_open = open_through_host
    if sys.platform == "wasi":
        request_module.HTTPHandler.http_open = open_through_host
