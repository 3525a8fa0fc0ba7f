"""Sends requests: natively by the proxy and certificates that are set, and in a page to the site's mirror first."""

from __future__ import annotations

import os
import re
import sys
from urllib.parse import urljoin

import _gradbook_system

from .messages import Failure, Request, Response

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping
    from typing import Any

IN_BROWSER = sys.platform == "wasi"
FROM_ENVIRONMENT = "<environment>"
MOST_REDIRECTS = 30
# How long a server may stay silent during a download that names no timeout.
PATIENCE_SECONDS = 30.0

_SET_BY_BROWSER = ("accept-encoding", "connection", "content-length", "host", "user-agent")
_LOOPBACK = re.compile(r"(.+\.)?localhost|127(\.\d+){3}|::1")
_UPLOAD_ADVICE = (
    "Either the server is out of reach, or it does not let other sites read it (CORS). To use the file here, download "
    "it yourself, choose File > Upload, and open it by its name. A site's author can add it to the site with "
    "`gradbook export --record`."
)


class Route:
    """How to reach a server. `verify` is a flag, or the path of the certificates to trust."""

    def __init__(
        self,
        timeouts: tuple[float | None, float | None] = (PATIENCE_SECONDS, PATIENCE_SECONDS),
        verify: bool | str = True,
        proxy: str | None = FROM_ENVIRONMENT,
    ) -> None:
        self.timeouts, self.verify, self.proxy = timeouts, verify, proxy

    def fields(self, request: Request) -> dict[str, object]:
        named = [os.environ.get("SSL_CERT_FILE", ""), *os.environ.get("SSL_CERT_DIR", "").split(os.pathsep)]
        certificates = [self.verify] if isinstance(self.verify, str) else list(filter(None, named))
        is_secure = request.url.startswith("https:")
        return {
            "proxy": environment_proxy(request) if self.proxy == FROM_ENVIRONMENT else self.proxy,
            "verify": self.verify is not False,
            "certificates": certificates if is_secure and self.verify is not False else [],
            "connect_timeout": self.timeouts[0],
            "read_timeout": self.timeouts[1],
        }


def environment_proxy(request: Request) -> str | None:
    if not any(name.lower().endswith("_proxy") for name in os.environ):
        return None
    import urllib.request  # It is slow to import.

    scheme, _, place = request.origin.partition("://")
    proxies = urllib.request.getproxies()
    return None if urllib.request.proxy_bypass(place) else proxies.get(scheme, proxies.get("all"))


def send(request: Request, route: Route, mirrored: bool = True) -> Response:
    """The server's answer, whatever its status. Only a browser follows redirects."""
    if IN_BROWSER:
        return _send_from_browser(request, route, mirrored)
    response = exchange(request, route)
    if mirrored and os.environ.get("GRADBOOK_RECORD"):
        from . import mirror

        return mirror.record_response(request, response)
    return response


def _send_from_browser(request: Request, route: Route, mirrored: bool) -> Response:
    from . import mirror

    if mirrored and request.method == "GET" and (response := mirror.find_download(request.url)):
        return response
    if route.verify is not True or route.proxy not in (None, FROM_ENVIRONMENT):
        import warnings

        warnings.warn("a browser keeps to its own proxy and certificates", stacklevel=2)
    url = request.url
    is_own_site = (_gradbook_system.site_url() or "").startswith(f"{request.origin}/")
    if url.startswith("http:") and not is_own_site and not _LOOPBACK.fullmatch(request.host):
        url = "https" + url.removeprefix("http")
    headers = {name: value for name, value in request.headers.items() if name not in _SET_BY_BROWSER}
    try:
        return exchange(Request(request.method, url, headers, request.body), route)
    except Failure as error:
        if error.cause != "connection":
            raise
        raise Failure(error.cause, f"the browser cannot get {url}. {_UPLOAD_ADVICE}") from None


def exchange(request: Request, route: Route) -> Response:
    fields = {"method": request.method, "url": request.url, "headers": list(request.headers.items())}
    next_part = _gradbook_system.request(fields | route.fields(request), request.body)
    head = _unless_failed(next_part(), request)
    return Response(head["status"], head["reason"], head["url"], head["headers"], _chunks(next_part, request))


def _chunks(next_part: Callable[[], Any], request: Request) -> Iterator[bytes]:
    while (chunk := _unless_failed(next_part(), request)) is not None:
        if chunk:
            yield chunk


def _unless_failed(part: Any, request: Request) -> Any:
    if isinstance(part, dict) and "cause" in part:
        raise Failure(part["cause"], f"cannot get {request.url}: {part['message']}")
    return part


def redirected(request: Request, response: Response) -> Request | None:
    """The request to make next, if the response is a redirect."""
    location = response.header("location")
    if not location or response.status not in (301, 302, 303, 307, 308):
        return None
    target = Request("GET", urljoin(request.url, location.encode("latin-1").decode("utf-8", "surrogateescape")))
    dropped = {"host"}
    if target.origin not in (request.origin, request.origin.replace("http:", "https:", 1)):
        dropped |= {"authorization", "cookie"}
    method, body = request.method, request.body
    if response.status < 307:
        dropped |= {"content-length", "content-type"}
        keeps_method = method == "HEAD" or response.status == 301 and method != "POST"
        method, body = method if keeps_method else "GET", None
    kept = {name: value for name, value in request.headers.items() if name not in dropped}
    return Request(method, target.url, kept | target.headers, body)


def get(
    url: str, headers: Mapping[str, str] | None = None, route: Route | None = None, mirrored: bool = True
) -> Response:
    """A success, after any redirects."""
    request = Request("GET", url, headers)
    for _ in range(MOST_REDIRECTS + 1):
        response = send(request, route or Route(), mirrored)
        if following := redirected(request, response):
            request = following
        elif 200 <= response.status < 300:
            return response
        else:
            raise Failure("status", f"{request.url} gave HTTP status {response.status}", response.status)
    raise Failure("connection", f"{request.url} redirects more than {MOST_REDIRECTS} times")
