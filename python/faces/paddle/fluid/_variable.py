"""The variables of a static program. `layers` gives the class its operators."""

from __future__ import annotations

from _arrays.engine import Any
from _gradbook_unsupported import Subset

from . import unique_name
from .core import VAR_TYPES, VarType, convert_dtype


class Variable(Subset):
    """A name in a program, with a dtype and a shape in which -1 is a size that only a run will tell."""

    block: Any = None
    type = VarType.LOD_TENSOR
    lod_level = 0
    persistable = is_data = need_check_feed = belong_to_optimizer = False
    op: Any = None

    def __init__(
        self,
        block: Any,
        type: VarType = VarType.LOD_TENSOR,
        name: str | None = None,
        shape: Any = None,
        dtype: Any = None,
        lod_level: int | None = None,
        persistable: bool | None = None,
        stop_gradient: bool = False,
        is_data: bool = False,
        need_check_feed: bool = False,
        belong_to_optimizer: bool = False,
    ) -> None:
        self.block, self.type = block, type
        self.name = name or unique_name.generate("_generated_var")
        self._shape = () if shape is None else tuple(-1 if size is None else int(size) for size in shape)
        self._dtype = convert_dtype("float32" if dtype is None else dtype)
        self.lod_level, self.persistable, self.stop_gradient = lod_level or 0, bool(persistable), stop_gradient
        self.is_data, self.need_check_feed, self.belong_to_optimizer = is_data, need_check_feed, belong_to_optimizer
        block.vars[self.name] = block.program._variables[self.name] = self

    @property
    def shape(self) -> Any:
        return self._shape

    @property
    def dtype(self) -> VarType:
        return VAR_TYPES[self._dtype]

    @property
    def ndim(self) -> int:
        return len(self._shape)

    def dim(self) -> int:
        return self.ndim

    @property
    def grad_name(self) -> str:
        return self.name + "@GRAD"

    def _copied(self, block: Any) -> Any:
        copy = object.__new__(self.__class__)
        vars(copy).update(vars(self), block=block)
        block.vars[self.name] = block.program._variables[self.name] = copy
        return copy

    def to_string(self, throw_on_error: bool = True, with_details: bool = False) -> str:
        kind = f"{self.type.name}.shape{self._shape}.astype({self.dtype})"
        return f"{'persist ' * self.persistable}var {self.name} : {kind}"

    def __repr__(self) -> str:
        return self.to_string()

    def numpy(self) -> Any:
        raise AssertionError(f"{self.name} is a variable of a static program, so it has no value: fetch it")

    def __bool__(self) -> bool:
        """True, as programs write `if variable:` to ask whether they were given one."""
        if self._dtype == "bool" and self.block.program._is_trace:
            raise NotImplementedError("tracing a layer that branches on values is not supported; use layers.cond")
        return True

    def __iter__(self) -> Any:
        if not self._shape or self._shape[0] < 0:
            raise TypeError(f"cannot iterate over {self.name}, whose first size is unknown")
        return map(self.__getitem__, range(self._shape[0]))


class Parameter(Variable):
    """A persistable variable that optimizers update."""

    trainable = do_model_average = True
    regularizer: Any = None
    gradient_clip_attr: Any = None
    optimize_attr: dict[str, float]
    _is_sparse = False


def variables_in(value: Any) -> list[Variable]:
    """Those in an argument of a layer, which may be a nested list."""
    if isinstance(value, Variable):
        return [value]
    return [each for item in value for each in variables_in(item)] if type(value) is list else []


def name_of(variable: Any) -> str:
    if not isinstance(variable, (Variable, str)):
        raise TypeError(f"expected a Variable or its name, not {type(variable).__name__}")
    return variable if isinstance(variable, str) else variable.name


def as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [value]
