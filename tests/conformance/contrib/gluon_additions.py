"""The cells and layers of `gluon.contrib`, the less common optimizers, and losses as graphs."""

import mxnet as mx
import numpy as np
from mxnet import gluon, nd, sym


def wave(*shape, phase=0.0):
    i = np.arange(int(np.prod(shape)), dtype="float64")
    return nd.array(np.sin(0.37 * i * i + 1.3 * i + 0.5 + phase).reshape(shape), dtype="float32")


class Wave(mx.init.Initializer):
    def _init_weight(self, name, arr):
        arr[:] = 0.5 * wave(*arr.shape, phase=arr.size)


def show(label, a):
    print(label, a.shape, np.dtype(a.dtype).name, a.asnumpy().tolist())




contrib = gluon.contrib
cells = [
    (contrib.rnn.LSTMPCell(3, 2), (4,)),
    (contrib.rnn.Conv1DRNNCell((2, 5), 1, 3, 3, i2h_dilate=2, activation="relu"), (2, 5)),
    (contrib.rnn.Conv2DLSTMCell((2, 3, 3), 1, (2, 3), 3, i2h_pad=(0, 1)), (2, 3, 3)),
    (contrib.rnn.Conv3DGRUCell((1, 2, 2, 2), 2, 2, 1), (1, 2, 2, 2)),
    (contrib.rnn.VariationalDropoutCell(gluon.rnn.GRUCell(2), 0.5, 0.5, 0.5), (3,)),
]
for cell, shape in cells:
    cell.initialize(Wave())
    outputs, states = cell.unroll(2, wave(1, 2, *shape), merge_outputs=True)
    print(cell, sorted((name, each.shape) for name, each in cell.collect_params().items()))
    show("outputs", outputs)
    show("state", states[-1])

cell = gluon.rnn.LSTMCell(2)
cell.initialize(Wave())
outputs, states = contrib.rnn.rnn_cell.dynamic_unroll(
    cell, wave(3, 2, 2), cell.begin_state(2), valid_length=nd.array([1, 3])
)
show("dynamic", outputs)
show("state", states[1])

shuffles = contrib.nn.PixelShuffle1D(3), contrib.nn.PixelShuffle2D((2, 3)), contrib.nn.PixelShuffle3D((2, 1, 3))
for layer, shape in zip(shuffles, [(1, 6, 2), (1, 6, 1, 2), (1, 6, 2, 2, 1)]):
    show(layer, layer(nd.arange(np.prod(shape)).reshape(shape)))
for kind in (contrib.cnn.DeformableConvolution, contrib.cnn.ModulatedDeformableConvolution):
    layer, picture = kind(2, (2, 3), (2, 1), 1, groups=2, num_deformable_group=2, offset_weight_initializer=Wave()), wave(1, 4, 3, 2)
    layer.initialize(Wave())
    show(sorted(layer.collect_params()), layer(picture))
    print(layer(sym.var("data")).infer_shape(data=picture.shape)[1])
norm = contrib.nn.SyncBatchNorm(2, 1)
norm.initialize()
with mx.autograd.record():
    normalized = norm(wave(3, 2))
normalized.backward()
show("sync", normalized)
show("variance", norm.running_var.data())
print(list(contrib.data.IntervalSampler(7, 3)), list(contrib.data.IntervalSampler(7, 3, False)))

settings = [
    ("lbsgd", dict(momentum=0.5, wd=0.1, batch_scale=2, warmup_epochs=1, updates_per_epoch=5, warmup_strategy=way))
    for way in ("linear", "power2", "sqrt", "lars")
]
for name, options in settings + [("groupadagrad", dict(rescale_grad=2, clip_gradient=1))]:
    update, weight = mx.optimizer.get_updater(mx.optimizer.create(name, learning_rate=0.1, **options)), wave(2, 2)
    for step in range(6):
        update(0, wave(2, 2, phase=step), weight)
    show(name, weight)

a, b, c = wave(3, 2), wave(3, 2, phase=1), wave(3, 2, phase=2)
losses = [
    (gluon.loss.TripletLoss(), [a, b, c]),
    (gluon.loss.PoissonNLLLoss(from_logits=False), [a + 2, b + 2]),
    (gluon.loss.SigmoidBCELoss(from_sigmoid=True), [nd.sigmoid(a), b > 0]),
    (gluon.loss.CosineEmbeddingLoss(), [a, b, nd.array([1, -1, 1])]),
    (gluon.loss.CTCLoss(), [wave(2, 4, 3), nd.array([[0, 1], [1, -1]])]),
]
for loss, arrays in losses:
    named = {f"input{at}": array for at, array in enumerate(arrays)}
    show(type(loss).__name__, loss(*map(sym.var, named)).eval(**named)[0])
