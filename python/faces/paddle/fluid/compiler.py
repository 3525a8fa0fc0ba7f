"""CompiledProgram. Every program is fused and cached anyway, and runs each whole batch on one device."""

from __future__ import annotations

from enum import Enum

from _arrays.engine import Any
from _gradbook_unsupported import Subset, choice

from .framework import Program


class ExecutionStrategy:
    """Tuning hints."""

    num_threads, num_iteration_per_drop_scope, num_iteration_per_run = 0, 1, 1
    use_cuda = allow_op_delay = use_experimental_executor = False


class BuildStrategy:
    """Tuning hints, but for `gradient_scale_strategy`."""

    class ReduceStrategy(Enum):
        AllReduce, Reduce = range(2)

    class GradientScaleStrategy(Enum):
        CoeffNumDevice, One, Customized = range(3)

    reduce_strategy, gradient_scale_strategy = ReduceStrategy.AllReduce, GradientScaleStrategy.CoeffNumDevice
    enable_inplace = memory_optimize = fuse_all_reduce_ops = fuse_elewise_add_act_ops = sync_batch_norm = False


class CompiledProgram(Subset):
    def __init__(self, program_or_graph: Program, build_strategy: BuildStrategy | None = None) -> None:
        if not isinstance(program_or_graph, Program):
            raise TypeError(f"CompiledProgram takes a Program, not {type(program_or_graph).__name__}")
        self._program = program_or_graph
        self.with_data_parallel(build_strategy=build_strategy)

    def with_data_parallel(
        self,
        loss_name: str | None = None,
        build_strategy: BuildStrategy | None = None,
        exec_strategy: ExecutionStrategy | None = None,
        share_vars_from: CompiledProgram | None = None,
        places: Any = None,
    ) -> CompiledProgram:
        scaling = (build_strategy or BuildStrategy).gradient_scale_strategy
        choice("gradient_scale_strategy", scaling.name, ["CoeffNumDevice"])
        return self
