"""The names of pyplot and of NumPy in one module, as older notebooks import them."""

from typing import Any

import numpy

from . import pyplot


def __getattr__(name: str) -> Any:
    return getattr(numpy if name not in vars(pyplot) and hasattr(numpy, name) else pyplot, name)
