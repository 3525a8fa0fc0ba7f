"""The symbol that stands for an array of `mxnet.np`."""

from __future__ import annotations

from _arrays.engine import Any
from _gradbook_unsupported import missing
from mxnet.symbol._arithmetic import give_operators
from mxnet.symbol._compose import compose
from mxnet.symbol.symbol import Symbol

_METHODS = """
    all any argmax argmin argsort clip copy cumsum diagonal dot max mean min prod repeat round sort squeeze std sum
    swapaxes take trace var
""".split()
# Sizes with these meanings in `npx.reshape`.
_KEEP, _DROP, _KEEP_THE_REST = -2, -3, -4


class _Symbol(Symbol):
    """Its operators broadcast, and indexing a single output slices the array that it stands for."""

    __slots__ = ()

    def _function(self, name: str, *args: Any, **kwargs: Any) -> Any:
        from mxnet.symbol import numpy

        return getattr(numpy, name)(self, *args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        if name in _METHODS:
            return lambda *args, **kwargs: self._function(name, *args, **kwargs)
        if name in ("shape", "ndim", "size", "dtype", "ctx"):
            return super().__getattr__(name)
        raise missing("_Symbol", name)

    def __abs__(self) -> Any:
        return self._function("abs")

    def __matmul__(self, other: Any) -> Any:
        return self._function("matmul", other)

    @property
    def T(self) -> Any:
        return self.transpose()

    def reshape(self, *shape: Any, order: str = "C") -> Any:
        return self._function("reshape", shape[0] if len(shape) == 1 else shape, order)

    def transpose(self, *axes: Any) -> Any:
        return self._function("transpose", axes[0] if len(axes) == 1 else axes or None)

    def flatten(self, order: str = "C") -> Any:
        return self.reshape(-1, order=order)

    def __getitem__(self, key: Any) -> Any:
        if len(self._heads) > 1 or isinstance(key, str):
            return super().__getitem__(key)
        parts = key if isinstance(key, tuple) else (key,)
        if not all(part is None or isinstance(part, (int, slice)) for part in parts):
            raise IndexError(f"a symbol can be indexed only by numbers, slices and None, not by {key!r}")
        kept = [part for part in parts if part is not None]
        slices = [part if isinstance(part, slice) else slice(part, part + 1 or None) for part in kept]
        result: Any = self
        if slices:
            bounds = [[getattr(each, end) for each in slices] for end in ("start", "stop", "step")]
            result = _Symbol(compose("slice", (self, *bounds), {}))
        if any(isinstance(part, int) for part in kept):
            codes = [_DROP if isinstance(part, int) else _KEEP for part in kept]
            result = _Symbol(compose("_npx_reshape", (result, (*codes, _KEEP_THE_REST)), {}))
        for axis, part in enumerate(part for part in parts if not isinstance(part, int)):
            result = result._function("expand_dims", axis) if part is None else result
        return result


give_operators(_Symbol, True)
