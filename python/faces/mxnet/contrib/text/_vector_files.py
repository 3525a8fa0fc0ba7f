"""Text files with a token and its vector on each line, and getting published ones."""

from __future__ import annotations

import os
import warnings
from array import array

from _arrays.engine import Any
from _gradbook_replacing import replacing
from mxnet.gluon._downloads import check_sha1, download, fetch


def read_vectors(path: Any, delimiter: str, encoding: str) -> tuple[list[str], array[float], int]:
    """The tokens, all their numbers in a row, and a vector's length. A repeated token keeps its first vector."""
    path = os.path.expanduser(path)
    if not os.path.isfile(path):
        raise ValueError(f"there is no file of token vectors at {path}")
    tokens: dict[str, None] = {}
    numbers, width = array("f"), 0
    # Only a line feed ends a line, since tokens may hold other separators.
    with open(path, encoding=encoding, newline="\n") as file:
        try:
            for number, line in enumerate(file, 1):
                token, *words = (line.removeprefix("\ufeff") if number == 1 else line).rstrip().split(delimiter)
                if not (token or words):
                    continue
                if number == 1 and len(words) == 1 or token in tokens:
                    kind = "repeats a token" if token in tokens else "is taken for a header"
                    warnings.warn(f"{path}, line {number}: it {kind}, and is left out", stacklevel=2)
                    continue
                if not words or len(words) != (width := width or len(words)):
                    raise AssertionError(
                        f"{path}, line {number}: {token!r} has {len(words)} numbers, not {width or 'some'}"
                    )
                numbers.extend(map(float, words))
                tokens[token] = None
        except UnicodeDecodeError as error:
            raise ValueError(f"{path} is not in {encoding}: {error}") from None
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
    if not tokens:
        raise AssertionError(f"{path} holds no vectors")
    return list(tokens), numbers, width


def cached_file(folder: str, name: str, url: str, sha1: str | None) -> str:
    """The path of a file, which is downloaded, alone or in a zip archive, unless it is there with any given digest."""
    path = os.path.join(folder, name)
    if not url.endswith(".zip"):
        return download(url, path, sha1_hash=sha1)
    if os.path.exists(path) and (sha1 is None or check_sha1(path, sha1)):
        return path
    archive = os.path.join(folder, url.rpartition("/")[2])

    def extract(source: str) -> None:
        import shutil
        import zipfile

        try:
            with replacing(path) as partial:
                with zipfile.ZipFile(source) as opened, opened.open(name) as member, open(partial, "wb") as target:
                    shutil.copyfileobj(member, target)
                if sha1 is not None and not check_sha1(partial, sha1):
                    raise ValueError(f"the SHA-1 digest of {name} is not {sha1}")
        except (zipfile.BadZipFile, KeyError) as error:
            raise ValueError(f"{archive} does not hold {name}: {error}") from None

    if os.path.exists(archive):
        extract(archive)
    else:
        fetch(url, archive, extract)
    return path
