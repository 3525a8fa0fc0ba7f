"""Loops and branches as nodes of a graph: their shapes, values and gradients, and a block that exports them."""

import os
import tempfile
import mxnet as mx
import numpy as np
from mxnet import nd, sym


def wave(*shape, phase=0.0):
    i = np.arange(int(np.prod(shape)), dtype="float64")
    return nd.array(np.sin(0.37 * i * i + 1.3 * i + 0.5 + phase).reshape(shape), dtype="float32")


class Wave(mx.init.Initializer):
    def _init_weight(self, name, arr):
        arr[:] = 0.5 * wave(*arr.shape, phase=arr.size)


def show(label, a):
    print(label, a.shape, np.dtype(a.dtype).name, a.asnumpy().tolist())


def run(label, graph, **shapes):
    graph = sym.load_json(graph.tojson())
    arguments, outputs, _ = graph.infer_shape(**shapes)
    named = dict(zip(graph.list_arguments(), arguments))
    print(label, sorted(named.items()), outputs)
    arrays = {name: wave(*shape, phase=len(name)) for name, shape in named.items()}
    grads = {name: nd.zeros(shape) for name, shape in named.items()}
    executor = graph.bind(mx.cpu(), arrays, grads)
    results = executor.forward(is_train=True)
    executor.backward([nd.ones(shape) for shape in outputs])
    for result in results:
        show("output", result)
    for name in sorted(grads):
        show(name, grads[name])


data, state, scale = sym.var("data"), sym.var("first"), sym.var("scale")


def step(x, states):
    new = sym.tanh(sym.FullyConnected(x, num_hidden=2, name="fc") + states[0] * sym.exp(scale))
    return new * 2, [new]


outputs, states = sym.contrib.foreach(step, data + 1, [state])
run("foreach", sym.Group([outputs, *states]), data=(3, 2, 4), first=(2, 2), scale=(2, 2))


def row_total(row, total):
    parts, total = sym.contrib.foreach(lambda x, s: (x * s, s + x * scale), row, total)
    return parts, total


run("nested", sym.Group(sym.contrib.foreach(row_total, data, state)), data=(2, 3, 2), first=(2,), scale=(2,))
outputs, last = sym.contrib.while_loop(
    lambda count, x: count < 3, lambda count, x: (x * 2, [count + 1, x * scale]), [state * 0, data], 5
)
loop = mx.gluon.SymbolBlock(sym.load_json(sym.Group([outputs, *last]).tojson()), [state, data, scale])
inputs = [wave(1), wave(2), wave(2, phase=1)]
inputs[2].attach_grad()
doubled, count, product = loop(*inputs)
print("while_loop", doubled.shape)
for array in (doubled[:3], count, product):
    show("output", array)
for limit in (-9, 9):
    branch = sym.contrib.cond(sym.sum(data) > limit, lambda: data * scale, lambda: data - scale)
    with mx.autograd.record():
        chosen = mx.gluon.SymbolBlock(sym.load_json(branch.tojson()), [data, scale])(*inputs[1:])
    chosen.backward()
    show("cond", chosen)
    show("gradient", inputs[2].grad)


class Summing(mx.gluon.HybridBlock):
    def __init__(self):
        super().__init__()
        self.cell = mx.gluon.rnn.GRUCell(2, input_size=3)

    def hybrid_forward(self, F, steps, first):
        outputs, states = F.contrib.foreach(self.cell, steps, [first], name="steps")
        return F.sum(outputs, axis=0) + states[0]


net = Summing()
net.initialize(Wave())
net.hybridize()
show("block", net(wave(4, 1, 3), wave(1, 2)))
with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "net")
    net.export(path)
    loaded = mx.gluon.SymbolBlock.imports(path + "-symbol.json", ["data0", "data1"], path + "-0000.params")
show("imported", loaded(wave(6, 1, 3), wave(1, 2)))
