"""Hands a prepared request to the Host."""

from __future__ import annotations

import os

import _gradbook_http
import _gradbook_unsupported

from . import exceptions
from .models import PreparedRequest, Response

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__getattr__ = _gradbook_unsupported.missing_from(__name__)

_ERRORS = {
    "invalid": exceptions.InvalidURL,
    "connect_timeout": exceptions.ConnectTimeout,
    "read_timeout": exceptions.ReadTimeout,
    "proxy": exceptions.ProxyError,
    "tls": exceptions.SSLError,
}


class HTTPAdapter(_gradbook_unsupported.Subset):
    """`max_retries` counts further attempts after a failure to connect. The pool's sizes are only hints."""

    def __init__(
        self, pool_connections: int = 10, pool_maxsize: int = 10, max_retries: int = 0, pool_block: bool = False
    ) -> None:
        if not isinstance(max_retries, int):
            raise NotImplementedError("HTTPAdapter: a max_retries that is not a number is not supported by gradbook")
        self.max_retries = max_retries

    def send(
        self,
        request: PreparedRequest,
        stream: bool = False,
        timeout: Any = None,
        verify: Any = True,
        cert: Any = None,
        proxies: Any = None,
    ) -> Response:
        if cert:
            _gradbook_unsupported.reject("requests", {"cert": cert})
        sent = request._for_host()
        verify = bool(verify) if isinstance(verify, int) else os.fspath(verify)
        route = _gradbook_http.Route(_timeouts(timeout), verify, _proxy_for(sent, proxies or {}))
        attempts_left = self.max_retries
        while True:
            try:
                response = Response(request, _gradbook_http.send(sent, route))
                break
            except _gradbook_http.Failure as error:
                if attempts_left <= 0 or error.cause not in ("connection", "connect_timeout"):
                    raise _ERRORS.get(error.cause, exceptions.ConnectionError)(str(error), request=request) from None
                attempts_left -= 1
        if not stream:
            _ = response.content
        return response

    def close(self) -> None:
        """The Host keeps the connections."""


def _timeouts(timeout: Any) -> tuple[float | None, float | None]:
    connect, read = timeout if isinstance(timeout, tuple) else (timeout, timeout)
    if not all(seconds is None or isinstance(seconds, int | float) and seconds > 0 for seconds in (connect, read)):
        raise ValueError(f"a timeout must be a positive number or None, not {timeout!r}")
    return connect, read


def _proxy_for(request: _gradbook_http.Request, proxies: dict[str, str | None]) -> str | None:
    scheme = request.origin.partition(":")[0]
    keys = (f"{scheme}://{request.host}", scheme, f"all://{request.host}", "all")
    return next((proxies[key] or None for key in keys if key in proxies), None)
