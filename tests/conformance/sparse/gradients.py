"""Gradients of and through sparse arrays, and the updates that take them."""
import numpy as np
from mxnet import autograd, nd


def wave(*shape, phase=0.0):
    i = np.arange(int(np.prod(shape)), dtype="float64")
    return nd.array(np.sin(0.37 * i * i + 1.3 * i + 0.5 + phase).reshape(shape), dtype="float32")


def show(label, a):
    print(label, a.stype, a.shape, np.dtype(a.dtype).name, (a.asnumpy().astype("float64").round(5) + 0).ravel().tolist())


m = nd.array([[0, 2, 0, 0], [0, 0, 0, 0], [1, -1, 0, 3]])
for stype in ["csr", "row_sparse"]:
    x = m.tostype(stype)
    x.attach_grad()
    with autograd.record():
        y = nd.sin(x * 2)
    y.backward(wave(3, 4))
    show("of " + stype, x.grad)
w = wave(4, 2).tostype("row_sparse")
w.attach_grad()
with autograd.record():
    loss = nd.dot(m.tostype("csr"), w).square().sum()
loss.backward()
show("row_sparse weight", w.grad)
show("its rows", w.grad.indices)
v = wave(3, 2)
v.attach_grad()
with autograd.record():
    loss = nd.dot(m.tostype("csr"), v, transpose_a=True).tostype("default").square().sum()
loss.backward()
show("transposed", v.grad)
table = wave(5, 2)
table.attach_grad(stype="row_sparse")
for ids in [[[3, 1], [3, 4]], [[0]]]:
    with autograd.record():
        found = nd.Embedding(nd.array(ids), table, 5, 2, sparse_grad=True)
    found.backward(wave(*found.shape))
    show("embedding", table.grad.data)
    show("its rows", table.grad.indices)

grad = nd.sparse.row_sparse_array((wave(2, 2), [0, 2]), shape=(3, 2))
for name, count, options in [
    ("sgd_update", 0, {"wd": 0.1}), ("sgd_update", 0, {"wd": 0.1, "lazy_update": False}), ("sgd_mom_update", 1, {"momentum": 0.9}),
    ("adam_update", 2, {"clip_gradient": 0.5}), ("ftrl_update", 2, {}), ("adagrad_update", 1, {}),
]:
    weight = wave(3, 2, phase=1).tostype("row_sparse")
    states = [abs(wave(3, 2, phase=2 + k)).tostype("row_sparse") for k in range(count)]
    getattr(nd.sparse, name)(weight, grad, *states, lr=0.1, out=weight, **options)
    for each in [weight] + states:
        show(name, each)
