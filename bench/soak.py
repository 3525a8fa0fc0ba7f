"""Trains LeNet with a live plot, and prints its speed and memory ten times: `gradbook run bench/soak.py MINUTES`."""

from __future__ import annotations

import collections
import contextlib
import io
import sys
import time
from collections.abc import Iterator

import gradbook
from gradbook.datasets import fashion_sample
from matplotlib import pyplot
from mxnet import autograd, gluon, init, npx
from mxnet.gluon import nn

npx.set_np()


def losses() -> Iterator[float]:
    device, net = npx.gpu() if npx.num_gpus() else npx.cpu(), nn.Sequential()
    for channels in (6, 16):
        net.add(nn.Conv2D(channels, 5, activation="relu"), nn.MaxPool2D())
    net.add(nn.Dense(120, "relu"), nn.Dropout(0.3), nn.Dense(10))
    net.initialize(init.Xavier(), device)
    trainer, objective = gluon.Trainer(net.collect_params(), "adam"), gluon.loss.SoftmaxCrossEntropyLoss()
    pictures = fashion_sample()[0].transform_first(gluon.data.vision.transforms.ToTensor())
    while True:
        for x, y in gluon.data.DataLoader(pictures, 64, shuffle=True):
            with autograd.record():
                loss = objective(net(x.as_in_ctx(device)), y.as_in_ctx(device)).mean()
            loss.backward()
            trainer.step(1)
            yield float(loss)


def resident() -> str:
    """Only Linux has this file."""
    with contextlib.suppress(OSError), open("/proc/self/status", encoding="utf-8") as status:
        return next(f", {int(line.split()[1]) >> 10} MiB resident" for line in status if line.startswith("VmRSS"))
    return ""


def main() -> None:
    training, recent = losses(), collections.deque[float](maxlen=200)
    figure, axes = pyplot.subplots()
    for _ in range(10):
        start, steps = time.perf_counter(), 0
        while (seconds := time.perf_counter() - start) < float(sys.argv[1]) * 6:
            recent.extend(next(training) for _ in range(50))
            steps += 50
            axes.clear()
            axes.plot(list(recent))
            figure.savefig(io.BytesIO(), format="svg")
        held = sum(gradbook.stats()[key] for key in ("bytes_in_use", "bytes_pooled")) >> 20
        print(
            f"{seconds / steps * 1e3:.2f} ms a step, loss {recent[-1]:.4f}, {held} MiB of arrays{resident()}",
            flush=True,
        )


main()
