"""Classes by name, for the `register` and `create` of initializers, optimizers and metrics."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Catalog:
    """The subclasses of `base`, under lower-case names."""

    def __init__(self, base: type, kind: str, error: type[Exception] = AssertionError) -> None:
        self.base, self.kind, self.error = base, kind, error
        self.classes: dict[str, type] = {}

    def register[T: type](self, klass: T, name: str | None = None) -> T:
        """Make the class known to `create`, under its own name unless one is given."""
        if not (isinstance(klass, type) and issubclass(klass, self.base)):
            raise AssertionError(f"only a subclass of {self.base.__name__} can be registered, not {klass!r}")
        self.classes[(name or klass.__name__).lower()] = klass
        return klass

    def alias[T: type](self, *names: str) -> Callable[[T], T]:
        """A class decorator that registers under more names."""

        def register_all(klass: T) -> T:
            for name in names:
                self.register(klass, name)
            return klass

        return register_all

    def create(self, spec: Any = None, /, *args: Any, **kwargs: Any) -> Any:
        """An instance, from a name with arguments, a configuration as a dict or as JSON, or an instance."""
        if spec is None:
            spec = kwargs.pop(self.kind, None)
        if isinstance(spec, self.base):
            if args or kwargs:
                raise AssertionError(f"the {self.kind} is already made, so it takes no arguments")
            return spec
        if isinstance(spec, str) and spec.startswith(("[", "{")):
            import json

            spec = json.loads(spec)
            if isinstance(spec, list):
                return self.create(spec[0], *args, **spec[1], **kwargs)
        if isinstance(spec, dict):
            return self.create(None, *args, **spec, **kwargs)
        if not isinstance(spec, str) or spec.lower() not in self.classes:
            raise self.error(f"there is no {self.kind} {spec!r}; choose from {', '.join(sorted(self.classes))}")
        return self.classes[spec.lower()](*args, **kwargs)
