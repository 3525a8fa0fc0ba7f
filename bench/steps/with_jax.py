"""The workloads in JAX, with the whole step under one `jit`, its state donated, and loops as `scan`."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import jax
import measures
from jax import lax, nn
from jax import numpy as jnp
from measures import Trainable

import numpy

RANDOM = numpy.random.default_rng(1)


def gaussian(*shape: int) -> Any:
    return jnp.asarray(RANDOM.standard_normal(shape, "float32"))


def classes(count: int, *shape: int) -> Any:
    return jnp.asarray(RANDOM.integers(count, size=shape, dtype="int32"))


def affine(*shape: int) -> dict[str, Any]:
    return {"w": gaussian(*shape) / math.sqrt(math.prod(shape[:-1])), "b": jnp.zeros(shape[-1])}


def scaling(width: int) -> dict[str, Any]:
    return {"w": jnp.ones(width), "b": jnp.zeros(width)}


def dense(x: Any, layer: Any) -> Any:
    return x @ layer["w"] + layer["b"]


def convolve(x: Any, layer: Any, padding: str = "SAME") -> Any:
    axes = "NHWC", "HWIO", "NHWC"
    return lax.conv_general_dilated(x, layer["w"], (1, 1), padding, dimension_numbers=axes) + layer["b"]


def normalize(x: Any, layer: Any, axes: Any) -> Any:
    return nn.standardize(x, axes) * layer["w"] + layer["b"]


def images(*shape: int) -> Callable[[int], tuple[Any, Any]]:
    return lambda batch: (gaussian(batch, *shape), classes(10, batch))


def sgd(rate: float) -> Callable[[Any, Any], Any]:
    return lambda state, grads: {"weights": jax.tree.map(lambda w, g: w - rate * g, state["weights"], grads)}


def adam(state: Any, grads: Any) -> Any:
    count = state["count"] + 1
    means = jax.tree.map(lambda old, g: old + (g - old) * 0.1, state["means"], grads)
    squares = jax.tree.map(lambda old, g: old + (g * g - old) * 0.001, state["squares"], grads)
    rate = 1e-3 * jnp.sqrt(1 - 0.999**count) / (1 - 0.9**count)
    weights = jax.tree.map(lambda w, m, s: w - rate * m / (jnp.sqrt(s) + 1e-8), state["weights"], means, squares)
    return {"weights": weights, "means": means, "squares": squares, "count": count}


def stepper(model: Callable[[Any, Any], Any], update: Callable[[Any, Any], Any], **state: Any) -> Callable[..., float]:
    def objective(weights: Any, x: Any, y: Any) -> Any:
        return -jnp.mean(jnp.take_along_axis(nn.log_softmax(model(weights, x)), y[..., None], axis=-1))

    def advance(state: Any, x: Any, y: Any) -> Any:
        loss, grads = jax.value_and_grad(objective)(state["weights"], x, y)
        return update(state, grads), loss

    compiled = jax.jit(advance, donate_argnames="state")

    def step(x: Any, y: Any) -> float:
        nonlocal state
        state, loss = compiled(state, x, y)
        return float(loss)

    return step


def mlp(batch: int, hidden: int) -> Trainable:
    weights = affine(784, hidden), affine(hidden, 10)
    return images(784), stepper(lambda w, x: dense(nn.relu(dense(x, w[0])), w[1]), sgd(0.1), weights=weights)


def lenet(batch: int, c1: int, c2: int) -> Trainable:
    def pool(x: Any) -> Any:
        count, side, _, channels = x.shape
        return nn.sigmoid(x).reshape(count, side // 2, 2, side // 2, 2, channels).mean(axis=(2, 4))

    def model(w: Any, x: Any) -> Any:
        x = pool(convolve(pool(convolve(x, w[0])), w[1], "VALID")).reshape(len(x), -1)
        for layer in w[2:4]:
            x = nn.sigmoid(dense(x, layer))
        return dense(x, w[4])

    shapes = (5, 5, 1, c1), (5, 5, c1, c2), (5 * 5 * c2, 120), (120, 84), (84, 10)
    return images(28, 28, 1), stepper(model, sgd(0.1), weights=[affine(*shape) for shape in shapes])


def gru(batch: int, hidden: int, steps: int, vocab: int) -> Trainable:
    shapes = [(vocab, hidden), (hidden, hidden), (hidden,)] * 3 + [(hidden, vocab)]

    def model(weights: Any, inputs: Any) -> Any:
        xz, hz, bz, xr, hr, br, xc, hc, bc, readout = weights

        def advance(h: Any, x: Any) -> Any:
            keep, reset = nn.sigmoid(x @ xz + h @ hz + bz), nn.sigmoid(x @ xr + h @ hr + br)
            return (keep * h + (1 - keep) * jnp.tanh(x @ xc + (reset * h) @ hc + bc),) * 2

        _, states = lax.scan(advance, jnp.zeros((batch, hidden)), inputs)
        return states @ readout

    step = stepper(model, sgd(0.5), weights=[gaussian(*shape) / 10 for shape in shapes])
    return lambda steps: (nn.one_hot(classes(vocab, steps, batch), vocab), classes(vocab, steps, batch)), step


def transformer(batch: int, length: int, width: int, heads: int, layers: int, vocab: int) -> Trainable:
    def model(weights: Any, tokens: Any) -> Any:
        x = weights["table"][tokens]
        for w in weights["layers"]:
            normal = normalize(x, w["norms"][0], -1)
            parts = [dense(normal, layer).reshape(*tokens.shape, heads, -1) for layer in w["attention"]]
            x += dense(nn.dot_product_attention(*parts).reshape(x.shape), w["merge"])
            x += dense(nn.relu(dense(normalize(x, w["norms"][1], -1), w["wide"])), w["narrow"])
        return dense(x, weights["readout"])

    def layer() -> Any:
        attention = {"attention": [affine(width, width) for _ in range(3)], "merge": affine(width, width)}
        feed_forward = {"wide": affine(width, 4 * width), "narrow": affine(4 * width, width)}
        return {"norms": [scaling(width), scaling(width)], **attention, **feed_forward}

    weights = {"table": gaussian(vocab, width), "layers": [layer() for _ in range(layers)]}
    weights["readout"] = affine(width, vocab)
    means, squares = (jax.tree.map(jnp.zeros_like, weights) for _ in range(2))
    step = stepper(model, adam, weights=weights, means=means, squares=squares, count=jnp.float32(0))
    return lambda length: (classes(vocab, batch, length), classes(vocab, batch, length)), step


def resnet(batch: int, channels: int, side: int, blocks: int) -> Trainable:
    def half(x: Any, layers: Any) -> Any:
        return normalize(convolve(x, layers[0]), layers[1], (0, 1, 2))

    def model(weights: Any, x: Any) -> Any:
        stem, body, readout = weights
        x = convolve(x, stem)
        for first, second in body:
            x = nn.relu(half(nn.relu(half(x, first)), second) + x)
        return dense(x.mean(axis=(1, 2)), readout)

    body = [[(affine(3, 3, channels, channels), scaling(channels)) for _ in range(2)] for _ in range(blocks)]
    weights = affine(3, 3, 3, channels), body, affine(channels, 10)
    return images(side, side, 3), stepper(model, sgd(0.1), weights=weights)


def matmul(n: int) -> Trainable:
    greatest = jax.jit(lambda a, b: jnp.max(jnp.abs(a @ b)))
    return lambda n: (gaussian(n, n), gaussian(n, n)), lambda a, b: float(greatest(a, b))


measures.main(globals())
