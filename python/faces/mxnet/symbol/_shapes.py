"""The shapes in a graph, found by recording its operators on zeros, which computes nothing.

An unknown size is played by a large prime. Where an operator needs two sizes to agree, and one is a multiple of such
a prime, that tells the prime's true value, and the graph is recorded again. What rests on a prime has a twin, in which
the primes are doubled: the sizes on which the two agree are known.
"""

from __future__ import annotations

import math
from itertools import count

from _arrays.engine import NP, Any, as_tuple, ops
from mxnet import autograd
from mxnet.base import MXNetError
from mxnet.context import cpu
from mxnet.symbol import _dtypes
from mxnet.symbol._constraints import keeps_shape, needed_shapes
from mxnet.symbol._graph import Entry, Node, entry_name
from mxnet.symbol._program import apply, has_unknown_sizes, is_unknown
from mxnet.symbol._text import decode
from mxnet.util import is_np_shape

Shape = tuple[int, ...]


def _agreed(shape: Shape, twin: Shape) -> Shape:
    return tuple(size if size == other else -1 for size, other in zip(shape, twin, strict=True))


class Inference:
    """All that follows from some variables' shapes and dtypes, and from the graph's own annotations."""

    def __init__(self, nodes: list[Node], shapes: dict[str, Any], dtypes: dict[str, Any]) -> None:
        self.dtypes = _dtypes.infer(nodes, dtypes, "float32")
        self._primes = (n for n in count(1009, 2) if all(n % d for d in range(3, math.isqrt(n) + 1, 2)))
        # Each open prime, with its true value once that is known.
        self._solved: dict[int, int | None] = {}
        # The shapes of variables, by name, and of open constants, by node. An unknown size is minus its prime.
        self._sources: dict[Any, Shape] = {}
        self._results: dict[Any, list[tuple[Shape, str]]] = {}
        for node in nodes:
            self._declare(node, shapes.get(node.name))
        self._has_learned = True
        with autograd.pause(), cpu():
            while self._has_learned:
                self._has_learned = False
                self._shapes: dict[Entry, Shape] = {}
                self._twins: dict[Entry, Shape] = {}
                for node in nodes:
                    self._visit(node)

    def _declare(self, node: Node, given: Any) -> None:
        if has_unknown_sizes(node):
            self._add_source(node, node.options["shape"])
        elif node.operator is None and node.name not in self._sources:
            shape = decode(node.attrs.get("__shape__", "None")) if given is None else given
            if shape is not None and (as_tuple(shape) or is_np_shape()):
                self._add_source(node.name, as_tuple(shape))

    def _add_source(self, key: Any, shape: Shape) -> None:
        self._sources[key] = tuple(-next(self._primes) if is_unknown(size) else int(size) for size in shape)
        self._solved |= {-size: None for size in self._sources[key] if size < 0}

    def _load(self, node: Node) -> None:
        source = self._sources.get(node.name if node.operator is None else node)
        if source is not None:
            sizes = [size if size >= 0 else self._solved[-size] or size for size in source]
            self._shapes[node, 0] = tuple(map(abs, sizes))
            self._twins.pop((node, 0), None)
            if any(size < 0 for size in sizes):
                self._twins[node, 0] = tuple(max(size, -2 * size) for size in sizes)

    def _visit(self, node: Node) -> None:
        if node.operator is None or node in self._sources:
            return self._load(node)
        if len(node.inputs) > 1 and any(entry in self._twins or entry not in self._shapes for entry in node.inputs):
            solid = [entry not in self._twins for entry in node.inputs]
            needs = (needed_shapes(node, shapes, solid) for shapes in self._input_shapes(node))
            for (entry, shape), (_, twin) in zip(*needs, strict=False):
                self._require(entry, _agreed(shape, twin))
        shapes, twins = self._input_shapes(node)
        if None in shapes:
            solid_shapes = [shape for shape, twin in zip(shapes, twins, strict=True) if shape and shape == twin]
            if solid_shapes and keeps_shape(node):
                self._shapes[node, 0] = solid_shapes[0]
            return
        try:
            results = zip(node.entries(), self._record(node, shapes), self._record(node, twins), strict=True)
        except (MXNetError, MemoryError):
            if shapes != twins:
                return
            raise
        for entry, (shape, dtype), (twin, _) in results:
            self._shapes[entry], self.dtypes[entry] = shape, dtype
            if twin != shape:
                self._twins[entry] = twin

    def _input_shapes(self, node: Node) -> tuple[list[Any], list[Any]]:
        shapes = [self._shapes.get(entry) for entry in node.inputs]
        return shapes, [self._twins.get(entry, shape) for entry, shape in zip(node.inputs, shapes, strict=True)]

    def _record(self, node: Node, shapes: list[Any]) -> list[tuple[Shape, str]]:
        kinds = list(zip(shapes, (self.dtypes.get(entry, "float32") for entry in node.inputs), strict=True))
        key = (node.op, *node.options.items(), *kinds)
        if hasattr(node.operator, "results"):
            return node.operator.results(kinds)  # type: ignore[union-attr]
        if key not in self._results:
            zeros = [ops.full(shape, 0, dtype, None, dialect=NP) for shape, dtype in kinds]
            self._results[key] = [(each.shape, each._dtype_name) for each in apply(node, zeros, node.options)]
        return self._results[key]

    def _require(self, entry: Entry, needed: Shape) -> None:
        """Learn from the shape that an entry must have. A conflict is left for the operator to report."""
        node, shape = entry[0], self._shapes.get(entry)
        if shape is None:
            while keeps_shape(node) and node.inputs[0] not in self._shapes:
                node = node.inputs[0][0]
            if node.operator is None and node.name not in self._sources:
                self._add_source(node.name, needed)
                self._has_learned = True
        elif entry in self._twins and len(shape) == len(needed):
            for size, twin, wanted in zip(shape, self._twins[entry], needed, strict=True):
                primes = (each for each, value in self._solved.items() if value is None and size % each == 0)
                prime = next(primes, None) if twin == 2 * size and wanted > 0 else None
                if prime is not None and wanted % (size // prime) == 0:
                    self._solved[prime], self._has_learned = wanted // (size // prime), True
        self._load(node)

    def partial(self, entry: Entry) -> Shape | None:
        """With -1 for each size that is not known, or None if not even their number is."""
        shape = self._shapes.get(entry)
        return _agreed(shape, self._twins[entry]) if shape and entry in self._twins else shape

    def required(self, entry: Entry) -> Shape:
        shape = self.partial(entry)
        if shape is None or -1 in shape:
            raise MXNetError(f"the shape of {entry_name(entry)!r} cannot be inferred from those given; give it too")
        return shape
