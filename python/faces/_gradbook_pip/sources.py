"""Where wheels come from: the site's mirror, folders and pages of links, and indexes."""

from __future__ import annotations

import hashlib
import os
import sys
import tempfile
import time
from urllib.parse import unquote, urlsplit

import _gradbook_build
import _gradbook_http
from _gradbook_http import mirror
from _gradbook_http.messages import without_credentials

from . import listings, wheels
from .listings import Link
from .requirements import PipError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .settings import Settings
    from .store import Package

NO_INDEX = (
    "this build of gradbook has no default package index, because the machine that built it had no pip. "
    "Name one with --index-url URL, with PIP_INDEX_URL, or as index-url in pip.conf"
)


def _local_path(address: str) -> str | None:
    if address.startswith("file:"):
        return unquote(urlsplit(address).path)
    return None if "://" in address else os.path.expanduser(address)


class Sources:
    def __init__(self, settings: Settings) -> None:
        settings.read_site()
        self._settings = settings
        self._scratch = tempfile.TemporaryDirectory()
        self._pages: dict[str, list[Link]] = {}
        self._fetched: dict[str, Package] = {}

    def close(self) -> None:
        self._scratch.cleanup()

    def mirrored(self, name: str) -> list[Link]:
        links = [
            Link(f"{mirror.address_of(entry)}#sha256={entry['sha256']}", filename=filename)
            for filename, entry in mirror.index()["wheels"].items()
        ]
        return [link for link in links if link.name == name]

    def reason_skipped(self, name: str) -> str | None:
        return mirror.index()["skipped"].get(name)

    def offered(self, name: str) -> list[Link]:
        """A place that cannot be read is an error, unless another has the package."""
        indexes = self._indexes()
        places = [*self._settings.all("find-links"), *(f"{index.rstrip('/')}/{name}/" for index in indexes if index)]
        links, failures = [], [NO_INDEX] if "" in indexes else []
        for place in places:
            try:
                if place not in self._pages:
                    self._pages[place] = self._read_listing(place)
                links += [link for link in self._pages[place] if link.name == name and link.version]
            except (OSError, ValueError) as error:
                self._pages[place] = []
                failures.append(f"cannot read {without_credentials(place)}: {error}")
        if failures and not links:
            raise PipError("\n".join(failures))
        for failure in failures:
            if failure != NO_INDEX:
                print(f"WARNING: {failure}", file=sys.stderr)
        return links

    def _indexes(self) -> list[str]:
        if self._settings.is_on("no-index"):
            return []
        first = self._settings.last("index-url") or _gradbook_build.DEFAULT_INDEX
        return [first, *self._settings.all("extra-index-url")]

    def _read_listing(self, place: str) -> list[Link]:
        if urlsplit(place).path.endswith(".whl"):
            return [Link(place)]
        if (path := _local_path(place)) is None:
            try:
                response = self._get(place, {"accept": listings.ACCEPT, "accept-encoding": "gzip"})
            except _gradbook_http.Failure as error:
                if error.status == 404:
                    return []
                raise
            page = b"".join(response.decoded_chunks())
            return listings.parse(page, response.header("content-type") or "", response.url)
        if os.path.isdir(path) and not os.path.isfile(os.path.join(path, "index.html")):
            return [Link(os.path.join(path, name), filename=name) for name in sorted(os.listdir(path))]
        path = os.path.join(path, "index.html") if os.path.isdir(path) else path
        page = b"".join(mirror.read_chunks(path)) if os.path.exists(path) else b""
        return listings.parse(page, "text/html", f"file://{os.path.abspath(path)}")

    def _get(self, address: str, headers: dict[str, str]) -> _gradbook_http.Response:
        settings, request = self._settings, _gradbook_http.Request("GET", address)
        # An index's credentials serve for its files too.
        for place in filter(_is_on_the_web, [*self._indexes(), *settings.all("find-links")]):
            if (known := _gradbook_http.Request("GET", place)).origin == request.origin:
                headers = known.headers | headers
        is_trusted = {request.host, request.origin.partition("://")[2]} & set(settings.all("trusted-host"))
        verify = not is_trusted and (settings.last("cert") or os.environ.get("REQUESTS_CA_BUNDLE") or True)
        timeout = settings.number("timeout", 15)
        proxy = settings.last("proxy") or _gradbook_http.FROM_ENVIRONMENT
        route = _gradbook_http.Route((timeout, timeout), verify, proxy)
        for attempt in range(int(settings.number("retries", 2))):
            try:
                return _gradbook_http.get(address, headers, route, mirrored=False)
            except _gradbook_http.Failure as error:
                if error.cause not in ("connection", "connect_timeout") and (error.status or 0) < 500:
                    raise
            time.sleep(0.25 * attempt)
        return _gradbook_http.get(address, headers, route, mirrored=False)

    def fetch(self, link: Link, allowed_digests: list[str]) -> Package:
        """Download and check a wheel. It must match all of its link's digests, and one of any that are allowed."""
        if link.address() not in self._fetched:
            if os.path.basename(link.filename) != link.filename:
                raise PipError(f"{link.filename!r} is not a wheel's name")
            path = os.path.join(tempfile.mkdtemp(dir=self._scratch.name), link.filename)
            with open(path, "wb") as file:
                file.writelines(self._chunks(link.address()))
            for digest in link.digests:
                if digest.partition(":")[0] in hashlib.algorithms_guaranteed:
                    _check(path, [digest])
            package = wheels.describe(path)
            if package.name != link.name or not link.version or package.version.public != link.version.public:
                raise PipError(f"{link.filename} holds {package}, which is another package or version")
            self._fetched[link.address()] = package
        package = self._fetched[link.address()]
        if allowed_digests and package.wheel:
            _check(package.wheel, allowed_digests)
        return package

    def _chunks(self, address: str) -> Iterator[bytes]:
        path = _local_path(address)
        return self._get(address, {}).decoded_chunks() if path is None else mirror.read_chunks(path)


def _is_on_the_web(address: str) -> bool:
    return address.startswith(("http://", "https://"))


def _check(path: str, digests: list[str]) -> None:
    actual = {}
    for algorithm in {digest.partition(":")[0] for digest in digests}:
        if algorithm not in hashlib.algorithms_guaranteed:
            raise PipError(f"{algorithm!r} is not a kind of digest: write --hash=sha256:HEX")
        state = hashlib.new(algorithm)
        for chunk in mirror.read_chunks(path):
            state.update(chunk)
        actual[f"{algorithm}:{state.hexdigest()}"] = True
    if actual.keys().isdisjoint(map(str.lower, digests)):
        raise PipError(
            f"the digest of {os.path.basename(path)} is {' and '.join(actual)}, not {' or '.join(digests)}. "
            "The file is damaged or has been altered, so nothing was installed"
        )
