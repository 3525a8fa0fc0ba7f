"""`SymbolBlock`: a graph as a block, whose parameters are the graph's variables."""

from __future__ import annotations

import os

from _arrays.engine import NP, Any, ops
from mxnet import symbol
from mxnet.gluon import _parameter_files, _shape_inference
from mxnet.gluon._nests import leaves, mapped
from mxnet.gluon.block import HybridBlock
from mxnet.gluon.parameter import is_known
from mxnet.gluon.parameter_dict import ParameterDict
from mxnet.symbol import _dtypes
from mxnet.symbol._compose import is_symbol
from mxnet.symbol._graph import variables
from mxnet.symbol._program import Program, operand
from mxnet.symbol._shapes import Inference


class SymbolBlock(HybridBlock):
    """Computes `outputs` from the variables `inputs`. Parameters that `params` has are shared with it."""

    def __init__(self, outputs: Any, inputs: Any, params: ParameterDict | None = None) -> None:
        super().__init__()
        self._prefix, self._params = "", ParameterDict("", params)
        self._outputs = outputs[0] if isinstance(outputs, (list, tuple)) and len(outputs) == 1 else outputs
        self._graph, heads = symbol.Group(leaves(outputs)), symbol.Group(leaves(inputs))._heads
        if any(node.operator is not None for node, _ in heads):
            raise AssertionError("SymbolBlock: the inputs must be variables, not the results of operators")
        self._input_names, self._program = [node.name for node, _ in heads], Program(self._graph._heads)
        arguments, states = variables(self._program.nodes)
        dtypes = _dtypes.infer(self._program.nodes, {}, "float32")
        for node in (*arguments, *states):
            if node.name not in self._input_names and node.name not in self._params:
                is_shared = params is not None and node.name in params
                own = {"dtype": dtypes[node, 0], "allow_deferred_init": True, "init": node.attrs.get("__init__")}
                own |= {"grad_req": "null", "differentiable": False} if node in states else {}
                self._params.get(node.name, **({} if is_shared else own))
        # MXNet's files have the parameters without the prefix that they all have.
        start = len(os.path.commonprefix(list(self._params)))
        self._reg_params = {name[start:]: parameter for name, parameter in self._params.items()}

    @staticmethod
    def imports(
        symbol_file: Any,
        input_names: Any,
        param_file: Any = None,
        ctx: Any = None,
        allow_missing: bool = False,
        ignore_extra: bool = False,
    ) -> SymbolBlock:
        """The block in the files of `export` or of a checkpoint. Its parameters keep their saved dtypes."""
        names = [input_names] if isinstance(input_names, str) else input_names
        block = SymbolBlock(symbol.load(symbol_file), [symbol.var(name) for name in names])
        if param_file is not None:
            arrays = _parameter_files.read(param_file)
            block.params.load_dict(arrays, ctx, allow_missing, ignore_extra, "", param_file, True, "saved")
        return block

    def _named(self, args: Any) -> dict[str, Any]:
        given = leaves(args)
        if len(given) != len(self._input_names):
            raise AssertionError(f"this SymbolBlock takes the inputs {self._input_names}, but was given {len(given)}")
        return dict(zip(self._input_names, given, strict=True))

    def infer_shape(self, *args: Any) -> None:
        inputs = self._named(args)
        shapes = {name: parameter.shape for name, parameter in self._params.items() if is_known(parameter.shape)}
        shapes |= {name: array.shape for name, array in inputs.items()}
        found = Inference(self._program.nodes, shapes, {name: array.dtype for name, array in inputs.items()})
        for node in self._program.leaves:
            if node.name not in shapes:
                self._params[node.name].shape = found.required((node, 0))

    def forward(self, x: Any, *args: Any) -> Any:
        inputs = self._named((x, *args))
        first = next(iter(inputs.values()))
        if is_symbol(first):
            used = self._graph.list_inputs()
            results = list(type(first)(self._graph(**{name: inputs[name] for name in inputs if name in used})._heads))
        else:
            if not all(hasattr(array, "stype") for array in inputs.values()):
                raise ValueError("SymbolBlock needs MXNet's arrays as inputs")
            arrays = {name: operand(array) for name, array in (self._arrays(inputs, first.context) | inputs).items()}
            results = [ops.copy(each, dialect=first._dialect) for each in self._program.run(arrays, first.context)]
        left = iter(results)
        return mapped(self._outputs, lambda output: next(left) if len(output) == 1 else [next(left) for _ in output])

    def _arrays(self, inputs: dict[str, Any], ctx: Any) -> dict[str, Any]:
        waiting = [parameter for parameter in self._params.values() if parameter._deferred_init is not None]
        if waiting or _shape_inference.is_running():
            self.infer_shape(*inputs.values())
        if _shape_inference.is_running():
            return {name: ops.full(each.shape, 0, each.dtype, ctx, dialect=NP) for name, each in self._params.items()}
        for parameter in waiting:
            parameter._finish_deferred_init()
        return {name: parameter.data(ctx) for name, parameter in self._params.items()}

    def reset_ctx(self, ctx: Any) -> None:
        self.collect_params().reset_ctx(ctx)

    def export(self, path: Any, epoch: int = 0, remove_amp_cast: bool = True) -> None:
        from mxnet.gluon._symbolic import save

        save(self, self._graph, path, epoch, remove_amp_cast)

    def __repr__(self) -> str:
        return f"SymbolBlock(\n{self._graph!r} : {len(self._input_names)} -> {len(self._graph)}\n)"
