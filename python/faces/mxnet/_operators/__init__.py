"""MXNet's operators, each a function on `mxnet.np` arrays with MXNet's parameters. `nd` and `npx` publish them."""

from . import (  # noqa: F401
    creation,
    elementwise,
    indexing,
    joining,
    linalg,
    ordering,
    reductions,
    sampling,
    shapes,
)
