"""Answers a front end's questions about code and variables. docs/protocol.md lists them."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A module is imported when it is first asked for, to keep start-up short.
ANSWERERS = {
    "complete": ("completion", "complete"),
    "inspect": ("inspection", "inspect_at"),
    "is_complete": ("completeness", "is_complete"),
    "variables": ("variables", "list_variables"),
    "evaluate": ("queries", "evaluate"),
    "get_value": ("exchange", "get_value"),
    "set_values": ("exchange", "set_values"),
}


class Nowhere:
    """Takes what a property or `__repr__` prints during a query, which belongs to no cell."""

    def write(self, text: str) -> int:
        return len(text)

    def flush(self) -> None:
        """Nothing is held."""


def answer(request: dict[str, Any]) -> dict[str, Any]:
    if request["type"] not in ANSWERERS:
        return {"status": "error", "message": f"there is no request of type {request['type']!r}"}
    module, function = ANSWERERS[request["type"]]
    streams = sys.stdout, sys.stderr
    sys.stdout = sys.stderr = Nowhere()  # type: ignore[assignment, unused-ignore]
    try:
        return getattr(__import__(f"{__package__}.{module}", fromlist=[function]), function)(request)
    except BaseException as error:
        return {"status": "error", "message": f"{type(error).__name__}: {error}"}
    finally:
        sys.stdout, sys.stderr = streams


def evaluate(request: dict[str, Any]) -> dict[str, Any]:
    return {"text": repr(eval(request["code"], sys.modules["__main__"].__dict__))}
