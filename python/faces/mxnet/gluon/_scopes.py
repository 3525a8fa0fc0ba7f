"""What a block hands out to be entered or held: name scopes and hook handles."""

from __future__ import annotations

from mxnet.gluon.parameter_dict import ParameterDict
from mxnet.name import NameManager

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def indented(text: str) -> str:
    """For a block's description inside its parent's."""
    return text.replace("\n", "\n  ")


class NameScope:
    """While entered, new blocks are named and numbered under one block. A transparent scope changes nothing."""

    _entered: list[NameScope] = []

    def __init__(self, prefix: str, params: ParameterDict, is_transparent: bool) -> None:
        self._prefix, self._params, self._is_transparent = prefix, params, is_transparent
        self._names = NameManager()

    @staticmethod
    def enrol(prefix: str | None, shared: ParameterDict | None, kind: str) -> tuple[str, ParameterDict]:
        """A new block's full prefix, and the dict for its parameters."""
        scope = NameScope._entered[-1] if NameScope._entered else None
        if prefix is None:
            prefix = (scope._names if scope else NameManager.current).get(None, kind) + "_"
        outer = scope._params if scope else ParameterDict()
        own = (
            ParameterDict(outer.prefix + prefix, outer._shared)
            if shared is None
            else ParameterDict(shared.prefix, shared)
        )
        return (scope._prefix if scope else "") + prefix, own

    def __enter__(self) -> NameScope:
        if not self._is_transparent:
            self._entered.append(self)
        return self

    def __exit__(self, *failure: object) -> None:
        if not self._is_transparent:
            self._entered.pop()


class HookHandle:
    """Removes a hook: by `detach`, or at the end of a `with`."""

    _count = 0

    def __init__(self) -> None:
        HookHandle._count += 1
        self._id = HookHandle._count
        self._hooks: dict[int, Callable[..., object]] = {}

    def attach(self, hooks_dict: dict[int, Callable[..., object]], hook: Callable[..., object]) -> HookHandle:
        self._hooks = hooks_dict
        hooks_dict[self._id] = hook
        return self

    def detach(self) -> None:
        self._hooks.pop(self._id, None)

    def __enter__(self) -> HookHandle:
        return self

    def __exit__(self, *failure: object) -> None:
        self.detach()
