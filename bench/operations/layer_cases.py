"""Times layers, forward and backward, in Gluon or else in PyTorch: `PROGRAM BATCH WIDTH [TEXT...]`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

from stopwatch import report

n, c = map(int, sys.argv[1:3])
image, sequence, scores = (n, c, 28, 28), (35, n, 2 * c), (n * 35, 20 * c)

# The input's shape, and the layer in Gluon and in PyTorch.
CASES = {
    "convolution": {
        "3 x 3": (image, "nn.Conv2D(c, 3, padding=1)", "nn.Conv2d(c, c, 3, padding=1)"),
        "3 x 3, small images": ((n, 4 * c, 7, 7), "nn.Conv2D(4*c, 3, padding=1)", "nn.Conv2d(4*c, 4*c, 3, padding=1)"),
        "1 x 1": (image, "nn.Conv2D(2 * c, 1)", "nn.Conv2d(c, 2 * c, 1)"),
        "5 x 5": (image, "nn.Conv2D(c, 5, padding=2)", "nn.Conv2d(c, c, 5, padding=2)"),
        "strided": (image, "nn.Conv2D(2 * c, 3, 2, 1)", "nn.Conv2d(c, 2 * c, 3, 2, 1)"),
        "7 x 7 stem": ((n, 3, 96, 96), "nn.Conv2D(c, 7, 2, 3)", "nn.Conv2d(3, c, 7, 2, 3)"),
        "depthwise": (image, "nn.Conv2D(c, 3, 1, 1, groups=c)", "nn.Conv2d(c, c, 3, 1, 1, groups=c)"),
        "depthwise, strided": (image, "nn.Conv2D(c, 3, 2, 1, groups=c)", "nn.Conv2d(c, c, 3, 2, 1, groups=c)"),
        "grouped": (image, "nn.Conv2D(c, 3, 1, 1, groups=4)", "nn.Conv2d(c, c, 3, 1, 1, groups=4)"),
        "dilated": (image, "nn.Conv2D(c, 3, 1, 2, 2)", "nn.Conv2d(c, c, 3, 1, 2, 2)"),
        "transposed": ((n, c, 14, 14), "nn.Conv2DTranspose(c, 4, 2, 1)", "nn.ConvTranspose2d(c, c, 4, 2, 1)"),
        "1-D": ((n, c, 500), "nn.Conv1D(c, 5)", "nn.Conv1d(c, c, 5)"),
        "3-D": ((n, c // 2, 8, 14, 14), "nn.Conv3D(c // 2, 3)", "nn.Conv3d(c // 2, c // 2, 3)"),
    },
    "pooling": {
        "max 2 x 2": (image, "nn.MaxPool2D(2)", "nn.MaxPool2d(2)"),
        "max 3 x 3": (image, "nn.MaxPool2D(3, 2, 1)", "nn.MaxPool2d(3, 2, 1)"),
        "max 3 x 3, stride 1": (image, "nn.MaxPool2D(3, 1, 1)", "nn.MaxPool2d(3, 1, 1)"),
        "average 3 x 3": (image, "nn.AvgPool2D(3, 2, 1)", "nn.AvgPool2d(3, 2, 1)"),
        "global": (image, "nn.GlobalAvgPool2D()", "nn.AdaptiveAvgPool2d(1)"),
    },
    "norms": {
        "batch": (image, "nn.BatchNorm()", "nn.BatchNorm2d(c)"),
        "batch, small images": ((n, 4 * c, 7, 7), "nn.BatchNorm()", "nn.BatchNorm2d(4 * c)"),
        "layer": (sequence, "nn.LayerNorm()", "nn.LayerNorm(2 * c)"),
        "group": (image, "nn.GroupNorm(4)", "nn.GroupNorm(4, c)"),
        "softmax": (scores, "npx.softmax", "nn.Softmax(-1)"),
        "log softmax": (scores, "npx.log_softmax", "nn.LogSoftmax(-1)"),
    },
    "layers": {
        "dense": (sequence, "nn.Dense(8 * c, flatten=False)", "nn.Linear(2 * c, 8 * c)"),
        "dense, few rows": ((n, 40 * c), "nn.Dense(20 * c)", "nn.Linear(40 * c, 20 * c)"),
        "GELU": (scores, "nn.GELU()", "nn.GELU()"),
        "dropout": (scores, "nn.Dropout(0.3)", "nn.Dropout(0.3)"),
        "embedding": ((n, 200), "nn.Embedding(10000, 2 * c)", "nn.Embedding(10000, 2 * c)"),
        "RNN": (sequence, "rnn.RNN(4 * c, activation='tanh')", "nn.RNN(2 * c, 4 * c)"),
        "GRU": (sequence, "rnn.GRU(4 * c)", "nn.GRU(2 * c, 4 * c)"),
        "LSTM": (sequence, "rnn.LSTM(4 * c)", "nn.LSTM(2 * c, 4 * c)"),
        "LSTM, two ways": (sequence, "rnn.LSTM(c, 2, bidirectional=True)", "nn.LSTM(2 * c, c, 2, bidirectional=True)"),
    },
}


def in_gluon(shape: tuple[int, ...], source: str, _: str) -> Callable[[], Any]:
    from mxnet import autograd, np, npx
    from mxnet.gluon import nn, rnn

    npx.set_np()
    layer = eval(source, {"nn": nn, "rnn": rnn, "npx": npx, "c": c})
    if isinstance(layer, nn.Block):
        layer.initialize()
    x = np.random.randint(10000, size=shape) if "Embedding" in source else np.random.normal(size=shape)
    if "Embedding" not in source:
        x.attach_grad()
    head = np.random.normal(size=layer(x).shape)

    def both_ways() -> Any:
        with autograd.record():
            y = layer(x)
        y.backward(head)
        return y

    return both_ways


def in_torch(shape: tuple[int, ...], _: str, source: str) -> Callable[[], Any]:
    import torch

    layer = eval(source, {"nn": torch.nn, "c": c})
    x = torch.randint(10000, shape) if "Embedding" in source else torch.randn(shape, requires_grad=True)
    forward = (lambda: layer(x)[0]) if isinstance(layer, torch.nn.RNNBase) else (lambda: layer(x))
    head = torch.randn(forward().shape)

    def both_ways() -> None:
        layer.zero_grad()
        x.grad = None
        forward().backward(head)

    return both_ways


prepare = in_torch if find_spec("torch") else in_gluon
prepared = {name: prepare(*case) for cases in CASES.values() for name, case in cases.items()}
report({family: {name: f"prepared[{name!r}]()" for name in cases} for family, cases in CASES.items()}, globals())
