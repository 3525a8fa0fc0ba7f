"""Activation layers and Embedding, with gradients."""
import mxnet as mx
import numpy as np
from mxnet import autograd, nd
from mxnet.gluon import nn


def wave(*shape, phase=0.0):
    i = np.arange(int(np.prod(shape)), dtype="float64")
    return nd.array(np.sin(0.37 * i * i + 1.3 * i + 0.5 + phase).reshape(shape), dtype="float32")


class Wave(mx.init.Initializer):
    def _init_weight(self, name, arr):
        arr[:] = 0.5 * wave(*arr.shape, phase=arr.size)


def show(label, a):
    print(label, a.shape, np.dtype(a.dtype).name, a.asnumpy().tolist())


layers = [(name, nn.Activation(name)) for name in ["relu", "sigmoid", "tanh", "softrelu", "softsign"]]
layers += [("leaky", nn.LeakyReLU(0.2)), ("elu", nn.ELU(0.5)), ("selu", nn.SELU()), ("gelu", nn.GELU()),
           ("swish", nn.Swish(2.0)), ("lambda", nn.HybridLambda(lambda F, v: F.square(v))), ("prelu", nn.PReLU())]
for label, layer in layers:
    layer.initialize()
    x = nd.array([[-3, -0.5, 0.25, 2]])
    x.attach_grad()
    with autograd.record():
        y = layer(x)
    y.backward()
    show(label, y)
    if label != "selu":  # MXNet's gradient of SELU is wrong; test_gluon_layers.py checks ours.
        show(label + " grad", x.grad)
show("prelu slope grad", layer.alpha.grad())
table = nn.Embedding(5, 2)
table.initialize(Wave())
for dtype in ["float32", "int32"]:
    with autograd.record():
        rows = table(nd.array([[1, 4, 1], [0, 1, 4]], dtype=dtype))
        loss = (rows ** 2).sum()
    loss.backward()
    show("embedding " + dtype, rows)
    show("embedding grad " + dtype, table.weight.grad())
print("repr", repr(table))
