"""Recurrent layers. `layer(inputs)` gives the outputs, and `layer(inputs, states)` the last states too."""

from __future__ import annotations

from mxnet._operators.layers_recurrent import stacked, weight_shapes
from mxnet.gluon._eager import direct
from mxnet.gluon.block import HybridBlock
from mxnet.gluon.rnn._sequences import new_states

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["GRU", "LSTM", "RNN"]


class _RNNLayer(HybridBlock):
    _mode: str
    _projection_size: int | None = None
    _h2r_initializer: Any = None
    _cell_limits: tuple[float | None, float | None] = (None, None)

    def __init__(
        self,
        hidden_size: int,
        num_layers: int = 1,
        layout: str = "TNC",
        dropout: float = 0,
        bidirectional: bool = False,
        input_size: int = 0,
        i2h_weight_initializer: Any = None,
        h2h_weight_initializer: Any = None,
        i2h_bias_initializer: Any = "zeros",
        h2h_bias_initializer: Any = "zeros",
        dtype: Any = "float32",
        use_sequence_length: bool = False,
        **kwargs: Any,
    ) -> None:
        if layout not in ("TNC", "NTC"):
            raise AssertionError(f"layout must be 'TNC' or 'NTC', not {layout!r}")
        if not 0 < num_layers <= 1 << 12:
            raise ValueError(f"num_layers must be from 1 to 4096, not {num_layers}")
        super().__init__(**kwargs)
        self._hidden_size, self._num_layers, self._layout, self._dropout = hidden_size, num_layers, layout, dropout
        self._dir, self._use_sequence_length = 2 if bidirectional else 1, use_sequence_length
        initializers = {
            "i2h_weight": i2h_weight_initializer,
            "h2h_weight": h2h_weight_initializer,
            "i2h_bias": i2h_bias_initializer,
            "h2h_bias": h2h_bias_initializer,
            "h2r_weight": self._h2r_initializer,
        }
        # The parameters' names for each direction of each layer.
        self._names: list[list[str]] = []
        for layer in range(num_layers):
            width = (self._projection_size or hidden_size) * self._dir if layer else input_size
            shapes = weight_shapes(self._mode, width, hidden_size, self._projection_size)
            for side in "lr"[: self._dir]:
                self._names.append([f"{side}{layer}_{role}" for role in shapes])
                for name, (role, shape) in zip(self._names[-1], shapes.items(), strict=True):
                    parameter = self.params.get(
                        name, shape=shape, init=initializers[role], dtype=dtype, allow_deferred_init=True
                    )
                    setattr(self, name, parameter)

    def __repr__(self) -> str:
        parts = [f"{self._reg_params['l0_i2h_weight'].shape[1] or None} -> {self._hidden_size}", self._layout]
        parts += [f"num_layers={self._num_layers}"] * (self._num_layers != 1)
        parts += [f"dropout={self._dropout}"] * (self._dropout != 0) + ["bidirectional"] * (self._dir == 2)
        return f"{type(self).__name__}({', '.join(parts)})"

    def _collect_params_with_prefix(self, prefix: str = "") -> dict[str, Any]:
        """Files name these parameters as if they were those of a stack of cells."""
        found = {}
        for name, parameter in self._reg_params.items():
            layer, role = name[1:].split("_", 1)
            steps = prefix, "_unfused", layer, f"{name[0]}_cell" * (self._dir == 2), role
            found[".".join(filter(None, steps))] = parameter
        return found

    def state_info(self, batch_size: int = 0) -> list[dict[str, Any]]:
        """The `shape` and `__layout__` of each state."""
        dtype = self._reg_params["l0_i2h_weight"].dtype
        widths = [self._projection_size or self._hidden_size] + [self._hidden_size] * (self._mode == "lstm")
        return [
            {"shape": (len(self._names), batch_size, width), "__layout__": "LNC", "dtype": dtype} for width in widths
        ]

    def begin_state(self, batch_size: int = 0, func: Callable[..., Any] | None = None, **kwargs: Any) -> list[Any]:
        """First states: zeros, or what `func(shape=..., **kwargs)` makes."""
        return new_states(self.state_info(batch_size), func, kwargs)

    def infer_shape(self, inputs: Any, *args: Any) -> None:
        for name, *_ in self._names[: self._dir]:
            self._reg_params[name].shape = (0, inputs.shape[-1])

    def __call__(self, inputs: Any, states: Any = None, sequence_length: Any = None) -> Any:
        if (sequence_length is None) == bool(self._use_sequence_length):
            raise ValueError("sequence_length and use_sequence_length=True go together")
        return super().__call__(inputs, states, sequence_length)

    def hybrid_forward(self, F: Any, inputs: Any, states: Any, sequence_length: Any, **weights: Any) -> Any:
        if inputs.ndim != 3:
            raise ValueError(f"{type(self).__name__} needs input of layout {self._layout}, not shape {inputs.shape}")
        core, batch = direct(F).core, inputs.shape[self._layout.index("N")]
        begin = self.begin_state(batch, ctx=inputs.context) if states is None else states
        begin = list(begin) if isinstance(begin, (list, tuple)) else [begin]
        given, needed = [state.shape for state in begin], [info["shape"] for info in self.state_info(batch)]
        if given != needed:
            raise ValueError(f"{type(self).__name__} needs states of shapes {needed}, not {given}")
        order = (0, 1, 2) if self._layout == "TNC" else (1, 0, 2)
        layers = [[weights[name] for name in names] for names in self._names]
        options = self._mode, self._dir, self._dropout, sequence_length, self._cell_limits
        outputs, *last = stacked(core.transpose(inputs, order), layers, begin, *options)
        outputs = core.transpose(outputs, order)
        return outputs if states is None else (outputs, last)


class RNN(_RNNLayer):
    """Plain recurrent layers, with the activation `relu` or `tanh`, and `dropout` between them."""

    def __init__(
        self,
        hidden_size: int,
        num_layers: int = 1,
        activation: str = "relu",
        layout: str = "TNC",
        dropout: float = 0,
        bidirectional: bool = False,
        i2h_weight_initializer: Any = None,
        h2h_weight_initializer: Any = None,
        i2h_bias_initializer: Any = "zeros",
        h2h_bias_initializer: Any = "zeros",
        input_size: int = 0,
        dtype: Any = "float32",
        **kwargs: Any,
    ) -> None:
        if activation not in ("relu", "tanh"):
            raise ValueError(f"activation must be 'relu' or 'tanh', not {activation!r}")
        self._mode = f"rnn_{activation}"
        initializers = i2h_weight_initializer, h2h_weight_initializer, i2h_bias_initializer, h2h_bias_initializer
        super().__init__(
            hidden_size, num_layers, layout, dropout, bidirectional, input_size, *initializers, dtype, **kwargs
        )


class GRU(_RNNLayer):
    """Layers of gated recurrent units, with `dropout` between them."""

    _mode = "gru"


class LSTM(_RNNLayer):
    """Layers of long short-term memory. The output may be projected, and the memory kept within limits."""

    _mode = "lstm"

    def __init__(
        self,
        hidden_size: int,
        *args: Any,
        projection_size: int | None = None,
        h2r_weight_initializer: Any = None,
        state_clip_min: float | None = None,
        state_clip_max: float | None = None,
        state_clip_nan: bool = False,
        **kwargs: Any,
    ) -> None:
        """The other arguments are those of GRU."""
        if state_clip_nan:
            raise NotImplementedError("LSTM: state_clip_nan is not supported by gradbook")
        self._projection_size, self._h2r_initializer = projection_size, h2r_weight_initializer
        self._cell_limits = state_clip_min, state_clip_max
        super().__init__(hidden_size, *args, **kwargs)
