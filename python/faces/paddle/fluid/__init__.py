"""Paddle Fluid 1.8's API, on gradbook's core."""

from __future__ import annotations

from _arrays.engine import Any as _Any
from _gradbook_unsupported import missing_from as _missing_from

# It comes first, as the modules that make parameters import it back.
from . import layers  # isort: skip
from . import backward, clip, core, dygraph, executor, framework, initializer, optimizer, regularizer, unique_name
from ._eager import ComplexVariable, VarBase
from .backward import append_backward, gradients
from .compiler import BuildStrategy, CompiledProgram, ExecutionStrategy
from .core import CPUPlace, CUDAPinnedPlace, CUDAPlace, LoDTensor, LoDTensorArray, Scope, Tensor, is_compiled_with_cuda
from .data_feeder import DataFeeder
from .dygraph.base import disable_dygraph, disable_imperative, enable_dygraph, enable_imperative
from .executor import Executor, ParallelExecutor, global_scope, scope_guard
from .framework import (
    Program,
    Variable,
    cpu_places,
    cuda_pinned_places,
    cuda_places,
    default_main_program,
    default_startup_program,
    device_guard,
    in_dygraph_mode,
    name_scope,
    program_guard,
    require_version,
)
from .lod_tensor import create_lod_tensor, create_random_int_lodtensor
from .param_attr import ParamAttr, WeightNormParamAttr

embedding = layers.nn._embedding(False)
_find = _missing_from(__name__, {name: name for name in "average io metrics nets profiler reader".split()})
_ELSEWHERE = {"save": "io", "load": "io", "load_program_state": "io", "set_program_state": "io"}
_ELSEWHERE |= dict.fromkeys(("Layer", "save_dygraph", "load_dygraph"), "dygraph")


def __getattr__(name: str) -> _Any:
    return (
        getattr(globals().get(_ELSEWHERE[name]) or _find(_ELSEWHERE[name]), name) if name in _ELSEWHERE else _find(name)
    )


def data(name: str, shape: _Any, dtype: _Any = "float32", lod_level: int = 0) -> _Any:
    """An input of exactly this shape, in which None is any size. Feeds are checked against it."""
    variable = layers.data(name, shape, False, dtype, lod_level)
    variable.need_check_feed = True
    return variable


def one_hot(input: _Any, depth: _Any, allow_out_of_range: bool = False) -> _Any:
    return layers._indexing._one_hot(input, depth, allow_out_of_range, False)


def memory_optimize(input_program: Program, *args: _Any, **kwargs: _Any) -> None:
    """A hint. The planner always reuses buffers."""


release_memory = memory_optimize
