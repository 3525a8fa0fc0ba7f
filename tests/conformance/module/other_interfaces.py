"""The older and the later ways to train, FeedForward and Estimator; a summary of a graph; products of attention."""
import contextlib
import os
import tempfile
import mxnet as mx
import numpy as np
from mxnet import gluon, nd, sym
from mxnet.gluon.contrib import estimator


def wave(*shape, phase=0.0):
    i = np.arange(int(np.prod(shape)), dtype="float64")
    return nd.array(np.sin(0.37 * i * i + 1.3 * i + 0.5 + phase).reshape(shape), dtype="float32")


class Wave(mx.init.Initializer):
    def _init_weight(self, name, arr):
        arr[:] = 0.5 * wave(*arr.shape, phase=arr.size)


def show(label, a):
    print(label, a.shape, np.dtype(a.dtype).name, a.asnumpy().tolist())


x, y = wave(6, 3), nd.array([0, 1, 1, 0, 1, 0])
hidden = sym.Activation(sym.BatchNorm(sym.FullyConnected(sym.var("data"), num_hidden=3, name="fc"), name="bn"), "tanh", name="act")
net = sym.SoftmaxOutput(sym.FullyConnected(sym.elemwise_add(hidden, sym.relu(hidden, name="relu"), name="sum"), num_hidden=2, name="out"), name="softmax")
mx.viz.print_summary(net, {"data": (6, 3)}, 80)
batches = mx.io.NDArrayIter(x, y, 3)
model = mx.model.FeedForward.create(net, batches, num_epoch=3, initializer=Wave(), learning_rate=0.5, momentum=0.5)
show("weight", model.arg_params["out_weight"])
with tempfile.TemporaryDirectory() as folder:
    model.save(os.path.join(folder, "old"))
    print(mx.model.FeedForward.load(os.path.join(folder, "old"), 3).predict(x.asnumpy()).tolist(), model.score(batches))

    loader = gluon.data.DataLoader(gluon.data.ArrayDataset(x, y), 2)
    for epochs in (2, 4):
        dense = gluon.nn.Dense(2)
        dense.initialize(Wave())
        trainer = gluon.Trainer(dense.collect_params(), "adam", {"learning_rate": 0.1})
        trainee = estimator.Estimator(dense, gluon.loss.SoftmaxCELoss(), trainer=trainer, context=mx.cpu())
        trainee.logger.disabled = True
        saver = estimator.CheckpointHandler(
            os.path.join(folder, "new"), monitor=trainee.val_metrics[1], save_best=True, mode="min", max_checkpoints=1, resume_from_checkpoint=True
        )
        trainee.fit(loader, loader, epochs, [saver])
        print([each.get() for each in trainee.train_metrics + trainee.val_metrics], sorted(name[:12] for name in os.listdir(saver.model_dir) if name.endswith("states")))
    trainee.fit(loader, epochs=9, event_handlers=[estimator.EarlyStoppingHandler(trainee.train_metrics[1], 9, 2, "min")])
    trainee.fit(loader, batches=4)
    show("weight", dense.weight.data())

chain = mx.mod.SequentialModule().add(mx.mod.Module(sym.FullyConnected(sym.var("data"), num_hidden=1, name="line"), label_names=None))
chain.add(mx.mod.PythonLossModule(grad_func=lambda scores, labels: scores - labels.reshape(-1, 1)), take_labels=True, auto_wiring=True)
batches.reset()
chain.fit(batches, eval_metric="mse", num_epoch=2, initializer=Wave(), optimizer_params={"learning_rate": 0.3})
show("line", chain.get_params()[0]["line_weight"])

packed, memory = wave(2, 1, 12), wave(3, 1, 8)
scores = nd.contrib.interleaved_matmul_selfatt_qk(packed, heads=2)
show("self", nd.contrib.interleaved_matmul_selfatt_valatt(packed, scores, heads=2))
scores = nd.contrib.interleaved_matmul_encdec_qk(wave(2, 1, 4), memory, heads=2)
show("across", nd.contrib.interleaved_matmul_encdec_valatt(memory, scores, heads=2))

square, point = sym.square(sym.var("x")), np.array([1.0, 2.0])
mx.test_utils.check_numeric_gradient(square, [point], rtol=0.01)
for check, given in [(mx.test_utils.check_symbolic_forward, ()), (mx.test_utils.check_symbolic_backward, ([point / 2],))]:
    check(square, [point], *given, [point * point])
    try:
        with contextlib.redirect_stdout(None):
            check(square, [point], *given, [point])
    except AssertionError:
        print("a wrong value is noticed")

settings = [{"ctx": mx.cpu(), "x": (2,)}] * 2
mx.test_utils.check_consistency([square, sym.square(-sym.var("x"), name=square.name)], settings)
try:
    with contextlib.redirect_stdout(None), contextlib.redirect_stderr(None):
        mx.test_utils.check_consistency([square, sym.exp(sym.var("x"), name=square.name)], settings, arg_params={"x": point})
except AssertionError:
    print("a difference is noticed")
