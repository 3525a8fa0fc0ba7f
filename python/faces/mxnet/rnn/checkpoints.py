"""Checkpoints with a matrix for each gate, which fused and unfused cells can both load."""

from __future__ import annotations

from _arrays.engine import Any
from mxnet import model
from mxnet.rnn.rnn_cell import BaseRNNCell


def _listed(cells: Any) -> Any:
    return [cells] if isinstance(cells, BaseRNNCell) else cells


def save_rnn_checkpoint(cells: Any, prefix: Any, epoch: int, symbol: Any, arg_params: Any, aux_params: Any) -> None:
    for cell in _listed(cells):
        arg_params = cell.unpack_weights(arg_params)
    model.save_checkpoint(prefix, epoch, symbol, arg_params, aux_params)


def load_rnn_checkpoint(cells: Any, prefix: Any, epoch: int) -> tuple[Any, dict[str, Any], dict[str, Any]]:
    symbol, arguments, states = model.load_checkpoint(prefix, epoch)
    for cell in _listed(cells):
        arguments = cell.pack_weights(arguments)
    return symbol, arguments, states


def do_rnn_checkpoint(cells: Any, prefix: Any, period: int = 1) -> Any:
    """A callback for `fit` that saves after every `period` epochs."""

    def save(epoch: int, symbol: Any = None, arg_params: Any = None, aux_params: Any = None) -> None:
        if (epoch + 1) % max(int(period), 1) == 0:
            save_rnn_checkpoint(cells, prefix, epoch + 1, symbol, arg_params, aux_params)

    return save
