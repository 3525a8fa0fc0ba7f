"""Programs, their blocks of recorded layers, and the default programs that layers are added to."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

import _gradbook
from _arrays.engine import Any
from _gradbook_unsupported import Subset, choice, missing_from

from ._eager import ComplexVariable as ComplexVariable
from ._eager import ParamBase as ParamBase
from ._values import modes
from ._variable import Parameter as Parameter
from ._variable import Variable as Variable
from ._variable import variables_in
from .core import VAR_TYPES, CPUPlace, CUDAPinnedPlace, CUDAPlace, VarType, convert_dtype, get_cuda_device_count
from .core import is_compiled_with_cuda as is_compiled_with_cuda

__getattr__ = missing_from(__name__)


class Operator(Subset):
    """One call of a layer, or a `while`, `conditional_block` or `backward`, which have no definition.

    Its role is `forward`, `backward` or `optimize`. Variables are known by name, so clones can share arguments.
    """

    def __init__(self, type: str, arguments: list[Any], outputs: list[Variable], definition: Any = None) -> None:
        self.type, self.arguments, self.definition = type, arguments, definition
        self.input_arg_names = [variable.name for variable in variables_in(arguments)]
        self.output_arg_names = [variable.name for variable in outputs]
        self.role = "forward"
        self.sub_block: int | None = None

    def all_attrs(self) -> dict[str, Any]:
        pairs = zip(self.definition.parameters if self.definition else (), self.arguments, strict=False)
        return {name: value for name, value in pairs if not variables_in(value)}

    def has_attr(self, name: str) -> bool:
        return name in self.all_attrs()

    def attr(self, name: str) -> Any:
        return self.all_attrs()[name]

    def __repr__(self) -> str:
        parts = self.input_arg_names + [f"block {self.sub_block}"] * (self.sub_block is not None)
        parts += [f"{name}={value!r}" for name, value in self.all_attrs().items() if value is not None]
        return f"{', '.join(self.output_arg_names)} = {self.type}({', '.join(parts)})".removeprefix(" = ")


class Block(Subset):
    def __init__(self, program: Program, idx: int, parent_idx: int = -1) -> None:
        self.program, self.idx, self.parent_idx = program, idx, parent_idx
        self.vars: dict[str, Any] = {}
        self.ops: list[Operator] = []

    def var(self, name: str) -> Any:
        if not isinstance(name, str):
            raise TypeError(f"var takes a name, not {type(name).__name__}")
        if name not in self.vars:
            raise ValueError(f"var {name} not in this block")
        return self.vars[name]

    def has_var(self, name: str) -> bool:
        return name in self.vars

    def _var_recursive(self, name: str) -> Any:
        is_here = name in self.vars or self.parent_idx < 0
        return self.var(name) if is_here else self.program.block(self.parent_idx)._var_recursive(name)

    def create_var(self, *args: Any, initializer: Any = None, **kwargs: Any) -> Any:
        variable = self.vars.get(kwargs.get("name", "")) or Variable(self, *args, **kwargs)
        if initializer is not None:
            initializer(variable, self)
        return variable

    def _clone_variable(self, var: Variable) -> Any:
        return var._copied(self)

    def all_parameters(self) -> list[Any]:
        return [variable for variable in self.vars.values() if isinstance(variable, Parameter)]

    def iter_parameters(self) -> Iterator[Any]:
        return iter(self.all_parameters())

    def append_op(self, type: str, inputs: Any = None, outputs: Any = None, attrs: Any = None) -> None:
        """Adds the layers that stand for one of Paddle's operators."""
        from ._files.operators import append

        with self._current():
            append(type, inputs or {}, outputs or {}, attrs or {})

    def _add(self, op: Operator) -> None:
        op.role = self.program._role
        self.ops.append(op)
        self.program._plans.clear()

    @contextmanager
    def _current(self) -> Iterator[None]:
        """Layers go to the end of this block."""
        previous, self.program.current_block_idx = self.program.current_block_idx, self.idx
        try:
            with program_guard(self.program):
                yield
        finally:
            self.program.current_block_idx = previous

    def _walk(self) -> Iterator[Operator]:
        """The operators, each after those of its own block."""
        for op in self.ops:
            if op.sub_block is not None:
                yield from self.program.blocks[op.sub_block]._walk()
            yield op

    def __repr__(self) -> str:
        return "\n    ".join([f"block {self.idx}:", *map(repr, [*self.vars.values(), *self.ops])])


class Program(Subset):
    """Blocks of recorded layers, for an Executor to run. A `random_seed` other than 0 makes its draws repeatable."""

    def __init__(self) -> None:
        self._variables: dict[str, Any] = {}
        self._plans: dict[Any, Any] = {}
        self._readers: list[Any] = []
        self._role, self._is_trace = "forward", False
        self.blocks = [Block(self, 0)]
        self.current_block_idx = 0
        self._seed = 0

    @property
    def random_seed(self) -> int:
        return self._seed

    @random_seed.setter
    def random_seed(self, seed: int) -> None:
        if not isinstance(seed, int):
            raise ValueError(f"random_seed must be an integer, not {type(seed).__name__}")
        self._seed = seed
        if seed and modes.eager:
            _gradbook.seed(seed % 2**64)

    @property
    def num_blocks(self) -> int:
        return len(self.blocks)

    def global_block(self) -> Block:
        return self.blocks[0]

    def block(self, index: int) -> Block:
        return self.blocks[index]

    def current_block(self) -> Block:
        return self.blocks[self.current_block_idx]

    def list_vars(self) -> Iterator[Any]:
        return (variable for block in self.blocks for variable in list(block.vars.values()))

    def all_parameters(self) -> list[Any]:
        return self.global_block().all_parameters()

    def clone(self, for_test: bool = False) -> Program:
        """With `for_test`, it has no gradients and no updates, and dropout and the norms do not train."""
        clone = Program()
        clone._seed, clone._readers = self._seed, list(self._readers)
        clone.blocks = [Block(clone, block.idx, block.parent_idx) for block in self.blocks]
        for old, new in zip(self.blocks, clone.blocks, strict=True):
            new.ops = [copy(op) for op in old.ops if not for_test or op.role == "forward"]
            for variable in old.vars.values():
                variable._copied(new)
            for op in new.ops:
                if for_test and op.has_attr("is_test"):
                    op.arguments = list(op.arguments)
                    op.arguments[op.definition.positions["is_test"]] = True
        return clone

    @contextmanager
    def _in_role(self, role: str) -> Iterator[None]:
        previous, self._role = self._role, role
        try:
            yield
        finally:
            self._role = previous

    def _optimized_guard(self, param_and_grads: Any = None) -> Any:
        return self._in_role("optimize")

    _lr_schedule_guard = _optimized_guard

    @contextmanager
    def _sub_block(self, kind: str, condition: Variable) -> Iterator[None]:
        """Layers go to a new block, which runs while or if the condition holds."""
        parent = self.current_block()
        self.blocks.append(Block(self, len(self.blocks), parent.idx))
        op = Operator(kind, [condition], [])
        op.sub_block = len(self.blocks) - 1
        with self.blocks[-1]._current():
            yield
        parent._add(op)

    def to_string(self, throw_on_error: bool = True, with_details: bool = False) -> str:
        return "\n".join(map(repr, self.blocks))

    def __repr__(self) -> str:
        return self.to_string()


_defaults = {"main": Program(), "startup": Program()}


def default_main_program() -> Program:
    return _defaults["main"]


def default_startup_program() -> Program:
    return _defaults["startup"]


def _switch(kind: str, program: Program) -> Program:
    if not isinstance(program, Program):
        raise TypeError(f"the {kind} program must be a Program, not {type(program).__name__}")
    previous, _defaults[kind] = _defaults[kind], program
    return previous


def switch_main_program(program: Program) -> Program:
    return _switch("main", program)


def switch_startup_program(program: Program) -> Program:
    return _switch("startup", program)


@contextmanager
def program_guard(main_program: Program, startup_program: Program | None = None) -> Iterator[None]:
    previous = dict(_defaults)
    try:
        switch_main_program(main_program)
        if startup_program is not None:
            switch_startup_program(startup_program)
        yield
    finally:
        _defaults.update(previous)


@contextmanager
def name_scope(prefix: str | None = None) -> Iterator[None]:
    """A label for drawings of the graph, which changes no name."""
    yield


@contextmanager
def device_guard(device: str | None = None) -> Iterator[None]:
    """A hint. The engine itself decides which operators need the CPU."""
    choice("device", device, ("cpu", "gpu", "", None))
    yield


def in_dygraph_mode() -> bool:
    return modes.eager


def _current_expected_place() -> Any:
    return modes.place


def cpu_places(device_count: int | None = None) -> list[CPUPlace]:
    return [CPUPlace()] * (device_count or int(os.environ.get("CPU_NUM", 1)))


def cuda_places(device_ids: Any = None) -> list[CUDAPlace]:
    ids = range(max(get_cuda_device_count(), 1)) if device_ids is None else device_ids
    return [CUDAPlace(each) for each in ([ids] if isinstance(ids, int) else ids)]


def cuda_pinned_places(device_count: int | None = None) -> list[CUDAPinnedPlace]:
    return [CUDAPinnedPlace()] * len(cpu_places(device_count))


def convert_np_dtype_to_dtype_(np_dtype: Any) -> VarType:
    return VAR_TYPES[convert_dtype(np_dtype)]


def grad_var_name(var_name: str) -> str:
    return var_name + "@GRAD"


def require_version(min_version: str, max_version: str | None = None) -> None:
    least, most = ([*map(int, text.split(".")), 0, 0][:3] for text in (min_version, max_version or "1.8.5"))
    if not least <= [1, 8, 5] <= most:
        raise Exception(f"this is Paddle 1.8.5's API, which is not from {min_version} to {max_version or 'the newest'}")
