"""Recording operations, and differentiating them."""

from __future__ import annotations

import _gradbook
from _arrays.engine import Any
from _gradbook import is_recording, is_training
from _gradbook_unsupported import missing_from

from .ndarray import NDArray  # noqa: F401

__all__ = """
    Function NDArray backward grad is_recording is_training mark_variables pause predict_mode record set_recording
    set_training train_mode
""".split()
__getattr__ = missing_from(__name__)


def set_recording(is_recording: bool) -> bool:
    """Give the previous mode."""
    return _gradbook.set_recording(bool(is_recording))


def set_training(train_mode: bool) -> bool:
    """Give the previous mode."""
    return _gradbook.set_training(bool(train_mode))


class _Modes:
    def __init__(self, recording: bool | None, training: bool) -> None:
        self.recording, self.training = recording, bool(training)

    def __enter__(self) -> None:
        self.was_recording = None if self.recording is None else _gradbook.set_recording(self.recording)
        self.was_training = _gradbook.set_training(self.training)

    def __exit__(self, *failure: object) -> None:
        _gradbook.set_training(self.was_training)
        if self.was_recording is not None:
            _gradbook.set_recording(self.was_recording)


def record(train_mode: bool = True) -> _Modes:
    """In this block, operations are recorded for `backward`."""
    return _Modes(True, train_mode)


def pause(train_mode: bool = False) -> _Modes:
    """In this block, operations are not recorded."""
    return _Modes(False, train_mode)


def train_mode() -> _Modes:
    return _Modes(None, True)


def predict_mode() -> _Modes:
    return _Modes(None, False)


def _listed(arrays: Any) -> list[Any]:
    return [arrays] if hasattr(arrays, "_device") else list(arrays)


def mark_variables(variables: Any, gradients: Any, grad_reqs: Any = "write") -> None:
    variables = _listed(variables)
    requests = [grad_reqs] * len(variables) if isinstance(grad_reqs, str) else grad_reqs
    for variable, gradient, request in zip(variables, _listed(gradients), requests, strict=True):
        variable._attach_grad(gradient, request)


def _on_tape(arrays: Any) -> list[Any]:
    if not all(hasattr(each, "_on_tape") for each in _listed(arrays)):
        raise TypeError("autograd works on MXNet's arrays, or lists of them")
    return [each._on_tape() for each in _listed(arrays)]


def _dense(arrays: Any) -> list[Any]:
    return [None if each is None else each._dense() for each in _listed(arrays)]


def _heads(heads: Any, head_grads: Any) -> tuple[list[Any], list[Any]]:
    heads = _on_tape(heads)
    return heads, [None] * len(heads) if head_grads is None else _dense(head_grads)


def backward(heads: Any, head_grads: Any = None, retain_graph: bool = False, train_mode: bool = True) -> None:
    """Write the gradient of `heads` to each variable's `grad`. Gradients written in Python see `train_mode`."""
    with _Modes(None, train_mode):
        _gradbook.backward(*_heads(heads, head_grads), bool(retain_graph))


def grad(
    heads: Any,
    variables: Any,
    head_grads: Any = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    train_mode: bool = True,
) -> Any:
    """The gradients of `heads` with respect to `variables`. With `create_graph`, they can be differentiated too."""
    retain = bool(create_graph if retain_graph is None else retain_graph)
    with _Modes(None, train_mode):
        return _gradbook.gradients(*_heads(heads, head_grads), _on_tape(variables), retain, bool(create_graph))


class Function:
    """An operation with a gradient of its own. Subclasses define `forward` and `backward`."""

    saved_tensors: tuple[Any, ...] = ()
    _used = False

    def save_for_backward(self, *args: Any) -> None:
        self.saved_tensors = args

    def __call__(self, *inputs: Any) -> Any:
        assert not self._used, "a Function holds the state of one call; make a new one for each"
        self._used = True
        with _Modes(False, is_training()):
            results = self.forward(*inputs)
        if not is_recording():
            return results
        outputs = _gradbook.custom(_on_tape(inputs), _dense(results), lambda *grads: _dense(self.backward(*grads)))
        return outputs[0] if hasattr(results, "_device") else tuple(outputs)

    def forward(self, *inputs: Any) -> Any:
        raise NotImplementedError

    def backward(self, *output_grads: Any) -> Any:
        """The gradient of each input, from that of each output."""
        raise NotImplementedError
