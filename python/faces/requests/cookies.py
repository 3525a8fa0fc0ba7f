"""The standard library's cookie jar, with a dictionary's methods. Importing this is slow, so it waits for a cookie."""

from __future__ import annotations

import email.message
import urllib.request
from collections.abc import Mapping
from http.cookiejar import Cookie, CookieJar
from types import SimpleNamespace
from typing import Any


class RequestsCookieJar(CookieJar):
    def set(self, name: str, value: str, domain: str = "", path: str = "/", secure: bool = False) -> None:
        where = (domain, bool(domain), domain.startswith("."), path, True)
        self.set_cookie(Cookie(0, name, value, None, False, *where, secure, None, True, None, None, {}))

    def __setitem__(self, name: str, value: str) -> None:
        self.set(name, value)

    def __getitem__(self, name: str) -> str | None:
        return self.get_dict()[name]

    def __contains__(self, name: object) -> bool:
        return name in self.get_dict()

    def get(self, name: str, default: str | None = None) -> str | None:
        return self.get_dict().get(name, default)

    def get_dict(self, domain: str | None = None) -> dict[str, str | None]:
        return {cookie.name: cookie.value for cookie in self if domain in (None, cookie.domain)}

    def keys(self) -> list[str]:
        return list(self.get_dict())

    def values(self) -> list[str | None]:
        return list(self.get_dict().values())

    def items(self) -> list[tuple[str, str | None]]:
        return list(self.get_dict().items())

    def update(self, other: Any) -> None:
        if isinstance(other, Mapping):
            for name, value in other.items():
                self.set(name, value)
        else:
            for cookie in other:
                self.set_cookie(cookie)


def cookiejar_from_dict(cookie_dict: Any) -> RequestsCookieJar:
    jar = RequestsCookieJar()
    jar.update(cookie_dict or {})
    return jar


def header_for(jar: CookieJar, url: str) -> str | None:
    request = urllib.request.Request(url)
    jar.add_cookie_header(request)
    return request.get_header("Cookie")


def receive(jar: CookieJar, url: str, set_cookies: list[str]) -> None:
    message = email.message.Message()
    for value in set_cookies:
        message["Set-Cookie"] = value
    response: Any = SimpleNamespace(info=lambda: message)
    jar.extract_cookies(response, urllib.request.Request(url))
