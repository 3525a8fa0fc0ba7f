"""Runs a graph's nodes through the operator table, as imperative code would."""

from __future__ import annotations

from functools import cached_property, partial
from itertools import pairwise

from _arrays.engine import NP, Any, ops
from mxnet.base import MXNetError
from mxnet.symbol._graph import Entry, Node, ordered
from mxnet.util import is_np_shape


def apply(node: Node, inputs: list[Any], options: dict[str, Any]) -> list[Any]:
    """A node's outputs. All arrays are those of `mxnet.np`."""
    operator: Any = node.operator
    try:
        results = operator.function(*inputs, **options)
    except (MXNetError, ValueError, TypeError, IndexError) as error:
        shapes = ", ".join([str(each.shape) for each in inputs[:8]] + ["..."] * (len(inputs) > 8)) or "no inputs"
        raise MXNetError(f"{node.op} {node.name!r}, on {shapes}: {error}") from error
    results = list(results) if isinstance(results, (list, tuple)) else [results]
    if results[0]._dialect != NP:
        results = [operand(each) for each in results]
    if not results[0].ndim and not (is_np_shape() or node.op.startswith(("_np", "_onnx"))):
        return [each._reshape(1) for each in results]
    return results


def operand(array: Any, is_tracked: bool = True) -> Any:
    """An array as operators take it. Graphs compute densely."""
    return (array if array.stype == "default" else array.tostype("default"))._alias(NP, is_tracked)


class Program:
    """A graph in the order in which it runs. `places` has the context of each `ctx_group`."""

    def __init__(self, heads: list[Entry], places: dict[str, Any] | None = None) -> None:
        self.heads, self.nodes, self.places = heads, ordered(heads), places
        self.steps = [node for node in self.nodes if node.operator is not None]
        self.leaves = [node for node in self.nodes if node.operator is None]
        self.is_open = any(map(has_unknown_sizes, self.steps))
        self._settled_for: Any = None
        self._settled: dict[Node, dict[str, Any]] = {}
        # A result is let go after its last use, so that the planner need not keep it.
        last_use = {source: node for node in self.steps for source, _ in node.inputs}
        self._spent: dict[Node, list[Node]] = {node: [] for node in self.steps}
        for source in last_use.keys() - {node for node, _ in heads}:
            self._spent[last_use[source]].append(source)
        self._can_join = not places and any(a.op == b.op == "_onnx" for a, b in pairwise(self.steps))

    @cached_property
    def _joined(self) -> Program:
        from mxnet.symbol._onnx import joined

        program = Program(joined(self.heads))
        program._can_join = False
        return program

    def _settle(self, arrays: dict[str, Any]) -> None:
        """Find the sizes that constants leave open, such as the batch size of a recurrent network's first state."""
        from mxnet.symbol._shapes import Inference

        shapes = {node.name: arrays[node.name].shape for node in self.leaves}
        if shapes != self._settled_for:
            found = Inference(self.nodes, shapes, {name: arrays[name]._dtype_name for name in shapes})
            self._settled = {
                node: node.options | {"shape": found.required((node, 0))}
                for node in self.steps
                if has_unknown_sizes(node)
            }
            self._settled_for = shapes

    def run(self, arrays: dict[str, Any], ctx: Any, watch: Any = None) -> list[Any]:
        """The heads' values, from each variable's. `watch(node, inputs, run)` may run each step its own way."""
        if self._can_join and not watch:
            return self._joined.run(arrays, ctx)
        if self.is_open:
            self._settle(arrays)
        values = {node: [arrays[node.name]] for node in self.leaves}
        with ctx:
            for node in self.steps:
                inputs = [values[source][index] for source, index in node.inputs]
                options = self._settled.get(node, node.options)
                if self.places or watch:
                    run = partial(self._placed, node, options, ctx)
                    values[node] = watch(node, inputs, run) if watch else run(inputs)
                else:
                    values[node] = apply(node, inputs, options)
                for source in self._spent[node]:
                    del values[source]
        return [values[node][index] for node, index in self.heads]

    def place_of(self, node: Node, default: Any) -> Any:
        return (self.places or {}).get(node.attrs.get("__ctx_group__", ""), default)

    def _placed(self, node: Node, options: dict[str, Any], default: Any, inputs: list[Any]) -> list[Any]:
        with self.place_of(node, default) as ctx:
            return apply(node, [a if a._device == ctx._device else ops.to_device(a, ctx) for a in inputs], options)


def is_unknown(size: int) -> bool:
    return size < 0 or size == 0 and not is_np_shape()


def has_unknown_sizes(node: Node) -> bool:
    shape = node.options.get("shape")
    return not node.inputs and isinstance(shape, tuple) and any(map(is_unknown, shape))
