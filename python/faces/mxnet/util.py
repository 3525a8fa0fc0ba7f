"""The switches between MXNet's classic arrays and its NumPy-style ones."""

from __future__ import annotations

from _arrays.engine import Any
from _gradbook_unsupported import missing_from

__getattr__ = missing_from(__name__)

_modes = {"shape": False, "array": False}


def is_np_shape() -> bool:
    """Whether a shape may have no axes, or an axis of size 0."""
    return _modes["shape"]


def is_np_array() -> bool:
    """Whether Gluon works with `mxnet.np` arrays."""
    return _modes["array"]


def set_np_shape(active: bool) -> bool:
    """Give the previous setting."""
    if not active and _modes["array"]:
        raise ValueError("NumPy shapes cannot be turned off while NumPy arrays are on; call npx.reset_np()")
    previous, _modes["shape"] = _modes["shape"], bool(active)
    return previous


def set_np(shape: bool = True, array: bool = True) -> None:
    if array and not shape:
        raise ValueError("NumPy arrays need NumPy shapes")
    _modes.update(shape=bool(shape), array=bool(array))


def reset_np() -> None:
    set_np(False, False)


class _Scope:
    def __init__(self, **modes: bool) -> None:
        self.modes = modes

    def __enter__(self) -> _Scope:
        self.before = {name: _modes[name] for name in self.modes}
        _modes.update(self.modes)
        return self

    def __exit__(self, *failure: object) -> None:
        _modes.update(self.before)


def np_shape(active: bool = True) -> _Scope:
    return _Scope(shape=active)


def np_array(active: bool = True) -> _Scope:
    return _Scope(array=active)


def _within(target: Any, **modes: bool) -> Any:
    """A function, or each of a class's own methods, run with these modes."""
    from functools import wraps

    if isinstance(target, type):
        for name, member in list(vars(target).items()):
            if type(member) is type(_within):
                setattr(target, name, _within(member, **modes))
        return target

    @wraps(target)
    def scoped(*args: Any, **kwargs: Any) -> Any:
        with _Scope(**modes):
            return target(*args, **kwargs)

    return scoped


def use_np_shape(func: Any) -> Any:
    return _within(func, shape=True)


def use_np_array(func: Any) -> Any:
    return _within(func, array=True)


def use_np(func: Any) -> Any:
    return _within(func, shape=True, array=True)


def makedirs(d: str) -> None:
    import os

    os.makedirs(os.path.expanduser(d), exist_ok=True)
