"""`codes.ok`, `codes.not_found` and the other statuses, by the names of `http.HTTPStatus` in either case."""

from __future__ import annotations

from http import HTTPStatus


class _Codes:
    def __getitem__(self, name: str) -> int | None:
        return getattr(self, name, None)


codes = _Codes()
for _name, _status in HTTPStatus.__members__.items():
    vars(codes).update(dict.fromkeys((_name, _name.lower()), _status.value))
