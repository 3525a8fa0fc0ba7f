"""An operator written in Python, with settings, two outputs and a state."""
import mxnet as mx
import numpy as np
from mxnet import autograd, nd


def wave(*shape, phase=0.0):
    i = np.arange(int(np.prod(shape)), dtype="float64")
    return nd.array(np.sin(0.37 * i * i + 1.3 * i + 0.5 + phase).reshape(shape), dtype="float32")


def show(label, a):
    print(label, a.stype, a.shape, np.dtype(a.dtype).name, (a.asnumpy().astype("float64").round(5) + 0).ravel().tolist())



@mx.operator.register("scaled_pair")
class Description(mx.operator.CustomOpProp):
    def __init__(self, factor):
        super().__init__(need_top_grad=True)
        self.factor = factor

    def list_arguments(self):
        return ["left", "right"]

    def list_outputs(self):
        return ["product", "total"]

    def list_auxiliary_states(self):
        return ["calls"]

    def infer_shape(self, shapes):
        return shapes[:2], [shapes[0], [1]], [[1]]

    def create_operator(self, ctx, shapes, dtypes):
        return Pair(self.factor)


class Pair(mx.operator.CustomOp):
    def __init__(self, factor):
        self.factor = float(factor.strip())

    def forward(self, is_train, req, in_data, out_data, aux):
        aux[0][:] += 1 + is_train
        self.assign(out_data[0], req[0], in_data[0] * in_data[1] * self.factor)
        self.assign(out_data[1], req[1], nd.array([in_data[0].asnumpy().sum()]))

    def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
        self.assign(in_grad[0], req[0], out_grad[0] * in_data[1] * self.factor + out_grad[1])
        self.assign(in_grad[1], req[1], out_grad[0] * in_data[0] * self.factor)


a, b, calls = wave(3), wave(3, phase=1), nd.zeros(1)
a.attach_grad()
b.attach_grad()
with autograd.record():
    product, total = nd.Custom(a, b, calls, factor=2.5, op_type="scaled_pair")
    loss = product.square().sum() + total * 3
loss.backward()
for name, each in [("product", product), ("total", total), ("a", a.grad), ("b", b.grad), ("calls", calls)]:
    show(name, each)
show("not recorded", nd.Custom(a, a, calls, factor=1, op_type="scaled_pair")[0])
show("calls", calls)
