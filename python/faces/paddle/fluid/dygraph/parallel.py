"""Data parallelism for one process, so that programs written for several run as they do when started alone."""

from __future__ import annotations

import os

from _arrays.engine import Any

from .layers import Layer


class ParallelEnv:
    nranks, local_rank, dev_id = 1, 0, 0

    def __init__(self) -> None:
        if os.environ.get("PADDLE_TRAINERS_NUM", "1") != "1":
            raise NotImplementedError("several Paddle trainers are not supported by gradbook")


Env = ParallelEnv


def prepare_context(strategy: Any = None) -> None:
    ParallelEnv()


class DataParallel(Layer):
    """With one trainer there is no loss to scale, and there are no gradients to exchange."""

    def __init__(self, layers: Layer, strategy: Any = None) -> None:
        super().__init__(layers.full_name() + "_data_parallel")
        prepare_context(strategy)
        self._layers = layers

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        return self._layers(*inputs, **kwargs)

    def scale_loss(self, loss: Any) -> Any:
        return loss

    def apply_collective_grads(self) -> None:
        """The one trainer's gradients are the sums already."""

    def state_dict(self, *args: Any, **kwargs: Any) -> Any:
        return self._layers.state_dict(*args, **kwargs)
