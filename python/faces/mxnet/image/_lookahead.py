"""Decodes the pictures of the next batch on other threads, while this one is in use."""

from __future__ import annotations

import _gradbook_data
from _arrays.engine import Any
from mxnet._dialects import current_dialect
from mxnet.base import MXNetError
from mxnet.context import cpu
from mxnet.image.pictures import channels_of, decoded

_CPU = cpu()


class Lookahead:
    """Pictures by key. `read(key)` gives a file's bytes, its name for errors, and its label."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        # For this batch and the next: each key's decoding, position in it, name and label.
        self._batches: list[dict[Any, tuple[Any, int, str, Any]]] = []

    def expect(self, keys: Any, read: Any, flag: int) -> None:
        begun = set().union(*self._batches)
        try:
            found = {key: read(key) for key in keys if key not in begun}
        except (MXNetError, LookupError):
            # The batch in use is sound. The error comes again when the picture is asked for.
            return
        if found:
            decoding = _gradbook_data.start_decoding([file for file, _, _ in found.values()], channels_of(flag))
            batch = {key: (decoding, at, name, label) for at, (key, (_, name, label)) in enumerate(found.items())}
            self._batches = [*self._batches[-1:], batch]

    def get(self, key: Any, read: Any, flag: int) -> tuple[Any, Any]:
        """The picture and its label."""
        for batch in self._batches:
            if key in batch:
                decoding, at, name, label = batch.pop(key)
                try:
                    return decoding.picture(at, current_dialect(), _CPU), label
                except ValueError as error:
                    raise MXNetError(f"{name}: {error}") from None
        file, name, label = read(key)
        return decoded(file, flag, True, name), label

    def __reduce__(self) -> Any:
        return Lookahead, ()
