"""What a user or a package asks for."""

from __future__ import annotations

import re

from . import markers
from .markers import normalized
from .versions import Specifier

_REQUIREMENT = re.compile(r"\s*([A-Za-z0-9](?:[-A-Za-z0-9_.]*[A-Za-z0-9])?)\s*(?:\[([-\w.,\s]*)\])?\s*(.*?)\s*")
_WHEEL = re.compile(r"((?:.*[/\\])?([^-/\\]+)-[^/\\]+\.whl(?:[?#][^\[]*)?)(\[[^\]]*\])?")
_BUILT_IN = re.compile(
    r"mxnet(-(cu\d+)?(mkl)?|-native)?|paddlepaddle(-gpu)?|numpy|matplotlib(-inline)?|pandas|requests"
    r"|ipython|ipykernel|jupyter(lab)?|notebook|pip|gradbook"
)


class PipError(Exception):
    """What stops a command. Its message is for the user."""


def is_built_in(name: str) -> bool:
    return bool(_BUILT_IN.fullmatch(name))


class Requirement:
    """A name with extras, then versions or `@ ADDRESS`, then a marker. A wheel's path or address alone is one too."""

    def __init__(self, text: str, hashes: list[str] | None = None) -> None:
        self.hashes = hashes or []
        if not re.match(r"[-\w.]+\s*(\[.*\])?\s*@", text) and (wheel := _WHEEL.fullmatch(text.strip())):
            text = f"{wheel[2]}{wheel[3] or ''} @ {wheel[1]}"
        if not (match := _REQUIREMENT.fullmatch(text)) or re.match(r"[+:/\\]", match[3]):
            raise _not_a_wheel(text)
        self.name = normalized(match[1])
        self.extras = {normalized(extra.strip()) for extra in (match[2] or "").split(",") if extra.strip()}
        self.address: str | None = None
        if match[3].startswith("@"):
            self.address, *marker = re.split(r"\s;|;\s", match[3][1:].strip(), maxsplit=1)
            versions, self.marker = "", "".join(marker)
        else:
            versions, _, self.marker = match[3].partition(";")
        if text.strip().endswith((".tar.gz", ".zip")):
            raise _not_a_wheel(text)
        try:
            self.specifier = Specifier(versions.strip().removeprefix("(").removesuffix(")"))
        except ValueError as error:
            raise PipError(f"{text.strip()!r} is not a requirement: {error}") from None

    def __str__(self) -> str:
        return f"{self.name}{self.specifier}"

    def applies(self, extras: set[str]) -> bool:
        """Whether it holds here, for a package that was asked for with these extras."""
        try:
            return not self.marker.strip() or any(markers.holds(self.marker, extra) for extra in ("", *extras))
        except ValueError as error:
            raise PipError(f"{self}: {error}") from None


def _not_a_wheel(text: str) -> PipError:
    shown = re.sub(r"(?<=://)[^/]*@", "", text.strip())
    return PipError(
        f"cannot install {shown!r}: gradbook takes a package's name or a .whl file, and builds nothing from source. "
        "Make a wheel with the ordinary `pip wheel`, or put the package's folder beside your program"
    )
