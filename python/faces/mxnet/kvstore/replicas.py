"""Keeps a Trainer's parameters equal on every worker."""

from __future__ import annotations

from _arrays.engine import NP, filled
from mxnet._dialects import as_array
from mxnet.kvstore import workers
from mxnet.kvstore.arrays import assign, densified, total

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Replicas:
    """Gives every worker the weights of worker 0: now, and again at each parameter's first step, because it may be
    initialized or loaded in between."""

    def __init__(self, parameters: list[Any]) -> None:
        self._parameters = parameters
        self._unshared = list(range(len(parameters)))
        self._share_weights()

    def _share_weights(self) -> None:
        ready = [index for index in self._unshared if self._parameters[index]._copies]
        copies = [list(self._parameters[index]._copies.values()) for index in ready]
        workers.broadcast(ready, [weights[0] for weights in copies])
        for first, *others in copies:
            for weight in others:
                assign(weight, first)

    def sum_grads(self, ignore_stale_grad: bool) -> None:
        """Give every context of every worker the sum of all their gradients, of which a stale one counts as zero."""
        self._share_weights()
        self._unshared = [index for index in self._unshared if not self._parameters[index]._copies]
        keys = [index for index, parameter in enumerate(self._parameters) if parameter._grads]
        trained = [self._parameters[index] for index in keys]
        fresh = [[each._grads[at] for at, weight in each._copies.items() if weight._fresh_grad] for each in trained]
        firsts = [next(iter(parameter._grads.values())) for parameter in trained]
        sums = [total(grads or [first], first) for grads, first in zip(fresh, firsts, strict=True)]
        for grads, summed in zip(fresh, sums, strict=True):
            if not grads:
                assign(summed, filled(densified(summed), summed.shape, 0))
        counts = as_array([len(grads) for grads in fresh], NP, "float32")
        workers.add_up(keys, [*sums, counts])
        for parameter, summed, count in zip(trained, sums, counts.tolist(), strict=True):
            if count:
                for grad in parameter._grads.values():
                    assign(grad, summed)
                # A worker that left the parameter out must still make the others' update.
                for weight in parameter._copies.values():
                    weight._fresh_grad |= ignore_stale_grad
