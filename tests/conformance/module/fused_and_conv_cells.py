"""The fused and convolutional cells of `mx.rnn`, and their weights gate by gate."""

import mxnet as mx
import numpy as np
from mxnet import nd, sym


def wave(*shape, phase=0.0):
    i = np.arange(int(np.prod(shape)), dtype="float64")
    return nd.array(np.sin(0.37 * i * i + 1.3 * i + 0.5 + phase).reshape(shape), dtype="float32")


class Wave(mx.init.Initializer):
    def _init_weight(self, name, arr):
        arr[:] = 0.5 * wave(*arr.shape, phase=arr.size)


def show(label, a):
    print(label, a.shape, np.dtype(a.dtype).name, a.asnumpy().tolist())


def outputs_of(cell, shape, arrays=None, layout="TNC"):
    graph = cell.unroll(shape[layout.index("T")], sym.var("data"), layout=layout, merge_outputs=True)[0]
    module = mx.mod.Module(graph, label_names=None)
    module.bind([mx.io.DataDesc("data", shape, layout=layout)], for_training=False)
    module.init_params(Wave(), arrays, {} if arrays else None)
    module.forward(mx.io.DataBatch([wave(*shape)]))
    return module.get_outputs()[0], module.get_params()[0]


for mode, layers, both in [("lstm", 2, True), ("gru", 2, False), ("rnn_tanh", 1, False)]:
    fused = mx.rnn.FusedRNNCell(2, layers, mode, both, forget_bias=0.5)
    outputs, arrays = outputs_of(fused, (3, 1, 4))
    show(mode, outputs)
    pieces = fused.unpack_weights(arrays)
    print([(name, pieces[name].shape) for name in sorted(pieces)])
    cells = fused.unfuse()
    show("unfused", outputs_of(cells, (3, 1, 4), cells.pack_weights(pieces))[0])
for kind in (mx.rnn.ConvRNNCell, mx.rnn.ConvLSTMCell, mx.rnn.ConvGRUCell):
    outputs, arrays = outputs_of(kind((1, 2, 3, 3), 1, i2h_stride=(2, 2)), (1, 2, 2, 3, 3), layout="NTC")
    show(" ".join(sorted(arrays)), outputs)
