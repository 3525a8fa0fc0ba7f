"""What a request can raise."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class RequestException(OSError):
    def __init__(self, *args: object, request: Any = None, response: Any = None) -> None:
        super().__init__(*args)
        self.request, self.response = request or getattr(response, "request", None), response


class HTTPError(RequestException):
    """The status was 400 or more."""


class ConnectionError(RequestException):
    """The server could not be reached."""


class ProxyError(ConnectionError):
    """The proxy refused."""


class SSLError(ConnectionError):
    """The secure connection failed, or the certificate is not trusted."""


class Timeout(RequestException):
    """The server took too long."""


class ConnectTimeout(ConnectionError, Timeout):
    """No connection was made in time."""


class ReadTimeout(Timeout):
    """The server was silent for too long."""


class TooManyRedirects(RequestException):
    """The redirects passed `Session.max_redirects`."""


class RetryError(RequestException):
    """Every attempt failed."""


class URLRequired(RequestException):
    """There was no address."""


class MissingSchema(RequestException, ValueError):
    """The address has no `http://` or `https://`."""


class InvalidSchema(RequestException, ValueError):
    """No adapter serves the address."""


class InvalidURL(RequestException, ValueError):
    """The address is malformed."""


class InvalidHeader(RequestException, ValueError):
    """A header is malformed."""


class ChunkedEncodingError(RequestException):
    """The body was cut short."""


class ContentDecodingError(RequestException):
    """The body could not be decompressed."""


class StreamConsumedError(RequestException, TypeError):
    """The body has been read already."""


class InvalidJSONError(RequestException):
    """A value could not be written or read as JSON."""


class JSONDecodeError(InvalidJSONError, json.JSONDecodeError):
    def __new__(cls, message: str, document: str, position: int) -> JSONDecodeError:
        return super().__new__(cls, message)

    def __init__(self, message: str, document: str, position: int) -> None:
        parsed = json.JSONDecodeError(message, document, position)
        InvalidJSONError.__init__(self, *parsed.args)
        vars(self).update(vars(parsed))
