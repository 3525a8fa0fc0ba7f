"""A symbol and its parameters as an ONNX file."""

from __future__ import annotations

import os

from _arrays.engine import NUMPY, Any
from _arrays.saving import write_file
from mxnet import ndarray, symbol
from mxnet._dialects import as_array, dtype_name
from mxnet._operators.registry import CLASSIC, EXTENSION
from mxnet.base import MXNetError
from mxnet.onnx import _arithmetic, _images, _indexing, _layers, _layout, _sequences  # noqa: F401
from mxnet.onnx._builder import TRANSLATIONS, Graph, Value
from mxnet.symbol._graph import Entry, Node, ordered
from mxnet.symbol._onnx import ONNX
from mxnet.symbol._shapes import Inference
from mxnet.symbol._signatures import filed_name

OPSET = 17
# Options that change no result of a forward pass, or that the inputs and the result's dtype already show.
_WITHOUT_EFFECT = """
    cudnn_off cudnn_tune workspace sparse_grad forward_stype num_args no_bias num_hidden num_filter input_dim output_dim
    use_sequence_length use_length is_int dtype out_dtype use_global_stats grad_scale ignore_label use_ignore
    normalization out_grad smooth_alpha valid_thresh margin regularization_coefficient use_linear optimize key ndev
""".split()


def get_operator_support(opset_version: int | None = None) -> list[str]:
    """The names of the MXNet operators that can be exported. `opset_version` is the newest that the runtime has."""
    if opset_version is not None and opset_version < OPSET:
        return []
    # Translations are registered under every spelling of a name, of which MXNet has only some.
    known = {*map(filed_name, CLASSIC), *(f"_npx_{name}" for name in EXTENSION)}
    return sorted(name for name in known if _layers.EXTENSION_NAMES.get(name, name) in TRANSLATIONS)


def _arrays(params: Any) -> dict[str, Any]:
    if isinstance(params, (str, os.PathLike)):
        params = ndarray.load(os.fspath(params)) or {}
    if isinstance(params, (list, tuple)) and len(params) == 2 and all(isinstance(each, dict) for each in params):
        params = params[0] | params[1]
    if not isinstance(params, dict):
        raise ValueError("params must be a file's path, a dict of arrays, or a list of arg_params and aux_params")
    return {name[4:] if name.startswith(("arg:", "aux:")) else name: array for name, array in params.items()}


def _used_inputs(node: Node) -> list[Entry]:
    """A loss head gives its prediction, which needs no label."""
    return node.inputs[:1] if node.op in _layers.HEADS else node.inputs


def _translation_name(node: Node) -> str:
    return _layers.EXTENSION_NAMES.get(node.op, node.op)


def _translated(graph: Graph, node: Any, inputs: list[Value], found: Inference) -> list[Value]:
    dtypes = [found.dtypes[entry] for entry in node.entries()]
    graph.node, graph.rank, graph.dtype = node.name, len(found.required((node, 0))), dtypes[0]
    if node.op == ONNX:
        name = graph.unique(node.name)
        results = [Value(graph, graph.unique(f"{name}_output"), dtype) for dtype in dtypes]
        graph.writer.embed(node.operator.model, name, [x.name for x in inputs], [y.name for y in results])
        return results
    function, defaults = TRANSLATIONS[_translation_name(node)], node.operator.defaults
    code, options = function.__code__, defaults | node.options
    known = code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]
    for key, value in node.options.items():
        if key not in known and key not in _WITHOUT_EFFECT and value != defaults.get(key):
            raise NotImplementedError(f"the option {key}={value!r} is not supported")
    if not inputs:
        options["shape"] = found.required((node, 0))
    given = {key: options[key] for key in known if options.get(key) is not None}
    results = function(*inputs, **given) if inputs else function(graph, **given)
    results = results if isinstance(results, list) else [results]
    return [result.cast(dtype) for result, dtype in zip(results, dtypes, strict=False)]


def _opset(nodes: list[Any]) -> int:
    """That of the imported models in a graph, whose nodes are written as they came."""
    missing = {node.op for node in nodes if node.operator and _translation_name(node) not in (*TRANSLATIONS, ONNX)}
    if missing:
        raise NotImplementedError(f"these operators cannot be exported to ONNX: {', '.join(sorted(missing))}")
    opsets = {node.operator.opset for node in nodes if node.op == ONNX} or {OPSET}
    if len(opsets) > 1:
        raise NotImplementedError(f"imported models of the operator sets {sorted(opsets)} cannot share one file")
    return opsets.pop()


def _declared(name: str, shape: Any, pattern: Any) -> list[Any]:
    """A size of None is open, and so is one that is a name."""
    pairs = None if pattern is None else list(zip(shape, pattern, strict=False))
    if pairs is not None and (len(pattern) != len(shape) or any(isinstance(b, int) and a != b for a, b in pairs)):
        raise ValueError(f"the dynamic shape {pattern} of {name!r} does not fit its shape {shape}")
    return [f"{name}_{at}" if size is None else size for at, size in enumerate(pattern or [None] * len(shape))]


def _output_name(node: Any, at: int) -> str:
    return node.operator.ports[at][0] if node.op == ONNX else node.name + str(at) * (len(node.outputs) > 1)


def _output_shapes(heads: list[Entry], found: Inference, shapes: Any, dtypes: Any, declared: Any) -> list[Any]:
    """With an empty name for each size that changes when the open ones grow, or for all if they cannot simply grow."""
    grown = {
        name: tuple(
            2 * size + 64 if isinstance(how, str) else size for size, how in zip(shapes[name], sizes, strict=True)
        )
        for name, sizes in declared.items()
    }
    wholes = list(map(found.required, heads))
    try:
        others = list(map((Inference(ordered(heads), shapes | grown, dtypes) if grown else found).required, heads))
    except (MXNetError, MemoryError, NotImplementedError):
        others = [()] * len(heads)
    return [
        [size if other[at : at + 1] == (size,) else "" for at, size in enumerate(whole)]
        for whole, other in zip(wholes, others, strict=True)
    ]


def _written(
    heads: list[Entry], arrays: dict[str, Any], in_shapes: Any, in_types: Any, patterns: Any, verbose: bool
) -> bytes:
    nodes = ordered(heads)
    opset, used = _opset(nodes), {entry[0] for node in nodes for entry in _used_inputs(node)} | {n for n, _ in heads}
    leaves = [node for node in nodes if node.operator is None and node in used]
    leaves.sort(key=lambda node: int(node.attrs.get("__onnx_input__", len(nodes))))
    variables = list(dict.fromkeys(node.name for node in leaves))
    inputs, stored = ([name for name in variables if (name in arrays) == wanted] for wanted in (False, True))
    if not len(inputs) == len(in_shapes) == len(in_types) == len(patterns):
        raise ValueError(f"each of the inputs {inputs} needs a shape and a dtype, or else an array in params")
    shapes = dict(zip(inputs, map(tuple, in_shapes), strict=True)) | {name: arrays[name].shape for name in stored}
    dtypes = dict(zip(inputs, map(dtype_name, in_types), strict=True)) | {n: arrays[n]._dtype_name for n in stored}
    found, graph = Inference(nodes, shapes, dtypes), Graph(opset, set(variables))
    declared = {name: _declared(name, shapes[name], pattern) for name, pattern in zip(inputs, patterns, strict=True)}
    open_inputs = {name: sizes for name, sizes in declared.items() if any(isinstance(size, str) for size in sizes)}
    output_names = [graph.unique(_output_name(*head)) for head in heads]
    for name in inputs:
        graph.writer.input(name, dtypes[name], declared[name])
    for name in stored:
        graph.writer.initializer(name, as_array(arrays[name], NUMPY))
    values: dict[Entry, Value] = {}
    depends_on_open: set[Node] = set()
    for node in (node for node in nodes if node in used):
        sources = _used_inputs(node)
        if node.name in open_inputs and node.operator is None or any(each in depends_on_open for each, _ in sources):
            depends_on_open.add(node)
        if verbose:
            print(f"{node.op} {node.name}: {', '.join(str(found.required(entry)) for entry in node.entries())}")
        if node.operator is None:
            results = [Value(graph, node.name, dtypes[node.name])]
        else:
            try:
                if open_inputs and not sources and node.options.get("shape") not in (None, found.required((node, 0))):
                    raise NotImplementedError("its size is inferred from an input whose shape is dynamic")
                results = _translated(graph, node, [values[entry] for entry in sources], found)
            except NotImplementedError as error:
                raise NotImplementedError(f"cannot export {node.op} {node.name!r} to ONNX: {error}") from None
        for entry, result in zip(node.entries(), results, strict=True):
            values[entry] = result.with_shape(found.required(entry), node in depends_on_open)
    for head, name, shape in zip(
        heads, output_names, _output_shapes(heads, found, shapes, dtypes, open_inputs), strict=True
    ):
        graph.writer.node("Identity", graph.unique(f"{name}_result"), [values[head].name], [name], {})
        graph.writer.output(name, found.dtypes[head], shape)
    return graph.writer.finish()


def export_model(
    sym: Any,
    params: Any,
    in_shapes: Any = None,
    in_types: Any = "float32",
    onnx_file_path: Any = "model.onnx",
    verbose: bool = False,
    dynamic: bool = False,
    dynamic_input_shapes: Any = None,
    run_shape_inference: bool = False,
    input_type: Any = None,
    input_shape: Any = None,
) -> Any:
    """Write a symbol, or its file, as it runs in prediction, and give the path back.

    The inputs are the variables that `params` lacks, in the order of `list_inputs`, or of an imported model's file.
    With `dynamic`, each None in `dynamic_input_shapes` is an open size, and by default all are. The outputs' shapes are
    always inferred.
    """
    in_shapes, in_types = in_shapes if input_shape is None else input_shape, input_type or in_types
    if in_shapes is None or not all(isinstance(shape, (list, tuple)) for shape in in_shapes):
        raise ValueError("in_shapes must be a list with a shape for each input, such as [(1, 3, 224, 224)]")
    if dynamic_input_shapes is not None and not dynamic:
        raise ValueError("dynamic_input_shapes needs dynamic=True")
    sym = symbol.load(sym) if isinstance(sym, (str, os.PathLike)) else sym
    if not isinstance(sym, symbol.Symbol):
        raise ValueError(f"sym must be a Symbol or its file, not {type(sym).__name__}; a block gives one by export")
    in_types = in_types if isinstance(in_types, (list, tuple)) else [in_types] * len(in_shapes)
    patterns = (dynamic_input_shapes or [None] * len(in_shapes)) if dynamic else in_shapes
    write_file(onnx_file_path, _written(sym._heads, _arrays(params), in_shapes, in_types, patterns, verbose))
    return onnx_file_path
