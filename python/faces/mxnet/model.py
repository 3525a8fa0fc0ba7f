"""Checkpoints: a graph in `PREFIX-symbol.json`, and its parameters in `PREFIX-EPOCH.params`."""

from __future__ import annotations

import os
from collections import namedtuple

from _arrays.engine import Any
from _gradbook_unsupported import missing
from mxnet import ndarray, symbol
from mxnet.context import cpu

__all__ = ["BatchEndParam", "load_checkpoint", "load_params", "save_checkpoint"]

BatchEndParam = namedtuple("BatchEndParam", ["epoch", "nbatch", "eval_metric", "locals"])


def checkpoint_path(prefix: Any, epoch: int, kind: str = "params") -> str:
    return f"{os.fspath(prefix)}-{epoch:04d}.{kind}"


def graph_path(prefix: Any) -> str:
    return f"{os.fspath(prefix)}-symbol.json"


def write_params(path: Any, arg_params: dict[str, Any], aux_params: dict[str, Any]) -> None:
    groups = (("arg", arg_params), ("aux", aux_params))
    ndarray.save(
        path, {f"{kind}:{name}": a.as_in_context(cpu()) for kind, group in groups for name, a in group.items()}
    )


def read_params(path: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The arguments and the auxiliary states."""
    arrays = ndarray.load(path) or {}
    if not isinstance(arrays, dict) or not all(key.startswith(("arg:", "aux:")) for key in arrays):
        raise ValueError(f"{path} is not a checkpoint: its arrays' names do not start with arg: or aux:")
    arguments, states = ({key[4:]: a for key, a in arrays.items() if key[:3] == kind} for kind in ("arg", "aux"))
    return arguments, states


def save_checkpoint(
    prefix: Any, epoch: int, symbol: Any, arg_params: Any, aux_params: Any, remove_amp_cast: bool = True
) -> None:
    """With no symbol, only the parameters are saved."""
    if symbol is not None:
        symbol.save(graph_path(prefix), remove_amp_cast)
    write_params(checkpoint_path(prefix, epoch), arg_params, aux_params)


def load_params(prefix: Any, epoch: int) -> tuple[dict[str, Any], dict[str, Any]]:
    return read_params(checkpoint_path(prefix, epoch))


def load_checkpoint(prefix: Any, epoch: int) -> tuple[Any, dict[str, Any], dict[str, Any]]:
    """The symbol, the arguments and the auxiliary states."""
    return symbol.load(graph_path(prefix)), *load_params(prefix, epoch)


def __getattr__(name: str) -> Any:
    if name != "FeedForward":
        raise missing(__name__, name)
    from mxnet.module.feed_forward import FeedForward

    return FeedForward
