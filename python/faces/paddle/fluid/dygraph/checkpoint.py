"""Saving dygraph's state dictionaries, and tracing a layer into a static program."""

from __future__ import annotations

import os

from _arrays.engine import Any
from _arrays.saving import parse_file

from .. import io
from .._eager import ParamBase, VarBase
from .._files.tensors import decode_state, encode_state
from .._values import detached, modes
from .._variable import as_list
from ..core import Scope
from ..executor import Executor, scope_guard
from ..framework import Program, program_guard
from ..layers.io import data
from .base import _in_mode

_NAMES = "StructuredToParameterName@@"


def save_dygraph(state_dict: dict[str, Any], model_path: Any) -> None:
    """A layer's state goes to `.pdparams`, and an optimizer's to `.pdopt`."""
    if not state_dict or not os.path.basename(model_path):
        raise AssertionError("save_dygraph needs a state that is not empty, and a path that ends in a file's name")
    variables = {key: each for key, each in state_dict.items() if isinstance(each, VarBase)}
    state = state_dict | {key: each.numpy() for key, each in variables.items()}
    state[_NAMES] = {key: each.name for key, each in variables.items()}
    suffix = ".pdparams" if isinstance(next(iter(state_dict.values())), ParamBase) else ".pdopt"
    io._write(os.fspath(model_path) + suffix, encode_state(state))


def load_dygraph(model_path: Any, keep_name_table: bool = False) -> tuple[Any, Any]:
    """The layer's state, and the optimizer's or None."""
    parameters, states = (io._prefix(model_path) + suffix for suffix in (".pdparams", ".pdopt"))
    if not os.path.exists(parameters):
        raise RuntimeError(f"there is no file {parameters}")
    state = {
        key: value for key, value in parse_file(parameters, decode_state).items() if keep_name_table or key != _NAMES
    }
    return state, parse_file(states, decode_state) if os.path.exists(states) else None


class TracedLayer:
    """A layer's `forward` as a static program that shares its parameters. `forward` must not read values."""

    def __init__(self, program: Program, feeds: list[str], fetches: list[Any]) -> None:
        self.program, self._feeds, self._fetches = program, feeds, fetches
        self._executor, self._scope = Executor(modes.place), Scope()
        for name, variable in program._variables.items():
            if (source := vars(variable).get("_source")) is not None:
                self._scope._tensor(name)._value = detached(source._value)

    @staticmethod
    def trace(layer: Any, inputs: Any) -> tuple[Any, TracedLayer]:
        """The layer's outputs, and its trace."""
        outputs, program = layer(*as_list(inputs)), Program()
        program._is_trace = True
        with _in_mode(False, modes.place), program_guard(program, Program()):
            feeds = [data(f"feed_{at}", each.shape, False, each.dtype) for at, each in enumerate(as_list(inputs))]
            fetches = as_list(layer(*feeds))
        return outputs, TracedLayer(program, [each.name for each in feeds], fetches)

    def __call__(self, inputs: Any) -> list[Any]:
        feed = {name: each.numpy() for name, each in zip(self._feeds, as_list(inputs), strict=True)}
        return self._executor.run(self.program, feed, self._fetches, scope=self._scope)

    def save_inference_model(self, dirname: Any, feed: Any = None, fetch: Any = None) -> None:
        """`feed` and `fetch` are positions among the inputs and the outputs."""
        chosen = [
            items if at is None else [items[each] for each in at]
            for items, at in ((self._feeds, feed), (self._fetches, fetch))
        ]
        with scope_guard(self._scope):
            io.save_inference_model(dirname, chosen[0], chosen[1], self._executor, self.program)
