"""Numbered names, such as `fc_0`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from _arrays.engine import Any


class UniqueNameGenerator:
    def __init__(self, prefix: str | None = None) -> None:
        self.ids: dict[str, int] = {}
        self.prefix = prefix or ""

    def __call__(self, key: str) -> str:
        number = self.ids.get(key, 0)
        self.ids[key] = number + 1
        return f"{self.prefix}{key}_{number}"


generator = UniqueNameGenerator()


def generate(key: str) -> str:
    return generator(key)


generate_with_ignorable_key = generate


def switch(new_generator: UniqueNameGenerator | None = None) -> UniqueNameGenerator:
    """Gives the generator that was in use."""
    global generator
    previous, generator = generator, new_generator or UniqueNameGenerator()
    return previous


@contextmanager
def guard(new_generator: Any = None) -> Iterator[None]:
    """Counts from zero within the block. A string is a prefix for every name."""
    if isinstance(new_generator, (str, bytes)):
        new_generator = UniqueNameGenerator(new_generator if isinstance(new_generator, str) else new_generator.decode())
    previous = switch(new_generator)
    try:
        yield
    finally:
        switch(previous)
