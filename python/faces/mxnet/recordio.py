"""RecordIO, MXNet's file of byte records, and the header that puts labels before an image in one."""

from __future__ import annotations

import os
import struct
from collections import namedtuple

import _gradbook
from _arrays.engine import NUMPY, ops
from _gradbook_unsupported import choice
from mxnet._dialects import as_array
from mxnet._text_files import tabbed_lines
from mxnet.base import MXNetError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Self

# A record is in pieces. Each is the marker, a word of its role and length, and its bytes padded to a multiple of 4.
# Where a record holds the marker at such a multiple, it is cut there, and the marker is left out.
_MARKER = struct.pack("<I", 0xCED7230A)
_WHOLE, _FIRST, _MIDDLE, _LAST = range(4)
_LENGTH_BITS = 29


class MXRecordIO:
    """Reads (`flag` "r") or writes ("w") records in order."""

    def __init__(self, uri: Any, flag: str) -> None:
        if flag not in ("r", "w"):
            raise ValueError(f"flag must be 'r' or 'w', not {flag!r}")
        self.uri, self.flag, self.writable, self.is_open = os.fspath(uri), flag, flag == "w", False
        self.open()

    def open(self) -> None:
        self._file, self.is_open = open(self.uri, f"{self.flag}b"), True

    def close(self) -> None:
        if getattr(self, "is_open", False):
            self._file.close()
            self.is_open = False

    def __del__(self) -> None:
        self.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def reset(self) -> None:
        """Go back to the start. For writing, that empties the file."""
        self.close()
        self.open()

    def tell(self) -> int:
        return self._file.tell()

    def write(self, buf: bytes) -> None:
        if len(buf) >> _LENGTH_BITS:
            raise MXNetError(f"{self.uri}: a record must be under 512 MiB")
        buf, pieces, start, found = bytes(buf), [], 0, -1
        while (found := buf.find(_MARKER, found + 1)) >= 0:
            if found % 4 == 0:
                pieces.append(buf[start:found])
                start = found + 4
        roles = [_FIRST, *[_MIDDLE] * (len(pieces) - 1), _LAST] if pieces else [_WHOLE]
        for role, piece in zip(roles, [*pieces, buf[start:]], strict=True):
            self._file.write(
                _MARKER + struct.pack("<I", role << _LENGTH_BITS | len(piece)) + piece + bytes(-len(piece) % 4)
            )

    def read(self) -> bytes | None:
        """The next record, or None at the end."""
        pieces: list[bytes] = []
        while (head := self._file.read(8)) or pieces:
            if len(head) < 8 or not head.startswith(_MARKER):
                raise MXNetError(f"{self.uri}: no RecordIO record starts at byte {self.tell() - len(head)}")
            role, length = divmod(int.from_bytes(head[4:], "little"), 1 << _LENGTH_BITS)
            # Reading sets aside as much as it is asked for.
            is_possible = length < 1 << 16 or length < os.path.getsize(self.uri)
            pieces.append(self._file.read(length + -length % 4)[:length] if is_possible else b"")
            if len(pieces[-1]) < length:
                raise MXNetError(f"{self.uri}: the file ends inside a record")
            if role in (_WHOLE, _LAST):
                return _MARKER.join(pieces)
        return None

    def _unpacked_at(self, position: int) -> tuple[IRHeader, bytes]:
        self._file.seek(position)
        record = self.read()
        try:
            return unpack(record or b"")
        except MXNetError as error:
            raise MXNetError(f"{self.uri}, byte {position}: {error}") from None

    def __getstate__(self) -> dict[str, Any]:
        if self.writable:
            raise TypeError(f"{self.uri} is being written, so it cannot be pickled")
        return {key: value for key, value in vars(self).items() if key != "_file"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.open()


class MXIndexedRecordIO(MXRecordIO):
    """Records by key. The text file `idx_path` has a line for each: its key, a tab, and its position."""

    def __init__(self, idx_path: Any, uri: Any, flag: str, key_type: Callable[[Any], Any] = int) -> None:
        self.idx_path, self.key_type = os.fspath(idx_path), key_type
        super().__init__(uri, flag)

    def open(self) -> None:
        self.idx: dict[Any, int] = {}
        self.keys: list[Any] = []
        if self.writable:
            self.fidx = open(self.idx_path, "w", encoding="utf-8")
        else:
            tabbed_lines(self.idx_path, self._read_line, "a key and a position")
        super().open()

    def _read_line(self, key: str, position: str) -> None:
        if not 0 <= int(position) < 1 << 40:
            raise ValueError(position)
        self._note(self.key_type(key), int(position))

    def _note(self, key: Any, position: int) -> None:
        self.idx[key] = position
        self.keys.append(key)

    def close(self) -> None:
        if getattr(self, "is_open", False) and self.writable:
            self.fidx.close()
        super().close()

    def seek(self, idx: Any) -> None:
        self._file.seek(self.idx[idx])

    def read_idx(self, idx: Any) -> bytes:
        self.seek(idx)
        record = self.read()
        if record is None:
            raise MXNetError(f"{self.uri}: the file ends before record {idx}")
        return record

    def write_idx(self, idx: Any, buf: bytes) -> None:
        key, position = self.key_type(idx), self.tell()
        self.write(buf)
        self.fidx.write(f"{key}\t{position}\n")
        self._note(key, position)


IRHeader = namedtuple("IRHeader", ["flag", "label", "id", "id2"])
# `flag` counts the labels that follow the header. If it is 0, the one label is in the header.
_HEADER = struct.Struct("<IfQQ")


def pack(header: Any, s: bytes) -> bytes:
    """A record of a header, whose label is a number or several, and a payload."""
    _, label, *ids = header
    if isinstance(label, (int, float)) or getattr(label, "ndim", 1) == 0:
        return _HEADER.pack(0, label, *ids) + s
    labels = as_array(label, NUMPY, "float32")
    return _HEADER.pack(labels.size, 0, *ids) + labels.tobytes() + s


def unpack(s: bytes) -> tuple[IRHeader, bytes]:
    """The header and the payload."""
    end = _HEADER.size + 4 * int.from_bytes(s[:4], "little")
    if len(s) < end:
        raise MXNetError(f"a record of {len(s)} bytes is too short for its header")
    header = IRHeader(*_HEADER.unpack_from(s))
    if header.flag:
        header = header._replace(label=_gradbook.from_bytes(NUMPY, s[_HEADER.size : end], "float32", header.flag, None))
    return header, s[end:]


def pack_img(header: Any, img: Any, quality: int = 95, img_fmt: str = ".jpg") -> bytes:
    """`pack` of a BGR picture as a JPEG file of that `quality`, from 1 to 100, or as a lossless PNG file."""
    import _gradbook_data
    from mxnet.image.pictures import swap_red_and_blue

    picture = as_array(img, NUMPY, "uint8")
    picture = swap_red_and_blue(picture.reshape(*picture.shape[:2], -1))
    if choice("pack_img: img_fmt", img_fmt.lower(), (".jpg", ".jpeg", ".png")) == ".png":
        return pack(header, ops.encode_png(picture).tobytes())
    return pack(header, _gradbook_data.encode_jpeg(picture.tobytes(), picture.shape, min(max(quality, 1), 100)))


def unpack_img(s: bytes, iscolor: int = -1) -> tuple[IRHeader, Any]:
    """The header and a NumPy picture: BGR for an `iscolor` of 1, grey for 0, and as it was stored for -1."""
    from mxnet.image.pictures import decoded

    header, file = unpack(s)
    picture = as_array(decoded(file, iscolor, False, f"record {header.id}"), NUMPY)
    return header, picture[:, :, 0] if picture.shape[2] == 1 else picture
