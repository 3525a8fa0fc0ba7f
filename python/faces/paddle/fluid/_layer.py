"""`@layer`: one function on the engine's arrays serves dygraph, static programs and shape inference.

Annotations say what its parameters and results are. Callers give Variables, and the function gets:

- `Tensor`, `Floats`, `Ints`, `Numbers`, `Bools`: an array, of any dtype or of that kind. `Tensors`: a list of them.
- `Ragged`: an array and its levels of offsets. `Raggeds`: a list of those.
- `Shelf`: a tensor array. `Table`: a rank table.
- `Count`: the number in an integer Variable. `DType`: a dtype's name. `Kept`: the caller's own object.
- anything else: plain Python values, in which each Variable has become its one number.

`name`, the activation `act`, and `Out`, the Variables to write to, are dealt with here. A `Rowwise` result keeps the
offsets of the first argument that has some.
"""

from __future__ import annotations

from _arrays.engine import Any
from _gradbook import Array

from . import unique_name
from ._eager import ParamBase, VarBase
from ._eager_calls import eager_source
from ._inference import probed
from ._values import FLOATS, INTEGERS, modes
from ._variable import Parameter, Variable, as_list, variables_in
from .core import VarType, convert_dtype
from .framework import Operator, default_main_program

type Tensor = Any
type Floats = Any
type Ints = Any
type Numbers = Any
type Bools = Any
type Tensors = Any
type Rowwise = Any
type Ragged = Any
type Raggeds = Any
type Shelf = Any
type Table = Any
type Count = Any
type DType = Any
type Kept = Any
type Out = Any

DTYPES = {
    "Floats": FLOATS,
    "Ints": INTEGERS,
    "Count": INTEGERS,
    "Numbers": (*FLOATS, *INTEGERS, "int8", "int16", "uint8"),
    "Bools": ("bool",),
}
# How each annotation is passed.
KINDS = dict.fromkeys(("Tensor", "Floats", "Ints", "Numbers", "Bools"), "Tensor") | {
    kind: kind for kind in ("Tensors", "Ragged", "Raggeds", "Shelf", "Table", "Count", "DType", "Kept", "Out")
}
CONTAINERS = {"Shelf": VarType.LOD_TENSOR_ARRAY, "Table": VarType.LOD_RANK_TABLE}
PLAIN = frozenset((int, float, bool, str, type(None)))
REQUIRED = object()

definitions: dict[str, Definition] = {}


def plain(value: Any) -> Any:
    """Python's own numbers and lists. A static program's Variables stay, until it runs."""
    if type(value) in PLAIN:
        return value
    if isinstance(value, (list, tuple, range)):
        return [each if type(each) in PLAIN else plain(each) for each in value]
    if isinstance(value, VarBase):
        return value._value._item()
    return value.tolist() if isinstance(value, Array) else float(value) if isinstance(value, float) else value


def activated(variable: Any, act: str | None) -> Any:
    if act is None:
        return variable
    if not isinstance(act, str):
        raise TypeError(f"act must be the name of a layer, not {type(act).__name__}")
    if act not in definitions:
        raise ValueError(f"there is no activation {act!r}")
    return definitions[act].call((variable,), {})


class Definition:
    """`infer` gives the results' (shape, dtype, lod level) from the arguments, where trying the function cannot.
    `unknown` are axes of the results whose sizes depend on values. `host` does the same work on Python's integers,
    for the counters of loops. `stops` sets the results' `stop_gradient`, and an `effect` runs even if unused.
    """

    def __init__(
        self,
        compute: Any,
        infer: Any = None,
        unknown: tuple[int, ...] = (),
        host: Any = None,
        stops: bool = False,
        effect: bool = False,
    ) -> None:
        self.compute, self.name = compute, compute.__name__.strip("_")
        self.infer, self.unknown, self.host, self.stops, self.effect = infer, unknown, host, stops, effect
        self.parameters: tuple[str, ...] = ()

    def prepared(self) -> Definition:
        """Signatures are read on first use, so that importing hundreds of layers is quick."""
        if not self.parameters:
            code, notes, defaults = self.compute.__code__, self.compute.__annotations__, self.compute.__defaults__ or ()
            self.parameters = code.co_varnames[: code.co_argcount]
            self.positions = {name: at for at, name in enumerate(self.parameters)}
            self.required = len(self.parameters) - len(defaults)
            self.defaults = [REQUIRED] * self.required + list(defaults)
            self.notes = [notes[name].removesuffix(" | None") for name in self.parameters]
            self.is_optional = [notes[name].endswith(" | None") for name in self.parameters]
            self.kinds = [KINDS.get(note, "") for note in self.notes]
            self.results = notes["return"].removeprefix("tuple[").removesuffix("]").split(", ")
            self.out_at = self.kinds.index("Out") if "Out" in self.kinds else None
            self.act_at, self.name_at = self.positions.get("act"), self.positions.get("name")
        return self

    def bind(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[Any]:
        values, given = [*args, *self.prepared().defaults[len(args) :]], len(args)
        if given > len(self.parameters):
            raise TypeError(f"{self.name}() takes at most {len(self.parameters)} arguments")
        for name, value in kwargs.items():
            if self.positions.get(name, -1) < given:
                raise TypeError(f"{self.name}() got an unexpected or repeated argument {name!r}")
            values[self.positions[name]] = value
        for at in range(given, self.required):
            if values[at] is REQUIRED:
                raise TypeError(f"{self.name}() is missing the argument {self.parameters[at]!r}")
        return values

    def variable(self, at: int, value: Any) -> Any:
        """The argument, if it is a Variable of the right kind."""
        note, wanted = self.notes[at], VarBase if modes.eager else Variable
        if not isinstance(value, wanted):
            fault = f"must be a {'dygraph ' * modes.eager}Variable, not {type(value).__name__}"
        elif note in DTYPES and value._dtype not in DTYPES[note]:
            fault = f"must be {' or '.join(DTYPES[note])}, not {value._dtype}"
        elif note in CONTAINERS and value.type is not CONTAINERS[note]:
            fault = f"must be a {CONTAINERS[note].name}, not a {value.type.name}"
        else:
            return value
        raise TypeError(f"{self.name}: {self.parameters[at]!r} {fault}")

    def call(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if modes.eager:
            return self.run(*args, **kwargs)
        values, outs, act = self.bind(args, kwargs), None, None
        if self.out_at is not None:
            outs, values[self.out_at] = self.outs_of(values[self.out_at]), None
        if self.act_at is not None:
            act, values[self.act_at] = values[self.act_at], None
        return self.returned(self.record(values, outs), act)

    def outs_of(self, given: Any) -> Any:
        if given is None or self.out_at is None:
            return None
        return [None if out is None else self.variable(self.out_at, out) for out in as_list(given)]

    def returned(self, results: list[Any], act: str | None) -> Any:
        if self.results[0] == "Tensors":
            return results
        return tuple(results) if len(results) > 1 else activated(results[0], act)

    def run(self, *args: Any, **kwargs: Any) -> Any:
        """The layer in dygraph. The first call replaces this by a function that is written for its signature."""
        scope = dict(self=self.prepared(), VarBase=VarBase, PLAIN=PLAIN, DTYPES=DTYPES, kind_of=type, as_plain=plain)
        scope |= dict(activated=activated, as_list=as_list, convert_dtype=convert_dtype, is_a=isinstance)
        exec(eager_source(self), scope)
        vars(self)["run"] = scope[self.name + "_"]
        return self.run(*args, **kwargs)

    def finished(self, made: Any, lod: Any, outs: Any, act: str | None) -> Any:
        results, outs = [], self.outs_of(outs)
        for at, (kind, result) in enumerate(self.each_result(made)):
            pair = result if kind == "Ragged" else (result, lod if kind == "Rowwise" else None)
            if outs is None or outs[at] is None:
                results.append(VarBase(*pair))
            else:
                outs[at]._take(*pair)
                results.append(outs[at])
        return self.returned(results, act)

    def each_result(self, made: Any) -> list[tuple[str, Any]]:
        if self.results[0] == "Tensors":
            return [("Rowwise", each) for each in made]
        return list(zip(self.results, made if len(self.results) > 1 else [made], strict=True))

    def record(self, values: list[Any], outs: Any) -> list[Any]:
        block = default_main_program().current_block()
        for at, (kind, value) in enumerate(zip(self.kinds, values, strict=True)):
            if value is None and (self.is_optional[at] or kind == "Out") or kind == "Kept":
                continue
            if kind in ("", "DType"):
                values[at] = convert_dtype(value) if kind else plain(value)
            elif kind in ("Tensors", "Raggeds"):
                values[at] = [adopted(self.variable(at, item), block) for item in as_list(value)]
            else:
                values[at] = adopted(self.variable(at, value), block)
        for variable in variables_in(values):
            adopted(variable, block)
        inferred = self.infer(*values) if self.infer else probed(self, values)
        prefix = self.name_at is not None and values[self.name_at] or unique_name.generate(self.name)
        results = []
        for at, (shape, dtype, lod_level) in enumerate(inferred):
            holder = CONTAINERS.get(self.results[min(at, len(self.results) - 1)], VarType.LOD_TENSOR)
            if outs is None or outs[at] is None:
                name = unique_name.generate(prefix + ".tmp")
                while name in block.program._variables:
                    name = unique_name.generate(prefix + ".tmp")
                result = Variable(block, holder, name, shape, dtype, lod_level, stop_gradient=self.stops)
            else:
                result = adopted(outs[at], block)
                if not result._shape or result.type is VarType.LOD_TENSOR_ARRAY:
                    result._shape, result._dtype, result.lod_level = tuple(shape), dtype, lod_level
            results.append(result)
        block._add(Operator(self.name, values, results, self))
        for result in results:
            result.op = block.ops[-1]
        return results


def adopted(variable: Variable, block: Any) -> Any:
    """The program's variable of that name. One from dygraph becomes a persistable that remembers its source."""
    known = block.program._variables
    if variable.name not in known:
        outermost = block.program.global_block()
        if isinstance(variable, VarBase):
            kind = Parameter if isinstance(variable, ParamBase) else Variable
            made = kind(outermost, name=variable.name, shape=variable._shape, dtype=variable._dtype, persistable=True)
            vars(made).update(stop_gradient=variable.stop_gradient, _source=variable)
        else:
            variable._copied(outermost)
    return known[variable.name] if isinstance(variable, VarBase) else variable


def layer(compute: Any = None, **options: Any) -> Any:
    """With or without the options of `Definition`. Underscores around the function's name are not part of it."""
    if compute is None:
        return lambda compute: layer(compute, **options)
    definition = Definition(compute, **options)
    assert definition.name not in definitions, "saved programs know layers by name"
    definitions[definition.name] = definition

    def call(*args: Any, **kwargs: Any) -> Any:
        return definition.run(*args, **kwargs) if modes.eager else definition.call(args, kwargs)

    call.__name__ = call.__qualname__ = compute.__name__
    call.__doc__, call.__module__ = compute.__doc__, compute.__module__
    vars(call).update(__wrapped__=compute, compute=compute)
    return call
