"""The workloads as Gluon programs, which gradbook and MXNet both run."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import measures
from measures import Trainable

from mxnet import autograd, gluon, init, np, npx
from mxnet.gluon import nn

npx.set_np()
LOSS = gluon.loss.SoftmaxCrossEntropyLoss()


def classes(count: int, *shape: int) -> Any:
    return np.random.randint(count, size=shape).astype("float32")


def images(*shape: int) -> Callable[[int], tuple[Any, Any]]:
    return lambda batch: (np.random.normal(size=(batch, *shape)), classes(10, batch))


def chain(*layers: Any) -> Any:
    net = nn.Sequential()
    net.add(*layers)
    return net


def stepper(net: Any, optimizer: str = "sgd", rate: float = 0.1) -> Callable[[Any, Any], float]:
    net.initialize(init.Xavier())
    trainer = gluon.Trainer(net.collect_params(), optimizer, {"learning_rate": rate})

    def step(x: Any, y: Any) -> float:
        with autograd.record():
            loss = LOSS(net(x), y).mean()
        loss.backward()
        trainer.step(1)
        return float(loss)

    return step


def mlp(batch: int, hidden: int) -> Trainable:
    return images(784), stepper(chain(nn.Dense(hidden, "relu"), nn.Dense(10)))


def lenet(batch: int, c1: int, c2: int) -> Trainable:
    features = [nn.Conv2D(c1, 5, padding=2, activation="sigmoid"), nn.AvgPool2D()]
    features += [nn.Conv2D(c2, 5, activation="sigmoid"), nn.AvgPool2D()]
    return images(1, 28, 28), stepper(chain(*features, nn.Dense(120, "sigmoid"), nn.Dense(84, "sigmoid"), nn.Dense(10)))


def gru(batch: int, hidden: int, steps: int, vocab: int) -> Trainable:
    """Written from scratch, as a textbook does: a Python loop of single operators."""
    shapes = [(vocab, hidden), (hidden, hidden), (hidden,)] * 3 + [(hidden, vocab)]
    weights = [np.random.normal(scale=0.1, size=shape) for shape in shapes]
    for weight in weights:
        weight.attach_grad()
    xz, hz, bz, xr, hr, br, xc, hc, bc, readout = weights

    def step(inputs: Any, y: Any) -> float:
        with autograd.record():
            states = [np.zeros((batch, hidden))]
            for x in inputs:
                h = states[-1]
                keep = npx.sigmoid(np.dot(x, xz) + np.dot(h, hz) + bz)
                reset = npx.sigmoid(np.dot(x, xr) + np.dot(h, hr) + br)
                states.append(keep * h + (1 - keep) * np.tanh(np.dot(x, xc) + np.dot(reset * h, hc) + bc))
            loss = LOSS(np.dot(np.concatenate(states[1:]), readout), y).mean()
        loss.backward()
        for weight in weights:
            weight -= 0.5 * weight.grad
        return float(loss)

    return lambda steps: (npx.one_hot(classes(vocab, steps, batch), vocab), classes(vocab, steps * batch)), step


class EncoderLayer(nn.Block):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.scale = heads, (width // heads) ** -0.5
        self.norm = nn.LayerNorm()
        self.query, self.key, self.value, self.merge = (nn.Dense(width, flatten=False) for _ in range(4))
        wide, narrow = nn.Dense(4 * width, "relu", flatten=False), nn.Dense(width, flatten=False)
        self.feed_forward = chain(nn.LayerNorm(), wide, narrow)

    def forward(self, x: Any) -> Any:
        (batch, length, _), normal = x.shape, self.norm(x)

        def by_head(layer: Any) -> Any:
            parts = layer(normal).reshape(batch, length, self.heads, -1)
            return parts.transpose(0, 2, 1, 3).reshape(batch * self.heads, length, -1)

        scores = npx.batch_dot(by_head(self.query), by_head(self.key), transpose_b=True) * self.scale
        parts = npx.batch_dot(npx.softmax(scores), by_head(self.value)).reshape(batch, self.heads, length, -1)
        x = x + self.merge(parts.transpose(0, 2, 1, 3).reshape(x.shape))
        return x + self.feed_forward(x)


def transformer(batch: int, length: int, width: int, heads: int, layers: int, vocab: int) -> Trainable:
    body = [EncoderLayer(width, heads) for _ in range(layers)]
    step = stepper(chain(nn.Embedding(vocab, width), *body, nn.Dense(vocab, flatten=False)), "adam", 1e-3)
    return lambda length: (classes(vocab, batch, length), classes(vocab, batch, length)), step


class ResidualBlock(nn.Block):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first, self.second = (chain(nn.Conv2D(channels, 3, padding=1), nn.BatchNorm()) for _ in range(2))

    def forward(self, x: Any) -> Any:
        return npx.relu(self.second(npx.relu(self.first(x))) + x)


def resnet(batch: int, channels: int, side: int, blocks: int) -> Trainable:
    body = [ResidualBlock(channels) for _ in range(blocks)]
    net = chain(nn.Conv2D(channels, 3, padding=1), *body, nn.GlobalAvgPool2D(), nn.Dense(10))
    return images(3, side, side), stepper(net)


def matmul(n: int) -> Trainable:
    return lambda n: list(np.random.normal(size=(2, n, n))), lambda a, b: float(np.abs(np.dot(a, b)).max())


measures.main(globals())
