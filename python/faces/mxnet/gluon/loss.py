"""Losses. Each gives one number for each item along `batch_axis`, scaled by `weight` and any `sample_weight`."""

from __future__ import annotations

from _gradbook_unsupported import missing_from
from mxnet.gluon._eager import direct
from mxnet.gluon._nests import is_symbol
from mxnet.gluon.block import HybridBlock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__getattr__ = missing_from("mxnet.gluon.loss")


def _apply_weighting(F: Any, loss: Any, weight: float | None = None, sample_weight: Any = None) -> Any:
    if sample_weight is not None:
        loss = direct(F).broadcast_mul(loss, sample_weight) if is_symbol(loss) else loss * sample_weight
    return loss if weight is None else loss * weight


def _reshape_like(F: Any, x: Any, y: Any) -> Any:
    return direct(F).reshape_like(x, y) if is_symbol(x) else direct(F).core.reshape(x, y.shape)


class Loss(HybridBlock):
    """The base class of losses."""

    def __init__(self, weight: float | None = None, batch_axis: int | None = 0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._weight, self._batch_axis = weight, batch_axis

    def __repr__(self) -> str:
        return f"{type(self).__name__}(batch_axis={self._batch_axis}, w={self._weight})"

    def _by_item(self, F: Any, reduction: str, terms: Any) -> Any:
        """The `sum` or `mean` over all axes but the batch's."""
        if is_symbol(terms):
            return getattr(direct(F), reduction)(terms, axis=self._batch_axis or 0, exclude=True)
        axes = list(range(terms.ndim))
        del axes[self._batch_axis or 0]
        return getattr(direct(F).core, reduction)(terms, axes, False)

    def _averaged(self, F: Any, loss: Any, sample_weight: Any) -> Any:
        return self._by_item(F, "mean", _apply_weighting(F, loss, self._weight, sample_weight))


class L2Loss(Loss):
    """Half the mean squared error."""

    def __init__(self, weight: float = 1.0, batch_axis: int = 0, **kwargs: Any) -> None:
        super().__init__(weight, batch_axis, **kwargs)

    def hybrid_forward(self, F: Any, pred: Any, label: Any, sample_weight: Any = None) -> Any:
        return self._averaged(F, direct(F).core.square(pred - _reshape_like(F, label, pred)) * 0.5, sample_weight)


class L1Loss(Loss):
    """The mean absolute error."""

    def hybrid_forward(self, F: Any, pred: Any, label: Any, sample_weight: Any = None) -> Any:
        return self._averaged(F, direct(F).core.abs(pred - _reshape_like(F, label, pred)), sample_weight)


class HuberLoss(Loss):
    """Quadratic in errors within `rho`, and linear in greater ones."""

    def __init__(self, rho: float = 1, weight: float | None = None, batch_axis: int = 0, **kwargs: Any) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._rho = rho

    def hybrid_forward(self, F: Any, pred: Any, label: Any, sample_weight: Any = None) -> Any:
        return self._averaged(F, direct(F).core.huber(pred, _as_target(F, label, pred), self._rho), sample_weight)


def _as_target(F: Any, label: Any, pred: Any) -> Any:
    """The labels in the shape and dtype of the predictions."""
    label = _reshape_like(F, label, pred)
    return label if is_symbol(label) else direct(F).core.cast(label, pred.dtype)


class SigmoidBinaryCrossEntropyLoss(Loss):
    """The cross-entropy with labels from 0 to 1: of logits, or with `from_sigmoid` of probabilities."""

    def __init__(
        self, from_sigmoid: bool = False, weight: float | None = None, batch_axis: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._from_sigmoid = from_sigmoid

    def hybrid_forward(self, F: Any, pred: Any, label: Any, sample_weight: Any = None, pos_weight: Any = None) -> Any:
        core, label = direct(F).core, _as_target(F, label, pred)
        if self._from_sigmoid:
            return self._averaged(F, core.binary_cross_entropy(pred, label, pos_weight, 1e-12), sample_weight)
        return self._averaged(F, core.sigmoid_cross_entropy(pred, label, pos_weight), sample_weight)


SigmoidBCELoss = SigmoidBinaryCrossEntropyLoss


class SoftmaxCrossEntropyLoss(Loss):
    """The cross-entropy of the softmax along `axis`, with class numbers, or else with whole distributions.

    With `from_logits` the predictions are log-probabilities already.
    """

    def __init__(
        self,
        axis: int = -1,
        sparse_label: bool = True,
        from_logits: bool = False,
        weight: float | None = None,
        batch_axis: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._axis, self._sparse_label, self._from_logits = axis, sparse_label, from_logits

    def hybrid_forward(self, F: Any, pred: Any, label: Any, sample_weight: Any = None) -> Any:
        core, axis = direct(F).core, self._axis
        if not self._sparse_label:
            logs = pred if self._from_logits else core.log_softmax(pred, axis)
            loss = -core.sum(logs * _as_target(F, label, pred), axis, True)
        elif self._from_logits:
            loss = -core.pick(pred, label, axis, True, "clip")
        else:
            loss = core.softmax_cross_entropy(pred, label, axis)
        return self._averaged(F, loss, sample_weight)


SoftmaxCELoss = SoftmaxCrossEntropyLoss


class KLDivLoss(Loss):
    """The divergence from the label's distribution: of log-probabilities, or else of scores."""

    def __init__(
        self, from_logits: bool = True, axis: int = -1, weight: float | None = None, batch_axis: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._from_logits, self._axis = from_logits, axis

    def hybrid_forward(self, F: Any, pred: Any, label: Any, sample_weight: Any = None) -> Any:
        core = direct(F).core
        logs = pred if self._from_logits else core.log_softmax(pred, self._axis)
        terms = _apply_weighting(F, core.kl_divergence(logs, label, 1e-12), self._weight, sample_weight)
        return self._by_item(F, "sum", terms)


class CTCLoss(Loss):
    """Connectionist temporal classification. The last class is the blank, and labels are padded with -1."""

    def __init__(
        self, layout: str = "NTC", label_layout: str = "NT", weight: float | None = None, **kwargs: Any
    ) -> None:
        if layout not in ("NTC", "TNC") or label_layout not in ("NT", "TN"):
            raise AssertionError(
                f"CTCLoss: the layouts must be NTC or TNC, and NT or TN, not {layout} and {label_layout}"
            )
        super().__init__(weight, label_layout.index("N"), **kwargs)
        self._layout = layout

    def hybrid_forward(
        self,
        F: Any,
        pred: Any,
        label: Any,
        pred_lengths: Any = None,
        label_lengths: Any = None,
        sample_weight: Any = None,
    ) -> Any:
        F = direct(F)
        loss = F.CTCLoss(
            F.core.transpose(pred, (1, 0, 2)) if self._layout == "NTC" else pred,
            F.core.transpose(label, (1, 0)) if self._batch_axis else label,
            pred_lengths,
            label_lengths,
            use_data_lengths=pred_lengths is not None,
            use_label_lengths=label_lengths is not None,
            blank_label="last",
        )
        return _apply_weighting(F, loss, self._weight, sample_weight)


class _MarginLoss(Loss):
    def __init__(self, margin: float = 1, weight: float | None = None, batch_axis: int = 0, **kwargs: Any) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._margin = margin


class HingeLoss(_MarginLoss):
    """`max(0, margin - pred * label)`, for labels of 1 and -1."""

    def hybrid_forward(self, F: Any, pred: Any, label: Any, sample_weight: Any = None) -> Any:
        return self._averaged(F, direct(F).core.hinge(pred, _as_target(F, label, pred), self._margin), sample_weight)


class SquaredHingeLoss(_MarginLoss):
    """The square of each term of HingeLoss."""

    def hybrid_forward(self, F: Any, pred: Any, label: Any, sample_weight: Any = None) -> Any:
        core = direct(F).core
        return self._averaged(F, core.square(core.hinge(pred, _as_target(F, label, pred), self._margin)), sample_weight)


class TripletLoss(_MarginLoss):
    """Asks that the squared distance to `negative` exceed that to `positive` by `margin`."""

    def hybrid_forward(self, F: Any, pred: Any, positive: Any, negative: Any) -> Any:
        core = direct(F).core
        near, far = (core.square(pred - _reshape_like(F, other, pred)) for other in (positive, negative))
        lead = self._by_item(F, "sum", far - near)
        return _apply_weighting(F, core.hinge(lead, 1.0, self._margin), self._weight)


class LogisticLoss(Loss):
    """`log(1 + exp(-pred * label))`, for `signed` labels of 1 and -1, or `binary` ones of 1 and 0."""

    def __init__(
        self, weight: float | None = None, batch_axis: int = 0, label_format: str = "signed", **kwargs: Any
    ) -> None:
        if label_format not in ("signed", "binary"):
            raise ValueError(f"label_format must be 'signed' or 'binary', not {label_format!r}")
        super().__init__(weight, batch_axis, **kwargs)
        self._label_format = label_format

    def hybrid_forward(self, F: Any, pred: Any, label: Any, sample_weight: Any = None) -> Any:
        label = _as_target(F, label, pred)
        targets = (label + 1) / 2 if self._label_format == "signed" else label
        return self._averaged(F, direct(F).core.sigmoid_cross_entropy(pred, targets, None), sample_weight)


class PoissonNLLLoss(Loss):
    """Minus the Poisson log-likelihood, averaged over the whole batch. `compute_full` adds the factorial's term."""

    def __init__(
        self,
        weight: float | None = None,
        from_logits: bool = True,
        batch_axis: int = 0,
        compute_full: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._from_logits, self._compute_full = from_logits, compute_full

    def hybrid_forward(self, F: Any, pred: Any, target: Any, sample_weight: Any = None, epsilon: float = 1e-8) -> Any:
        core = direct(F).core
        loss = core.poisson_nll(pred, _as_target(F, target, pred), self._from_logits, self._compute_full, epsilon)
        return core.mean(_apply_weighting(F, loss, self._weight, sample_weight), None, False)


class CosineEmbeddingLoss(Loss):
    """`1 - cosine` for pairs with label 1, and `max(0, cosine - margin)` for the others, as a column."""

    def __init__(self, weight: float | None = None, batch_axis: int = 0, margin: float = 0, **kwargs: Any) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self._margin = margin

    def hybrid_forward(self, F: Any, input1: Any, input2: Any, label: Any, sample_weight: Any = None) -> Any:
        core = direct(F).core
        cosine = core.reshape(core.cosine_similarity(_reshape_like(F, input1, input2), input2, -1, 1e-12), (-1, 1))
        loss = core.select(core.equal(core.reshape(label, (-1, 1)), 1), 1 - cosine, core.relu(cosine - self._margin))
        return _apply_weighting(F, loss, self._weight, sample_weight)


class SDMLLoss(Loss):
    """Smoothed deep metric learning: each row of `x1` should be nearest to the same row of `x2`."""

    def __init__(
        self, smoothing_parameter: float = 0.3, weight: float = 1.0, batch_axis: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(weight, batch_axis, **kwargs)
        self.smoothing_parameter = smoothing_parameter

    def hybrid_forward(self, F: Any, x1: Any, x2: Any) -> Any:
        core, count, smoothing = direct(F).core, x1.shape[0], self.smoothing_parameter
        distances = core.sum(core.square(core.reshape(x1, (count, 1, -1)) - core.reshape(x2, (1, count, -1))), 2, False)
        rows = core.sequence(0, 1, count, "int32", x1, dialect=x1._dialect)
        targets = core.one_hot(rows, count, 1 - smoothing, smoothing / (count - 1), x1.dtype)
        return self._averaged(F, core.kl_divergence(core.log_softmax(-distances, 1), targets, 1e-12) * count, None)
