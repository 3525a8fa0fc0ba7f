"""The time of a training step of three Fluid programs. It runs unchanged on gradbook and on Paddle 1.8.

Each figure is the median of 9 rounds of 40 steps, with the feed and the fetch of the loss.
"""

import statistics
import time

import numpy as np
import paddle.fluid as fluid
from paddle.fluid import layers

BATCH, STEPS = 64, 20
random = np.random.RandomState(0)
LABELS = random.randint(0, 10, (BATCH, 1)).astype("int64")


def mlp():
    x = fluid.data("x", [None, 784])
    return layers.fc(layers.fc(x, 256, act="relu"), 128, act="relu"), (BATCH, 784)


def while_rnn():
    x = fluid.data("x", [STEPS, BATCH, 32])
    step, last = layers.zeros([1], "int64"), layers.fill_constant([1], "int64", STEPS)
    inputs = layers.create_array("float32")
    for at, part in enumerate(layers.unstack(x)):
        layers.array_write(part, layers.fill_constant([1], "int64", at), inputs)
    first = layers.zeros([BATCH, 64], "float32")
    first.stop_gradient = False
    states = layers.array_write(first, step)
    going = layers.less_than(step, last)
    with layers.While(going).block():
        state = layers.fc([layers.array_read(inputs, step), layers.array_read(states, step)], 64, act="tanh")
        layers.array_write(state, layers.increment(step), states)
        layers.less_than(step, last, cond=going)
    return layers.array_read(states, step), (STEPS, BATCH, 32)


def loss_of(logits, labels):
    return layers.mean(layers.softmax_with_cross_entropy(logits, labels))


def report(name, train):
    rounds = []
    for _ in range(10):
        start = time.perf_counter()
        for _ in range(40):
            loss = train()
        rounds.append((time.perf_counter() - start) / 40)
    print(f"{name:12} {statistics.median(rounds[1:]) * 1e3:7.3f} ms a step, loss {loss.item():.4f}")


def time_program(build):
    main, startup = fluid.Program(), fluid.Program()
    with fluid.program_guard(main, startup):
        features, shape = build()
        loss = loss_of(layers.fc(features, 10), fluid.data("y", [None, 1], "int64"))
        fluid.optimizer.Momentum(0.001, 0.9).minimize(loss)
    exe, feed = fluid.Executor(fluid.CPUPlace()), {"x": random.randn(*shape).astype("float32"), "y": LABELS}
    exe.run(startup)
    report(build.__name__, lambda: exe.run(main, feed, [loss], use_program_cache=True)[0])


def time_dygraph():
    linear, make = fluid.dygraph.Linear, fluid.dygraph.to_variable
    net = fluid.dygraph.Sequential(linear(784, 256, act="relu"), linear(256, 128, act="relu"), linear(128, 10))
    optimizer = fluid.optimizer.Momentum(0.001, 0.9, parameter_list=net.parameters())
    x = random.randn(BATCH, 784).astype("float32")

    def train():
        loss = loss_of(net(make(x)), make(LABELS))
        loss.backward()
        optimizer.minimize(loss)
        net.clear_gradients()
        return loss.numpy()

    report("dygraph_mlp", train)


time_program(mlp)
time_program(while_rnn)
with fluid.dygraph.guard(fluid.CPUPlace()):
    time_dygraph()
