"""Blocks: layers and networks, which hold parameters and other blocks."""

from __future__ import annotations

from _gradbook_unsupported import missing
from mxnet import ndarray
from mxnet.context import current_context
from mxnet.gluon import _shape_inference
from mxnet.gluon._nests import form_of, is_symbol, leaves
from mxnet.gluon._scopes import HookHandle, NameScope, indented
from mxnet.gluon.parameter import Parameter
from mxnet.gluon.parameter_dict import ParameterDict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn, Self


class Block:
    """The base of all layers. A subclass assigns its blocks and parameters to attributes, and defines `forward`."""

    def __init__(self, prefix: str | None = None, params: ParameterDict | None = None) -> None:
        full_prefix, own = NameScope.enrol(prefix, params, self._alias())
        # Written directly, since `__setattr__` would only slow this down.
        self.__dict__.update(
            _prefix=full_prefix,
            _params=own,
            _scope=NameScope(full_prefix, own, is_transparent=prefix == ""),
            _children={},
            _reg_params={},
            _forward_hooks={},
            _forward_pre_hooks={},
        )

    _prefix: str
    _params: ParameterDict
    _scope: NameScope
    _children: dict[str, Block]
    _reg_params: dict[str, Parameter]
    _forward_hooks: dict[int, Callable[..., object]]
    _forward_pre_hooks: dict[int, Callable[..., object]]

    def _alias(self) -> str:
        return type(self).__name__.lower()

    def __repr__(self) -> str:
        return self._listing({key: value for key, value in vars(self).items() if isinstance(value, Block)})

    def _listing(self, blocks: dict[str, Block]) -> str:
        lines = "\n".join(f"  ({key}): {indented(repr(block))}" for key, block in blocks.items())
        return f"{type(self).__name__}(\n{lines}\n)"

    def __setattr__(self, name: str, value: Any) -> None:
        old = self.__dict__.get(name)
        if isinstance(old, (Block, Parameter)) and not isinstance(value, type(old)):
            raise TypeError(f"{name} is a {type(old).__name__}, and cannot become a {type(value).__name__}")
        if isinstance(value, (Block, Parameter)):
            if "_children" not in self.__dict__:
                raise AttributeError(f"call super().__init__() in {type(self).__name__} before assigning {name}")
            if isinstance(value, Block):
                self.register_child(value, name)
            else:
                self._reg_params[name] = value
        object.__setattr__(self, name, value)

    @property
    def prefix(self) -> str:
        return self._prefix

    @property
    def name(self) -> str:
        """The prefix without its last underscore."""
        return self._prefix.removesuffix("_")

    @property
    def params(self) -> ParameterDict:
        """This block's own parameters, without those of its children."""
        return self._params

    def name_scope(self) -> NameScope:
        """Blocks that are made inside `with self.name_scope():` get names under this one's."""
        return self._scope

    def register_child(self, block: Block, name: str | None = None) -> None:
        """Adopt a block. Assigning one to an attribute does this."""
        self._children[str(len(self._children)) if name is None else name] = block

    def collect_params(self, select: str | None = None) -> ParameterDict:
        """The parameters of this block and all under it, or those whose names match a regular expression."""
        self._warn_of_strays()
        found = ParameterDict(self._params.prefix)
        found.update(self.params)
        found.update({parameter.name: parameter for parameter in self._reg_params.values()})
        if select:
            import re

            found._params = {name: parameter for name, parameter in found.items() if re.match(select, name)}
        for child in self._children.values():
            found.update(child.collect_params(select))
        return found

    def _warn_of_strays(self) -> None:
        def has_stray(value: object) -> bool:
            if isinstance(value, (list, tuple, dict)):
                return any(map(has_stray, value.values() if isinstance(value, dict) else value))
            return isinstance(value, Block) and value not in self._children.values()

        for name, value in vars(self).items():
            if isinstance(value, (list, tuple, dict)) and not name.startswith("__") and has_stray(value):
                import warnings

                advice = "which are not trained or saved; use nn.Sequential or register_child"
                warnings.warn(f'"{type(self).__name__}.{name}" is a container with Blocks, {advice}', stacklevel=3)

    def _collect_params_with_prefix(self, prefix: str = "") -> dict[str, Parameter]:
        """The parameters by their paths of attributes, such as `features.0.weight`."""
        start = f"{prefix}." if prefix else ""
        found = {start + name: parameter for name, parameter in self._reg_params.items()}
        for name, child in self._children.items():
            found |= child._collect_params_with_prefix(start + name)
        return found

    def save_parameters(self, filename: Any, deduplicate: bool = False) -> None:
        """Save the parameters by their paths. With `deduplicate`, a shared one is saved once."""
        from mxnet.gluon import _parameter_files

        parameters = self._collect_params_with_prefix()
        if deduplicate:
            parameters = dict({id(value): (path, value) for path, value in parameters.items()}.values())
        _parameter_files.save(filename, parameters)

    def load_parameters(
        self,
        filename: Any,
        ctx: Any = None,
        allow_missing: bool = False,
        ignore_extra: bool = False,
        cast_dtype: bool = False,
        dtype_source: str = "current",
    ) -> None:
        """Load parameters that were saved by path or by name. If anything does not fit, none changes."""
        from mxnet.gluon import _parameter_files

        arrays, by_path = _parameter_files.read(filename), self._collect_params_with_prefix()
        if not arrays or any("." in key or key in by_path for key in arrays):
            options = ctx, allow_missing, ignore_extra, cast_dtype, dtype_source
            return _parameter_files.restore(by_path, arrays, filename, *options)
        is_exported = all(key.startswith(("arg:", "aux:")) and key[4:].startswith(self.prefix) for key in arrays)
        self.collect_params().load_dict(
            arrays,
            ctx,
            allow_missing,
            ignore_extra,
            "" if is_exported else self.prefix,
            filename,
            cast_dtype,
            dtype_source,
        )

    def save_params(self, filename: Any) -> None:
        """The older form of `save_parameters`, which saves by name."""
        self.collect_params().save(filename, strip_prefix=self.prefix)

    def load_params(
        self, filename: Any, ctx: Any = None, allow_missing: bool = False, ignore_extra: bool = False
    ) -> None:
        """The older name of `load_parameters`."""
        self.load_parameters(filename, ctx, allow_missing, ignore_extra)

    def register_forward_pre_hook(self, hook: Callable[..., object]) -> HookHandle:
        """Call `hook(block, inputs)` before each forward pass, until the handle is detached."""
        return HookHandle().attach(self._forward_pre_hooks, hook)

    def register_forward_hook(self, hook: Callable[..., object]) -> HookHandle:
        """Call `hook(block, inputs, output)` after each forward pass, until the handle is detached."""
        return HookHandle().attach(self._forward_hooks, hook)

    def apply(self, fn: Callable[[Block], object]) -> Self:
        """Call `fn` on every block under this one, and then on this one."""
        for child in self._children.values():
            child.apply(fn)
        fn(self)
        return self

    def initialize(self, init: Any = None, ctx: Any = None, verbose: bool = False, force_reinit: bool = False) -> None:
        """Initialize all parameters: each by its own initializer, or else by `init`, whose default is `Uniform()`."""
        self.collect_params().initialize(init, ctx, verbose, force_reinit)

    def hybridize(self, active: bool = True, backend: str | None = None, **hints: Any) -> None:
        """Changes nothing, since the engine fuses and caches the work of every block."""
        known = ("clear", "static_alloc", "static_shape", "inline_limit", "forward_bulk_size", "backward_bulk_size")
        for keyword in hints if backend is None else ["backend"]:
            if keyword not in known:
                raise NotImplementedError(f"hybridize: the keyword {keyword!r} is not supported by gradbook")
        for child in self._children.values():
            child.hybridize(active, **hints)

    def cast(self, dtype: Any) -> None:
        """Change the dtype of all parameters."""
        for child in self._children.values():
            child.cast(dtype)
        for parameter in dict.fromkeys([*self.params.values(), *self._reg_params.values()]):
            parameter.cast(dtype)

    def __call__(self, *args: Any) -> Any:
        if not (self._forward_hooks or self._forward_pre_hooks):
            return self.forward(*args)
        for hook in list(self._forward_pre_hooks.values()):
            hook(self, args)
        output = self.forward(*args)
        for hook in list(self._forward_hooks.values()):
            hook(self, args, output)
        return output

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        """The block's computation, on arrays."""
        raise NotImplementedError(f"{type(self).__name__} must define forward")

    def summary(self, *inputs: Any) -> None:
        """Print each layer's output shape and number of parameters, for these inputs."""
        from mxnet.gluon._summary import summary

        print(summary(self, inputs))

    def _unsupported(self, *args: Any, **kwargs: Any) -> NoReturn:
        """Not supported."""
        raise NotImplementedError("this method is not supported by gradbook; see save_parameters and export")

    save = load = register_op_hook = _unsupported


class HybridBlock(Block):
    """A block that defines `hybrid_forward(F, x, ...)`, where F is `nd` and its own parameters come as keywords."""

    _is_built_in = _notes_inputs = False
    _input_form: Any = None

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        cls._is_built_in = cls.hybrid_forward.__module__.startswith("mxnet.gluon.")

    def register_child(self, block: Block, name: str | None = None) -> None:
        if not isinstance(block, HybridBlock):
            kind = type(block).__name__
            raise ValueError(f"a HybridBlock can hold only HybridBlocks, not a {kind}; is it a plain Sequential?")
        super().register_child(block, name)

    def forward(self, x: Any, *args: Any) -> Any:
        if self._notes_inputs:
            self._notes_inputs, self._input_form = False, form_of((x, *args))
        try:
            device = x._device
            arrays = {name: parameter._copies[device] for name, parameter in self._reg_params.items()}
        except (AttributeError, KeyError):
            return self._forward_with_checks((x, *args))
        # Built-in layers make no array on the current context, so they can skip the switch.
        if device >= 0 and (self._is_built_in or device == current_context()._device):
            return self.hybrid_forward(ndarray, x, *args, **arrays)
        return self._forward_with_checks((x, *args))

    def _forward_with_checks(self, inputs: tuple[Any, ...]) -> Any:
        first = next(_shape_inference.arrays_in(inputs), None)
        if first is None and any(map(is_symbol, leaves(inputs))):
            from mxnet.gluon import _symbolic

            return _symbolic.trace(self, inputs)
        if first is None:
            raise ValueError(f"{type(self).__name__} needs an MXNet array as input, not {type(inputs[0]).__name__}")
        with first.context as ctx:
            if _shape_inference.is_running():
                return _shape_inference.rehearse(self, inputs)
            waiting = [parameter for parameter in self._reg_params.values() if parameter._deferred_init is not None]
            if waiting:
                self.infer_shape(*inputs)
            for parameter in waiting:
                parameter._finish_deferred_init()
            arrays = {name: parameter.data(ctx) for name, parameter in self._reg_params.items()}
            return self.hybrid_forward(ndarray, *inputs, **arrays)

    def infer_shape(self, *args: Any) -> None:
        """Settle the unknown sizes of all parameters from these inputs."""
        _shape_inference.infer(self, args)

    def hybrid_forward(self, *args: Any, **kwargs: Any) -> Any:
        """The block's computation, in the operators of F."""
        raise NotImplementedError(f"{type(self).__name__} must define hybrid_forward")

    def hybridize(self, active: bool = True, backend: str | None = None, **hints: Any) -> None:
        """Changes no computation. The next call notes the form of its inputs, for `export`."""
        super().hybridize(active, backend, **hints)
        self._notes_inputs = bool(active)

    def export(self, path: Any, epoch: int = 0, remove_amp_cast: bool = True) -> None:
        """Save the graph as `PATH-symbol.json`, and the parameters as `PATH-EPOCH.params`."""
        from mxnet.gluon import _symbolic

        _symbolic.save(self, _symbolic.graph_of(self), path, epoch, remove_amp_cast)

    optimize_for = infer_type = Block._unsupported


def __getattr__(name: str) -> Any:
    if name != "SymbolBlock":
        raise missing(__name__, name)
    from mxnet.gluon.symbol_block import SymbolBlock

    return SymbolBlock
