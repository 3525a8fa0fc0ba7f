"""`sym.random`. The parameters are all numbers, or all symbols, and then `shape` draws come from each element."""

from __future__ import annotations

from _arrays.engine import Any
from _gradbook_unsupported import missing_from
from mxnet._operators.sampling import DISTRIBUTIONS, bound
from mxnet.symbol._compose import is_symbol
from mxnet.symbol._functions import builder, builders

globals().update(builders("random"))
__getattr__ = missing_from(__name__)


def _sampler(name: str, defaults: dict[str, float]) -> Any:
    def draw(*args: Any, **kwargs: Any) -> Any:
        others = {key: kwargs.pop(key) for key in ("name", "attr", "ctx") if key in kwargs}
        *parameters, shape, dtype = bound(name, defaults | dict.fromkeys(("shape", "dtype")), args, kwargs)
        if any(map(is_symbol, parameters)):
            return builder(f"_sample_{name}")(*parameters, shape=shape, dtype=dtype, **others)
        return builder(f"_random_{name}")(
            **dict(zip(defaults, parameters, strict=True)), shape=shape, dtype=dtype, **others
        )

    return draw


_samplers = {name: _sampler(name, defaults) for name, (defaults, _) in DISTRIBUTIONS.items()}
globals().update({name: draw for name, draw in _samplers.items() if name != "exponential"})
multinomial, randint = builder("_sample_multinomial"), builder("_random_randint")


def exponential(scale: Any = 1, *args: Any, **kwargs: Any) -> Any:
    return _samplers["exponential"](1.0 / scale, *args, **kwargs)


def randn(*shape: int, **kwargs: Any) -> Any:
    return _samplers["normal"](shape=shape, **kwargs)
