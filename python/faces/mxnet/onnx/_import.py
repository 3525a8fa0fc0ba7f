"""An ONNX file as a symbol and its parameters."""

from __future__ import annotations

import os

from _arrays.engine import ND, NUMPY, Any
from _arrays.saving import parse_file
from _gradbook import OnnxModel, OnnxWriter, from_nested
from mxnet import symbol
from mxnet._dialects import as_array
from mxnet.context import cpu
from mxnet.name import NameManager
from mxnet.symbol._graph import Entry
from mxnet.symbol._onnx import piece_node
from mxnet.symbol._text import DTYPES

# What MXNet names a node after, where that is not its operator.
_HINTS = {"Conv": "convolution", "ConvTranspose": "deconvolution", "BatchNormalization": "batchnorm"}
_HINTS |= dict.fromkeys(("MaxPool", "AveragePool", "GlobalMaxPool", "GlobalAveragePool"), "pooling")


def importable_operators() -> list[str]:
    """The names of the ONNX operators that a model may have."""
    return OnnxModel.operators()


def _external_data(model_file: Any, location: str) -> bytes:
    model = getattr(model_file, "name", None) if hasattr(model_file, "read") else model_file
    if model is None or isinstance(model, int):
        raise ValueError(f"it has weights in {location!r}, so give its path and not its contents")
    folder = os.path.dirname(os.path.abspath(model))
    path = os.path.realpath(os.path.join(folder, location))
    # A model hub's cache links each file of a folder into one store, where the model itself then lies too.
    is_beside = os.path.dirname(path) == os.path.dirname(os.path.realpath(model))
    if not is_beside and not path.startswith(os.path.join(os.path.realpath(folder), "")):
        raise ValueError(f"its data file {location!r} links to a place outside the model's folder")
    if not os.path.isfile(path):
        raise ValueError(f"its data file {location!r} is missing from {folder}")
    with open(path, "rb") as file:
        return file.read()


def _read(model_file: Any) -> OnnxModel:
    try:
        return parse_file(model_file, lambda data: OnnxModel(data, lambda at: _external_data(model_file, at)))
    except NotImplementedError as error:
        name = getattr(model_file, "name", "the file") if hasattr(model_file, "read") else os.fspath(model_file)
        raise NotImplementedError(f"cannot load {name}: {error}") from None


def _input(position: int, name: str, shape: Any, dtype: str | None, opset: int) -> Entry:
    """MXNet's programs give float32 for integers too, and one element for a scalar, so those inputs are converted."""
    (entry,) = symbol.var(name, dtype=dtype if dtype in DTYPES else None, __onnx_input__=position)._heads
    if dtype in ("float32", None) and shape != []:
        return entry
    writer = OnnxWriter(opset)
    writer.input("given", None, None)
    if shape == []:
        writer.node("Constant", "", [], ["no axes"], {"value": from_nested(NUMPY, [], "int64", None)})
        writer.node("Reshape", "", ["given", "no axes"], ["scalar"], {})
    code = OnnxWriter.dtype_code(dtype or "float32")
    writer.node("Cast", "", ["scalar" if shape == [] else "given"], ["converted"], {"to": code})
    writer.output("converted", dtype, None)
    return piece_node(f"{name}_converted", "Cast", writer.finish(), [entry], []), 0


def _imported(model: OnnxModel) -> tuple[Any, dict[str, Any], dict[str, Any]]:
    inputs, outputs, opset = model.describe()
    entries = {name: _input(at, name, shape, dtype, opset) for at, (name, shape, dtype, _) in enumerate(inputs)}
    arrays, untrained = {}, set()
    for name, array, is_trainable in model.parameters():
        if array._dtype_name not in DTYPES:
            raise NotImplementedError(f"the parameter {name!r} is {array._dtype_name}, which MXNet's graphs lack")
        arrays[name] = as_array(array, ND, None, cpu())
        (entries[name],) = symbol.var(name, shape=array.shape, dtype=array.dtype)._heads
        if not is_trainable:
            untrained.add(name)
    for name, op_type, reads, makes, file in model.pieces():
        name = NameManager.current.get(name.strip() or None, _HINTS.get(op_type, op_type.lower()))
        states = [at for at, read in enumerate(reads) if read in untrained]
        node = piece_node(name, op_type, file, [entries[read] for read in reads], states)
        entries.update(zip(makes, node.entries(), strict=True))
    graph = symbol.Symbol([entries[port[0]] for port in outputs])
    arguments, states_by_name = (
        {name: arrays[name] for name in names if name in arrays}
        for names in (graph.list_arguments(), graph.list_auxiliary_states())
    )
    return graph, arguments, states_by_name


def import_model(model_file: Any) -> tuple[Any, dict[str, Any], dict[str, Any]]:
    """The symbol of the model in a path or an open file, its trainable parameters, and its auxiliary states."""
    return _imported(_read(model_file))


def import_to_gluon(model_file: Any, ctx: Any = None) -> Any:
    """The model as a `SymbolBlock` on one or more contexts. It takes the inputs in the file's order."""
    from mxnet.gluon.symbol_block import SymbolBlock

    model = _read(model_file)
    graph, arguments, states = _imported(model)
    block = SymbolBlock(graph, [symbol.var(port[0]) for port in model.describe()[0]])
    for name, array in (arguments | states).items():
        block.params[name]._load_init(array, ctx)
    return block


def get_model_metadata(model_file: Any) -> dict[str, list[Any]]:
    """Each input's name, shape and ONNX data type, and each output's name and shape. An open size is 0."""
    inputs, outputs, _ = parse_file(model_file, OnnxModel.describe_file)

    def sizes(shape: Any) -> tuple[int, ...]:
        return tuple(size if isinstance(size, int) else 0 for size in shape or ())

    return {
        "input_tensor_data": [(name, sizes(shape), code) for name, shape, _, code in inputs],
        "output_tensor_data": [(name, sizes(shape)) for name, shape, _, _ in outputs],
    }
