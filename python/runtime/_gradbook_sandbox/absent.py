"""Signals and sockets. A browser has neither, but much of the standard library imports their modules."""

from __future__ import annotations

import sys

from .errors import ERRORS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

SIGNALS = {"SIGABRT": 6, "SIGALRM": 14, "SIGINT": 2, "SIGKILL": 9, "SIGTERM": 15, "SIG_DFL": 0, "SIG_IGN": 1}
SOCKET_CONSTANTS = {"AF_UNSPEC": 0, "AF_INET": 2, "AF_INET6": 10, "SOCK_STREAM": 1, "SOCK_DGRAM": 2, "AI_PASSIVE": 1}


def refuse(what: str) -> Callable[..., NoReturn]:
    def call(*args: object, **kwargs: object) -> NoReturn:
        raise OSError(ERRORS["ENOTSUP"][0], f"{what} are not supported in a browser")

    return call


def default_int_handler(*args: object) -> NoReturn:
    raise KeyboardInterrupt


def getsignal(number: int, /) -> object:
    return default_int_handler if number == SIGNALS["SIGINT"] else SIGNALS["SIG_DFL"]


def provide(name: str, **members: object) -> None:
    module = sys.modules[name] = type(sys)(name)
    vars(module).update(members)


def install() -> None:
    no_signals, no_sockets = refuse("signal handlers"), refuse("sockets")
    provide("_signal", **SIGNALS, signal=no_signals, getsignal=getsignal, default_int_handler=default_int_handler)
    provide("select", select=no_sockets, error=OSError)
    provide(
        "_socket",
        **SOCKET_CONSTANTS,
        **{name: type(name, (OSError,), {}) for name in ("gaierror", "herror")},
        socket=type("socket", (), {"__new__": no_sockets, "__slots__": ()}),
        getaddrinfo=no_sockets,
        gethostbyaddr=no_sockets,
        gethostname=lambda: "localhost",
        getdefaulttimeout=lambda: None,
        has_ipv6=False,
        error=OSError,
        timeout=TimeoutError,
    )
