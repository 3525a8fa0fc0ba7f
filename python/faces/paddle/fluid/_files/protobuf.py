"""The wire format of protocol buffers, as far as Paddle's files use it."""

from __future__ import annotations

from _arrays.engine import Any


class Cursor:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def has_more(self) -> bool:
        return self.at < len(self.data)

    def take(self, count: int) -> bytes:
        if not 0 <= count <= len(self.data) - self.at:
            raise ValueError("it ends too early")
        self.at += count
        return self.data[self.at - count : self.at]

    def fixed(self, size: int) -> int:
        return int.from_bytes(self.take(size), "little")

    def varint(self) -> int:
        """Signed, in 64 bits."""
        value = 0
        for shift in range(0, 70, 7):
            byte = self.take(1)[0]
            value |= (byte & 127) << shift
            if byte < 128:
                return value - (1 << 64) if value >> 63 else value
        raise ValueError("a number is too long")


class Message(dict[int, list[Any]]):
    """Each field's values by its number: integers, or else bytes."""

    def __init__(self, data: bytes) -> None:
        cursor = Cursor(data)
        while cursor.has_more():
            number, wire = divmod(cursor.varint(), 8)
            if wire not in (0, 1, 2, 5):
                raise ValueError("it is not a protocol buffer")
            value = (
                cursor.varint() if wire == 0 else cursor.take(cursor.varint() if wire == 2 else 8 if wire == 1 else 4)
            )
            self.setdefault(number, []).append(value)

    def __missing__(self, number: int) -> list[Any]:
        return []

    def messages(self, number: int) -> list[Message]:
        return list(map(Message, self[number]))

    def texts(self, number: int) -> list[str]:
        return [each.decode() for each in self[number]]


def integer_field(number: int, value: int) -> bytes:
    """For a value that is not negative."""
    groups = [value >> shift & 127 for shift in range(0, max(value.bit_length(), 1), 7)]
    return bytes([number << 3, *(group | 128 for group in groups[:-1]), groups[-1]])
