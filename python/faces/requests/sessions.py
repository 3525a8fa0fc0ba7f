"""Settings and cookies that last from one request to the next."""

from __future__ import annotations

import datetime
import os
import time

import _gradbook_http
from _gradbook_unsupported import Subset, reject

from . import __version__, exceptions
from .adapters import HTTPAdapter
from .models import PreparedRequest, Request, Response
from .structures import CaseInsensitiveDict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Session(Subset):
    def __init__(self) -> None:
        self.headers = CaseInsensitiveDict(
            {"User-Agent": f"python-requests/{__version__}", "Accept-Encoding": "gzip", "Accept": "*/*"}
        )
        self.auth: Any = None
        self.cert: Any = None
        self.verify: Any = True
        self.params: dict[str, Any] = {}
        self.proxies: dict[str, str | None] = {}
        self.stream = False
        self.trust_env = True
        self.max_redirects = _gradbook_http.transport.MOST_REDIRECTS
        self.adapters: dict[str, Any] = {"https://": HTTPAdapter(), "http://": HTTPAdapter()}

    def __getattr__(self, name: str) -> Any:
        """`cookies` is made when it is first wanted."""
        if name != "cookies":
            return super().__getattr__(name)
        from .cookies import RequestsCookieJar

        return vars(self).setdefault(name, RequestsCookieJar())

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        for adapter in self.adapters.values():
            adapter.close()

    def mount(self, prefix: str, adapter: Any) -> None:
        self.adapters[prefix] = adapter

    def get_adapter(self, url: str) -> Any:
        if prefixes := [prefix for prefix in self.adapters if url.lower().startswith(prefix.lower())]:
            return self.adapters[max(prefixes, key=len)]
        raise exceptions.InvalidSchema(f"no adapter serves addresses that start with {url.partition(':')[0]}:")

    def prepare_request(self, request: Request) -> PreparedRequest:
        headers = self.headers.copy()
        headers.update(request.headers)
        params = request.params or {}
        params = {**self.params, **params} if hasattr(params, "items") else params
        parts = (request.files, request.data, params, request.auth or self.auth)
        return Request(request.method, request.url, headers, *parts, json=request.json).prepare()

    def request(
        self,
        method: str,
        url: str,
        params: Any = None,
        data: Any = None,
        headers: Any = None,
        cookies: Any = None,
        files: Any = None,
        auth: Any = None,
        timeout: Any = None,
        allow_redirects: bool = True,
        proxies: Any = None,
        hooks: Any = None,
        stream: bool | None = None,
        verify: Any = None,
        cert: Any = None,
        json: Any = None,
    ) -> Response:
        if hooks:
            reject("requests", {"hooks": hooks})
        prepared = self.prepare_request(Request(method, url, headers, files, data, params, auth, json=json))
        settings = {"timeout": timeout, "proxies": proxies, "stream": stream, "verify": verify, "cert": cert}
        return self.send(prepared, allow_redirects=allow_redirects, cookies=cookies, **settings)

    def send(
        self, request: PreparedRequest, *, allow_redirects: bool = True, cookies: Any = None, **given: Any
    ) -> Response:
        settings = self._settings(given)
        history: list[Response] = []
        while True:
            response = self._send_once(request, cookies, settings)
            following = allow_redirects and _gradbook_http.redirected(request._for_host(), response._host_response)
            if not following:
                response.history = history
                return response
            if len(history) >= self.max_redirects:
                raise exceptions.TooManyRedirects(f"more than {self.max_redirects} redirects", response=response)
            history.append(response)
            headers = CaseInsensitiveDict(following.headers)
            request = PreparedRequest(following.method, following.url, headers, following.body)

    def _settings(self, given: dict[str, Any]) -> dict[str, Any]:
        settings = {"stream": self.stream, "verify": self.verify, "cert": self.cert}
        settings |= {name: value for name, value in given.items() if value is not None}
        inherited = {"all": _gradbook_http.FROM_ENVIRONMENT} if self.trust_env else {}
        settings["proxies"] = {**inherited, **self.proxies, **settings.get("proxies", {})}
        if self.trust_env and settings["verify"] is True:
            settings["verify"] = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE") or True
        return settings

    def _send_once(self, request: PreparedRequest, extra_cookies: Any, settings: dict[str, Any]) -> Response:
        if (extra_cookies or "cookies" in vars(self)) and "cookie" not in request.headers:
            from . import cookies

            jar = cookies.cookiejar_from_dict(self.cookies)
            jar.update(extra_cookies or {})
            if header := cookies.header_for(jar, request.url):
                headers = CaseInsensitiveDict(request.headers, Cookie=header)
                request = PreparedRequest(request.method, request.url, headers, request.body)
        started = time.monotonic()
        response: Response = self.get_adapter(request.url).send(request, **settings)
        response.elapsed = datetime.timedelta(seconds=time.monotonic() - started)
        if response._set_cookies:
            from . import cookies

            cookies.receive(self.cookies, response.url, response._set_cookies)
        return response

    def get(self, url: str, **options: Any) -> Response:
        return self.request("GET", url, **options)

    def head(self, url: str, **options: Any) -> Response:
        return self.request("HEAD", url, **{"allow_redirects": False, **options})

    def options(self, url: str, **options: Any) -> Response:
        return self.request("OPTIONS", url, **options)

    def post(self, url: str, data: Any = None, json: Any = None, **options: Any) -> Response:
        return self.request("POST", url, data=data, json=json, **options)

    def put(self, url: str, data: Any = None, **options: Any) -> Response:
        return self.request("PUT", url, data=data, **options)

    def patch(self, url: str, data: Any = None, **options: Any) -> Response:
        return self.request("PATCH", url, data=data, **options)

    def delete(self, url: str, **options: Any) -> Response:
        return self.request("DELETE", url, **options)


session = Session
