"""`Symbol`: outputs of a graph that is described first, and run later."""

from __future__ import annotations

from _arrays.engine import Any
from _arrays.saving import write_file
from _gradbook_unsupported import missing
from mxnet._operators.registry import CLASSIC
from mxnet.base import MXNetError, NotImplementedForSymbol
from mxnet.context import current_context
from mxnet.name import NameManager
from mxnet.ndarray.ndarray import FLUENT
from mxnet.symbol import _dtypes
from mxnet.symbol._arithmetic import give_operators
from mxnet.symbol._compose import compose
from mxnet.symbol._graph import HIDDEN, Entry, Node, entry_name, ordered, rebuilt, stored_key, variables
from mxnet.util import is_np_shape


class Symbol:
    """One or more outputs of a graph of operators and variables."""

    __slots__ = ("_heads",)

    def __init__(self, heads: list[Entry]) -> None:
        self._heads = heads

    def _only_entry(self) -> Entry:
        if len(self._heads) != 1:
            raise MXNetError(f"an input must be one output, but {self!r} has {len(self._heads)}; choose one by index")
        return self._heads[0]

    def _node(self) -> Node | None:
        """The node that all the outputs come from, if there is one."""
        nodes = {node for node, _ in self._heads}
        return nodes.pop() if len(nodes) == 1 else None

    @property
    def name(self) -> str | None:
        """None for a group of several nodes."""
        return getattr(self._node(), "name", None)

    def __repr__(self) -> str:
        names = self.name or f"group [{', '.join(node.name for node, _ in self._heads)}]"
        return f"<{type(self).__name__} {names}>"

    def __len__(self) -> int:
        return len(self._heads)

    def __iter__(self) -> Any:
        return (type(self)([entry]) for entry in self._heads)

    def __getitem__(self, index: Any) -> Any:
        """An output by its position or name, or a slice of the outputs."""
        if isinstance(index, str):
            found = [entry for entry in self._heads if entry_name(entry) == index]
            if len(found) != 1:
                raise ValueError(f"there are {len(found)} outputs named {index!r}; see list_outputs")
            return type(self)(found)
        return type(self)(self._heads[index] if isinstance(index, slice) else [self._heads[index]])

    def __bool__(self) -> bool:
        raise NotImplementedForSymbol("a Symbol has no values, so it is neither true nor false")

    def __neg__(self) -> Any:
        return self * -1.0  # type: ignore[operator]

    def __abs__(self) -> Any:
        return self.abs()

    def __call__(self, *args: Symbol, name: str | None = None, **kwargs: Symbol) -> Any:
        """A copy in which these symbols take the places of variables, given in order or by name."""
        known = self.list_inputs()
        if args and kwargs or len(args) > len(known) or kwargs.keys() - set(known):
            raise MXNetError(f"give symbols either in order or by name, for some of {known}")
        given = dict(zip(known, args, strict=False)) | kwargs
        result = type(self)(rebuilt(self._heads, {key: value._only_entry() for key, value in given.items()}))
        if name and (node := result._node()):
            node.name = NameManager.current.get(name, "")
        return result

    def __reduce__(self) -> Any:
        return restore, (type(self), self.tojson())

    def __deepcopy__(self, memo: Any = None) -> Any:
        return self()

    __copy__ = __deepcopy__

    def __getattr__(self, name: str) -> Any:
        if name in _METHODS and name in CLASSIC:
            return lambda *args, **kwargs: type(self)(compose(name, (self, *args), kwargs))
        if name in ("shape", "ndim", "size", "dtype", "context", "ctx", "asnumpy", "asscalar", "item", "backward"):
            raise AttributeError(f"a Symbol has no {name}, since it stands for arrays that are not given yet")
        raise missing(type(self).__name__, name)

    def astype(self, dtype: Any) -> Any:
        return type(self)(compose("cast", (self,), {"dtype": dtype}))

    def split_v2(self, *args: Any, **kwargs: Any) -> Any:
        from mxnet.symbol._functions import split_v2

        return split_v2(self, *args, **kwargs)

    def as_np_ndarray(self) -> Any:
        from mxnet.symbol._numpy_symbol import _Symbol

        return _Symbol(self._heads)

    def as_nd_ndarray(self) -> Symbol:
        return Symbol(self._heads)

    def attr(self, key: str) -> str | None:
        """An attribute of this node, or None."""
        node = self._node()
        return node.attrs.get(stored_key(key)) if node else None

    def list_attr(self) -> dict[str, str]:
        """The attributes of this node."""
        node = self._node()
        return _shown(node) if node else {}

    def attr_dict(self) -> dict[str, dict[str, str]]:
        """The attributes of every node that has any, by its name."""
        return {node.name: _shown(node) for node in ordered(self._heads) if node.attrs}

    def _set_attr(self, **kwargs: str) -> None:
        node = self._only_entry()[0]
        attrs = node.attrs | {stored_key(key): str(value) for key, value in kwargs.items()}
        node.options, node.attrs = Node(node.operator, node.name, attrs, node.inputs).options, attrs

    def get_internals(self) -> Any:
        """Every output of every node, as a group."""
        return type(self)([entry for node in ordered(self._heads) for entry in node.entries()])

    def get_children(self) -> Any:
        """The inputs of the output nodes, or None if they are variables."""
        inputs = [entry for node in dict.fromkeys(node for node, _ in self._heads) for entry in node.inputs]
        return type(self)(inputs) if inputs else None

    def list_outputs(self) -> list[str]:
        return [entry_name(entry) for entry in self._heads]

    def list_inputs(self) -> list[str]:
        """All variables."""
        return [node.name for node in ordered(self._heads) if node.operator is None]

    def list_arguments(self) -> list[str]:
        """The variables for data, labels and weights."""
        return [node.name for node in variables(ordered(self._heads))[0]]

    def list_auxiliary_states(self) -> list[str]:
        """The variables that operators update themselves, such as the statistics of BatchNorm."""
        return [node.name for node in variables(ordered(self._heads))[1]]

    def _question(self, args: Any, kwargs: dict[str, Any]) -> tuple[list[Node], dict[str, Any], list[list[Entry]]]:
        """The nodes, what is given by name, and the arguments, outputs and auxiliary states."""
        nodes = ordered(self._heads)
        arguments, states = ([(node, 0) for node in group] for group in variables(nodes))
        if args and kwargs or len(args) > len(arguments):
            raise ValueError(f"give values either in order or by name, for some of {self.list_arguments()}")
        check_names(kwargs, nodes)
        given = {node.name: value for (node, _), value in zip(arguments, args, strict=False)} | kwargs
        return nodes, given, [arguments, self._heads, states]

    def _shapes(self, args: Any, kwargs: dict[str, Any]) -> list[list[Any]]:
        from mxnet.symbol._shapes import Inference

        nodes, given, groups = self._question(args, kwargs)
        try:
            found = Inference(nodes, given, {})
        except MXNetError:
            # MXNet prints these lines, and programs' recorded outputs have them.
            print("infer_shape error. Arguments:")
            for key, shape in [*((f"#{at}", shape) for at, shape in enumerate(args)), *kwargs.items()]:
                print(f"  {key}: {shape}")
            raise
        return [[found.partial(entry) for entry in group] for group in groups]

    def infer_shape(self, *args: Any, **kwargs: Any) -> tuple[Any, Any, Any]:
        """The shapes of the arguments, outputs and auxiliary states, from some arguments'. If any is open, Nones."""
        arguments, outputs, states = self._shapes(args, kwargs)
        names = self.list_arguments() + self.list_outputs() + self.list_auxiliary_states()
        pairs = zip(names, arguments + outputs + states, strict=True)
        if unknown := [name for name, shape in pairs if shape is None or -1 in shape]:
            import warnings

            warnings.warn(f"the shapes of {', '.join(unknown[:10])} cannot be inferred; give more", stacklevel=2)
            return None, None, None
        return arguments, outputs, states

    def infer_shape_partial(self, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """As `infer_shape`, with () for an unknown shape and 0 for an unknown size, or in NumPy mode None and -1."""
        groups = self._shapes(args, kwargs)
        if is_np_shape():
            return tuple(groups)
        return tuple([tuple(max(size, 0) for size in shape or ()) for shape in group] for group in groups)

    def infer_type_partial(self, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """As `infer_type`, with None for what is unknown."""
        import numpy

        nodes, given, groups = self._question(args, kwargs)
        found = {entry: numpy.dtype(name).type for entry, name in _dtypes.infer(nodes, given).items()}
        return tuple([found.get(entry) for entry in group] for group in groups)

    def infer_type(self, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """The dtypes of the arguments, outputs and auxiliary states, from some arguments'. If any is open, Nones."""
        groups = self.infer_type_partial(*args, **kwargs)
        return (None, None, None) if any(each is None for group in groups for each in group) else groups

    def tojson(self, remove_amp_cast: bool = False) -> str:
        from mxnet.symbol._json import dumps

        return dumps(rebuilt(self._heads, {}, ("amp_cast", "amp_multicast")) if remove_amp_cast else self._heads)

    def save(self, fname: Any, remove_amp_cast: bool = True) -> None:
        """Write the graph as JSON, by default without the casts of mixed precision."""
        write_file(fname, self.tojson(remove_amp_cast).encode())

    def debug_str(self) -> str:
        """A line for each node."""
        return "".join(
            f"{node.name} = {node.op}({', '.join(map(entry_name, node.inputs))}) {node.attrs or ''}".rstrip() + "\n"
            for node in ordered(self._heads)
        )

    def bind(
        self,
        ctx: Any,
        args: Any,
        args_grad: Any = None,
        grad_req: Any = "write",
        aux_states: Any = None,
        group2ctx: Any = None,
        shared_exec: Any = None,
    ) -> Any:
        """An executor on these arrays, each a list or a dict. `shared_exec` is a hint: all executors share one pool."""
        from mxnet.executor import Executor

        return Executor(self, ctx, args, args_grad, grad_req, aux_states, group2ctx)

    def simple_bind(
        self,
        ctx: Any,
        grad_req: Any = "write",
        type_dict: Any = None,
        stype_dict: Any = None,
        group2ctx: Any = None,
        shared_arg_names: Any = None,
        shared_exec: Any = None,
        shared_buffer: Any = None,
        **kwargs: Any,
    ) -> Any:
        """An executor on new arrays of zeros, whose shapes follow from those given by name."""
        from mxnet.symbol._allocation import allocate

        lent = {name: shared_exec.arg_dict[name] for name in shared_arg_names or () if name in shared_exec.arg_dict}
        lent |= shared_exec.aux_dict if shared_exec is not None else {}
        grads = {name: shared_exec.grad_dict.get(name) for name in lent}
        executor = allocate(self, ctx, kwargs, type_dict or {}, grad_req, group2ctx, lent, grads, stype_dict or {})
        if shared_buffer is not None:
            shared_buffer.update({key: value for key, value in executor.arg_dict.items() if key not in lent})
        return executor

    def eval(self, ctx: Any = None, **kwargs: Any) -> list[Any]:
        """The outputs for these arguments."""
        return self.bind(ctx or current_context(), kwargs).forward()


give_operators(Symbol, False)
Symbol.__hash__ = object.__hash__  # type: ignore[method-assign]
_METHODS = {*FLUENT.split(), "reshape", "transpose", "flatten", "expand_dims", "squeeze"}


def _shown(node: Node) -> dict[str, str]:
    return node.attrs | {key: node.attrs[stored_key(key)] for key in HIDDEN if stored_key(key) in node.attrs}


def check_names(names: Any, nodes: list[Node]) -> None:
    known = dict.fromkeys(node.name for node in nodes if node.operator is None)
    for name in names:
        if name not in known:
            raise MXNetError(f"the symbol has no argument {name!r}; it has {', '.join(known)}")


def restore(cls: type, text: str) -> Symbol:
    """Pickles name this function, so its module, name and parameters must stay."""
    from mxnet.symbol._json import loads

    return cls(loads(text))
