"""A symbol together with arrays for its variables, which runs forward and backward."""

from __future__ import annotations

import math

import _gradbook
from _arrays.engine import ND, NP, Any, filled, ops
from _gradbook_unsupported import choice
from mxnet import autograd
from mxnet._dialects import as_array, overwrite
from mxnet.base import MXNetError
from mxnet.symbol._graph import Node, entry_name, variables
from mxnet.symbol._program import Program, operand
from mxnet.symbol._shapes import Inference
from mxnet.symbol.symbol import Symbol

__all__ = ["Executor"]


def _by_name(what: str, given: Any, names: list[str], is_complete: bool) -> dict[str, Any]:
    if isinstance(given, (list, tuple)):
        if len(given) != len(names):
            raise ValueError(f"{what}: there are {len(given)} for the {len(names)} names {names}")
        given = dict(zip(names, given, strict=True))
    for name in names if is_complete else ():
        if not hasattr(given.get(name), "stype"):
            raise ValueError(f"{what}: there is no NDArray for {name!r}")
    return {name: given.get(name) for name in names}


def requests_by_name(grad_req: Any, names: list[str]) -> dict[str, str]:
    """From one request for all, a list, or a dict that may leave some out."""
    given = (
        dict.fromkeys(names, grad_req) if isinstance(grad_req, str) else _by_name("grad_req", grad_req, names, False)
    )
    return {name: choice("grad_req", request or "null", ("write", "add", "null")) for name, request in given.items()}


def write(target: Any, source: Any) -> None:
    """Copy into an array of any storage type."""
    if getattr(source, "stype", "default") != "default":
        source = source.tostype("default")
    if target.stype == "default":
        overwrite(target, source)
    else:
        as_array(source, ND, target.dtype, target.context).tostype(target.stype).copyto(target)


class Executor:
    """Made by `Symbol.bind` and `Symbol.simple_bind`. It reads its arrays anew in each pass."""

    def __init__(
        self,
        symbol: Symbol,
        ctx: Any,
        args: Any,
        args_grad: Any,
        grad_req: Any,
        aux_states: Any,
        group2ctx: Any,
        found: Inference | None = None,
    ) -> None:
        self._symbol, self._ctx, self._program = symbol, ctx, Program(symbol._heads, group2ctx)
        names, states = ([node.name for node in group] for group in variables(self._program.nodes))
        self._names = names
        self.arg_dict, self.aux_dict = (
            _by_name("args", args, names, True),
            _by_name("aux_states", aux_states or {}, states, True),
        )
        self.grad_dict = _by_name("args_grad", args_grad or {}, names, False)
        self._grad_req = requests_by_name(grad_req, names)
        self._trained = [
            name for name, grad in self.grad_dict.items() if grad is not None and self._grad_req[name] != "null"
        ]
        arrays = self.arg_dict | self.aux_dict
        shapes, dtypes = ({name: getattr(a, what) for name, a in arrays.items()} for what in ("shape", "dtype"))
        for name in self._trained:
            if self.grad_dict[name].shape != shapes[name]:
                raise MXNetError(f"{name!r} has shape {shapes[name]}, and its gradient {self.grad_dict[name].shape}")
        found = found or Inference(self._program.nodes, shapes, dtypes)
        self._dialect = ND if type(symbol) is Symbol else NP
        self.outputs = [
            ops.full(
                found.required(head), 0, found.dtypes[head], self._program.place_of(head[0], ctx), dialect=self._dialect
            )
            for head in symbol._heads
        ]
        self._monitor: Any = None
        self._monitors_inputs = False
        self._probes: list[tuple[str, Any]] = []
        # The last pass's inputs and outputs, while they are on the tape.
        self._tape: tuple[dict[str, Any], list[Any]] | None = None
        self._was_training = False

    @property
    def arg_arrays(self) -> list[Any]:
        return [self.arg_dict[name] for name in self._names]

    @property
    def grad_arrays(self) -> list[Any]:
        return [self.grad_dict[name] for name in self._names]

    @property
    def aux_arrays(self) -> list[Any]:
        return list(self.aux_dict.values())

    @property
    def output_dict(self) -> dict[str, Any]:
        return dict(zip(self._symbol.list_outputs(), self.outputs, strict=True))

    def forward(self, is_train: bool = False, **kwargs: Any) -> list[Any]:
        """Copy these arguments in, and compute `outputs`."""
        for name, value in kwargs.items():
            if name not in self.arg_dict:
                raise TypeError(f"forward: the symbol has no argument {name!r}")
            if value.shape != self.arg_dict[name].shape:
                raise ValueError(f"forward: {name!r} is bound to shape {self.arg_dict[name].shape}, not {value.shape}")
            write(self.arg_dict[name], value)
        self._was_training = bool(is_train)
        results = self._run(bool(is_train and self._trained), self.aux_dict, self._monitor and self._watch)
        for at, result in enumerate(results):
            # Some operators' shapes depend on their inputs' values.
            if result.shape == self.outputs[at].shape:
                overwrite(self.outputs[at], result)
            else:
                self.outputs[at] = as_array(result, self._dialect)
        return self.outputs

    def _run(self, is_recorded: bool, states: dict[str, Any], watch: Any) -> list[Any]:
        self._tape, self._probes = None, []
        arrays = {name: operand(array, False) for name, array in (self.arg_dict | states).items()}
        for name in self._trained if is_recorded else ():
            if arrays[name].dtype.kind == "f":
                # A copy, so that the backward pass sees these values whatever is written meanwhile.
                arrays[name] = _variable(ops.copy(arrays[name]))
        with autograd.record(self._was_training) if is_recorded else autograd.pause(self._was_training):
            results = self._program.run(arrays, self._ctx, watch)
        self._tape = (arrays, results) if is_recorded else None
        return results

    def backward(self, out_grads: Any = None, is_train: bool = True) -> None:
        """Write or add the last pass's gradients to `grad_arrays`. By default, the outputs' gradients are ones."""
        if not self._trained:
            return
        if self._tape is None:
            self._run(True, {name: state.copy() for name, state in self.aux_dict.items()}, None)
        arrays, results = self._tape or ({}, [])
        heads, grads = [], []
        for result, grad in zip(results, self._head_gradients(out_grads), strict=True):
            if result.dtype.kind == "f":
                heads.append(_on_tape(result))
                grads.append(None if grad is None else as_array(operand(grad), NP, result.dtype, result))
        with autograd.train_mode() if is_train else autograd.predict_mode():
            _gradbook.backward(heads, grads, True)
        self._report((name, probe._grad()) for name, probe in reversed(self._probes))
        for name in self._trained:
            grad, target = arrays[name]._grad(), self.grad_dict[name]
            if grad is not None:
                write(target, grad if self._grad_req[name] == "write" else operand(target, False) + grad)

    def _head_gradients(self, given: Any) -> list[Any]:
        if isinstance(given, dict):
            given = [given[name] for name in self._symbol.list_outputs()]
        given = [] if given is None else list(given) if isinstance(given, (list, tuple)) else [given]
        if len(given) > len(self.outputs):
            raise MXNetError(f"backward: there are {len(given)} gradients for {len(self.outputs)} outputs")
        return given + [None] * (len(self.outputs) - len(given))

    def _release(self) -> None:
        """Let go of what another backward pass would need, so that the planner may reuse its memory."""
        self._tape = None

    def set_monitor_callback(self, callback: Any, monitor_all: bool = False) -> None:
        """Have `callback(name, array)` see operators' outputs and gradients, and with `monitor_all` their inputs."""
        self._monitor, self._monitors_inputs = callback, monitor_all

    def _report(self, named: Any) -> None:
        with autograd.pause(self._was_training):
            for name, array in named:
                self._monitor(name, as_array(array, self._dialect))

    def _watch(self, node: Node, inputs: list[Any], run: Any) -> list[Any]:
        updated = node.operator.auxiliary if node.operator else ()
        for at, role in enumerate(node.input_names()):
            source, array = node.inputs[at][0], inputs[at]
            if self._monitors_inputs:
                self._report([(source.name, array)] * (source.operator is None) + [(f"{node.name}_{role}", array)])
            if autograd.is_recording() and array.dtype.kind == "f" and at not in updated:
                # Zeros that are added to an input get its gradient.
                self._probes.append((f"{node.name}_backward_{role}", _variable(filled(array, array.shape, 0))))
                inputs[at] = array + self._probes[-1][1]
        outputs = run(inputs)
        self._report(zip(map(entry_name, node.entries()), outputs, strict=True))
        return outputs

    def copy_params_from(
        self, arg_params: dict[str, Any], aux_params: Any = None, allow_extra_params: bool = False
    ) -> None:
        """Copy arrays in, by name. If one does not fit, none is copied."""
        pairs = [
            (name, own.get(name), array)
            for own, given in ((self.arg_dict, arg_params), (self.aux_dict, aux_params or {}))
            for name, array in given.items()
            if name in own or not allow_extra_params
        ]
        for name, target, array in pairs:
            if target is None:
                raise ValueError(f"the symbol has no such parameter as {name!r}")
            if target.shape != array.shape:
                raise MXNetError(f"{name!r} needs shape {target.shape}, not {array.shape}")
        for _, target, array in pairs:
            write(target, array)

    def reshape(self, partial_shaping: bool = False, allow_up_sizing: bool = False, **kwargs: Any) -> Executor:
        """An executor for other input shapes. It shares memory with this one, but for arrays that grow."""
        found = Inference(self._program.nodes, kwargs, {name: a.dtype for name, a in self.arg_dict.items()})
        shapes = {node.name: found.required((node, 0)) for node in self._program.leaves}

        def resized(name: str, array: Any) -> Any:
            if array is None or array.shape == shapes[name]:
                return array
            if name not in kwargs and not partial_shaping:
                raise MXNetError(f"reshape: {name!r} would change to shape {shapes[name]}; see partial_shaping")
            if math.prod(shapes[name]) > array.size and not allow_up_sizing:
                raise MXNetError(f"reshape: {name!r} would grow to shape {shapes[name]}; see allow_up_sizing")
            return _within(array, shapes[name])

        args, grads, states = (
            {name: resized(name, array) for name, array in group.items()}
            for group in (self.arg_dict, self.grad_dict, self.aux_dict)
        )
        new = Executor(self._symbol, self._ctx, args, grads, self._grad_req, states, self._program.places, found)
        new.outputs = [_within(old, output.shape) for old, output in zip(self.outputs, new.outputs, strict=True)]
        return new

    def debug_str(self) -> str:
        return self._symbol.debug_str()


def _within(array: Any, shape: tuple[int, ...]) -> Any:
    """A view of an array's first elements, or zeros if it has too few."""
    if math.prod(shape) > array.size:
        return filled(array, shape, 0)
    return array._alias(ND, False)._reshape(-1)[: math.prod(shape)]._reshape(shape)._alias(array._dialect, False)


def _variable(array: Any) -> Any:
    array._attach_grad(filled(array, array.shape, 0), "write")
    return array


def _on_tape(result: Any) -> Any:
    """An output that depends on no trained argument is still a head. Nothing reads this sum, so it costs nothing."""
    with autograd.record():
        return result + _variable(filled(result, (), 0))
