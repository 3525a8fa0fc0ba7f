"""The shapes of a layer's results in a static program, found by recording it on arrays that are never computed.

Unknown sizes are tried with two numbers, and a size of the result that changes with them is unknown too.
"""

from __future__ import annotations

from _arrays.engine import Any

from ._values import constant, modes
from ._variable import Variable, variables_in

# The first have many divisors and outsize any window. The others fit memory, or suit an index.
TRIALS = ((60, 120), (12, 24), (2, 3), (5040, 10080))


def stand_in(kind: str, value: Any, size: int) -> Any:
    if type(value) is list and kind != "Kept":
        return [stand_in(kind.removesuffix("s"), item, size) for item in value]
    if not isinstance(value, Variable):
        return value
    if kind in ("", "Count"):
        return size
    array = constant([size if each < 0 else each for each in value._shape or (1,)], 0, value._dtype)
    return (array, [list(range(len(array) + 1))] * max(value.lod_level, 1)) if kind == "Ragged" else array


def tried(definition: Any, values: list[Any], size: int) -> list[tuple[Any, str, int]]:
    checks, modes.checks = modes.checks, []
    try:
        made = definition.compute(*[stand_in(*pair, size) for pair in zip(definition.kinds, values, strict=True)])
    finally:
        modes.checks = checks
    inherited = next((variable.lod_level for variable in variables_in(values) if variable.lod_level), 0)
    found = []
    for kind, result in definition.each_result(made):
        array, levels = (result[0], len(result[1] or ())) if kind == "Ragged" else (result, 0)
        unknown = {*definition.unknown, 0} if kind == "Ragged" else definition.unknown
        shape = [-1 if {axis, axis - array.ndim} & {*unknown} else each for axis, each in enumerate(array.shape)]
        found.append((shape, array._dtype_name, inherited if kind == "Rowwise" else levels))
    return found


def probed(definition: Any, values: list[Any]) -> list[tuple[Any, str, int]]:
    sizes = {size for variable in variables_in(values) for size in variable._shape}
    has_numbers = any(
        kind in ("", "Count") and variables_in(value) for kind, value in zip(definition.kinds, values, strict=True)
    )
    if -1 not in sizes and not has_numbers:
        return tried(definition, values, 1)
    failure = None
    # An unknown size may have to equal a known one.
    for first, second in (*TRIALS, *((size, size) for size in sorted(sizes | {1}, reverse=True) if size > 0)):
        try:
            results = zip(tried(definition, values, first), tried(definition, values, second), strict=True)
        except (ValueError, IndexError, MemoryError) as error:
            failure = failure or error
            continue
        return [
            ([-1 if a != b or a == first == second else a for a, b in zip(shape, other, strict=False)], dtype, levels)
            for (shape, dtype, levels), (other, _, _) in results
        ]
    shapes = ", ".join(str(variable._shape) for variable in variables_in(values))
    raise ValueError(f"{definition.name} cannot take the shapes {shapes}. With {TRIALS[0][0]} for -1: {failure}")
