"""Replaces a file whole or not at all, so that an error or a kill leaves the old file or the new one."""

from __future__ import annotations

import os


class replacing:
    """`with replacing(path) as partial:` gives a path to write to, which becomes `path` if the block ends well.

    A link stays a link, and the file keeps its permissions.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._given, self._path = os.fspath(path), os.path.realpath(path)
        self._partial = os.path.join(os.path.dirname(self._path), f".{os.urandom(6).hex()}.part")

    def __enter__(self) -> str:
        return self._partial

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            if error is None:
                if os.path.exists(self._path):
                    os.chmod(self._partial, os.stat(self._path).st_mode)
                os.replace(self._partial, self._path)
        except OSError as failure:
            error = failure
        finally:
            if os.path.exists(self._partial):
                os.remove(self._partial)
        if isinstance(error, OSError) and (kind is None or error.filename == self._partial):
            raise type(error)(error.errno, error.strerror, self._given) from None
