"""The workloads in PyTorch, in the fastest forms that its users know. With `TORCH_COMPILE=1` they are compiled."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

import measures
import torch
from measures import Trainable
from torch import nn


def stepper(model: Callable[[Any], Any], optimizer: Any) -> Callable[[Any, Any], float]:
    def objective(x: Any, y: Any) -> Any:
        scores = model(x)
        return nn.functional.cross_entropy(scores.reshape(-1, scores.shape[-1]), y.reshape(-1))

    forward = torch.compile(objective) if os.environ.get("TORCH_COMPILE") else objective

    def step(x: Any, y: Any) -> float:
        loss = forward(x, y)
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        return loss.item()

    return step


def classifier(shape: tuple[int, ...], *layers: nn.Module) -> Trainable:
    layout = torch.channels_last if len(shape) == 3 else torch.contiguous_format
    net = nn.Sequential(*layers).to(memory_format=torch.channels_last)

    def draw(batch: int) -> tuple[Any, Any]:
        return torch.randn(batch, *shape).contiguous(memory_format=layout), torch.randint(10, (batch,))

    return draw, stepper(net, torch.optim.SGD(net.parameters(), 0.1, fused=True))


def mlp(batch: int, hidden: int) -> Trainable:
    return classifier((784,), nn.Linear(784, hidden), nn.ReLU(), nn.Linear(hidden, 10))


def lenet(batch: int, c1: int, c2: int) -> Trainable:
    layers: list[nn.Module] = []
    for convolution in (nn.Conv2d(1, c1, 5, padding=2), nn.Conv2d(c1, c2, 5)):
        layers += [convolution, nn.Sigmoid(), nn.AvgPool2d(2)]
    layers += [nn.Flatten(), nn.Linear(5 * 5 * c2, 120), nn.Sigmoid(), nn.Linear(120, 84), nn.Sigmoid()]
    return classifier((1, 28, 28), *layers, nn.Linear(84, 10))


def gru(batch: int, hidden: int, steps: int, vocab: int) -> Trainable:
    shapes = [(vocab, hidden), (hidden, hidden), (hidden,)] * 3 + [(hidden, vocab)]
    weights = [nn.Parameter(torch.randn(shape) / 10) for shape in shapes]
    xz, hz, bz, xr, hr, br, xc, hc, bc, readout = weights

    def model(inputs: Any) -> Any:
        states = [torch.zeros(batch, hidden)]
        for x in inputs:
            h = states[-1]
            keep, reset = (x @ xz + h @ hz + bz).sigmoid(), (x @ xr + h @ hr + br).sigmoid()
            states.append(keep * h + (1 - keep) * (x @ xc + (reset * h) @ hc + bc).tanh())
        return torch.cat(states[1:]) @ readout

    def draw(steps: int) -> tuple[Any, Any]:
        tokens, following = torch.randint(vocab, (2, steps, batch))
        return nn.functional.one_hot(tokens, vocab).float(), following

    return draw, stepper(model, torch.optim.SGD(weights, 0.5, fused=True))


def transformer(batch: int, length: int, width: int, heads: int, layers: int, vocab: int) -> Trainable:
    options: dict[str, Any] = {"dropout": 0.0, "batch_first": True, "norm_first": True}
    body = [nn.TransformerEncoderLayer(width, heads, 4 * width, **options) for _ in range(layers)]
    net = nn.Sequential(nn.Embedding(vocab, width), *body, nn.Linear(width, vocab))
    step = stepper(net, torch.optim.Adam(net.parameters(), 1e-3, fused=True))
    return lambda length: list(torch.randint(vocab, (2, batch, length))), step


class ResidualBlock(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first, self.second = (
            nn.Sequential(nn.Conv2d(channels, channels, 3, padding=1), nn.BatchNorm2d(channels)) for _ in range(2)
        )

    def forward(self, x: Any) -> Any:
        return (self.second(self.first(x).relu_()) + x).relu_()


def resnet(batch: int, channels: int, side: int, blocks: int) -> Trainable:
    body = [ResidualBlock(channels) for _ in range(blocks)]
    head = nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(channels, 10)
    return classifier((3, side, side), nn.Conv2d(3, channels, 3, padding=1), *body, *head)


def matmul(n: int) -> Trainable:
    return lambda n: list(torch.randn(2, n, n)), lambda a, b: (a @ b).abs_().max().item()


measures.main(globals())
