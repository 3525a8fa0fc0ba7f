"""What `auth=` takes: a pair, or anything that is called with the prepared request and returns it."""

from __future__ import annotations

import _gradbook_unsupported
from _gradbook_http.messages import basic_credentials

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .models import PreparedRequest

__getattr__ = _gradbook_unsupported.missing_from(__name__)


class AuthBase:
    def __call__(self, request: PreparedRequest) -> PreparedRequest:
        raise NotImplementedError("a subclass of AuthBase must define __call__")


class HTTPBasicAuth(AuthBase):
    def __init__(self, username: str | bytes, password: str | bytes) -> None:
        self.username, self.password = username, password

    def __call__(self, request: PreparedRequest) -> PreparedRequest:
        request.headers["Authorization"] = basic_credentials(self.username, self.password)
        return request
