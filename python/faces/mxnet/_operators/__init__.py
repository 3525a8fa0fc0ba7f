"""MXNet's operators, each a function on `mxnet.np` arrays with MXNet's parameters. `nd` and `npx` publish them."""

from . import (  # noqa: F401
    boxes,
    creation,
    custom,
    elementwise,
    indexing,
    joining,
    layers,
    layers_loss,
    layers_norm,
    layers_recurrent,
    layers_window,
    linalg,
    multibox,
    ordering,
    patches,
    reductions,
    sampling,
    shapes,
    storage,
    updates,
)
