"""Text files with a token and its vector on each line, and getting published ones."""

from __future__ import annotations

import os
import warnings
from itertools import chain

import _gradbook_data
from _arrays.engine import Any, ops
from _gradbook_replacing import replacing
from mxnet.gluon._downloads import check_sha1, download, fetch


class BadVectors(AssertionError, ValueError):
    """MXNet raises either for a bad file."""


def _pieces(path: Any, delimiter: str, encoding: str) -> Any:
    """The tokens and the matrix of each run of lines. The file is too large to hold as text."""
    # Only a line feed ends a line, since tokens may hold other separators.
    with open(path, encoding=encoding, newline="\n") as file:
        text, line, width = file.readline().removeprefix("\ufeff"), 1, None
        if text.rstrip().count(delimiter) == 1:
            warnings.warn(f"{path}, line 1: it is taken for a header, and is left out", stacklevel=2)
            text = "\n"
        while text:
            tokens, numbers = _gradbook_data.parse_vectors(text, delimiter, line, width)
            if tokens:
                width = numbers.size // len(tokens)
                yield tokens, numbers.reshape(-1, width)
            line, text = line + text.count("\n"), file.read(1 << 22) + file.readline()


def read_vectors(path: Any, delimiter: str, encoding: str) -> tuple[list[str], Any]:
    """The tokens, and a matrix with a row for each. A repeated token keeps its first vector."""
    path = os.path.expanduser(path)
    if not os.path.isfile(path):
        raise ValueError(f"there is no file of token vectors at {path}")
    try:
        pieces = list(_pieces(path, delimiter, encoding))
    except UnicodeError as error:
        raise BadVectors(f"{path} is not in {encoding}: {error}") from None
    except ValueError as error:
        raise BadVectors(f"{path}, {error}") from None
    if not pieces:
        raise BadVectors(f"{path} holds no vectors")
    tokens, matrix = list(chain(*(tokens for tokens, _ in pieces))), ops.concatenate([rows for _, rows in pieces], 0)
    firsts = dict(zip(reversed(tokens), reversed(range(len(tokens))), strict=True))
    if len(firsts) == len(tokens):
        return tokens, matrix
    warnings.warn(f"{path}: {len(tokens) - len(firsts)} lines repeat a token, and are left out", stacklevel=2)
    return list(dict.fromkeys(tokens)), matrix[sorted(firsts.values())]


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
        import zlib

        try:
            with replacing(path) as partial:
                with zipfile.ZipFile(source) as opened, opened.open(name) as member, open(partial, "wb") as target:
                    shutil.copyfileobj(member, target)
                if sha1 is not None and not check_sha1(partial, sha1):
                    raise ValueError(f"the SHA-1 digest of {name} is not {sha1}")
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, NotImplementedError) as error:
            raise ValueError(f"{archive} does not hold {name}: {error}") from None

    if os.path.exists(archive):
        extract(archive)
    else:
        fetch(url, archive, extract)
    return path
