"""Exported blocks give the outputs of the blocks themselves, and a SymbolBlock trains."""
import os
import tempfile
import mxnet as mx
import numpy as np
from mxnet import autograd, gluon, nd
from mxnet.gluon import nn, rnn


def wave(*shape, phase=0.0):
    i = np.arange(int(np.prod(shape)), dtype="float64")
    return nd.array(np.sin(0.37 * i * i + 1.3 * i + 0.5 + phase).reshape(shape), dtype="float32")


class Wave(mx.init.Initializer):
    def _init_weight(self, name, arr):
        arr.as_nd_ndarray()[:] = 0.5 * wave(*arr.shape, phase=arr.size)


def show(label, a):
    print(label, a.shape, np.dtype(a.dtype).name, a.asnumpy().tolist())


def chain(*blocks):
    net = nn.HybridSequential()
    net.add(*blocks)
    return net


class Unrolled(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.cell = rnn.BidirectionalCell(rnn.LSTMCell(1), rnn.GRUCell(1))

    def hybrid_forward(self, F, x, lengths):
        return self.cell.unroll(2, x, merge_outputs=True, valid_length=lengths)[0]


class Attention(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.project = nn.Dense(2, flatten=False)

    def hybrid_forward(self, F, x):
        q = self.project(x)
        y = F.np.matmul(F.npx.softmax(F.npx.batch_dot(q, q.transpose(0, 2, 1)) / 2), q)
        left, right = F.np.split(F.np.concatenate([y[:, -1], F.np.maximum(1 - y, 0).mean(axis=1)], axis=-1), 2, 1)
        return F.np.where(left > 0, left, right ** 2).reshape(-1, 4).T


def round_trip(label, net, *inputs):
    net.initialize(Wave())
    net.hybridize()
    net(*inputs)
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, label)
        net.export(path)
        names = ["data"] if len(inputs) == 1 else ["data0", "data1"]
        block = gluon.SymbolBlock.imports(path + "-symbol.json", names, path + "-0000.params")
    show(label, block(*inputs))
    return block


convnet = chain(nn.ReflectionPad2D(1), nn.Conv2D(2, 3), nn.BatchNorm(), nn.PReLU(), nn.MaxPool2D(), nn.Flatten(), nn.Dense(2))
block = round_trip("convnet", convnet, wave(2, 1, 4, 4))
print("layers", [name for name in convnet(mx.sym.var("data")).get_internals().list_outputs() if "_fwd" in name and "prelu" not in name])
with autograd.record():
    loss = (block(wave(2, 1, 4, 4)) ** 2).sum()
loss.backward()
show("gradient", block.params["conv0_weight"].grad())
show("statistics", block.params["batchnorm0_running_mean"].data())
round_trip("recurrent", chain(rnn.LSTM(2, 2, layout="NTC", bidirectional=True), rnn.GRU(1)), wave(2, 2, 3))
round_trip("unrolled", Unrolled(), wave(2, 2, 3), nd.array([2, 1]))
round_trip("loss", gluon.loss.SoftmaxCrossEntropyLoss(), wave(2, 3), nd.array([2, 0]))
round_trip("divergence", gluon.loss.KLDivLoss(from_logits=False), wave(2, 3), wave(2, 3, phase=1).softmax())
x = wave(2, 3, 2).as_np_ndarray()
mx.npx.set_np()
round_trip("attention", Attention(), x)
