"""Seeded calls of MXNet's public functions with wrong types, shapes, axes and sizes: each gives a result or an error.

For a longer run, set GRADBOOK_TRIALS to the calls of each function, under a cap on memory.
"""

import contextlib
import inspect
import io
import os
import random
import unittest
import warnings

import mxnet as mx
from mxnet import autograd, gluon, nd
from mxnet._operators.registry import CLASSIC, EXTENSION

TRIALS = int(os.environ.get("GRADBOOK_TRIALS", 0))
# These touch files, the network or the process's settings.
LEFT_OUT = ("save", "load", "download", "seed", "set_", "reset_", "use_", "imread", "dlpack", "tofile", "sha1")

SHAPES = [(), (0,), (1,), (3,), (3,), (2, 3), (2, 3), (3, 3), (0, 3), (2, 3, 3), (2, 0, 3), (2, 3, 4, 4), (1,) * 5]
DTYPES = ["float32"] * 8 + ["float16", "float64", "int32", "int64", "uint8", "bool"]
WHOLE = [0, 1, 1, 2, 2, 3, 3, -1, -2, 7, -7, 2**40, 2**63 - 1, -(2**63), 10**30]
OTHERS = [None, True, 0.5, -1e30, float("nan"), float("inf"), "", "max", "int32", [], [[1], []], {}, object()]
WORDS = "max avg lstm gru relu prelu edge reflect constant clip wrap nearest bilinear affine both csr valid".split()


def an_array(draws, kind):
    shape, level = draws.choice(SHAPES), draws.choice([0, 1, 1, 2, -9, 100])
    array = (mx.np.ones(shape) * level).astype(draws.choice(DTYPES))
    return array if kind is mx.np else array.as_nd_ndarray()


def a_value(draws, kind, parameter):
    """Mostly of the parameter's type, so that calls get past the first checks."""
    hint = f"{parameter.annotation} {type(parameter.default).__name__} {parameter.name}"
    if "str" in hint and "stride" not in hint and parameter.default is parameter.empty:
        return draws.choice(WORDS)
    likely = {"axis": 1, "int": 1, "shape": 2, "tuple": 2, "size": 2, "kernel": 2, "axes": 2, "float": 3, "bool": 3}
    form = next(
        (form for word, form in likely.items() if word in hint), 0 if parameter.default is parameter.empty else 1
    )
    form = form if draws.random() < 0.8 else draws.randrange(4)
    if form == 2:
        return tuple(
            draws.choice(WHOLE[: draws.choice([8, 15])]) for _ in range(draws.choice([0, 1, 2, 2, 2, 3, 4, 40]))
        )
    return draws.choice(WHOLE) if form == 1 else draws.choice(OTHERS) if form else an_array(draws, kind)


def functions():
    """Each one's name, itself, its parameters, and the module whose arrays it takes."""
    owners = [nd, nd.contrib, nd.linalg, nd.random, nd.image, nd.sparse, nd.NDArray, mx.image, gluon.utils, gluon.nn]
    modern = [mx.np, mx.np.linalg, mx.np.random, mx.npx, mx.np.ndarray]
    for owner in [*owners, gluon.loss, gluon.rnn, gluon.data.vision.transforms, *modern]:
        for name in dir(owner):
            function = getattr(owner, name, None)
            if name.startswith("_") or not callable(function) or any(word in name for word in LEFT_OUT):
                continue
            key = f"{owner.__name__.rpartition('.')[2]}.{name}"
            described = (
                EXTENSION.get(name)
                if owner is mx.npx
                else None
                if owner in modern
                else CLASSIC.get(key) or CLASSIC.get(name)
            )
            try:
                parameters = inspect.signature(described or function).parameters.values()
            except (TypeError, ValueError):
                parameters = inspect.signature(lambda a, b=None: None).parameters.values()
            yield f"{owner.__name__}.{name}", function, list(parameters), mx.np if owner in modern else nd


def finish(result, draws, kind):
    """Compute the result, since recording it runs no kernel."""
    if isinstance(result, gluon.Block):
        result.initialize()
        result = result(*(an_array(draws, kind) for _ in range(1 + isinstance(result, gluon.loss.Loss))))
    for each in result[:3] if isinstance(result, (list, tuple)) else [result]:
        # The sizes between these are no error, only slow.
        if hasattr(each, "asnumpy") and not 1e6 < each.size < 1e11:
            each.asnumpy()
            with contextlib.suppress(mx.MXNetError):
                each.backward()


def call(function, parameters, kind, draws):
    args, options = [], {}
    for parameter in parameters:
        if parameter.kind == parameter.VAR_POSITIONAL:
            args += [an_array(draws, kind) for _ in range(draws.randrange(4))]
        elif parameter.default is parameter.empty and parameter.kind < parameter.KEYWORD_ONLY:
            args.append(a_value(draws, kind, parameter))
        elif parameter.kind != parameter.VAR_KEYWORD and (
            parameter.default is parameter.empty or draws.random() < 0.25
        ):
            options[parameter.name] = a_value(draws, kind, parameter)
    arrays = [each for each in args if hasattr(each, "attach_grad") and "float" in str(each.dtype)]
    for array in arrays:
        array.attach_grad()
    announce(args, options)
    with autograd.record():
        result = function(*args, **options)
    finish(result, draws, kind)
    for array in arrays:
        array.grad.asnumpy()


def announce(args, options):
    """A longer run may replace this, to learn which call ended it."""


class WrongArguments(unittest.TestCase):
    def test_the_engine_survives(self):
        outcomes, every = [], list(functions())
        with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()):
            for name, *described in every if TRIALS else [each for each in every if sum(each[0].encode()) % 3 == 0]:
                for trial in range(TRIALS or 1):
                    try:
                        call(*described, random.Random(f"{name} {trial}"))
                    except Exception:
                        outcomes.append("refused")
                    else:
                        outcomes.append("accepted")
        self.assertGreater(outcomes.count("refused"), 100)
        self.assertGreater(outcomes.count("accepted"), 50)
        self.assertEqual((nd.arange(3) * 2).asnumpy().tolist(), [0, 2, 4])


if __name__ == "__main__":
    unittest.main()
