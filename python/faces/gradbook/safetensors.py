"""Named arrays in the safetensors format."""

from __future__ import annotations

import _gradbook
from _arrays.engine import Any, coerce
from _arrays.saving import parse_file, write_file


def load(file: Any) -> dict[str, Any]:
    """The `numpy` arrays in a path or an open file. bfloat16 becomes float32."""
    return parse_file(file, _gradbook.parse_safetensors)


def save(file: Any, arrays: dict[str, Any]) -> None:
    write_file(file, _gradbook.write_safetensors(list(arrays), [coerce(each) for each in arrays.values()]))


# PyTorch's names for parameters that Gluon calls otherwise, as patterns. The gates of its cells are in Gluon's order.
_GLUON_NAMES = [
    (r"weight$", "gamma"),
    (r"weight$", "alpha"),
    (r"bias$", "beta"),
    (r"(weight|bias)_([ih])h_l(\d+)$", r"_unfused.\3.\g<2>2h_\1"),
    (r"(weight|bias)_([ih])h_l(\d+)$", r"_unfused.\3.l_cell.\g<2>2h_\1"),
    (r"(weight|bias)_([ih])h_l(\d+)_reverse$", r"_unfused.\3.r_cell.\g<2>2h_\1"),
    (r"(weight|bias)_([ih])h$", r"\g<2>2h_\1"),
]


def load_into(
    block: Any,
    file: Any,
    rename: dict[str, str] | None = None,
    ctx: Any = None,
    allow_missing: bool = False,
    ignore_extra: bool = False,
) -> None:
    """Give a Gluon block the arrays of a PyTorch module, by their paths of attributes. They take the block's dtypes.

    Each regular expression in `rename` is replaced in the file's names, in order.
    """
    import re

    from mxnet.gluon._parameter_files import restore

    parameters, arrays = block._collect_params_with_prefix(), {}
    for stored, array in load(file).items():
        name = stored
        for pattern, replacement in (rename or {}).items():
            name = re.sub(pattern, replacement, name)
        known = (re.sub(pattern, replacement, name) for pattern, replacement in _GLUON_NAMES)
        name = name if name in parameters else next((each for each in known if each in parameters), name)
        if name in arrays:
            raise ValueError(f"{stored!r} and another array are both renamed to {name!r}")
        if not name.endswith("num_batches_tracked"):
            arrays[name] = array
    source = getattr(file, "name", "the file") if hasattr(file, "read") else file
    restore(parameters, arrays, source, ctx, allow_missing, ignore_extra, True, "current")
