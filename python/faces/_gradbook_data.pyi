"""The files that data sets come in. Arrays are flat `numpy` arrays, and a ValueError names the line."""

from collections.abc import Sequence
from typing import Any

class Decoding:
    def picture(self, index: int, dialect: int, ctx: Any, /) -> Any: ...

def start_decoding(files: Sequence[bytes], channels: int | None, /) -> Decoding:
    """Begins to decode PNG and JPEG files on other threads, as `ops.decode_image` does."""

def encode_jpeg(levels: bytes, shape: Sequence[int], quality: int, /) -> bytes: ...
def parse_csv(lines: str, width: int, is_whole: bool, /) -> Any: ...
def parse_libsvm(lines: str, width: int, /) -> list[Any]:
    """The labels, and the row, column and value of each pair."""

def parse_vectors(lines: str, delimiter: str, first_line: int, width: int | None, /) -> tuple[list[str], Any]: ...
