"""HTTP over the Host, for `requests`, `urllib.request`, pip and the data sets."""

from .messages import Failure, Request, Response
from .transport import FROM_ENVIRONMENT, Route, get, redirected, send

__all__ = ["FROM_ENVIRONMENT", "Failure", "Request", "Response", "Route", "get", "redirected", "send"]
