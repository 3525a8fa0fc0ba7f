"""What an Estimator does with one batch."""

from __future__ import annotations

from _arrays.engine import Any
from mxnet import autograd
from mxnet.gluon.utils import split_and_load

__all__ = ["BatchProcessor"]


class BatchProcessor:
    """Both methods give the data, labels, predictions and losses, each as a list with a part for each context."""

    def _get_data_and_label(self, batch: Any, ctx: Any, batch_axis: int = 0) -> tuple[Any, Any]:
        return split_and_load(batch[0], ctx, batch_axis), split_and_load(batch[1], ctx, batch_axis)

    def evaluate_batch(self, estimator: Any, val_batch: Any, batch_axis: int = 0) -> tuple[Any, ...]:
        return _scored(
            estimator.val_net, estimator.val_loss, *self._get_data_and_label(val_batch, estimator.context, batch_axis)
        )

    def fit_batch(self, estimator: Any, train_batch: Any, batch_axis: int = 0) -> tuple[Any, ...]:
        """It also finds the gradients. A GradientUpdateHandler applies them."""
        parts = self._get_data_and_label(train_batch, estimator.context, batch_axis)
        with autograd.record():
            results = _scored(estimator.net, estimator.loss, *parts)
        autograd.backward(results[3])
        return results


def _scored(net: Any, loss: Any, data: list[Any], labels: list[Any]) -> tuple[Any, ...]:
    predictions = list(map(net, data))
    return data, labels, predictions, list(map(loss, predictions, labels))
