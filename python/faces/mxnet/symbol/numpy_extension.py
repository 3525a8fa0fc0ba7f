"""`sym.npx`: the operators of `mxnet.npx`, on symbols."""

from __future__ import annotations

from types import SimpleNamespace

from _gradbook_unsupported import missing_from
from mxnet._operators.registry import CLASSIC, EXTENSION
from mxnet.symbol._functions import builder
from mxnet.symbol._numpy_symbol import _Symbol

# Most are classic operators too, and files have them under those names.
_classic = {function: name for name, function in CLASSIC.items()}
_public = {name: builder(_classic.get(function, f"_npx_{name}"), _Symbol) for name, function in EXTENSION.items()}
globals().update({name: build for name, build in _public.items() if "." not in name})
image = SimpleNamespace(**{name[6:]: build for name, build in _public.items() if name.startswith("image.")})
__getattr__ = missing_from(__name__)
