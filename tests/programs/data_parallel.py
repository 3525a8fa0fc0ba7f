"""Trains a small network on a batch that is split over the workers and GPUs, and saves its weights as JSON.

Usage: data_parallel.py KVSTORE OUTPUT_PREFIX. However the batch is split, the weights must come out the same.
"""

import json
import sys

import mxnet as mx
from mxnet import autograd, gluon, nd

BATCH = 16

store = mx.kv.create(sys.argv[1])
contexts = [mx.gpu(i) for i in range(mx.context.num_gpus())]
mx.random.seed(0)
images = nd.random.uniform(shape=(BATCH, 1, 6, 6))
labels = nd.arange(BATCH) % 3

# Each worker starts elsewhere, so the weights of worker 0 must be sent to the others.
mx.random.seed(1 + store.rank)
net = gluon.nn.Sequential()
net.add(gluon.nn.Conv2D(2, 3, activation="tanh", in_channels=1), gluon.nn.MaxPool2D(), gluon.nn.Dense(3, in_units=8))
net.initialize(mx.init.Xavier(), ctx=contexts)
trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.5, "momentum": 0.9}, kvstore=sys.argv[1])

share = BATCH // store.num_workers
mine = slice(store.rank * share, (store.rank + 1) * share)
shards = [gluon.utils.split_and_load(array[mine], contexts) for array in (images, labels)]
start = net[2].weight.data(contexts[0]).copy()
for _ in range(6):
    with autograd.record():
        losses = [gluon.loss.SoftmaxCrossEntropyLoss()(net(x), y) for x, y in zip(*shards, strict=True)]
    autograd.backward(losses)
    trainer.step(BATCH)
assert (net[2].weight.data(contexts[0]) - start).abs().max().asscalar() > 0.01

parameters = net.collect_params().values()
replicas = [[x for each in parameters for x in each.data(ctx).asnumpy().ravel().tolist()] for ctx in contexts]
with open(f"{sys.argv[2]}{store.rank}.json", "w") as file:
    json.dump(replicas, file)
