"""A GRU over packed sequences in dygraph, and the layers that rearrange and index."""
import numpy as np
import paddle.fluid as fluid
from paddle.fluid import layers


def wave(*shape, rate=0.7):
    return np.sin(np.arange(1, np.prod(shape) + 1) ** 1.3 * rate).reshape(shape).astype("float32")


def show(label, value):
    value = value.numpy() if hasattr(value, "numpy") else np.array(value)
    print(label, list(value.shape), str(value.dtype), value.ravel().tolist())


def fix(layer):
    for at, parameter in enumerate(p for p in layer.parameters() if p.trainable):
        parameter.set_value(wave(*parameter.shape, rate=0.3 + at) * np.float32(0.5))
    return layer


with fluid.dygraph.guard(fluid.CPUPlace()):
    make = fluid.dygraph.to_variable
    lengths, order = layers.argsort(make(np.array([2, 3, 1])), descending=True)
    batch = layers.index_select(make(wave(3, 3, 6)), order)
    sizes = [int((lengths.numpy() > step).sum()) for step in range(3)]
    packed = layers.concat([batch[:size, step] for step, size in enumerate(sizes)])
    cell, state, outputs = fix(fluid.dygraph.GRUUnit(6)), layers.zeros([3, 2], "float32"), []
    for part in layers.split(packed, sizes, dim=0):
        state, _, _ = cell(part, state[:len(part)])
        outputs.append(layers.pad(state, [0, 3 - len(part), 0, 0]))
    padded = layers.index_select(layers.stack(outputs, axis=1), layers.argsort(order)[1])
    layers.reduce_sum(layers.square(padded)).backward()
    show("padded", padded)
    show("weight gradient", cell.weight.gradient())
    x, rows = make(wave(3, 4)), make(np.array([2, 0, 2]))
    show("scatter", layers.scatter(x, rows[:2], x[:2] * 2))
    show("scatter sums", layers.scatter(x, rows, x, overwrite=False))
    show("scatter_nd_add", layers.scatter_nd_add(x, make(np.array([[0, 1], [2, 3], [0, 1]])), x[:, 0]))
    show("index_sample", layers.index_sample(x, make(np.array([[0, 3], [1, 1], [2, 0]]))))
    show("cumsum", layers.cumsum(x, 1, exclusive=True, reverse=True))
    show("roll", layers.roll(x, [1, -1], [0, 1]))
    show("flip", layers.flip(x, [1]))
    show("unstack", layers.unstack(x, 1)[2])
    show("expand_as", layers.expand_as(x[:1], x))
    show("crop", layers.crop_tensor(x, [2, 2], [1, 1]))
    show("multiplex", layers.multiplex([x, x * 3], make(np.array([[1], [0], [1]], "int32"))))
    show("kron", layers.kron(x[:1, :2], x[:2, :2]))
    show("cross", layers.cross(x, x * x))
    show("diag_embed", layers.diag_embed(x[:2, :2], 1, 0, 2))
    show("linspace", layers.linspace(0, 1, 4, "float32"))
    show("logsumexp", layers.logsumexp(x, 1))
    show("dot", layers.dot(x, x))
    show("dist", layers.dist(x, x * 2, 3))
    show("argmax", layers.argmax(x, 1))
    show("integer division", (rows - 1) * 7 / 2)
    show("gather_tree", layers.gather_tree(make(np.arange(12).reshape(3, 2, 2)), make(np.array([0, 0, 1, 1, 1, 0, 1, 0, 0, 0, 0, 1]).reshape(3, 2, 2))))
