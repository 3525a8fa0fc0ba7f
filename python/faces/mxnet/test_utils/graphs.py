"""Checks of a graph's outputs and gradients. `location` has its arguments' values, in order or by name."""

from __future__ import annotations

import numpy as np
from _arrays.engine import Any

from .. import ndarray
from .comparisons import assert_almost_equal, default_numeric_eps, get_tolerance
from .settings import default_context

__all__ = (
    "check_consistency check_numeric_gradient check_symbolic_backward check_symbolic_forward simple_forward".split()
)


def _by_name(names: list[str], given: Any) -> dict[str, Any]:
    return given if isinstance(given, dict) else dict(zip(names, given or (), strict=False))


def _bound(sym: Any, location: Any, aux_states: Any, ctx: Any, dtype: Any, grad_req: Any = "null") -> Any:
    """An executor whose gradients start as zeros."""

    def arrays(names: list[str], given: Any) -> dict[str, Any]:
        return {
            name: ndarray.array(value, ctx, value.dtype if dtype == "asnumpy" else dtype)
            if isinstance(value, np.ndarray)
            else value
            for name, value in _by_name(names, given).items()
        }

    arguments = arrays(sym.list_arguments(), location)
    grads = {name: ndarray.zeros(array.shape, ctx, array.dtype) for name, array in arguments.items()}
    return sym.bind(
        ctx or default_context(), arguments, grads, grad_req, arrays(sym.list_auxiliary_states(), aux_states)
    )


def simple_forward(sym: Any, ctx: Any = None, is_train: bool = False, **inputs: Any) -> Any:
    """The output, or the list of them, as NumPy arrays."""
    outputs = [output.asnumpy() for output in _bound(sym, inputs, None, ctx, "float32").forward(is_train)]
    return outputs[0] if len(outputs) == 1 else outputs


def check_symbolic_forward(
    sym: Any,
    location: Any,
    expected: Any,
    rtol: Any = None,
    atol: Any = None,
    aux_states: Any = None,
    ctx: Any = None,
    equal_nan: bool = False,
    dtype: Any = np.float32,
) -> list[Any]:
    outputs = _bound(sym, location, aux_states, ctx, dtype).forward()
    for name, wanted in _by_name(sym.list_outputs(), expected).items():
        assert_almost_equal(wanted, outputs[sym.list_outputs().index(name)], rtol, atol, ("expected", name), equal_nan)
    return outputs


def check_symbolic_backward(
    sym: Any,
    location: Any,
    out_grads: Any,
    expected: Any,
    rtol: Any = None,
    atol: Any = None,
    aux_states: Any = None,
    grad_req: Any = "write",
    ctx: Any = None,
    *,
    equal_nan: bool = False,
    dtype: Any = np.float32,
) -> dict[str, Any]:
    """Gives the gradients by name."""
    executor = _bound(sym, location, aux_states, ctx, dtype, grad_req)
    given = _by_name(sym.list_outputs(), out_grads)
    outputs = zip(sym.list_outputs(), executor.forward(True), strict=True)
    executor.backward([ndarray.array(given[name], ctx, output.dtype) for name, output in outputs] if given else None)
    for name, wanted in _by_name(sym.list_arguments(), expected).items():
        if executor.grad_dict.get(name) is not None:
            assert_almost_equal(wanted, executor.grad_dict[name], rtol, atol, ("expected", name), equal_nan)
    return executor.grad_dict


def check_numeric_gradient(
    sym: Any,
    location: Any,
    aux_states: Any = None,
    numeric_eps: Any = None,
    rtol: Any = None,
    atol: Any = None,
    grad_nodes: Any = None,
    use_forward_train: bool = True,
    ctx: Any = None,
    *,
    dtype: Any = np.float32,
) -> None:
    """Compares the gradients of `grad_nodes`, by default all, with central differences of a random projection."""
    requests = (
        grad_nodes if isinstance(grad_nodes, dict) else dict.fromkeys(grad_nodes or sym.list_arguments(), "write")
    )
    executor = _bound(sym, location, aux_states, ctx, dtype, requests)
    (output,) = executor.forward(True)
    weights, step = np.random.rand(*output.shape) + 0.1, get_tolerance(output, numeric_eps, default_numeric_eps())
    executor.backward([ndarray.array(weights, ctx, output.dtype)])
    for name in [name for name, request in requests.items() if request != "null"]:
        array, found = executor.arg_dict[name], executor.grad_dict[name].asnumpy()
        start, slopes = array.asnumpy(), []
        for at in range(start.size):
            nudge, ends = (np.arange(start.size) == at).reshape(start.shape) * (step / 2), []
            for moved in (start + nudge, start - nudge):
                array[:] = moved
                ends.append(executor.forward(use_forward_train)[0].asnumpy())
            slopes.append(((ends[0] - ends[1]) * weights).sum() / step)
        array[:] = start
        assert_almost_equal(np.array(slopes, found.dtype).reshape(start.shape), found, rtol, atol, ("numeric", name))


def check_consistency(
    sym: Any,
    ctx_list: list[dict[str, Any]],
    scale: float = 1.0,
    grad_req: Any = "write",
    arg_params: Any = None,
    aux_params: Any = None,
    rtol: Any = None,
    atol: Any = None,
    *,
    equal_nan: bool = False,
) -> dict[str, Any]:
    """Compares the outputs and gradients of a graph, or of one each, under each dict of keywords for `simple_bind`.

    Arguments that are not given are normal draws of that `scale`. It gives the first one's results by name.
    """
    graphs = sym if isinstance(sym, list) else [sym] * len(ctx_list)
    executors = [
        graph.simple_bind(grad_req=grad_req, **keywords) for graph, keywords in zip(graphs, ctx_list, strict=True)
    ]
    values = {name: np.random.normal(0, scale, array.shape) for name, array in executors[0].arg_dict.items()}
    values |= (arg_params or {}) | (aux_params or {})
    results = []
    for executor in executors:
        for name, value in values.items():
            (executor.arg_dict | executor.aux_dict)[name][:] = value
        outputs = dict(zip(graphs[0].list_outputs(), executor.forward(grad_req != "null"), strict=True))
        if grad_req != "null":
            executor.backward(list(outputs.values()))
        results.append({name: a.asnumpy() for name, a in (outputs | executor.grad_dict).items() if a is not None})
    for other in results[1:]:
        for name, array in results[0].items():
            assert_almost_equal(array, other[name], rtol, atol, (name, "another"), equal_nan)
    return results[0]
