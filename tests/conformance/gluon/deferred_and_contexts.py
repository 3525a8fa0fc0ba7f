"""Shapes inferred inside users' blocks, initializers by pattern, and training on two contexts."""
import mxnet as mx
import numpy as np
from mxnet import autograd, gluon, nd
from mxnet.gluon import nn, rnn


def wave(*shape, phase=0.0):
    i = np.arange(int(np.prod(shape)), dtype="float64")
    return nd.array(np.sin(0.37 * i * i + 1.3 * i + 0.5 + phase).reshape(shape), dtype="float32")


def show(label, a):
    print(label, a.shape, np.dtype(a.dtype).name, a.asnumpy().ravel().tolist())


class Wave(mx.init.Initializer):
    def _init_weight(self, name, arr):
        arr[:] = 0.5 * wave(*arr.shape, phase=arr.size)


class Own(gluon.HybridBlock):
    def __init__(self):
        super().__init__()
        self.kernel = self.params.get("kernel", shape=(2, 0, 1, 1), allow_deferred_init=True)
        self.weight = self.params.get("weight", shape=(3, 0), allow_deferred_init=True)
        self.gain = self.params.get("gain", shape=(0, 0), allow_deferred_init=True)
        self.inner = nn.Dense(4)

    def hybrid_forward(self, F, x, kernel, weight, gain):
        x = self.inner(F.Convolution(data=x, weight=kernel, kernel=(1, 1), num_filter=2, no_bias=True))
        return F.FullyConnected(F.relu(x), weight, num_hidden=3, no_bias=True) * gain + F.ones((2, 3))


own = Own()
own.initialize(Wave())
show("own", own(wave(2, 3, 2, 2)))
print([p.shape for p in own.collect_params().values()])
net = nn.HybridSequential()
net.add(nn.Conv1D(4, 2), nn.BatchNorm(), rnn.GRU(2, layout="NTC"), nn.Dense(1))
net.infer_shape(wave(1, 3, 6))
print([p.shape for p in net.collect_params().values()])

contexts = [mx.cpu(0), mx.cpu(1)]
for kvstore in ["device", None]:
    net = nn.Dense(2)
    net.initialize(Wave(), ctx=contexts)
    trainer = gluon.Trainer(net.collect_params(), "adam", {"learning_rate": 0.1}, kvstore=kvstore)
    for step in range(3):
        with autograd.record():
            losses = [(net(part) ** 2).sum() for part in gluon.utils.split_and_load(wave(5, 3), contexts, even_split=False)]
        autograd.backward(losses)
        trainer.step(5)
    for copy in net.weight.list_data():
        show("%s %s" % (kvstore, copy.context), copy)
net.collect_params().reset_ctx(mx.cpu(2))
show("averaged on %s" % net.weight.list_ctx(), net.weight.data())
net.weight.grad_req = "add"
for _ in range(2):
    with autograd.record():
        loss = net(wave(1, 3).as_in_context(mx.cpu(2)))
    loss.backward()
show("added", net.weight.grad())
net.collect_params().zero_grad()
net.cast("float64")
show("zeroed and cast", net.weight.grad())
print([part.shape for part in gluon.utils.split_data(wave(2, 7), 3, 1, False)])
bias, matrix = nd.ones(8), nd.zeros((3, 5))
mx.init.Mixed(["x.*", ".*"], [mx.init.Constant(2), mx.init.LSTMBias(3)])(mx.init.InitDesc("a_weight"), bias)
show("forget gate", bias)
mx.init.Orthogonal(2)(mx.init.InitDesc("a_weight"), matrix)
print("orthogonal", bool(abs(nd.dot(matrix, matrix.T).asnumpy() - 4 * np.eye(3)).max() < 1e-4))
show("reflected", nn.ReflectionPad2D(1)(wave(1, 1, 2, 3)))
cell = rnn.BidirectionalCell(rnn.LSTMCell(1, activation="relu", recurrent_activation="softsign"), rnn.RNNCell(1))
cell.initialize(Wave())
outputs, states = cell.unroll(3, wave(2, 3, 2), valid_length=nd.array([2, 3]), merge_outputs=True)
for part in [outputs] + states:
    show("uneven lengths", part)
for part in nd.RNN(wave(2, 1, 1), wave(72), wave(4, 1, 1), wave(4, 1, 1, phase=1), state_size=1, num_layers=2, bidirectional=True, mode="lstm", state_outputs=True):
    show("packed parameters", part)
