"""`write FOLDER` saves half-trained models and what they go on to do. `check FOLDER` resumes them and compares.

It runs on gradbook and on MXNet 1.9.1, so either can check what the other wrote.
"""

import os
import sys

import mxnet as mx
from mxnet import autograd, gluon, nd, sym
from mxnet.gluon import nn

OPTIMIZERS = "sgd nag signum lbsgd lars dcasgd adam adagrad adadelta rmsprop adamax nadam ftrl ftml lamb".split()
role, folder = sys.argv[1:]
os.chdir(folder)
x, y = nd.sin(nd.arange(96) * 0.7).reshape(4, 2, 3, 4), nd.array([0, 1, 1, 0])
results = {}


class Recurring(gluon.HybridBlock):
    def __init__(self):
        super().__init__()
        self.layer, self.cell = gluon.rnn.LSTM(3, bidirectional=True), gluon.rnn.GRUCell(4)

    def hybrid_forward(self, F, data):
        steps = F.reshape(data, (0, 0, -1))
        first = F.zeros_like(F.max(data, axis=(0, 2)))
        return F.contrib.foreach(self.cell, self.layer(steps), [first])[0]


def branch(F, data):
    return F.contrib.cond(F.sum(data) < 99, lambda: data * 2, lambda: data - 1)


def network():
    net = nn.HybridSequential()
    net.add(nn.Conv2D(3, 2, use_bias=False), nn.BatchNorm(), nn.Activation("tanh"), nn.Dense(2))
    return net


def train(net, trainer):
    for _ in range(2):
        with autograd.record():
            loss = gluon.loss.SoftmaxCELoss()(net(x), y)
        loss.backward()
        trainer.step(len(x))
    return net(x)


for name in OPTIMIZERS:
    net = network()
    if role == "write":
        net.initialize()
        settings = {"learning_rate": 0.01, "wd": 0.01, "lr_scheduler": mx.lr_scheduler.FactorScheduler(1, 0.8)}
        trainer = gluon.Trainer(
            net.collect_params(), name, settings | ({"momentum": 0.9} if name in OPTIMIZERS[:5] else {})
        )
        train(net, trainer)
        net.save_parameters(f"{name}.params")
        trainer.save_states(f"{name}.states")
    else:
        net.load_parameters(f"{name}.params")
        trainer = gluon.Trainer(net.collect_params(), name)
        trainer.load_states(f"{name}.states")
    results[name] = train(net, trainer)

for name, net in [("convolving", network()), ("recurring", Recurring()), ("branching", nn.HybridLambda(branch))]:
    if role == "write":
        net.initialize(mx.init.Uniform(0.5))
        net(x)
        net.hybridize()
        net(x)
        net.export(name)
    else:
        net = gluon.SymbolBlock.imports(f"{name}-symbol.json", "data", f"{name}-0000.params")
    results[name] = net(x)

batches, settings = mx.io.NDArrayIter(x, y, 2), {"optimizer_params": {"momentum": 0.9, "learning_rate": 0.1}}
if role == "write":
    module = mx.mod.Module(
        sym.SoftmaxOutput(sym.FullyConnected(sym.BatchNorm(sym.var("data")), num_hidden=2), name="softmax")
    )
    module.fit(batches, num_epoch=2, **settings)
    module.save_checkpoint("module", 2, save_optimizer_states=True)
else:
    module = mx.mod.Module.load("module", 2, load_optimizer_states=True)
module.fit(batches, begin_epoch=2, num_epoch=4, **settings)
results["module"] = module.predict(batches)
results |= {kind: (x > 0.5).reshape(8, -1).tostype(kind) for kind in ("csr", "row_sparse")}

if role == "write":
    nd.save("results", results)
else:
    gaps = {name: abs(saved.asnumpy() - results[name].asnumpy()).max() for name, saved in nd.load("results").items()}
    print(len(gaps), max(gaps.values()))
