"""The errors for names, keywords and values that the face lacks."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NoReturn


def missing(owner: str, name: str) -> AttributeError:
    return AttributeError(f"{owner}.{name} is not supported by gradbook")


def missing_from(module: str) -> Callable[[str], Any]:
    """A module's `__getattr__`."""

    def refuse(name: str) -> NoReturn:
        raise missing(module, name)

    return refuse


def reject(function: str, keywords: Mapping[str, object]) -> None:
    """Fail if any keywords are left over."""
    for name in keywords:
        raise NotImplementedError(f"{function}: the keyword {name!r} is not supported by gradbook")


def choice[T](name: str, value: T, allowed: Collection[object]) -> T:
    """The value, if it is one of those allowed."""
    if value not in list(allowed):
        raise ValueError(f"{name}={value!r} is not supported by gradbook; choose from {', '.join(map(repr, allowed))}")
    return value


class Subset:
    """A class with only some of its namesake's attributes, which says so when asked for another."""

    def __getattr__(self, name: str) -> Any:
        raise missing(type(self).__name__, name)
