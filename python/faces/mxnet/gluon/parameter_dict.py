"""Parameters by name."""

from __future__ import annotations

from mxnet import initializer
from mxnet._dialects import dtype_name
from mxnet.gluon.parameter import Constant, Parameter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import ItemsView, Iterator, KeysView, ValuesView
    from typing import Any

    from mxnet.context import Context


def _agree(parameter: Parameter, key: str, wanted: Any) -> None:
    """Fill in an attribute of a shared parameter, or check that it is as wanted."""
    present = getattr(parameter, key, getattr(parameter, f"_{key}", None))
    if wanted is None:
        return
    if key == "shape":
        parameter.shape = (wanted,) if isinstance(wanted, int) else wanted
    elif present is None:
        setattr(parameter, key, wanted)
    elif key == "allow_deferred_init":
        parameter._allow_deferred_init |= wanted
    elif dtype_name(present) != dtype_name(wanted) if key == "dtype" else present != wanted:
        raise AssertionError(f"Parameter {parameter.name!r} is shared with {key}={present!r}, not {wanted!r}")


class ParameterDict:
    """Parameters whose names begin with `prefix`. Those that `shared` already has are taken from it."""

    def __init__(self, prefix: str = "", shared: ParameterDict | None = None) -> None:
        self._prefix, self._shared = prefix, shared
        self._params: dict[str, Parameter] = {}

    def __repr__(self) -> str:
        lines = "\n".join(f"  {parameter!r}" for parameter in self.values())
        return f"{self._prefix}{' ' if self._prefix else ''}(\n{lines}\n)"

    def __getitem__(self, key: str) -> Parameter:
        return self._params[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._params)

    def items(self) -> ItemsView[str, Parameter]:
        return self._params.items()

    def keys(self) -> KeysView[str]:
        return self._params.keys()

    def values(self) -> ValuesView[Parameter]:
        return self._params.values()

    @property
    def prefix(self) -> str:
        return self._prefix

    def _existing(self, name: str) -> Parameter | None:
        if name not in self._params and self._shared is not None and name in self._shared._params:
            self._params[name] = self._shared[name]
        return self._params.get(name)

    def get(self, name: str, **kwargs: Any) -> Parameter:
        """The parameter `prefix + name`, which is made from Parameter's keywords if there is none."""
        name = self._prefix + name
        parameter = self._existing(name)
        if parameter is None:
            parameter = self._params[name] = Parameter(name, **kwargs)
        else:
            for key, wanted in kwargs.items():
                _agree(parameter, key, wanted)
        return parameter

    def get_constant(self, name: str, value: Any = None) -> Parameter:
        """The constant `prefix + name`, which is made from `value` if there is none."""
        name = self._prefix + name
        constant = self._existing(name)
        if constant is None:
            if value is None:
                raise KeyError(f"there is no constant {name!r}; give a value to make one")
            constant = self._params[name] = Constant(name, value)
        elif value is not None and not (
            isinstance(constant, Constant) and constant.value.tolist() == Constant(name, value).value.tolist()
        ):
            raise AssertionError(f"{name!r} already exists, and is not a constant of that value")
        return constant

    def update(self, other: Any) -> None:
        """Add all of another's parameters."""
        for name, parameter in other.items():
            if self._params.get(name, parameter) is not parameter:
                raise AssertionError(f"two different parameters are named {name!r}; give their blocks other prefixes")
        self._params.update(other.items())

    def initialize(self, init: Any = None, ctx: Any = None, verbose: bool = False, force_reinit: bool = False) -> None:
        """Initialize each parameter: by its own initializer, or else by `init`, whose default is `Uniform()`."""
        if verbose:
            init = initializer.create(init or "uniform").set_verbosity(True)
        for parameter in self.values():
            parameter.initialize(None, ctx, init, force_reinit)

    def zero_grad(self) -> None:
        for parameter in self.values():
            parameter.zero_grad()

    def reset_ctx(self, ctx: Any) -> None:
        for parameter in self.values():
            parameter.reset_ctx(ctx)

    def list_ctx(self) -> list[Context]:
        """Every context that some parameter is on."""
        return list(dict.fromkeys(ctx for parameter in self.values() for ctx in parameter.list_ctx()))

    def setattr(self, name: str, value: Any) -> None:
        """Set an attribute, such as `grad_req` or `lr_mult`, of each parameter."""
        for parameter in self.values():
            setattr(parameter, name, value)

    def save(self, filename: Any, strip_prefix: str = "") -> None:
        """Save the values under the parameters' names, less `strip_prefix`."""
        from mxnet.gluon import _parameter_files

        for name in self:
            if not name.startswith(strip_prefix):
                raise ValueError(f"the prefix {strip_prefix!r} cannot be stripped from {name!r}")
        _parameter_files.save(filename, {name.removeprefix(strip_prefix): value for name, value in self.items()})

    def load(
        self,
        filename: Any,
        ctx: Any = None,
        allow_missing: bool = False,
        ignore_extra: bool = False,
        restore_prefix: str = "",
        cast_dtype: bool = False,
        dtype_source: str = "current",
    ) -> None:
        """Load what `save` wrote. If anything does not fit, no parameter changes."""
        from mxnet.gluon import _parameter_files

        arrays = _parameter_files.read(filename)
        self.load_dict(arrays, ctx, allow_missing, ignore_extra, restore_prefix, filename, cast_dtype, dtype_source)

    def load_dict(
        self,
        param_dict: dict[str, Any],
        ctx: Any = None,
        allow_missing: bool = False,
        ignore_extra: bool = False,
        restore_prefix: str = "",
        filename: Any = None,
        cast_dtype: bool = False,
        dtype_source: str = "current",
    ) -> None:
        """As `load`, from arrays by name."""
        from mxnet.gluon import _parameter_files

        arrays = {
            restore_prefix + (name[4:] if name.startswith(("arg:", "aux:")) else name): array
            for name, array in param_dict.items()
        }
        source = filename or "param_dict"
        _parameter_files.restore(
            self._params, arrays, source, ctx, allow_missing, ignore_extra, cast_dtype, dtype_source
        )
