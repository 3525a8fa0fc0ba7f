"""A symbol's executor on each context, each with its share of the batch."""

from __future__ import annotations

import math
from itertools import accumulate

from _arrays.engine import ND, Any, along, ops
from mxnet._dialects import as_array
from mxnet.executor import Executor, write
from mxnet.io import DataDesc
from mxnet.symbol._allocation import allocate


def _shares(size: int, workload: list[float]) -> list[slice]:
    counts = [math.floor(size * load / sum(workload) + 0.5) for load in workload]
    ends = [min(end, size) for end in accumulate(counts[:-1])] + [size]
    shares = [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]
    if any(share.start >= share.stop for share in shares):
        raise ValueError(f"a batch of {size} is too small for {len(workload)} contexts")
    return shares


def _cut(array: Any, axis: int, share: slice) -> Any:
    if axis < 0:
        return array
    return (array if getattr(array, "stype", "default") == "default" else array.tostype("default"))[along(axis, share)]


def merged(parts: list[Any], axis: int) -> Any:
    """The parts joined on the first one's context. With no batch axis, they are all the same."""
    if len(parts) == 1 or axis < 0:
        return parts[0]
    return ops.concatenate([as_array(part, ND, ctx=parts[0]) for part in parts], axis)


class Replicas:
    """`lender`, if given, provides the arrays of parameters and states, and their gradients."""

    def __init__(
        self,
        symbol: Any,
        contexts: list[Any],
        workload: list[float],
        places: list[Any],
        inputs: list[DataDesc],
        requests: dict[str, str],
        hints: dict[str, Any],
        lender: Replicas | None,
    ) -> None:
        self.axes = {each.name: DataDesc.get_batch_axis(each.layout) for each in inputs}
        sizes = {each.name: each.shape[self.axes[each.name]] for each in inputs if self.axes[each.name] >= 0}
        self.batch_size = next(iter(sizes.values()), 1)
        if len(contexts) > 1 and len(set(sizes.values())) > 1:
            raise AssertionError(f"inputs need one batch size to be shared among contexts, not {sizes}")
        self.shares = _shares(self.batch_size, workload)
        self.output_axes = [DataDesc.get_batch_axis(output.attr("__layout__")) for output in symbol]
        self.executors: list[Executor] = []
        known = set(symbol.list_inputs())
        used = [each for each in inputs if each.name in known]
        for at, (ctx, share) in enumerate(zip(contexts, self.shares, strict=True)):
            shapes = {each.name: list(each.shape) for each in used}
            for name in shapes.keys() & sizes.keys() if len(contexts) > 1 else ():
                shapes[name][self.axes[name]] = share.stop - share.start
            lent, grads = lender.kept(at) if lender else ({}, {})
            dtypes = {each.name: each.dtype for each in used}
            self.executors.append(allocate(symbol, ctx, hints | shapes, dtypes, requests, places[at], lent, grads, {}))

    def kept(self, at: int) -> tuple[dict[str, Any], dict[str, Any]]:
        """What outlasts a batch on one context, and its gradients."""
        executor = self.executors[at]
        arrays = {name: a for name, a in (executor.arg_dict | executor.aux_dict).items() if name not in self.axes}
        return arrays, {name: executor.grad_dict.get(name) for name in arrays}

    def copies(self, name: str) -> list[Any]:
        return [each.aux_dict[name] if name in each.aux_dict else each.arg_dict[name] for each in self.executors]

    def average(self, name: str) -> Any:
        """On the CPU. Equal copies give exactly their value."""
        from mxnet.context import cpu

        first, *others = (array.copyto(cpu()) for array in self.copies(name))
        if not others or first.stype != "default" or first._dtype_name[0] != "f":
            return first
        return first + sum(other - first for other in others) / (len(others) + 1)

    def gradient(self, name: str) -> Any:
        """The sum over all contexts, on the first, or None."""
        first, *others = (each.grad_dict[name] for each in self.executors)
        return None if first is None else sum((other.as_in_context(first.context) for other in others), first)

    def split(self, array: Any, axis: int) -> list[Any]:
        """Each context's share of an array. A list has the shares already."""
        if isinstance(array, list) or len(self.shares) == 1:
            return array if isinstance(array, list) else [array]
        return [_cut(array, axis, share) for share in self.shares]

    def load(self, name: str, array: Any) -> None:
        if name in self.executors[0].arg_dict:
            for target, part in zip(self.copies(name), self.split(array, self.axes.get(name, 0)), strict=True):
                if part.shape != target.shape:
                    raise ValueError(f"{name!r} is bound to shape {target.shape}, not {part.shape}")
                write(target, part)
