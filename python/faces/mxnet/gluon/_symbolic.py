"""Blocks on symbols: a call adds the block's operators to a graph, which `export` saves."""

from __future__ import annotations

from _arrays.engine import Any
from mxnet import model, symbol
from mxnet.gluon import _symbolic_layers
from mxnet.gluon._eager import STAND_INS
from mxnet.gluon._nests import Place, leaves, mapped
from mxnet.name import NameManager, Prefix
from mxnet.symbol._compose import is_symbol
from mxnet.util import is_np_array

STAND_INS[symbol] = _symbolic_layers.Layers()


def trace(block: Any, inputs: tuple[Any, ...]) -> Any:
    kind = type(next(filter(is_symbol, leaves(inputs))))
    parameters = {name: kind(parameter.var()._heads) for name, parameter in block._reg_params.items()}
    form = _symbolic_layers.FORMS.get(type(block).hybrid_forward, type(block).hybrid_forward)
    names = NameManager.current if block._scope._is_transparent else Prefix(block.prefix)
    if hasattr(block, "_counter") and hasattr(block, "unroll"):
        # A cell is called once for each step, so its nodes are numbered on from call to call.
        block._counter += 1
        names = vars(block).setdefault("_node_names", Prefix(block.prefix))
    with names:
        return form(block, symbol, *inputs, **parameters)


def _input_form(block: Any) -> tuple[Any, ...]:
    """The first call's inputs after `hybridize`, or else what `hybrid_forward` needs."""
    if block._input_form is not None:
        return block._input_form
    function = type(block).hybrid_forward
    needed = function.__code__.co_varnames[2 : function.__code__.co_argcount - len(function.__defaults__ or ())]
    return (Place(is_np_array()),) * max(sum(name not in block._reg_params for name in needed), 1)


def graph_of(block: Any) -> Any:
    """All outputs, from the variable `data`, or from `data0`, `data1` and so on."""
    form = _input_form(block)
    count = sum(isinstance(leaf, Place) for leaf in leaves(form))
    names = ["data"] if count == 1 else [f"data{at}" for at in range(count)]
    unused = iter(names)

    def variable(leaf: Any) -> Any:
        if not isinstance(leaf, Place):
            return leaf
        return symbol.var(next(unused)).as_np_ndarray() if leaf.is_numpy else symbol.var(next(unused))

    with NameManager():
        return symbol.Group(leaves(block.forward(*mapped(form, variable))))


def save(block: Any, graph: Any, path: Any, epoch: int, remove_amp_cast: bool) -> None:
    parameters = block.collect_params()
    arguments, states = (
        {name: parameters[name]._reduce() for name in names if name in parameters}
        for names in (graph.list_arguments(), graph.list_auxiliary_states())
    )
    model.save_checkpoint(path, epoch, graph, arguments, states, remove_amp_cast)
