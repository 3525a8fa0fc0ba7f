"""Initializers, which give parameters their first values."""

from __future__ import annotations

from _arrays.engine import NP, ops
from _gradbook_unsupported import missing_from
from mxnet._catalog import Catalog
from mxnet._dialects import overwrite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from mxnet.ndarray import NDArray

__getattr__ = missing_from("mxnet.initializer")


class InitDesc(str):
    """A parameter's name. `attrs["__init__"]` is the parameter's own initializer, if it has one."""

    attrs: dict[str, Any]
    global_init: Initializer | None

    def __new__(cls, name: str, attrs: dict[str, Any] | None = None, global_init: Any = None) -> InitDesc:
        description = super().__new__(cls, name)
        description.attrs, description.global_init = attrs or {}, global_init
        return description


_METHOD_BY_SUFFIX = {
    "weight": "_init_weight",
    "bias": "_init_bias",
    "gamma": "_init_gamma",
    "beta": "_init_beta",
    "moving_mean": "_init_zero",
    "moving_var": "_init_one",
    "min": "_init_zero",
    "max": "_init_one",
}


class Initializer:
    """The base class. A subclass defines `_init_weight(name, arr)`, which writes to `arr`."""

    _verbose = False
    _print_func: Callable[[NDArray], str] | None = None

    def __init__(self, **kwargs: Any) -> None:
        self._kwargs = kwargs

    def set_verbosity(self, verbose: bool = False, print_func: Callable[[NDArray], str] | None = None) -> Initializer:
        """Log each array that is initialized, with `print_func` of it, or else its root mean square."""
        self._verbose, self._print_func = verbose, print_func
        return self

    def dumps(self) -> str:
        """The name and arguments as JSON, which `create` takes."""
        import json

        return json.dumps([type(self).__name__.lower(), self._kwargs])

    def __eq__(self, other: object) -> bool:
        """Blocks that share a parameter may each make its initializer."""
        return self is other or (isinstance(other, Initializer) and self.dumps() == other.dumps())

    def __hash__(self) -> int:
        return hash(type(self).__name__)

    def __call__(self, desc: str, arr: NDArray) -> None:
        """Fill `arr` by its own initializer, or else by how its name ends."""
        own = None
        if isinstance(desc, InitDesc):
            desc.global_init = desc.global_init or self
            own = desc.attrs.get("__init__")
        if isinstance(own, Mixed | Load):
            own(InitDesc(desc), arr)
        elif own:
            create(own)._init_weight(desc, arr)
        else:
            methods = (method for suffix, method in _METHOD_BY_SUFFIX.items() if desc.endswith(suffix))
            getattr(self, next(methods, "_init_default"))(desc, arr)
        if self._verbose:
            import logging

            summary = (
                self._print_func(arr) if self._print_func else float(ops.l2_norm(arr, None, False)) / arr.size**0.5
            )
            logging.info("Initialized %s as %s: %s", desc, own or type(self).__name__, summary)

    def _init_zero(self, name: str, arr: NDArray) -> None:
        overwrite(arr, 0)

    def _init_one(self, name: str, arr: NDArray) -> None:
        overwrite(arr, 1)

    _init_bias = _init_beta = _init_zero
    _init_gamma = _init_one

    def _init_weight(self, name: str, arr: NDArray) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define _init_weight")

    def _init_default(self, name: str, arr: NDArray) -> None:
        raise ValueError(f"{name!r} ends in none of weight, bias, gamma and beta, so it needs its own initializer")


_catalog = Catalog(Initializer, "initializer")
register, alias, create = _catalog.register, _catalog.alias, _catalog.create


def _draws(kind: str, scale: float, like: NDArray) -> NDArray:
    dtype = like._dtype_name if like._dtype_name.startswith("float") else "float32"
    if kind == "uniform":
        return ops.uniform(-scale, scale, like.shape, dtype, dialect=NP, ctx=like)
    return ops.normal(0.0, scale, like.shape, dtype, dialect=NP, ctx=like)


@register
@alias("zeros")
class Zero(Initializer):
    """All zeros."""

    _init_weight = Initializer._init_zero


@register
@alias("ones")
class One(Initializer):
    """All ones."""

    _init_weight = Initializer._init_one


@register
class Constant(Initializer):
    """A number, or an array that broadcasts to the parameter."""

    def __init__(self, value: Any) -> None:
        super().__init__(value=value)
        self.value = value

    def _init_weight(self, name: str, arr: NDArray) -> None:
        overwrite(arr, self.value)

    def dumps(self) -> str:
        self._kwargs["value"] = self.value.tolist() if hasattr(self.value, "tolist") else self.value
        return super().dumps()


@register
class Uniform(Initializer):
    """Uniform draws from `-scale` to `scale`."""

    def __init__(self, scale: float = 0.07) -> None:
        super().__init__(scale=scale)
        self.scale = scale

    def _init_weight(self, name: str, arr: NDArray) -> None:
        overwrite(arr, _draws("uniform", self.scale, arr))


@register
class Normal(Initializer):
    """Normal draws with mean 0 and standard deviation `sigma`."""

    def __init__(self, sigma: float = 0.01) -> None:
        super().__init__(sigma=sigma)
        self.sigma = sigma

    def _init_weight(self, name: str, arr: NDArray) -> None:
        overwrite(arr, _draws("normal", self.sigma, arr))


@register
class Xavier(Initializer):
    """Draws at the scale `sqrt(magnitude / fan)`, where the fan is `in`, `out`, or their average `avg`."""

    def __init__(self, rnd_type: str = "uniform", factor_type: str = "avg", magnitude: float = 3) -> None:
        super().__init__(rnd_type=rnd_type, factor_type=factor_type, magnitude=magnitude)
        self.rnd_type, self.factor_type, self.magnitude = rnd_type, factor_type, float(magnitude)

    def _init_weight(self, name: str, arr: NDArray) -> None:
        if arr.ndim < 2:
            raise ValueError(f"Xavier needs at least two axes, but {name} has shape {arr.shape}")
        fan_in, fan_out = arr.size / arr.shape[0], arr.size / arr.shape[1]
        fans = {"in": fan_in, "out": fan_out, "avg": (fan_in + fan_out) / 2}
        if self.factor_type not in fans:
            raise ValueError(f"factor_type must be 'in', 'out' or 'avg', not {self.factor_type!r}")
        if self.rnd_type not in ("uniform", "gaussian"):
            raise ValueError(f"rnd_type must be 'uniform' or 'gaussian', not {self.rnd_type!r}")
        overwrite(arr, _draws(self.rnd_type, (self.magnitude / fans[self.factor_type]) ** 0.5, arr))


@register
class MSRAPrelu(Xavier):
    """He's normal draws, for a rectifier with this negative `slope`."""

    def __init__(self, factor_type: str = "avg", slope: float = 0.25) -> None:
        super().__init__("gaussian", factor_type, 2 / (1 + slope**2))
        self._kwargs = {"factor_type": factor_type, "slope": slope}


@register
class Orthogonal(Initializer):
    """`scale` times a random matrix with orthonormal rows or columns. All axes but the first count as one."""

    def __init__(self, scale: float = 1.414, rand_type: str = "uniform") -> None:
        super().__init__(scale=scale, rand_type=rand_type)
        self.scale, self.rand_type = scale, rand_type

    def _init_weight(self, name: str, arr: NDArray) -> None:
        if self.rand_type not in ("uniform", "normal"):
            raise ValueError(f"rand_type must be 'uniform' or 'normal', not {self.rand_type!r}")
        matrix = _draws(self.rand_type, 1.0, arr)._reshape((arr.shape[0], -1))
        left, _, right = ops.svd(ops.cast(matrix, "float64"), False)
        overwrite(arr, (ops.matmul(left, right) * self.scale)._reshape(arr.shape))


@register
class Bilinear(Initializer):
    """Kernels with which a transposed convolution interpolates."""

    def _init_weight(self, name: str, arr: NDArray) -> None:
        height, width = arr.shape[2:]
        half = (width + 1) // 2
        centre = (2 * half - 1 - half % 2) / (2 * half)
        tent = [1 - abs(position / half - centre) for position in range(max(height, width))]
        overwrite(arr, [[row * column for column in tent[:width]] for row in tent[:height]])


@register
class LSTMBias(Initializer):
    """Zeros, but `forget_bias` for the forget gate."""

    def __init__(self, forget_bias: float = 1.0) -> None:
        super().__init__(forget_bias=forget_bias)
        self.forget_bias = forget_bias

    def _init_weight(self, name: str, arr: NDArray) -> None:
        hidden = arr.shape[0] // 4
        overwrite(arr, 0)
        overwrite(arr[hidden : 2 * hidden], self.forget_bias)


@register
class FusedRNN(Initializer):
    """The vector of a `FusedRNNCell`: each gate's matrix and bias by `init`, or else by the model's initializer."""

    def __init__(
        self,
        init: Any,
        num_hidden: int,
        num_layers: int,
        mode: str,
        bidirectional: bool = False,
        forget_bias: float = 1.0,
    ) -> None:
        self._init, self._forget_bias = init and create(init), forget_bias
        self._cell: dict[str, Any] = dict(
            num_hidden=num_hidden, num_layers=num_layers, mode=mode, bidirectional=bidirectional
        )
        super().__init__(init=self._init and self._init.dumps(), **self._cell, forget_bias=forget_bias)

    def _init_weight(self, name: Any, arr: NDArray) -> None:
        from mxnet.rnn import FusedRNNCell

        cell, general = FusedRNNCell(**self._cell, prefix=""), getattr(name, "global_init", None)
        if self._init is None and general in (None, self):
            raise ValueError(f"FusedRNN needs an init for {name}")
        pieces = cell.unpack_weights({"parameters": arr})
        for key, piece in pieces.items():
            if key.endswith("_f_bias"):
                overwrite(piece, self._forget_bias)
            else:
                (self._init or general)(InitDesc(key, global_init=general), piece)  # type: ignore[misc]
        overwrite(arr, cell.pack_weights(pieces)["parameters"])


class Mixed:
    """Uses the initializer of the first regular expression that matches a parameter's name."""

    def __init__(self, patterns: Sequence[str], initializers: Sequence[Initializer]) -> None:
        import re

        if len(patterns) != len(initializers):
            raise AssertionError(f"{len(patterns)} patterns cannot take {len(initializers)} initializers")
        self.map = list(zip(map(re.compile, patterns), initializers, strict=True))

    def __call__(self, name: str, arr: NDArray) -> None:
        for pattern, initializer in self.map:
            if pattern.match(name):
                return initializer(name, arr)
        raise ValueError(f"no pattern matches {name!r}; end the patterns with '.*' for a default")


class Load:
    """Takes values by name from a dict or a saved file, and the rest from `default_init`."""

    def __init__(self, param: Any, default_init: Initializer | None = None, verbose: bool = False) -> None:
        from mxnet.ndarray import load

        arrays = param if isinstance(param, dict) else load(param)
        self.param = {name[4:] if name.startswith(("arg:", "aux:")) else name: arr for name, arr in arrays.items()}
        self.default_init, self.verbose = default_init, verbose

    def __call__(self, name: str, arr: NDArray) -> None:
        if name in self.param:
            if self.param[name].shape != arr.shape:
                raise AssertionError(f"{name} has shape {arr.shape}, but was saved with {self.param[name].shape}")
            overwrite(arr, self.param[name])
        elif self.default_init is None:
            raise AssertionError(f"{name} is not among the loaded arrays, and there is no default_init")
        else:
            self.default_init(name, arr)
        if self.verbose:
            import logging

            logging.info("Initialized %s by %s", name, "loading" if name in self.param else "default")
