"""Limits on gradients. `need_clip` is a function that says which parameters a limit applies to."""

from __future__ import annotations

from _arrays.engine import Any
from _gradbook_unsupported import missing_from

from . import layers
from ._variable import name_of
from .framework import default_main_program

__getattr__ = missing_from(__name__)


class GradientClipBase:
    def __init__(self, need_clip: Any = None) -> None:
        if need_clip is not None and not callable(need_clip):
            raise TypeError("need_clip must be a function of a parameter")
        self._need_clip = need_clip or (lambda parameter: True)

    def __call__(self, params_grads: Any) -> list[tuple[Any, Any]]:
        pairs = list(params_grads)
        chosen = [at for at, (parameter, grad) in enumerate(pairs) if grad is not None and self._need_clip(parameter)]
        for at, grad in zip(chosen, self._clipped([pairs[at][1] for at in chosen]) if chosen else (), strict=True):
            pairs[at] = pairs[at][0], grad
        return pairs

    def _clipped(self, grads: list[Any]) -> list[Any]:
        raise NotImplementedError


class GradientClipByValue(GradientClipBase):
    def __init__(self, max: float, min: float | None = None, need_clip: Any = None) -> None:
        super().__init__(need_clip)
        self.max, self.min = float(max), float(-max if min is None else min)

    def _clipped(self, grads: list[Any]) -> list[Any]:
        return [layers.clip(grad, self.min, self.max) for grad in grads]


class GradientClipByNorm(GradientClipBase):
    def __init__(self, clip_norm: float, need_clip: Any = None) -> None:
        super().__init__(need_clip)
        self.clip_norm = float(clip_norm)

    def _clipped(self, grads: list[Any]) -> list[Any]:
        return [layers.clip_by_norm(grad, self.clip_norm) for grad in grads]


class GradientClipByGlobalNorm(GradientClipBase):
    def __init__(self, clip_norm: float, group_name: str = "default_group", need_clip: Any = None) -> None:
        super().__init__(need_clip)
        self.clip_norm, self.group_name = float(clip_norm), group_name

    def _clipped(self, grads: list[Any]) -> list[Any]:
        norm = layers.sqrt(layers.sums([layers.reduce_sum(layers.square(grad)) for grad in grads]))
        factor = self.clip_norm / layers.clamp(norm, min=self.clip_norm)
        return [grad * factor for grad in grads]


def set_gradient_clip(clip: GradientClipBase, param_list: Any = None, program: Any = None) -> None:
    """For optimizers that have no `grad_clip` of their own."""
    if not isinstance(clip, GradientClipBase):
        raise TypeError(f"set_gradient_clip takes a GradientClipBy..., not {type(clip).__name__}")
    block = (program or default_main_program()).global_block()
    for parameter in block.all_parameters() if param_list is None else param_list:
        block.var(name_of(parameter)).gradient_clip_attr = clip


def append_gradient_clip_ops(param_grads: Any) -> list[tuple[Any, Any]]:
    """Applies each parameter's own limit. Global norms of one group's name are taken together."""
    pairs = list(param_grads)
    groups: dict[Any, list[int]] = {}
    for at, (parameter, _) in enumerate(pairs):
        if (clip := parameter.gradient_clip_attr) is not None:
            groups.setdefault(getattr(clip, "group_name", clip), []).append(at)
    for members in groups.values():
        clip = pairs[members[0]][0].gradient_clip_attr
        for at, pair in zip(members, clip([pairs[at] for at in members]), strict=True):
            pairs[at] = pair
    return pairs
