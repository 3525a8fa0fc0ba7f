"""`sym.Custom`: an operator whose inputs, outputs and shapes a user's `CustomOpProp` tells."""

from __future__ import annotations

from _arrays.engine import Any
from mxnet import operator
from mxnet._dialects import dtype_name
from mxnet._operators.registry import CLASSIC
from mxnet.base import MXNetError
from mxnet.symbol._signatures import Signature


class CustomSignature(Signature):
    """For one node's settings, which stay text."""

    def __init__(self, settings: dict[str, str]) -> None:
        super().__init__("Custom", CLASSIC["Custom"])
        kind = settings.get("op_type")
        if kind not in operator._registered:
            raise MXNetError(f"Custom: no operator is registered as {kind!r}")
        self.description = operator._registered[kind](**{k: text for k, text in settings.items() if k != "op_type"})
        self.arguments = list(self.description.list_arguments())
        self.inputs, self.is_variadic = self.arguments + list(self.description.list_auxiliary_states()), False
        self.auxiliary = list(range(len(self.arguments), len(self.inputs)))

    def output_names(self, options: dict[str, Any]) -> list[str]:
        return list(self.description.list_outputs())

    def shapes(self, known: list[Any]) -> tuple[list[Any], list[Any]]:
        """The shapes of all inputs and of the outputs. An unknown input's is given as empty, as in MXNet."""
        given = [list(shape or ()) for shape in known[: len(self.arguments)]]
        arguments, outputs, *states = self.description.infer_shape(given)
        return [tuple(shape) for shape in (*arguments, *(states[0] if states else ()))], list(map(tuple, outputs))

    def results(self, kinds: list[tuple[Any, str]]) -> list[tuple[Any, str]]:
        """The outputs' shapes and dtypes, without running the user's code on zeros."""
        import numpy

        dtypes = self.description.infer_type([numpy.dtype(dtype).type for _, dtype in kinds[: len(self.arguments)]])[1]
        return list(zip(self.shapes([shape for shape, _ in kinds])[1], map(dtype_name, dtypes), strict=True))
