"""The surroundings of a test: its context, its environment, and how often it may fail."""

from __future__ import annotations

import os
from contextlib import contextmanager, redirect_stderr
from functools import wraps
from io import StringIO

import _gradbook
import numpy as np
from _arrays.engine import Any

from .. import context

__all__ = """
    assert_exception default_context default_dtype discard_stderr environment list_gpus retry set_default_context
""".split()


def default_context() -> context.Context:
    return context.current_context()


def set_default_context(ctx: context.Context) -> None:
    context._entered[-1] = ctx
    _gradbook.set_default_device(ctx._device)


def default_dtype() -> Any:
    return np.float32


def list_gpus() -> range:
    return range(context.num_gpus())


def _set_variables(values: dict[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


@contextmanager
def environment(*args: Any) -> Any:
    """In this block, a name has a value, or a dictionary's names have theirs. None unsets a variable."""
    values = dict([args]) if len(args) == 2 else dict(*args)
    before = {name: os.environ.get(name) for name in values}
    try:
        _set_variables(values)
        yield
    finally:
        _set_variables(before)


def discard_stderr() -> Any:
    return redirect_stderr(StringIO())


def assert_exception(f: Any, exception_type: type[BaseException], *args: Any, **kwargs: Any) -> None:
    try:
        f(*args, **kwargs)
    except exception_type:
        return
    raise AssertionError(f"{exception_type.__name__} was not raised")


def retry(n: int) -> Any:
    """A decorator for a test that passes if any of `n` tries does."""
    if n < 1:
        raise ValueError(f"retry: needs at least one try, not {n}")

    def decorate(test: Any) -> Any:
        @wraps(test)
        def tried(*args: Any, **kwargs: Any) -> Any:
            for _ in range(n - 1):
                try:
                    return test(*args, **kwargs)
                except AssertionError:
                    pass
            return test(*args, **kwargs)

        return tried

    return decorate
