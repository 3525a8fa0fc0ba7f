"""The `requests` API over gradbook's own network code. Importing it is cheap: the rest loads at the first use."""

from __future__ import annotations

import _gradbook_unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .models import Response

__version__ = "2.32.0"

_SUBMODULES = ("adapters", "auth", "cookies", "exceptions", "models", "sessions", "status_codes", "structures")
_NAMES = {
    "exceptions": "ConnectionError ConnectTimeout HTTPError JSONDecodeError ReadTimeout RequestException Timeout "
    "TooManyRedirects URLRequired",
    "models": "PreparedRequest Request Response",
    "sessions": "Session session",
    "status_codes": "codes",
}
_submodule = _gradbook_unsupported.missing_from(__name__, {name: name for name in _SUBMODULES})


def __getattr__(name: str) -> Any:
    home = next((module for module, names in _NAMES.items() if name in names.split()), None)
    return getattr(_submodule(home), name) if home else _submodule(name)


def request(method: str, url: str, **options: Any) -> Response:
    """Send one request. The options are those of `Session.request`."""
    return _submodule("sessions").Session().request(method, url, **options)


def get(url: str, params: Any = None, **options: Any) -> Response:
    return request("GET", url, params=params, **options)


def head(url: str, **options: Any) -> Response:
    return request("HEAD", url, **{"allow_redirects": False, **options})


def options(url: str, **options: Any) -> Response:
    return request("OPTIONS", url, **options)


def post(url: str, data: Any = None, json: Any = None, **options: Any) -> Response:
    return request("POST", url, data=data, json=json, **options)


def put(url: str, data: Any = None, **options: Any) -> Response:
    return request("PUT", url, data=data, **options)


def patch(url: str, data: Any = None, **options: Any) -> Response:
    return request("PATCH", url, data=data, **options)


def delete(url: str, **options: Any) -> Response:
    return request("DELETE", url, **options)
