"""Checked downloads, and the places where MXNet keeps and gets data sets and models."""

from __future__ import annotations

import os
import sys
import time

import _gradbook_host
from _gradbook_replacing import replacing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_REPOSITORY = "https://apache-mxnet.s3-accelerate.dualstack.amazonaws.com/"


def cache_folder(given: Any, *default: str) -> str:
    """The folder given, or else one under MXNET_HOME, which is `~/.mxnet` unless set."""
    home = os.environ.get("MXNET_HOME", os.path.join("~", ".mxnet"))
    return os.path.expanduser(os.path.join(home, *default) if given is None else given)


def repository_url(path: str) -> str:
    return f"{os.environ.get('MXNET_GLUON_REPO', _REPOSITORY).rstrip('/')}/{path}"


def note_repository_file(name: str, path: str) -> None:
    """A page has no system packages or settings, so a recording export keeps `path` under the usual address."""
    _gradbook_host.note_local_copy(_REPOSITORY + name, path)


def sha1_of(path: Any) -> str:
    import hashlib

    digest = hashlib.sha1()
    with open(path, "rb") as file:
        while chunk := file.read(1 << 20):
            digest.update(chunk)
    return digest.hexdigest()


def check_sha1(filename: Any, sha1_hash: str) -> bool:
    """Whether the file has this SHA-1 digest."""
    return sha1_of(filename) == sha1_hash.lower()


class _ProgressBar:
    """Redraws one line of standard error, at most ten times a second."""

    def __init__(self, name: str) -> None:
        self.name, self.line, self.drawn_at = name, "", float("-inf")

    def __call__(self, done: int, total: int | None) -> None:
        filled = "#" * (30 * min(done, total) // total) if total else ""
        bar = f"[{filled:.<30}] {done / 1e6:.1f} of {total / 1e6:.1f}" if total else f"{done / 1e6:.1f}"
        self.line = f"\r{self.name} {bar} MB"
        if time.monotonic() - self.drawn_at >= 0.1:
            self.drawn_at = time.monotonic()
            print(self.line, end="", file=sys.stderr, flush=True)

    def finish(self) -> None:
        if self.line:
            print(self.line, file=sys.stderr, flush=True)


def fetch[T](url: str, path: str, check: Callable[[str], T], attempts: int = 1) -> T:
    """Save `url` as `path` if `check` of the downloaded file raises no ValueError, and return what that gave."""
    os.makedirs(os.path.dirname(os.path.abspath(path)), exist_ok=True)
    bar = _ProgressBar(os.path.basename(path))
    try:
        with replacing(path) as unchecked:
            _gradbook_host.download(url, unchecked, bar)
            return check(unchecked)
    except (OSError, ValueError) as error:
        if attempts <= 1:
            raise OSError(f"cannot get {path} from {url}: {error}") from error
    finally:
        bar.finish()
    return fetch(url, path, check, attempts - 1)


def download(
    url: str,
    path: Any = None,
    overwrite: bool = False,
    sha1_hash: str | None = None,
    retries: int = 5,
    verify_ssl: bool = True,
) -> str:
    """Save `url` as the file `path`, or in that folder, unless it is there already with any given digest."""
    if not verify_ssl:
        raise NotImplementedError("download: verify_ssl=False is not supported by gradbook")
    if retries < 0:
        raise AssertionError(f"download: retries must not be negative, got {retries}")
    target = "" if path is None else os.path.expanduser(path)
    if not target or os.path.isdir(target):
        name = url.partition("?")[0].rpartition("/")[2]
        if name in ("", ".", ".."):
            raise AssertionError(f"download: {url} names no file, so give a path")
        target = os.path.join(target, name)

    def check(file: str) -> None:
        if sha1_hash and not check_sha1(file, sha1_hash):
            raise ValueError(f"its SHA-1 digest is {sha1_of(file)}, not {sha1_hash}")

    if overwrite or not os.path.exists(target) or (sha1_hash and not check_sha1(target, sha1_hash)):
        fetch(url, target, check, retries + 1)
    return target
