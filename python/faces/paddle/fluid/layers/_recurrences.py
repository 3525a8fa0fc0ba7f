"""StaticRNN and DynamicRNN: While loops that read a step of their inputs, carry memories and collect outputs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from _arrays.engine import Any

from .._variable import Variable
from . import _arrays
from ._arithmetic import less_than
from .control_flow import While, _outside, increment
from .tensor import assign, cast, fill_constant, fill_constant_batch_size_like, shape


class Recurrence:
    def __init__(self, name: str | None = None) -> None:
        self._is_inside = self._is_done = False
        self._length: Any = None
        self._states: dict[str, Any] = {}
        self._updates: list[tuple[Any, Any]] = []
        self._collected: list[Any] = []
        self.outputs: list[Any] = []

    @contextmanager
    def _loop(self) -> Iterator[None]:
        if self._is_inside or self._is_done:
            raise ValueError("an RNN has only one block")
        self.step_idx, self._going = fill_constant([1], "int64", 0), fill_constant([1], "bool", False)
        self._is_inside = True
        with While(self._going).block():
            yield
            if self._length is None:
                raise ValueError("an RNN needs a step_input")
            for new, state in self._updates:
                assign(new, state)
            less_than(increment(self.step_idx), self._length, cond=self._going)
        self._is_inside, self._is_done = False, True
        self.outputs = [self._joined(array) for array in self._collected]

    def _joined(self, array: Any) -> Any:
        raise NotImplementedError

    def _check(self, method: str, *variables: Any) -> None:
        if not self._is_inside:
            raise ValueError(f"{method} can only be called inside the RNN's block")
        for variable in variables:
            if not isinstance(variable, Variable):
                raise TypeError(f"{method} takes a Variable, not {type(variable).__name__}")

    def _run_for(self, length: Any) -> None:
        self._length = length
        less_than(self.step_idx, length, cond=self._going)

    def _remember(self, first: Any, read: Any) -> Any:
        with _outside():
            state = assign(first)
        memory = read(state)
        self._states[memory.name] = state
        return memory

    def update_memory(self, mem: Any, var: Any) -> None:
        self._check("update_memory", mem, var)
        if mem.name not in self._states:
            raise ValueError("update_memory takes what memory() gave")
        self._updates.append((var, self._states[mem.name]))

    def output(self, *outputs: Any) -> None:
        self._check("output", *outputs)
        for output in outputs:
            with _outside():
                array = _arrays.create_array(output.dtype)
            self._collected.append(_arrays.array_write(output, self.step_idx, array))

    def __call__(self) -> Any:
        if not self._is_done:
            raise ValueError("an RNN's outputs exist only after its block")
        return self.outputs[0] if len(self.outputs) == 1 else self.outputs or None


class StaticRNN(Recurrence):
    """Over the first axis of its inputs."""

    step = Recurrence._loop

    def step_input(self, x: Any) -> Any:
        self._check("step_input", x)
        if self._length is None:
            self.seq_len, self._first_input = x.shape[0], x
            with _outside():
                self._run_for(cast(shape(x)[0], "int64"))
        elif min(x.shape[0], self.seq_len) >= 0 and x.shape[0] != self.seq_len:
            raise ValueError(f"StaticRNN: one input has {self.seq_len} steps, and another {x.shape[0]}")
        return x[self.step_idx]

    def memory(
        self,
        init: Any = None,
        shape: Any = None,
        batch_ref: Any = None,
        init_value: float = 0.0,
        init_batch_dim_idx: int = 0,
        ref_batch_dim_idx: int = 1,
    ) -> Any:
        if init is None and (shape is None or batch_ref is None):
            raise ValueError("memory needs init, or a shape and a batch_ref")
        self._check("memory", batch_ref if init is None else init)
        if init is None:
            # A step's own input stands for the whole input, which has the batch on its second axis.
            is_inner = batch_ref.block is self.step_idx.block.program.current_block()
            with _outside():
                sizing = batch_ref.dtype, init_value, ref_batch_dim_idx, init_batch_dim_idx
                init = fill_constant_batch_size_like(self._first_input if is_inner else batch_ref, shape, *sizing)
        return self._remember(init, assign)

    def step_output(self, o: Any) -> None:
        self.output(o)

    def _joined(self, array: Any) -> Any:
        stacked = _arrays.tensor_array_to_tensor(array, 0, use_stack=True)[0]
        stacked._shape = (self.seq_len, *stacked._shape[1:])
        return stacked


class DynamicRNN(Recurrence):
    """Over a batch of sequences. Each step sees those that have not ended, from the longest to the shortest."""

    block = Recurrence._loop
    lod_rank_table: Any = None

    def step_input(self, x: Any, level: int = 0) -> Any:
        self._check("step_input", x)
        with _outside():
            if self.lod_rank_table is None:
                self.lod_rank_table = _arrays.lod_rank_table(x, level)
                self._run_for(_arrays.max_sequence_len(self.lod_rank_table))
            by_step = self._by_step = _arrays.lod_tensor_to_array(x, self.lod_rank_table)
        return _arrays.array_read(by_step, self.step_idx)

    def _table(self) -> Any:
        if self.lod_rank_table is None:
            raise ValueError("step_input must come first")
        return self.lod_rank_table

    def _alive(self, x: Any) -> Any:
        return _arrays.shrink_memory(x, self.step_idx, self._table())

    def static_input(self, x: Any) -> Any:
        self._check("static_input", x)
        with _outside():
            ranked = _arrays.reorder_lod_tensor_by_rank(x, self._table())
        return self._alive(ranked)

    def memory(
        self,
        init: Any = None,
        shape: Any = None,
        value: float = 0.0,
        need_reorder: bool = False,
        dtype: Any = "float32",
    ) -> Any:
        self._check("memory", *([] if init is None else [init]))
        table = self._table()
        with _outside():
            if init is None:
                first_step = _arrays.array_read(self._by_step, fill_constant([1], "int64", 0))
                init = fill_constant_batch_size_like(first_step, [-1, *shape], dtype, value)
            elif need_reorder:
                init = _arrays.reorder_lod_tensor_by_rank(init, table)
        return self._remember(init, self._alive)

    def update_memory(self, ex_mem: Any, new_mem: Any) -> None:
        super().update_memory(ex_mem, new_mem)

    def _joined(self, array: Any) -> Any:
        return _arrays.array_to_lod_tensor(array, self.lod_rank_table)
