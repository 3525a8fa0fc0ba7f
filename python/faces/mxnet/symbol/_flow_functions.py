"""`foreach`, `while_loop` and `cond` on symbols. Each calls its functions once, and keeps their nodes as subgraphs."""

from __future__ import annotations

from itertools import count

from _arrays.engine import Any
from mxnet.attribute import AttrScope
from mxnet.gluon._nests import leaves, mapped
from mxnet.name import NameManager
from mxnet.symbol._compose import compose, is_symbol, scoped_attributes
from mxnet.symbol._flow import FLOWS
from mxnet.symbol._graph import Entry, Node, entry_name, ordered
from mxnet.symbol._text import encode
from mxnet.symbol.symbol import Symbol

_MARK = "__subgraph_name__"
_numbers = count()


def _entries(nest: Any, what: str) -> list[Entry]:
    if not all(map(is_symbol, leaves(nest))):
        raise AssertionError(f"{what} must be symbols, alone or in nested lists")
    return [entry for symbol in leaves(nest) for entry in symbol._heads]


def _like(nest: Any, entries: Any) -> Any:
    """The same nest of other entries, which are taken from an iterator."""
    return mapped(nest, lambda symbol: type(symbol)([next(entries) for _ in symbol._heads]))


class _Subgraph:
    """What a function makes of stand-ins for the symbols in `given`.

    `inputs` has the outer entry of each variable, in order, and `places` the positions of those that were given.
    """

    def __init__(self, name: str, function: Any, given: Any = ()) -> None:
        self._name, outer = f"{name}{next(_numbers)}", _entries(given, f"the inputs of {name}")
        own = [(Node(None, f"{self._name}_input{at}", {}, []), 0) for at in range(len(outer))]
        with AttrScope(**{_MARK: self._name}):
            self.result = function(*_like(given, iter(own)))
            # MXNet wants each output to come from an operator of its own.
            heads = [compose("identity", (Symbol([entry]),), {})[0] for entry in _entries(self.result, "results")]
        self.heads, sources = self._cut(heads, dict(zip(own, outer, strict=True)))
        variables = [(node, 0) for node in ordered(self.heads) if node.operator is None]
        self.inputs = [sources[entry] for entry in variables]
        self.places = [variables.index(entry) if entry in variables else None for entry in own]

    def _cut(self, heads: list[Entry], sources: dict[Entry, Entry]) -> tuple[list[Entry], dict[Entry, Entry]]:
        """The marked nodes alone, with variables for all that they take from outside."""
        new, names = {entry: entry for entry in sources}, set()

        def inner(entry: Entry) -> Entry:
            if entry not in new:
                name = entry_name(entry)
                name += f"_{len(new)}" * (name in names)
                names.add(name)
                new[entry] = Node(None, name, {} if entry[0].operator else dict(entry[0].attrs), []), 0
                sources[new[entry]] = entry
            return new[entry]

        for node in ordered(heads):
            if node.operator is not None and node.attrs.get(_MARK) == self._name:
                copy = Node(node.operator, node.name, node.attrs, list(map(inner, node.inputs)))
                new.update(zip(node.entries(), copy.entries(), strict=True))
        return [new[entry] for entry in heads], sources

    def used_places(self, what: str) -> list[int]:
        if None in self.places:
            raise AssertionError(f"{what} must all be used in the loop's body")
        return [at for at in self.places if at is not None]


def _outputs(op: str, graphs: list[_Subgraph], inputs: list[Entry], **options: Any) -> Any:
    """The node's outputs, nested as the last subgraph's are."""
    options |= {"num_args": len(graphs) + len(inputs), "num_outputs": len(graphs[-1].heads)}
    attrs = {key: encode(key, value) for key, value in options.items()}
    operator = FLOWS[op](op, [graph.heads for graph in graphs], attrs)
    node = Node(operator, NameManager.current.get(None, op), scoped_attributes(None) | attrs, inputs)
    return _like(graphs[-1].result, iter(node.entries()))


def _stepping(function: Any, states: Any) -> Any:
    """The function, with no outputs in place of None, and its new states checked and nested as the first."""

    def step(*args: Any) -> list[Any]:
        outputs, new = function(*args)
        entries, needed = _entries([] if new is None else new, "the new states"), len(_entries(states, "states"))
        if len(entries) != needed:
            raise ValueError(f"a loop's body must give {needed} new states, not {len(entries)}")
        return [[] if outputs is None else outputs, _like(states, iter(entries))]

    return step


def foreach(body: Any, data: Any, init_states: Any, name: str = "foreach") -> tuple[Any, Any]:
    """Run `body(slice, states)` over the first axis of `data`. Give the stacked outputs and the last states."""
    graph = _Subgraph(name, _stepping(body, init_states), [data, init_states])
    places, sliced = graph.used_places("foreach: the data and the states"), len(_entries(data, "data"))
    others = [at for at in range(len(graph.inputs)) if at not in places]
    outputs, states = _outputs(
        "_foreach",
        [graph],
        [graph.inputs[at] for at in places + others],
        in_data_locs=places[:sliced],
        in_state_locs=places[sliced:],
        remain_locs=others,
        num_out_data=len(graph.heads) - len(places) + sliced,
    )
    return outputs, states


def while_loop(
    cond: Any, func: Any, loop_vars: Any, max_iterations: int | None = None, name: str = "while_loop"
) -> tuple[Any, Any]:
    """Run `func(*loop_vars)` while `cond(*loop_vars)` holds. The outputs are padded to `max_iterations` rows."""
    if max_iterations is None or not leaves(loop_vars):
        raise ValueError("while_loop: there must be a max_iterations, and at least one loop variable")
    given = [loop_vars] if is_symbol(loop_vars) else loop_vars
    test, body = _Subgraph(f"{name}_cond", cond, given), _Subgraph(f"{name}_func", _stepping(func, loop_vars), given)
    places, inputs, test_places = body.used_places("while_loop: the loop variables"), list(body.inputs), []
    for at, entry in enumerate(test.inputs):
        # The test must see the loop variables themselves, which change, and not another use of their first values.
        test_places.append(places[test.places.index(at)] if at in test.places else len(inputs))
        inputs += [entry] * (at not in test.places)
    outputs, states = _outputs(
        "_while_loop",
        [test, body],
        inputs,
        max_iterations=int(max_iterations),
        cond_input_locs=test_places,
        func_input_locs=list(range(len(body.inputs))),
        func_var_locs=places,
        num_out_data=len(body.heads) - len(places),
    )
    return outputs, states


def cond(pred: Any, then_func: Any, else_func: Any, name: str = "cond") -> Any:
    """What `then_func()` gives if the one number in `pred` is not zero, and otherwise what `else_func()` gives."""
    parts = {"cond": lambda: pred, "then": then_func, "else": else_func}
    graphs = {part: _Subgraph(f"{name}_{part}", function) for part, function in parts.items()}
    if len(graphs["cond"].heads) != 1 or len(graphs["then"].heads) != len(graphs["else"].heads):
        raise ValueError("cond: needs one predicate, and as many outputs from one branch as from the other")
    inputs = list(dict.fromkeys(entry for graph in graphs.values() for entry in graph.inputs))
    places = {f"{part}_input_locs": list(map(inputs.index, graph.inputs)) for part, graph in graphs.items()}
    return _outputs("_cond", list(graphs.values()), inputs, **places)
