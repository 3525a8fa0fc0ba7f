"""Automatic names, attributes, open sizes, gradient requests, custom operators and monitors."""
import copy
import pickle
import mxnet as mx
import numpy as np
from mxnet import nd, sym


def wave(*shape, phase=0.0):
    i = np.arange(int(np.prod(shape)), dtype="float64")
    return nd.array(np.sin(0.37 * i * i + 1.3 * i + 0.5 + phase).reshape(shape), dtype="float32")


def show(label, a):
    print(label, a.shape, np.dtype(a.dtype).name, a.asnumpy().tolist())


a, b = sym.var("a"), sym.var("b")
cases = [a - b, 1 - a, 2 / a, 2 ** a, a % 0.3, -a, a > b, a <= 0.5, sym.maximum(a, 0), sym.hypot(a, b), a.reshape((-1,)),
         a.sum(axis=1), sym.sum(a), sym.split_v2(a, (1,), 1), sym.concat(a, b, dim=0), sym.add_n(a, b), sym.flip(a, 1),
         sym.linalg.gemm2(a, b, transpose_b=True), sym.topk(a, ret_typ="both"), a.astype("int32"),
         sym.slice(a, (None, 1), (1, None)), a + sym.ones((0, 3)), sym.broadcast_add(a, sym.arange(3)), sym.gamma(a + 2),
         sym.random_pdf_normal(a, b.sum(axis=1), b.abs().sum(axis=1))]
for case in cases:
    inputs = {name: wave(2, 3, phase=ord(name)) for name in case.list_arguments()}
    for name, value in zip(case.list_outputs(), sym.load_json(case.tojson()).eval(**inputs)):
        show(name, value)

with mx.AttrScope(__mood__="calm"), mx.name.Prefix("net_"):
    layer = sym.FullyConnected(a, num_hidden=2, lr_mult=3)
print("attributes", layer.attr("lr_mult"), layer.attr("__mood__"), layer.attr_dict()["net_fullyconnected0_bias"]["__lr_mult__"])
print("children", layer.get_children().list_outputs())
print("copies", pickle.loads(pickle.dumps(layer)).list_arguments(), copy.deepcopy(layer).list_outputs())
print("partial", layer.infer_shape_partial(a=(0, 4)))
print("one side unknown", (layer + sym.FullyConnected(b, num_hidden=2)).infer_shape_partial(a=(5, 4))[1])
print("backward inference", (sym.relu(b) + layer).infer_shape(a=(5, 4))[0])
recurrent = sym.RNN(a, state_size=2, num_layers=2, mode="lstm", bidirectional=True, state_outputs=True, name="r")
print("RNN", recurrent.list_arguments(), recurrent.list_outputs(), recurrent.infer_shape(a=(5, 3, 4)))
print("types", [np.dtype(t).name for t in sym.BatchNorm(sym.cast(a, "float16")).infer_type(a="float64")[0]])

run = sym.Group([sym.make_loss(a * a), sym.BlockGrad(b * a)]).simple_bind(mx.cpu(), {"a": "add", "b": "write"}, a=(2,))
run.grad_dict["b"][:] = 9
held = run.outputs[0]
for _ in range(2):
    run.forward(is_train=True, a=nd.array([1, 2]), b=nd.array([3, 4]))
    run.backward()
show("added", run.grad_dict["a"])
show("blocked", run.grad_dict["b"])
show("outputs stay the same arrays", held)


class Scale(mx.operator.CustomOp):
    def __init__(self, shift):
        self.shift = shift

    def forward(self, is_train, req, in_data, out_data, aux):
        self.assign(out_data[0], req[0], in_data[0] * in_data[1] + self.shift)

    def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
        self.assign(in_grad[0], req[0], out_grad[0] * in_data[1])
        self.assign(in_grad[1], req[1], (out_grad[0] * in_data[0]).sum(axis=0))


@mx.operator.register("scale")
class ScaleProp(mx.operator.CustomOpProp):
    def __init__(self, shift):
        super().__init__()
        self.shift = float(shift)

    def list_arguments(self):
        return ["data", "factor"]

    def infer_shape(self, shapes):
        return [shapes[0], shapes[0][1:]], [shapes[0]], []

    def create_operator(self, ctx, shapes, dtypes):
        return Scale(self.shift)


custom = sym.Custom(a, op_type="scale", shift=0.5, name="c")
run = custom.simple_bind(mx.cpu(), a=(2, 3))
show("custom", run.forward(is_train=True, a=wave(2, 3), c_factor=wave(3))[0])
run.backward(wave(2, 3, phase=1))
show("custom gradient", run.grad_dict["c_factor"])

monitor = mx.mon.Monitor(1, lambda x: x.abs().sum(), "fc_(output|weight)", sort=True)
run = sym.FullyConnected(a, num_hidden=2, name="fc").simple_bind(mx.cpu(), a=(1, 3))
monitor.install(run)
monitor.tic()
run.forward(is_train=True, a=wave(1, 3), fc_weight=wave(2, 3))
run.backward(nd.ones((1, 2)))
print("monitor", [(step, name, float(text)) for step, name, text in monitor.toc()])
