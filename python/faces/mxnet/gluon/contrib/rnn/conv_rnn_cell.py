"""Recurrent cells whose linear maps are convolutions over one to three axes."""

from __future__ import annotations

from _arrays.engine import Any, as_tuple
from mxnet.gluon.rnn.rnn_cell import GRUCell, HybridRecurrentCell, LSTMCell, RNNCell, _GatedCell


class _Convolving(_GatedCell):
    """`input_shape` is that of one item at one step. The state keeps its size, so `h2h_kernel` must be odd."""

    _layout: str

    def __init__(
        self,
        input_shape: tuple[int, ...],
        hidden_channels: int,
        i2h_kernel: Any,
        h2h_kernel: Any,
        i2h_pad: Any = 0,
        i2h_dilate: Any = 1,
        h2h_dilate: Any = 1,
        i2h_weight_initializer: Any = None,
        h2h_weight_initializer: Any = None,
        i2h_bias_initializer: Any = "zeros",
        h2h_bias_initializer: Any = "zeros",
        conv_layout: str | None = None,
        activation: Any = "tanh",
        prefix: str | None = None,
        params: Any = None,
    ) -> None:
        HybridRecurrentCell.__init__(self, prefix, params)
        self._layout, self._activation, self._hidden_size = conv_layout or self._layout, activation, hidden_channels
        self._gate_axis, sides = self._layout.index("C"), list(input_shape)
        channels, rows = sides.pop(self._gate_axis - 1), self._gates * hidden_channels
        kernel, pad, dilate, own, own_dilate = map(
            self._each_axis, (i2h_kernel, i2h_pad, i2h_dilate, h2h_kernel, h2h_dilate)
        )
        if not all(size % 2 for size in own):
            raise AssertionError(f"{type(self).__name__}: h2h_kernel must be odd, not {h2h_kernel}")
        own_pad = tuple(step * (size - 1) // 2 for step, size in zip(own_dilate, own, strict=True))
        self._windows = {
            "i2h": {"kernel": kernel, "pad": pad, "dilate": dilate},
            "h2h": {"kernel": own, "pad": own_pad, "dilate": own_dilate},
        }
        spans = zip(self._each_axis(sides), kernel, pad, dilate, strict=True)
        sides = [side and side + 2 * border - step * (size - 1) for side, size, border, step in spans]
        self._state_shape = self._with_channels(sides, hidden_channels)
        self._add_maps(
            (rows, *self._with_channels(kernel, channels)),
            (rows, *self._with_channels(own, hidden_channels)),
            (i2h_weight_initializer, h2h_weight_initializer, i2h_bias_initializer, h2h_bias_initializer),
        )

    def _each_axis(self, setting: Any) -> tuple[int, ...]:
        count = len(type(self)._layout) - 2
        sizes = as_tuple(setting) * (count if isinstance(setting, int) else 1)
        if len(sizes) != count:
            raise AssertionError(f"{type(self).__name__}: {setting} is not a size for each of {count} axes")
        return sizes

    def _with_channels(self, sides: Any, channels: int) -> tuple[int, ...]:
        return (channels, *sides) if self._gate_axis == 1 else (*sides, channels)

    def _alias(self) -> str:
        return f"conv_{self._kind}"

    def _mapped(self, F: Any, side: str, data: Any, weight: Any, bias: Any) -> Any:
        rows = self._gates * self._hidden_size
        return F.Convolution(data, weight, bias, num_filter=rows, layout=self._layout, **self._windows[side])

    def _is_plain(self) -> bool:
        return False

    def state_info(self, batch_size: int = 0) -> list[dict[str, Any]]:
        shape = (batch_size, *self._state_shape)
        return [{"shape": shape, "__layout__": self._layout} for _ in range(self._state_count)]

    def __repr__(self) -> str:
        shape = self.i2h_weight.shape
        mapping = f"{shape[self._gate_axis] or None} -> {shape[0]}"
        return f"{type(self).__name__}({mapping}, {self._activation}, {self._layout})"


_CELLS = {
    name: type(name, (_Convolving, base), {"_layout": layout, "__doc__": _Convolving.__doc__, "__module__": __name__})
    for base in (RNNCell, LSTMCell, GRUCell)
    for layout in ("NCW", "NCHW", "NCDHW")
    for name in [f"Conv{len(layout) - 2}D{base.__name__}"]
}
globals().update(_CELLS)
__all__ = [*_CELLS]  # noqa: PLE0604
