"""Runs programs: takes the feed and the scope's variables, and gives back what is fetched."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import _gradbook
import numpy as np
from _arrays.engine import NP, Any, ops
from _arrays.errors import BadValue
from _gradbook_unsupported import Subset, missing_from

from ._plan import Plan
from ._values import detached, from_host, modes, to_host, verify_indices
from ._variable import Variable, as_list, name_of
from .compiler import CompiledProgram
from .core import CPUPlace, CUDAPlace, LoDTensor, LoDTensorArray, Place, Scope, VarType, is_compiled_with_cuda
from .framework import Operator, Program, default_main_program

__getattr__ = missing_from(__name__)

_scopes = [Scope()]


def global_scope() -> Scope:
    return _scopes[-1]


@contextmanager
def scope_guard(scope: Scope) -> Iterator[None]:
    if not isinstance(scope, Scope):
        raise TypeError(f"scope_guard takes a Scope, not {type(scope).__name__}")
    _scopes.append(scope)
    try:
        yield
    finally:
        _scopes.pop()


def as_numpy(tensor: Any) -> Any:
    """Unlike Paddle's, it also takes a tensor that has sequences, and gives its rows."""
    return [as_numpy(each) for each in tensor] if isinstance(tensor, list) else np.array(tensor)


def _fits(shape: Any, wanted: Any) -> bool:
    return len(shape) == len(wanted) and all(size in (-1, got) for size, got in zip(wanted, shape, strict=True))


def _fed(variable: Variable, data: Any, place: Place) -> tuple[Any, Any]:
    lod = None
    if isinstance(data, LoDTensorArray):
        return [(from_host(each._value, place), each._lod) for each in data], None
    if isinstance(data, LoDTensor):
        if data._value is None or not data.has_valid_recursive_sequence_lengths():
            raise BadValue(f"the feed for {variable.name!r} has shape {data.shape()} and the offsets {data._lod}")
        data, lod = data._value, data._lod
    value = from_host(data, place, None if isinstance(data, _gradbook.Array) else variable._dtype)
    if variable.need_check_feed:
        shape, wanted = value.shape, variable._shape
        # Most feeds leave only the batch open, which is quick to compare.
        if (shape[1:] != wanted[1:] or wanted[0] not in (-1, shape[0])) and not _fits(shape, wanted):
            raise BadValue(f"the feed for {variable.name!r} must have shape {wanted}, not {shape}")
        if value._dtype_name != variable._dtype:
            raise BadValue(f"the feed for {variable.name!r} must be {variable._dtype}, not {value._dtype_name}")
    return value, lod


def _joined(parts: list[Any], place: Place) -> LoDTensor:
    """One batch from those that were meant for several devices."""
    tensors = [part if isinstance(part, LoDTensor) else LoDTensor._of(from_host(part, place)) for part in parts]
    levels = zip(*(tensor.recursive_sequence_lengths() for tensor in tensors), strict=True)
    joined = LoDTensor([sum(level, []) for level in levels])
    joined._value = ops.concatenate([from_host(tensor._value, place) for tensor in tensors], 0)
    return joined


def _fetched(variable: Variable, pair: Any, as_array: bool) -> Any:
    value, lod = pair
    if variable.type is VarType.LOD_TENSOR_ARRAY:
        tensors = (LoDTensor._of(detached(item[0]), item[1]) if item else LoDTensor() for item in value)
        return as_numpy(list(tensors)) if as_array else LoDTensorArray(tensors)
    if not isinstance(value, _gradbook.Array):
        raise BadValue(f"cannot fetch {variable.name!r}: this run gave it no tensor")
    return to_host(value) if as_array else LoDTensor._of(detached(value), lod)


class Executor(Subset):
    def __init__(self, place: Place | None = None) -> None:
        if not isinstance(place, Place | None):
            raise TypeError(f"Executor takes a place, not {type(place).__name__}")
        self.place = place or (CUDAPlace(0) if is_compiled_with_cuda() else CPUPlace())
        self._closed = False

    def close(self) -> None:
        self._closed = True

    def _plan(self, program: Program, feed: dict[str, Any], fetch_list: Any, use_prune: bool) -> Any:
        fetches = []
        for each in [fetch_list] if isinstance(fetch_list, (Variable, str)) else fetch_list or ():
            if isinstance(each, Variable):
                fetches.append(each.name)
                continue
            # What `minimize` gave may be fetched, to ask for the updates when the program is pruned.
            items = as_list(each[0] if type(each) is tuple else each)
            fetches += [name_of(item) for item in items if not isinstance(item, Operator)]
            use_prune = use_prune and not any(isinstance(item, Operator) for item in items)
        key = (*feed, use_prune, *fetches)
        if key not in program._plans:
            for name in fetches:
                if name not in program._variables:
                    raise BadValue(f"cannot fetch {name!r}: the program has no such variable")
            program._plans[key] = (
                Plan(program, feed, fetches, use_prune),
                [program._variables[name] for name in fetches],
            )
        return program._plans[key]

    def run(
        self,
        program: Any = None,
        feed: Any = None,
        fetch_list: Any = None,
        feed_var_name: str = "feed",
        fetch_var_name: str = "fetch",
        scope: Scope | None = None,
        return_numpy: bool = True,
        use_program_cache: bool = False,
        return_merged: bool = True,
        use_prune: bool = False,
    ) -> list[Any]:
        """Programs are always cached. A bad feed or index leaves the scope as it was."""
        if self._closed:
            raise RuntimeError("this Executor has been closed")
        program = program._program if isinstance(program, CompiledProgram) else program or default_main_program()
        if not isinstance(program, Program):
            raise TypeError(f"Executor.run takes a Program, not {type(program).__name__}")
        place, scope = self.place, scope or _scopes[-1]
        if isinstance(feed, (list, tuple)) and feed and isinstance(feed[0], dict):
            feed = (
                feed[0] if len(feed) == 1 else {name: _joined([each[name] for each in feed], place) for name in feed[0]}
            )
        if feed is not None and not isinstance(feed, dict):
            raise TypeError(f"feed must be a dictionary, not {type(feed).__name__}")
        feed = feed or {}
        for reader in program._readers:
            feed = reader._next_feed(feed)
        plan, fetches = self._plan(program, feed, fetch_list, use_prune)
        if program._seed and not (plan.has_run and (feed or plan.inputs)):
            _gradbook.seed(program._seed % 2**64)
        plan.has_run = True
        results = self._computed(plan, fetches, feed, scope, return_numpy)
        # By now nothing refers to the tape or to old parameters, so the engine can fuse, and update in place.
        if results:
            _gradbook.wait_all()
        return results if return_merged else [[result] for result in results]

    def _computed(self, plan: Plan, fetches: Any, feed: dict[str, Any], scope: Scope, as_arrays: bool) -> list[Any]:
        if plan.bound[0] is not scope or scope._parent:
            sources = [(name, None if name in feed else scope._initialized(name)) for name in plan.inputs]
            plan.bound = scope, sources, [scope._tensor(name) for name in plan.stores]
        (_, sources, stores), place = plan.bound, self.place
        inputs, device = [], place._device
        for name, tensor in sources:
            if tensor is None:
                inputs.append(_fed(plan.variables[name], feed[name], place))
                continue
            if tensor._value._device != device:
                tensor._value = tensor._value._converted(NP, None, place)
            inputs.append((tensor._value, tensor._lod))
        checks: list[tuple[Any, ...]] = []
        previous = modes.place, modes.checks, _gradbook.is_recording()
        modes.place, modes.checks = place, checks
        try:
            fetched, stored = plan.run(inputs)
        finally:
            modes.place, modes.checks, recording = previous
            _gradbook.set_recording(recording)
        for check in checks:
            verify_indices(*check)
        for at, tensor in enumerate(stores):
            tensor._value, lod = stored[at]
            tensor._lod = lod or []
        return [_fetched(variable, fetched[at], as_arrays) for at, variable in enumerate(fetches)]


class ParallelExecutor:
    """Runs each whole batch on one device."""

    device_count = 1

    def __init__(
        self,
        use_cuda: bool,
        loss_name: str | None = None,
        main_program: Program | None = None,
        share_vars_from: ParallelExecutor | None = None,
        exec_strategy: Any = None,
        build_strategy: Any = None,
        scope: Scope | None = None,
    ) -> None:
        self._executor = Executor(CUDAPlace(0) if use_cuda else CPUPlace())
        self._program = CompiledProgram(main_program or default_main_program(), build_strategy)
        self._scope: Scope = share_vars_from._scope if share_vars_from else scope or global_scope()

    def run(self, fetch_list: Any, feed: Any = None, feed_dict: Any = None, return_numpy: bool = True) -> list[Any]:
        feed = feed_dict if feed is None else feed
        return self._executor.run(self._program, feed, fetch_list, scope=self._scope, return_numpy=return_numpy)

    def drop_local_exe_scopes(self) -> None:
        """Nothing but persistable variables outlives a run."""
