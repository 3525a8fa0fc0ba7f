"""The operators that hold graphs of their own: `_foreach`, `_while_loop` and `_cond`."""

from __future__ import annotations

from _arrays.engine import NP, Any, as_tuple, ops
from mxnet.base import MXNetError
from mxnet.context import current_context
from mxnet.ndarray import contrib
from mxnet.symbol import _dtypes
from mxnet.symbol._graph import Entry
from mxnet.symbol._program import Program
from mxnet.symbol._shapes import Inference
from mxnet.symbol._signatures import Signature
from mxnet.symbol._text import decode
from mxnet.util import is_np_shape

Kind = tuple[Any, Any]


class Body:
    """A graph inside a node. `places` tells which of the node's inputs each of its variables is."""

    def __init__(self, heads: list[Entry], places: Any, input_count: int) -> None:
        self.program, self.places = Program(heads), as_tuple(places)
        self.names = [node.name for node in self.program.leaves]
        if len(self.places) != len(self.names) or not all(0 <= at < input_count for at in self.places):
            raise MXNetError(f"a subgraph on {self.names} cannot take the inputs {places} of {input_count}")

    def _named(self, inputs: Any) -> dict[str, Any]:
        return {name: inputs[at] for name, at in zip(self.names, self.places, strict=True)}

    def _unnamed(self, find: Any, count: int) -> list[Any]:
        found = dict(zip(self.places, (find((node, 0)) for node in self.program.leaves), strict=True))
        return [found.get(at) for at in range(count)]

    def run(self, inputs: Any) -> list[Any]:
        return self.program.run(self._named(inputs), current_context())

    def infer(self, shapes: Any, dtypes: Any) -> tuple[list[Any], list[Kind]]:
        """The shapes of the node's inputs as far as they follow, and the outputs' shapes and dtypes."""
        found = Inference(self.program.nodes, self._named(shapes), self._named(dtypes))
        outputs = [(found.partial(entry), found.dtypes.get(entry)) for entry in self.program.heads]
        return self._unnamed(found.partial, len(shapes)), outputs

    def dtypes(self, known: list[Any]) -> tuple[list[Any], list[Any]]:
        found = _dtypes.infer(self.program.nodes, self._named(known))
        return self._unnamed(found.get, len(known)), [found.get(entry) for entry in self.program.heads]


class Flow(Signature):
    """One node's operator. Its last body tells its outputs, of which the first `stacked` have a row for each step."""

    stacked = 0
    # The inputs that the outputs after those replace, from step to step.
    carried: Any = ()

    def __init__(self, name: str, graphs: list[list[Entry]], attrs: dict[str, str]) -> None:
        super().__init__(name, type(self).run)
        self.function, self.subgraphs, self.inputs = self.run, graphs, []
        self.required, settings = [], {key: decode(text) for key, text in attrs.items()}
        self.count, self.output_count = settings["num_args"] - len(graphs), settings["num_outputs"]
        self.bodies = [
            Body(graph, places, self.count) for graph, places in zip(graphs, self._read(settings), strict=True)
        ]
        if (
            len(graphs[-1]) != self.output_count
            or self.carried
            and self.stacked + len(self.carried) != self.output_count
        ):
            raise MXNetError(f"{name}: its subgraph does not give its {self.output_count} outputs")

    def _read(self, settings: dict[str, Any]) -> list[Any]:
        """Keep the settings, and give each body's places."""
        raise NotImplementedError

    def run(self, *inputs: Any, **options: Any) -> list[Any]:
        raise NotImplementedError

    def _within(self, shapes: Any) -> list[Any]:
        """The shapes that the bodies see."""
        return list(shapes)

    def _steps(self, shapes: Any) -> int:
        return 0

    def output_names(self, options: dict[str, Any]) -> list[str]:
        return [f"output{at}" for at in range(self.output_count)] if self.output_count > 1 else ["output"]

    def shapes(self, known: list[Any]) -> tuple[list[Any], list[Any]]:
        """The shapes of the inputs that have none yet, as far as they follow."""
        found = self._within(known)
        for body in self.bodies:
            more = body.infer(found, [None] * len(known))[0]
            found = [new if old is None else old for old, new in zip(found, more, strict=True)]
        return [new if old is None else None for old, new in zip(known, found, strict=True)], []

    def dtypes(self, known: list[Any]) -> list[Any]:
        """Those of the inputs and then of the outputs, as far as they follow."""
        for body in self.bodies:
            more, outputs = body.dtypes(known)
            known = [old or new for old, new in zip(known, more, strict=True)]
        return known + outputs

    def results(self, kinds: list[Kind]) -> list[Kind]:
        shapes, dtypes = zip(*kinds, strict=True)
        outputs = self.bodies[-1].infer(self._within(shapes), dtypes)[1]
        if any(shape is None for shape, _ in outputs):
            raise MXNetError(f"{self.name}: the shapes in its subgraph cannot be inferred")
        steps = self._steps(shapes)
        return [((steps, *shape), dtype) for shape, dtype in outputs[: self.stacked]] + outputs[self.stacked :]

    def _step(self, inputs: Any, changed: Any, values: Any) -> tuple[list[Any], list[Any]]:
        outputs = self.bodies[-1].run(_replaced(inputs, changed, values))
        return outputs[: self.stacked], outputs[self.stacked :]


def _replaced(inputs: Any, places: Any, values: Any) -> list[Any]:
    new = dict(zip(places, values, strict=True))
    return [new.get(at, old) for at, old in enumerate(inputs)]


class Foreach(Flow):
    """The inputs are the sequences, the states, and all else."""

    def _read(self, settings: dict[str, Any]) -> list[Any]:
        data, states, others = (settings[key] for key in ("in_data_locs", "in_state_locs", "remain_locs"))
        self.sliced, self.stacked = len(data), settings["num_out_data"]
        self.carried, variables = range(len(data), len(data) + len(states)), (*data, *states, *others)
        return [sorted(range(len(variables)), key=variables.__getitem__)]

    def _within(self, shapes: Any) -> list[Any]:
        rows = [shape and (shape[1:] or (1,) * (not is_np_shape())) for shape in shapes[: self.sliced]]
        return [*rows, *shapes[self.sliced :]]

    def _steps(self, shapes: Any) -> int:
        return shapes[0][0]

    def shapes(self, known: list[Any]) -> tuple[list[Any], list[Any]]:
        return [*[None] * self.sliced, *super().shapes(known)[0][self.sliced :]], []

    def run(self, *inputs: Any, **options: Any) -> list[Any]:
        data = inputs[: self.sliced]
        rows = self._within([each.shape for each in data])
        outputs, states = contrib.foreach(
            lambda step, states: self._step(inputs, range(self.carried.stop), [*step, *states]),
            [each._reshape((len(each), *shape)) for each, shape in zip(data, rows, strict=True)],
            [inputs[at] for at in self.carried],
        )
        return [*outputs, *states]


class WhileLoop(Flow):
    def _read(self, settings: dict[str, Any]) -> list[Any]:
        places = settings["func_input_locs"]
        self.limit, self.stacked = settings["max_iterations"], settings["num_out_data"]
        self.carried = [places[at] for at in settings["func_var_locs"]]
        return [settings["cond_input_locs"], places]

    def _steps(self, shapes: Any) -> int:
        return self.limit

    def run(self, *inputs: Any, **options: Any) -> list[Any]:
        outputs, states = contrib.while_loop(
            lambda *states: self.bodies[0].run(_replaced(inputs, self.carried, states))[0],
            lambda *states: self._step(inputs, self.carried, states),
            [inputs[at] for at in self.carried],
            self.limit,
        )
        if self.stacked and not outputs:
            kinds = self.results([(each.shape, each._dtype_name) for each in inputs])[: self.stacked]
            outputs = [ops.full(shape, 0, dtype, None, dialect=NP) for shape, dtype in kinds]
        return [*outputs, *states]


class Cond(Flow):
    def _read(self, settings: dict[str, Any]) -> list[Any]:
        return [settings[f"{part}_input_locs"] for part in ("cond", "then", "else")]

    def run(self, *inputs: Any, **options: Any) -> list[Any]:
        return self.bodies[1 if self.bodies[0].run(inputs)[0] else 2].run(inputs)


FLOWS = {"_foreach": Foreach, "_while_loop": WhileLoop, "_cond": Cond}
