"""A site's copy of what its notebooks download and install. `gradbook export` records it, and the page reads it.

Each file is `SHA256.bin`, beside an index:

    {"version": 1,
     "downloads": {URL: {"sha256": ..., "size": ..., "type": ...}},
     "wheels": {FILE NAME: {"sha256": ..., "size": ...}},
     "skipped": {PACKAGE: REASON}}
"""

from __future__ import annotations

import functools
import hashlib
import json
import os
import sys
from urllib.parse import urljoin

import _gradbook_system
from _gradbook_replacing import replacing

from .messages import Failure, Request, Response, without_credentials
from .transport import Route, exchange, get, redirected

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

VERSION = 1

# The address that a program asked for, by the one to which it was redirected.
_asked_for: dict[str, str] = {}


def _empty_index() -> dict[str, Any]:
    return {"version": VERSION, "downloads": {}, "wheels": {}, "skipped": {}}


def _checked(index: dict[str, Any]) -> dict[str, Any]:
    if index.get("version") != VERSION:
        raise Failure("invalid", f"the site's mirror has version {index.get('version')}, and this is for {VERSION}")
    return index


def _fetch_json(url: str) -> dict[str, Any]:
    response = exchange(Request("GET", url), Route())
    if response.status == 404:
        return {}
    try:
        return dict(json.loads(b"".join(response.chunks)))
    except (TypeError, ValueError):
        raise Failure("invalid", f"{url} is damaged: it gave status {response.status} and no JSON object") from None


@functools.cache
def site() -> dict[str, Any]:
    """The page's site.json. It is empty natively, and where there is none."""
    url = _gradbook_system.site_url()
    try:
        return _fetch_json(url) if url else {}
    except Failure as error:
        if error.cause != "invalid":
            raise
        return {}  # Some hosts answer for a missing file with a page of their own.


@functools.cache
def index() -> dict[str, Any]:
    return _checked(_fetch_json(_index_url()) or _empty_index()) if "mirror" in site() else _empty_index()


def _index_url() -> str:
    return urljoin(_gradbook_system.site_url() or "", site()["mirror"])


def address_of(entry: dict[str, Any]) -> str:
    return urljoin(_index_url(), f"{entry['sha256']}.bin")


def find_download(url: str) -> Response | None:
    if (entry := index()["downloads"].get(url)) is None:
        return None
    response = exchange(Request("GET", address_of(entry)), Route())
    return _response(url, entry, _verified(response, entry["sha256"])) if response.status == 200 else None


def _response(url: str, entry: dict[str, Any], chunks: Iterator[bytes]) -> Response:
    return Response(200, "OK", url, [("content-length", str(entry["size"])), ("content-type", entry["type"])], chunks)


def _verified(response: Response, sha256: str) -> Iterator[bytes]:
    """The last chunk waits for the check, since a reader that knows the length may never ask for the end."""
    digest, held = hashlib.sha256(), b""
    for chunk in response.chunks:
        digest.update(chunk)
        if held:
            yield held
        held = chunk
    if digest.hexdigest() != sha256:
        raise Failure("connection", f"{response.url} is not the file that the site's mirror recorded")
    if held:
        yield held


def read_chunks(path: str) -> Iterator[bytes]:
    with open(path, "rb") as file:
        while chunk := file.read(1 << 20):
            yield chunk


def _path_of(entry: dict[str, Any]) -> str:
    return os.path.join(os.path.dirname(os.environ["GRADBOOK_RECORD"]), f"{entry['sha256']}.bin")


def _keep(chunks: Iterable[bytes]) -> dict[str, Any]:
    incoming = _path_of({"sha256": f".{os.getpid()}"})
    os.makedirs(os.path.dirname(incoming), exist_ok=True)
    digest = hashlib.sha256()
    with replacing(incoming) as partial, open(partial, "wb") as file:
        for chunk in chunks:
            digest.update(chunk)
            file.write(chunk)
    entry = {"sha256": digest.hexdigest(), "size": os.path.getsize(incoming)}
    os.replace(incoming, _path_of(entry))
    return entry


def _enter(section: str, key: str, value: Any) -> None:
    path = os.environ["GRADBOOK_RECORD"]
    os.makedirs(os.path.dirname(path), exist_ok=True)
    recorded = _checked(json.loads(b"".join(read_chunks(path)))) if os.path.exists(path) else _empty_index()
    earlier, recorded[section][key] = recorded[section].get(key), value
    if earlier == value:
        return
    text = json.dumps(recorded, indent=1, sort_keys=True)
    with replacing(path) as partial, open(partial, "w") as file:
        file.write(text + "\n")
    if isinstance(earlier, dict) and earlier["sha256"] not in text and os.path.exists(_path_of(earlier)):
        os.remove(_path_of(earlier))
    if isinstance(value, dict):
        _tell(f"the mirror now holds {key}")


def _tell(news: str) -> None:
    print(f"gradbook: {news}", file=sys.__stderr__)


def record_response(request: Request, response: Response) -> Response:
    """Keep the body of a public download. What is returned takes the response's place."""
    url = _asked_for.pop(request.url, request.url)
    if request.method != "GET":
        return response
    if url == "" or {"authorization", "cookie"} & request.headers.keys():
        url = ""  # It stays private through its redirects.
    if following := redirected(request, response):
        _asked_for[following.url] = url
    elif not url:
        _tell(f"{request.url.partition('?')[0]} needs credentials, so it is left out of the mirror")
    elif response.status == 200:
        entry = _keep(response.decoded_chunks()) | {"type": response.header("content-type") or ""}
        _enter("downloads", url, entry)
        return _response(response.url, entry, read_chunks(_path_of(entry)))
    return response


def record_download(url: str, path: str) -> None:
    """Keep a local file as what `url` gives."""
    _enter("downloads", Request("GET", url).url, _keep(read_chunks(path)) | {"type": "application/octet-stream"})


def record_wheel(name: str, path: str) -> None:
    _enter("wheels", name, _keep(read_chunks(path)))


def record_skipped(package: str, reason: str) -> None:
    _enter("skipped", package, reason)


if __name__ == "__main__":
    for address in sys.argv[1:]:
        try:
            if address != without_credentials(address):
                raise OSError(f"{without_credentials(address)} has credentials, and a mirror is public")
            get(address)
        except OSError as failure:
            sys.exit(f"gradbook: {failure}")
