"""Cells whose linear maps are convolutions over two axes."""

from __future__ import annotations

from functools import partial

from _arrays.engine import Any
from mxnet import symbol
from mxnet.rnn.rnn_cell import GRUCell, LSTMCell, RNNCell, _GatedCell
from mxnet.symbol._compose import node

_LEAKY = partial(node, "LeakyReLU", act_type="leaky", slope=0.2)


class BaseConvRNNCell(_GatedCell):
    """`input_shape` is that of one step's batch. The state keeps its size, so `h2h_kernel` must be odd."""

    def __init__(
        self,
        input_shape: tuple[int, ...],
        num_hidden: int,
        h2h_kernel: Any = (3, 3),
        h2h_dilate: Any = (1, 1),
        i2h_kernel: Any = (3, 3),
        i2h_stride: Any = (1, 1),
        i2h_pad: Any = (1, 1),
        i2h_dilate: Any = (1, 1),
        i2h_weight_initializer: Any = None,
        h2h_weight_initializer: Any = None,
        i2h_bias_initializer: Any = "zeros",
        h2h_bias_initializer: Any = "zeros",
        activation: Any = _LEAKY,
        prefix: str | None = None,
        params: Any = None,
        conv_layout: str = "NCHW",
    ) -> None:
        if not all(size % 2 for size in h2h_kernel):
            raise AssertionError(f"{type(self).__name__}: h2h_kernel must be odd, not {h2h_kernel}")
        prefix = f"Conv{self._kind.partition('_')[0].upper()}_" if prefix is None else prefix
        inits = i2h_weight_initializer, i2h_bias_initializer, h2h_weight_initializer, h2h_bias_initializer
        _GatedCell.__init__(self, num_hidden, prefix, params, inits)
        self._activation, self._gate_axis = activation, conv_layout.index("C")
        own_pad = tuple(step * (size - 1) // 2 for step, size in zip(h2h_dilate, h2h_kernel, strict=True))
        self._windows = {
            "i2h": dict(kernel=i2h_kernel, stride=i2h_stride, pad=i2h_pad, dilate=i2h_dilate, layout=conv_layout),
            "h2h": dict(kernel=h2h_kernel, pad=own_pad, dilate=h2h_dilate, layout=conv_layout),
        }
        trial = node("Convolution", symbol.var("data"), num_filter=num_hidden, name="trial", **self._windows["i2h"])
        shape = (0, *trial.infer_shape(data=input_shape)[1][0][1:])
        self.state_info = [{"shape": shape, "__layout__": conv_layout} for _ in self.state_info]

    def _mapped(self, side: str, data: Any, rows: int, name: str) -> Any:
        return node("Convolution", data, *self._maps[side], num_filter=rows, name=name, **self._windows[side])


class ConvRNNCell(BaseConvRNNCell, RNNCell):
    """RNNCell, with convolutions."""


class ConvLSTMCell(BaseConvRNNCell, LSTMCell):
    """LSTMCell, with convolutions."""


class ConvGRUCell(BaseConvRNNCell, GRUCell):
    """GRUCell, with convolutions."""
