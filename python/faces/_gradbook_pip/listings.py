"""The files that an index or a page of links offers, in the simple repository API's JSON or HTML."""

from __future__ import annotations

import functools
import html
import json
import re
import sys
from urllib.parse import unquote, urljoin

from .markers import PYTHON_VERSION, normalized
from .versions import Specifier, Version, version_or_none

ACCEPT = "application/vnd.pypi.simple.v1+json, text/html;q=0.1"

_ANCHOR = re.compile(r"""<a\s((?:[^<>"']|"[^"]*"|'[^']*')*)>""", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""([-\w]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""")
_PYTHON_TAGS = {"py3", f"cp3{sys.version_info.minor}", *(f"py3{minor}" for minor in range(sys.version_info.minor + 1))}


class Link:
    """One file. `version` is None unless it is a wheel or a source archive. Digests are like `sha256:HEX`."""

    def __init__(self, address: str, base: str = "", filename: str = "") -> None:
        self._address, _, fragment = address.partition("#")
        self._base = base
        self.filename = filename or unquote(re.split(r"[/\\]", self._address.partition("?")[0])[-1])
        self.digests = [fragment.replace("=", ":")] if re.fullmatch(r"(sha\d+|md5)=\w+", fragment) else []
        self.requires_python, self.is_yanked = "", False
        self.is_wheel = self.filename.endswith(".whl")
        if self.is_wheel:
            parts = self.filename.removesuffix(".whl").split("-")
            name, version = parts[:2] if len(parts) in (5, 6) else ("", "")
            self.is_pure = parts[-2:] == ["none", "any"]
            self._python_tags = parts[-3].split(".") if name else []
        else:
            name, _, version = self.filename.removesuffix(".tar.gz").removesuffix(".zip").rpartition("-")
            self.is_pure = False
        self.name, self.version = _normalized(name), version_or_none(version)

    def address(self) -> str:
        return urljoin(self._base, self._address) if self._base else self._address

    def runs_here(self) -> bool:
        return self.is_pure and not _PYTHON_TAGS.isdisjoint(self._python_tags) and allows_python(self.requires_python)


_normalized = functools.cache(normalized)


def allows_python(requirement: str) -> bool:
    try:
        return Specifier(requirement).allows(Version(PYTHON_VERSION))
    except ValueError:
        return True  # Old releases have malformed ones, which pip passes over too.


def parse(page: bytes, content_type: str, base: str) -> list[Link]:
    """Raises ValueError if a page of JSON is malformed."""
    if "json" not in content_type:
        return _from_html(page.decode("utf-8", "replace"), base)
    links = []
    try:
        for file in json.loads(page)["files"]:
            link = Link(file["url"], base, file["filename"])
            link.digests += [f"{algorithm}:{digest}" for algorithm, digest in file.get("hashes", {}).items()]
            link.requires_python, link.is_yanked = file.get("requires-python") or "", bool(file.get("yanked"))
            links.append(link)
    except (AttributeError, KeyError, TypeError) as error:
        raise ValueError(f"it is not a list of files: {error!r}") from None
    return links


def _from_html(page: str, base: str) -> list[Link]:
    links = []
    for anchor in _ANCHOR.findall(page):
        attributes = {name.lower(): "".join(values) for name, *values in _ATTRIBUTE.findall(anchor)}
        link = Link(html.unescape(attributes.get("href", "")), base)
        if link.is_pure:
            link.requires_python = html.unescape(attributes.get("data-requires-python", ""))
        link.is_yanked = "data-yanked" in attributes
        links.append(link)
    return links
