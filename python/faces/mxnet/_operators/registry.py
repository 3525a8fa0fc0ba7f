"""The table of MXNet's operators. A dotted name, such as `linalg.gemm`, lies in a submodule of `nd`."""

from __future__ import annotations

import _gradbook
from _arrays.engine import ND, NP, Any

CLASSIC: dict[str, Any] = {}
EXTENSION: dict[str, Any] = {}


def operator(*names: str, npx: str | None = None) -> Any:
    """Publish a function under these names in `nd`, and under `npx` there. It need not handle `out` or `name`."""

    def register(function: Any) -> Any:
        CLASSIC.update(dict.fromkeys(names, function))
        if npx is not None:
            EXTENSION[npx] = function
        return function

    return register


def published(table: dict[str, Any], submodule: str = "") -> dict[str, Any]:
    """The operators of one module, as users call them."""
    dialect = ND if table is CLASSIC else NP
    found = ((name.rpartition("."), function) for name, function in table.items())
    return {name: _gradbook.Adapter(function, dialect) for (module, _, name), function in found if module == submodule}
