"""Makes the arrays that an executor needs, from the shapes of some of them."""

from __future__ import annotations

from _arrays.engine import ND, NP, Any, ops
from mxnet import ndarray
from mxnet.executor import Executor, requests_by_name
from mxnet.symbol._graph import Node, ordered, variables
from mxnet.symbol._shapes import Inference
from mxnet.symbol._text import STORAGE
from mxnet.symbol.symbol import Symbol, check_names


def allocate(
    symbol: Symbol,
    ctx: Any,
    shapes: dict[str, Any],
    dtypes: dict[str, Any],
    grad_req: Any,
    places: Any,
    lent: dict[str, Any],
    lent_grads: dict[str, Any],
    stypes: dict[str, str],
) -> Executor:
    """An executor on zeros. It takes the arrays in `lent`, and their gradients, where they have the right shapes."""
    nodes = ordered(symbol._heads)
    check_names([*shapes, *dtypes, *stypes], nodes)
    found, (arguments, states) = Inference(nodes, shapes, dtypes), variables(nodes)
    requests = requests_by_name(grad_req, [node.name for node in arguments])
    # A variable lives where its first user runs, unless it has a group of its own.
    users = {source: node for node in reversed(nodes) for source, _ in node.inputs}

    def array(node: Node, offered: dict[str, Any]) -> Any:
        shape, dtype = found.required((node, 0)), found.dtypes[node, 0]
        if offered.get(node.name) is not None and offered[node.name].shape == shape:
            return offered[node.name]
        group = node.attrs.get("__ctx_group__") or users.get(node, node).attrs.get("__ctx_group__")
        place = (places or {}).get(group, ctx)
        stype = stypes.get(node.name) or STORAGE[max(int(node.attrs.get("__storage_type__", 0)), 0)]
        if stype != "default" and offered is lent:
            return ndarray.zeros(shape, place, dtype, stype)
        return ops.full(shape, 0, dtype, place, dialect=ND if type(symbol) is Symbol else NP)

    args, aux = ({node.name: array(node, lent) for node in group} for group in (arguments, states))
    grads = {node.name: array(node, lent_grads) for node in arguments if requests[node.name] != "null"}
    return Executor(symbol, ctx, args, grads, requests, aux, places, found)
