"""Environment markers, such as `python_version < "3.9" and extra == "test"`."""

from __future__ import annotations

import os
import re
import sys

from .versions import Specifier, version_or_none

PYTHON_VERSION = "{}.{}.{}".format(*sys.version_info[:3])

_TOKEN = re.compile(r"""\s*('[^']*'|"[^"]*"|[()]|[<>=!~]=*|not\s+in\b|[\w.]+)""")
_SYSTEMS = {"linux": "Linux", "darwin": "Darwin", "win32": "Windows"}


def normalized(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _environment(extra: str) -> dict[str, str]:
    system = os.uname() if hasattr(os, "uname") else None
    return {
        "extra": extra,
        "implementation_name": sys.implementation.name,
        "implementation_version": PYTHON_VERSION,
        "os_name": os.name,
        "platform_machine": system.machine if system else "",
        "platform_python_implementation": "RustPython",
        "platform_release": system.release if system else "",
        "platform_system": _SYSTEMS.get(sys.platform, sys.platform),
        "platform_version": system.version if system else "",
        "python_full_version": PYTHON_VERSION,
        "python_version": PYTHON_VERSION.rpartition(".")[0],
        "sys_platform": sys.platform,
    }


def holds(marker: str, extra: str = "") -> bool:
    """Raises ValueError if the marker is malformed."""
    if _TOKEN.sub("", marker).strip():
        raise ValueError(f"cannot read the marker {marker!r}")
    tokens = ["", *reversed(_TOKEN.findall(marker))]
    variables = _environment(extra)

    def take(*allowed: str) -> bool:
        return tokens[-1] in allowed and bool(tokens.pop())

    def operand() -> str:
        token = tokens[-1]
        if not token or token[0] not in "'\"" and token.replace(".", "_") not in variables:
            raise ValueError(f"cannot read the marker {marker!r} at {token or 'its end'}")
        return tokens.pop()[1:-1] if token[0] in "'\"" else variables[tokens.pop().replace(".", "_")]

    def comparison() -> bool:
        if take("("):
            value = alternatives()
            if not take(")"):
                raise ValueError(f"the marker {marker!r} lacks a )")
            return value
        is_extra = "extra" in tokens[-3:]
        left, sign, right = operand(), tokens.pop() if tokens[-1] else "", operand()
        return _compare(normalized(left), sign, normalized(right)) if is_extra else _compare(left, sign, right)

    def conjunction() -> bool:
        value = comparison()
        while take("and"):
            value &= comparison()
        return value

    def alternatives() -> bool:
        value = conjunction()
        while take("or"):
            value |= conjunction()
        return value

    result = alternatives()
    if tokens[-1]:
        raise ValueError(f"cannot read the marker {marker!r} at {tokens[-1]}")
    return result


def _compare(left: str, sign: str, right: str) -> bool:
    if sign.endswith("in"):
        return (left in right) == (sign == "in")
    if (version := version_or_none(left)) and version_or_none(right.removesuffix(".*")):
        return Specifier(sign + right).allows(version)
    if sign not in ("==", "===", "!=", "<", "<=", ">", ">="):
        raise ValueError(f"cannot compare {left!r} {sign} {right!r}")
    return left != right if sign == "!=" else left == right and "=" in sign
