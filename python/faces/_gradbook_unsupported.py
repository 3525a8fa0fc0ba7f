"""The errors for names, keywords and values that a face lacks."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Mapping
    from typing import Any, TypeVar

    T = TypeVar("T")


def missing(owner: str, name: str) -> AttributeError:
    return AttributeError(f"{owner}.{name} is not supported by gradbook")


def missing_from(module: str, submodules: Mapping[str, str] | None = None) -> Callable[[str], Any]:
    """A module's `__getattr__`. It imports `submodules`, given by their public names, when first asked for."""

    def find(name: str) -> Any:
        if submodules is None or name not in submodules:
            raise missing(module, name)
        found = __import__(f"{module}.{submodules[name]}", fromlist=["_"])
        setattr(__import__(module, fromlist=["_"]), name, found)
        return found

    return find


def reject(function: str, keywords: Mapping[str, object]) -> None:
    """Fail if any keywords are left over."""
    for name in keywords:
        raise NotImplementedError(f"{function}: the keyword {name!r} is not supported by gradbook")


def choice(name: str, value: T, allowed: Collection[object], error: type[Exception] = ValueError) -> T:
    """The value, if it is one of those allowed."""
    if value not in list(allowed):
        raise error(f"{name}={value!r} is not supported by gradbook; choose from {', '.join(map(repr, allowed))}")
    return value


class Subset:
    """A class with only some of its namesake's attributes, which says so when asked for another."""

    def __getattr__(self, name: str) -> Any:
        raise missing(type(self).__name__, name)
