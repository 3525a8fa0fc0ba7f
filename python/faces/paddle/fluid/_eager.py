"""Dygraph's variables, which hold their values, and their gradients from the core's tape."""

from __future__ import annotations

from _weakref import ref

import _gradbook
from _arrays.engine import NP, Any, ops

from . import unique_name
from ._values import FLOATS, detached, from_host, leaf, to_host
from ._variable import Parameter, Variable
from .core import LoDTensor


class Watched:
    """The living variables on the tape. A backward pass gives each its gradient, results as well as leaves."""

    def __init__(self) -> None:
        self.references: list[Any] = []
        self.limit = 1024

    def add(self, variable: VarBase) -> None:
        self.references.append(ref(variable))
        if len(self.references) > self.limit:
            self.limit = 1024 + 2 * len(self.living())

    def living(self) -> list[VarBase]:
        found = {id(variable): variable for each in self.references if (variable := each()) is not None}
        self.references = list(map(ref, found.values()))
        return list(found.values())


watched = Watched()


def differentiate(heads: Any, seeds: Any, targets: Any, retain_graph: bool, create_graph: bool) -> list[Any]:
    """For each of the target values its gradient, or None if no head depends on it."""
    previous = _gradbook.set_recording(True)
    try:
        if len(heads) != 1 or not heads[0]._is_tracked:
            pairs = [pair for pair in zip(heads, seeds, strict=True) if pair[0]._is_tracked]
            heads, seeds = [head for head, _ in pairs], [seed for _, seed in pairs]
        return _gradbook.reached_gradients(heads, seeds, targets, retain_graph, create_graph)
    finally:
        _gradbook.set_recording(previous)


class VarBase(Variable):
    """A value that was computed at once."""

    _lod: Any = None
    _grad: Any = None
    _name: str | None = None
    _stopped, _is_leaf = True, False

    def __init__(self, value: Any, lod: Any = None) -> None:
        self._value = value
        if lod:
            self._lod = lod
        if value._is_tracked:
            self._stopped = False
            watched.add(self)

    @property
    def name(self) -> str:
        self._name = self._name or unique_name.generate("generated_var")
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        self._name = name

    @property
    def _shape(self) -> Any:  # type: ignore[override]
        return self._value.shape

    @property
    def shape(self) -> list[int]:
        return list(self._value.shape)

    @property
    def _dtype(self) -> str:  # type: ignore[override]
        return self._value._dtype_name

    @property
    def stop_gradient(self) -> bool:
        return self._stopped

    @stop_gradient.setter
    def stop_gradient(self, stop: bool) -> None:
        if stop:
            self._value, self._is_leaf = detached(self._value), False
        elif self._stopped and self._dtype in FLOATS:
            self._value, self._is_leaf = leaf(self._value), True
            watched.add(self)
        self._stopped = bool(stop)

    def _take(self, value: Any, lod: Any = None) -> None:
        """Becomes a layer's result. A leaf keeps its place on the tape."""
        old, self._lod = self._value, lod
        if self._is_leaf and old.shape == value.shape and old._dtype_name == value._dtype_name:
            old._alias(NP, False)[...] = value._alias(NP, False)
        elif self.persistable or self._is_leaf:
            stopped, self._value, self._stopped = self._stopped, detached(value), True
            self.stop_gradient = stopped
        else:
            self._stopped = True
            VarBase.__init__(self, value, lod)

    def numpy(self) -> Any:
        return to_host(self._value)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self.numpy() if dtype is None else self.numpy().astype(dtype)

    def set_value(self, value: Any) -> None:
        self._take(self._fitting(value), self._lod)

    def _fitting(self, value: Any) -> Any:
        if not isinstance(value, (VarBase, _gradbook.Array)):
            raise AssertionError(f"set_value takes an array or a Variable, not {type(value).__name__}")
        new = from_host(detached(value._value) if isinstance(value, VarBase) else value, self._value)
        if (new.shape, new._dtype_name) != (self._shape, self._dtype):
            raise AssertionError(
                f"{self.name} is {self._dtype} of shape {self._shape}, not {new._dtype_name} of shape {new.shape}"
            )
        return new

    def detach(self) -> VarBase:
        return VarBase(ops.copy(detached(self._value)), self._lod)

    def value(self) -> VarBase:
        return self

    def get_tensor(self) -> LoDTensor:
        return _TensorOf(self)

    def backward(self, backward_strategy: Any = None, retain_graph: bool = False) -> None:
        """Replaces the gradient of everything that this depends on. The order of the sums is always the same."""
        targets = [variable for variable in watched.living() if not variable._stopped]
        grads = differentiate([self._value], [None], [each._value for each in targets], retain_graph, False)
        for target, grad in zip(targets, grads, strict=True):
            if grad is not None:
                target._grad = grad
        if not retain_graph:
            # Results that a program collects, such as each step's loss, would slow every later pass.
            waiting = zip(targets, grads, strict=True)
            watched.references = [ref(target) for target, grad in waiting if target._is_leaf or grad is None]

    def gradient(self) -> Any:
        return None if self._grad is None else to_host(self._grad)

    def _grad_ivar(self) -> VarBase | None:
        return None if self._grad is None else VarBase(self._grad)

    def clear_gradient(self) -> None:
        if (grad := self._grad) is not None:
            self._grad = ops.full(grad.shape, 0, grad._dtype_name, grad, dialect=NP)

    def to_string(self, throw_on_error: bool = True, with_details: bool = False) -> str:
        return f"name {self.name}, dtype: {self.dtype} shape: {self.shape}\n{self.numpy()}"

    def __len__(self) -> int:
        return len(self._value)

    def __bool__(self) -> bool:
        return bool(self._value)

    def __float__(self) -> float:
        return float(self._value)

    def __int__(self) -> int:
        return int(self._value)

    def __index__(self) -> int:
        return self._value.__index__()

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        copy = object.__new__(self.__class__)
        vars(copy).update(vars(self), _value=self.detach()._value, _stopped=True, _grad=None)
        copy.name, copy.stop_gradient = unique_name.generate(self.name + "_deepcopy"), self._stopped
        return copy


class _TensorOf(LoDTensor):
    """Writes through to a dygraph variable."""

    def __init__(self, variable: VarBase) -> None:
        self._variable, self._value, self._lod = variable, detached(variable._value), variable._lod or []

    def set(self, array: Any, place: Any, zero_copy: bool = False) -> None:
        super().set(array, place)
        self._variable._take(self._value, self._lod)

    def set_lod(self, lod: Any) -> None:
        super().set_lod(lod)
        self._variable._lod = self._lod

    def set_recursive_sequence_lengths(self, lengths: Any) -> None:
        super().set_recursive_sequence_lengths(lengths)
        self._variable._lod = self._lod


class ParamBase(VarBase, Parameter):
    """A parameter of a dygraph layer."""

    persistable = True


class ComplexVariable:
    """A pair of real variables of one shape."""

    def __init__(self, real: VarBase, imag: VarBase) -> None:
        if real.shape != imag.shape or real.dtype != imag.dtype or real._dtype not in FLOATS:
            raise AssertionError("the real and imaginary parts must be floats of one shape and dtype")
        self.real, self.imag = real, imag
        self.shape, self.dtype = real.shape, "complex128" if real._dtype == "float64" else "complex64"

    @property
    def name(self) -> dict[str, str]:
        return {"real": self.real.name, "imag": self.imag.name}

    @name.setter
    def name(self, name: str) -> None:
        self.real.name, self.imag.name = name + ".real", name + ".imag"

    def numpy(self) -> Any:
        return (self.real.numpy() + 1j * self.imag.numpy()).astype(self.dtype)

    def __repr__(self) -> str:
        return f"REAL: {self.real}\nIMAG: {self.imag}"
