"""Versions and their specifiers, as the packaging specifications define them."""

from __future__ import annotations

import functools
import operator
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_VERSION = re.compile(
    r"v?(?:(\d+)!)?(\d+(?:\.\d+)*)"
    r"(?:[-_.]?(alpha|a|beta|b|preview|pre|c|rc)[-_.]?(\d*))?"
    r"(?:-(\d+)|[-_.]?(?:post|rev|r)[-_.]?(\d*))?"
    r"(?:[-_.]?dev[-_.]?(\d*))?"
    r"(?:\+([a-z0-9]+(?:[-_.][a-z0-9]+)*))?"
)
_CLAUSE = re.compile(r"\s*(===|~=|==|!=|<=|>=|<|>)\s*(\S+)\s*")
_PHASES = {"a": 0, "b": 1}  # By first letter. The others are release candidates.
_LAST = float("inf")


class Version:
    """Raises ValueError if the text is not one. Versions compare by `key`."""

    def __init__(self, text: str) -> None:
        if not (match := _VERSION.fullmatch(text.strip().lower())):
            raise ValueError(f"{text!r} is not a version")
        epoch, release, phase, phase_number, bare_post, post, dev, local = match.groups()
        post = bare_post or post
        self.text = text
        self.release = (int(epoch or 0), *map(int, release.split(".")))
        self.is_early, self.is_post, self.is_dev = bool(phase) or dev is not None, post is not None, dev is not None
        self.base = self.release
        while len(self.base) > 1 and self.base[-1] == 0:
            self.base = self.base[:-1]
        if phase:
            early: tuple[float, ...] = (_PHASES.get(phase[0], 2), int(phase_number or 0))
        else:
            early = (-1,) if dev is not None and post is None else (_LAST,)
        self.public = (
            self.base,
            early,
            -1 if post is None else int(post or 0),
            _LAST if dev is None else int(dev or 0),
        )
        parts = re.split(r"[-_.]", local) if local else []
        self.local = tuple((1, int(part)) if part.isdigit() else (0, part) for part in parts)
        self.key: Any = (*self.public, self.local)

    def __str__(self) -> str:
        return self.text

    def starts_with(self, release: tuple[int, ...]) -> bool:
        return (self.release + (0,) * len(release))[: len(release)] == release


@functools.cache
def version_or_none(text: str) -> Version | None:
    try:
        return Version(text)
    except ValueError:
        return None


class Specifier:
    """Clauses such as `>=1.2, !=1.3.*`. Raises ValueError if the text is not that."""

    def __init__(self, text: str) -> None:
        self.clauses: list[tuple[str, str]] = []
        for clause in filter(str.strip, text.split(",")):
            if not (match := _CLAUSE.fullmatch(clause)):
                raise ValueError(f"{clause.strip()!r} is not a comparison with a version, such as ==1.0")
            sign, bound = match.groups()
            if sign != "===" and len(Version(bound.removesuffix(".*")).release) < 3 and sign == "~=":
                raise ValueError(f"~= needs a version of two numbers or more, not {bound}")
            self.clauses.append((sign, bound))

    def __str__(self) -> str:
        return ",".join(sign + bound for sign, bound in self.clauses)

    def allows(self, version: Version) -> bool:
        return all(_holds(version, sign, bound) for sign, bound in self.clauses)

    def is_exact(self) -> bool:
        return any(sign in ("==", "===") and not bound.endswith("*") for sign, bound in self.clauses)

    def names_early_version(self) -> bool:
        bounds = (version_or_none(bound) for sign, bound in self.clauses if sign != "!=")
        return any(bound and bound.is_early for bound in bounds)


def _holds(version: Version, sign: str, text: str) -> bool:
    if sign == "===":
        return version.text.lower() == text.lower()
    bound = version_or_none(text.removesuffix(".*"))
    assert bound, "the specifier has checked it"
    if sign in ("==", "!="):
        if text.endswith(".*"):
            return version.starts_with(bound.release) == (sign == "==")
        return (version.key == bound.key if bound.local else version.public == bound.public) == (sign == "==")
    if sign == "~=":
        return version.public >= bound.public and version.starts_with(bound.release[:-1])
    if sign == "<" and not bound.is_early and version.is_early and version.public[:3] >= _first_of(bound):
        return False
    if sign == ">" and version.is_post and not (bound.is_post or bound.is_dev) and version.key[:2] == bound.key[:2]:
        return False
    compare = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}[sign]
    return bool(compare(version.public, bound.public))


def _first_of(bound: Version) -> Any:
    """Where the early versions that lead up to a final one begin."""
    return bound.public[:3] if bound.is_post else (bound.base,)
