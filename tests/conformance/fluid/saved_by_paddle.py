"""An inference model with sequences and control flow, and a dygraph checkpoint, that Paddle 1.8.5 wrote."""
import os

import numpy as np
import paddle.fluid as fluid
from paddle.fluid import layers


def wave(*shape, rate=0.7):
    return np.sin(np.arange(1, np.prod(shape) + 1) ** 1.3 * rate).reshape(shape).astype("float32")


def show(label, value):
    value = value.numpy() if hasattr(value, "numpy") else np.array(value)
    print(label, list(value.shape), str(value.dtype), value.ravel().tolist())


FILES = os.path.join(os.path.dirname(os.path.abspath(__file__)), "..", "files", "fluid")
exe = fluid.Executor(fluid.CPUPlace())
program, feeds, fetches = fluid.io.load_inference_model(os.path.join(FILES, "inference"), exe, params_filename="weights")
print(feeds, [list(each.shape) for each in fetches])
for sentences in ([[1, 4, 2], [3]], [[0, 0]]):
    words = fluid.create_lod_tensor(sentences, [[len(each) for each in sentences]], fluid.CPUPlace())
    for value in exe.run(program, {"image": wave(len(sentences), 2, 6, 6), "words": words}, fetches):
        show("fetched", value)

with fluid.dygraph.guard(fluid.CPUPlace()):
    net = fluid.dygraph.Linear(2, 2)
    adam = fluid.optimizer.Adam(fluid.dygraph.ExponentialDecay(0.1, 1, 0.5), parameter_list=net.parameters())
    parameters, states = fluid.load_dygraph(os.path.join(FILES, "linear"))
    net.set_dict(parameters)
    adam.set_dict(states)
    cost = layers.mean(net(fluid.dygraph.to_variable(wave(3, 2))))
    cost.backward()
    adam.minimize(cost)
    show("resumed", net.weight)
