"""Index tricks, `vectorize`, and the settings for floating-point errors."""

from __future__ import annotations

from _arrays.assembly import column_stack, concatenate, meshgrid, stack
from _arrays.creation import Creator
from _arrays.engine import NUMPY, Any, coerce
from _arrays.layout import atleast_1d, broadcast_arrays, broadcast_shapes
from _gradbook_unsupported import choice

__all__ = "c_ errstate geterr index_exp mgrid nditer ogrid r_ s_ seterr vectorize".split()

create = Creator(NUMPY)


def expanded(item: Any) -> Any:
    """A slice stands for a range, or with an imaginary step, for that many points."""
    if not isinstance(item, slice):
        return atleast_1d(item)
    if isinstance(item.step, complex):
        return create.linspace(item.start or 0, item.stop, int(abs(item.step)))
    return create.arange(item.start or 0, item.stop, item.step)


class Indexed:
    """Calls a function with the items between square brackets."""

    def __init__(self, function: Any) -> None:
        self.function = function

    def __getitem__(self, key: Any) -> Any:
        return self.function(key)


def items_of(key: Any) -> list[Any]:
    return [expanded(item) for item in (key if isinstance(key, tuple) else (key,))]


r_ = Indexed(lambda key: concatenate(items_of(key)))
c_ = Indexed(lambda key: column_stack(items_of(key)))
s_ = Indexed(lambda key: key)
index_exp = Indexed(lambda key: key if isinstance(key, tuple) else (key,))
mgrid = Indexed(lambda key: stack(meshgrid(*items_of(key), indexing="ij")) if isinstance(key, tuple) else expanded(key))
ogrid = Indexed(
    lambda key: meshgrid(*items_of(key), sparse=True, indexing="ij") if isinstance(key, tuple) else expanded(key)
)


def vectorize(pyfunc: Any, otypes: Any = None) -> Any:
    def vectorized(*args: Any, **kwargs: Any) -> Any:
        from . import array, asarray

        arrays = list(map(asarray, (*args, *kwargs.values())))
        shape = broadcast_shapes(*(each.shape for each in arrays))
        spread = (
            each._spread(shape) if each.dtype.kind in "OU" else each._broadcast(shape).ravel().tolist()
            for each in arrays
        )
        rows = zip(*spread, strict=True)
        results = [pyfunc(*row[: len(args)], **dict(zip(kwargs, row[len(args) :], strict=True))) for row in rows]
        several = bool(results) and isinstance(results[0], tuple)
        columns = list(zip(*results, strict=True)) if several else [results]
        types = otypes or [array(column[0]).dtype.char if column else None for column in columns]
        outputs = tuple(array(column, each).reshape(shape) for column, each in zip(columns, types, strict=True))
        return outputs if several else outputs[0]

    return vectorized


def nditer(op: Any) -> Any:
    """Read-only iteration over the elements of one array, or of several that broadcast."""
    if isinstance(op, (list, tuple)):
        return zip(*(each.flat for each in broadcast_arrays(*op)), strict=True)
    return iter(coerce(op).flat)


ERROR_KINDS = ("divide", "over", "under", "invalid")


def geterr() -> dict[str, str]:
    return dict.fromkeys(ERROR_KINDS, "ignore")


def seterr(**settings: str | None) -> dict[str, str]:
    """Floating-point errors give inf or NaN silently, so only `ignore` can be honoured."""
    for kind, action in settings.items():
        choice(choice("the kind of error", kind, ("all", *ERROR_KINDS)), action, (None, "ignore"))
    return geterr()


class errstate:
    def __init__(self, **settings: str | None) -> None:
        seterr(**settings)

    def __enter__(self) -> None:
        """The one setting that is supported is always in force."""

    def __exit__(self, *failure: object) -> None:
        """There is nothing to restore."""
