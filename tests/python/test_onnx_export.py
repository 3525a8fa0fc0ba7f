"""Graphs that are exported to ONNX and imported again give their own results, also at other sizes."""

import io
import os
import tempfile
import unittest

import mxnet as mx
import numpy
from mxnet import gluon, nd, sym
from mxnet.gluon import nn, rnn

x, y = sym.var("x"), sym.var("y")
PICTURES, STEPS, ROWS = [(None, 4, None, None)], [(None, None, 4)], [(None, 4)]
lengths = sym.clip(sym.round(sym.abs(y) * 3), 1, 3)


def recurrent(mode, **options):
    layers = 4 if options.get("bidirectional") else 2
    state = sym.tile(sym.slice(x, (0, None, 0), (1, None, 3)), reps=(layers, 1, 1))
    cell = {"state_cell": state * 2} if mode == "lstm" else {}
    return sym.RNN(x, state=state, **cell, mode=mode, state_size=3, num_layers=2, state_outputs=True, **options)


def attention(kind, *projections):
    scores, mixed = (getattr(sym.contrib, f"interleaved_matmul_{kind}_{part}") for part in ("qk", "valatt"))
    return mixed(projections[-1], sym.softmax(scores(*projections, heads=2)), heads=2)


# The inputs' shapes, where None is open, and graphs on them.
CASES = {
    "arithmetic": (
        ROWS * 2,
        [
            (x + y) * 2 - 1 / (sym.square(y) + 1),
            x % 0.7,
            sym.maximum(x, y) > 0.1,
            sym.where(x < y, x, sym.abs(y) ** 0.5),
        ],
    ),
    "reductions": (STEPS, [sym.mean(x, axis=1), sym.sum(x), sym.max(x, axis=0, exclude=True), sym.argmax(x, axis=2)]),
    "products": (STEPS * 2, [sym.batch_dot(x, y, transpose_b=True), sym.dot(x, sym.transpose(y, (2, 0, 1)))]),
    "layout": (
        PICTURES,
        [
            sym.reshape(x, (-3, -2)),
            sym.reshape(x, (0, -4, 2, -1, -3)),
            sym.repeat(sym.reverse(x, 2), 2, axis=0),
            sym.stack(*sym.split(x, 2), axis=-1),
            sym.pad(sym.slice(x, (None, 1), (None, -1)), "reflect", (0, 0, 0, 0, 1, 2, 0, 1)),
            sym.broadcast_like(sym.mean(x, axis=(0, 2), keepdims=True), x) + sym.ones_like(x),
        ],
    ),
    "indexing": (
        ROWS,
        [
            sym.Embedding(x * 4, input_dim=5, output_dim=2),
            sym.pick(x, sym.argmin(x, axis=1)),
            sym.one_hot(sym.argsort(x), 3),
            sym.topk(x, k=2, ret_typ="both"),
        ],
    ),
    "dense": (
        STEPS,
        [
            sym.softmax(sym.LayerNorm(sym.FullyConnected(x, num_hidden=3, flatten=False)), axis=1),
            *(sym.LeakyReLU(sym.swapaxes(x, 1, 2), act_type=kind) for kind in ("prelu", "gelu", "elu")),
        ],
    ),
    "pictures": (
        PICTURES,
        [
            sym.BatchNorm(sym.Convolution(x, kernel=(3, 2), pad=(1, 0), stride=(2, 1), num_filter=2, num_group=2)),
            sym.Deconvolution(x, kernel=(3, 3), stride=(2, 2), pad=(1, 1), adj=(1, 0), num_filter=2),
            sym.Pooling(x, kernel=(3, 3), stride=(2, 2), pad=(1, 1), pool_type="avg", pooling_convention="full"),
            sym.UpSampling(sym.GroupNorm(x, num_groups=2), scale=2, sample_type="nearest"),
            sym.contrib.BilinearResize2D(x, scale_height=1.5, scale_width=0.5),
            sym.contrib.AdaptiveAvgPooling2D(x, output_size=(2, 3)),
        ],
    ),
    "recurrent": (STEPS, [recurrent("lstm", bidirectional=True), recurrent("gru")]),
    "attention": ([(None, None, 12)], [attention("selfatt", x), attention("encdec", sym.slice_axis(x, 2, 0, 6), x)]),
    "sequences": (
        [(3, None, 4), (None,)],
        [f(x, lengths, use_sequence_length=True) for f in (sym.SequenceMask, sym.SequenceReverse, sym.SequenceLast)],
    ),
}


def drawn(shapes, seed):
    random = numpy.random.RandomState(seed)
    return [nd.array(random.uniform(-1, 1, shape)) for shape in shapes]


def exported(patterns, graph, size=6):
    """A graph's file, from an example whose open sizes are `size`, and the graph's parameters."""
    shapes = {name: tuple(each or size for each in shape) for name, shape in zip("xy", patterns, strict=False)}
    arguments, _, states = graph.infer_shape(**shapes)
    names = graph.list_arguments() + graph.list_auxiliary_states()
    arrays = {name: abs(a) if "var" in name else a for name, a in zip(names, drawn(arguments + states, 0), strict=True)}
    parameters, file = {name: array for name, array in arrays.items() if name not in shapes}, io.BytesIO()
    order = ["xy".index(name) for name in graph.list_inputs() if name in shapes]
    given = {"dynamic": True, "dynamic_input_shapes": [patterns[at] for at in order]}
    mx.onnx.export_model(graph, parameters, [shapes["xy"[at]] for at in order], "float32", file, **given)
    return file.getvalue(), parameters


def results(graph, arrays):
    states = {name: arrays[name] for name in graph.list_auxiliary_states()}
    return graph.bind(mx.cpu(), {name: arrays[name] for name in graph.list_arguments()}, aux_states=states).forward()


class Export(unittest.TestCase):
    def assert_close(self, found, wanted):
        self.assertEqual([(each.shape, each.dtype) for each in found], [(each.shape, each.dtype) for each in wanted])
        for a, b in zip(found, wanted, strict=True):
            numpy.testing.assert_allclose(a.asnumpy(), b.asnumpy(), rtol=1e-4, atol=1e-5)

    def test_operators_at_another_size_than_the_example(self):
        for name, (patterns, outputs) in CASES.items():
            with self.subTest(name):
                graph = sym.Group(outputs)
                file, parameters = exported(patterns, graph)
                imported, arguments, states = mx.onnx.import_model(io.BytesIO(file))
                inputs = dict(zip("xy", drawn([[each or 8 for each in shape] for shape in patterns], 1), strict=False))
                self.assert_close(results(imported, arguments | states | inputs), results(graph, parameters | inputs))

    def test_a_block_by_its_files(self):
        net = nn.HybridSequential()
        net.add(nn.Embedding(7, 4), rnn.GRU(3, layout="NTC"), nn.Dropout(0.5), nn.Dense(2, "tanh"))
        net.initialize(mx.init.Uniform(1))
        net.hybridize()
        tokens = nd.array([[1, 6, 3], [0, 2, 2]], dtype="int32")
        wanted = net(tokens)
        with tempfile.TemporaryDirectory() as folder:
            prefix, path = os.path.join(folder, "net"), os.path.join(folder, "net.onnx")
            net.export(prefix)
            files = f"{prefix}-symbol.json", f"{prefix}-0000.params"
            self.assertEqual(mx.contrib.onnx.export_model(*files, [(2, 3)], [numpy.int32], path), path)
            self.assertEqual(mx.contrib.onnx.get_model_metadata(path)["input_tensor_data"], [("data", (2, 3), 6)])
            block = mx.contrib.onnx.import_to_gluon(path, mx.cpu())
        self.assertIsInstance(block, gluon.SymbolBlock)
        self.assertEqual(set(block.collect_params()), set(net.collect_params()))
        self.assert_close([block(tokens)], [wanted])

    def test_a_head_needs_no_label_and_open_sizes_are_declared(self):
        graph, file = sym.SoftmaxOutput(sym.FullyConnected(x, num_hidden=3, name="fc"), name="softmax"), io.BytesIO()
        arrays = {"arg:fc_weight": nd.ones((3, 4)), "arg:fc_bias": nd.ones(3)}
        mx.onnx.export_model(graph, arrays, [(2, 4)], onnx_file_path=file, dynamic=True, dynamic_input_shapes=ROWS)
        wanted = {"input_tensor_data": [("x", (0, 4), 1)], "output_tensor_data": [("softmax", (0, 3))]}
        self.assertEqual(mx.onnx.get_model_metadata(io.BytesIO(file.getvalue())), wanted)

    def test_what_cannot_be_exported_is_named(self):
        listed = set(mx.onnx.get_operator_support())
        self.assertEqual(
            listed & {"Convolution", "_npx_relu", "erfinv", "elemwise_hypot"}, {"Convolution", "_npx_relu"}
        )
        for graph, error, message in [
            (sym.gammaln(sym.erfinv(x)), NotImplementedError, "cannot be exported to ONNX: erfinv, gammaln"),
            (sym.Dropout(x, mode="always", name="d"), NotImplementedError, "Dropout 'd'.*mode='always'"),
            (x + y, ValueError, r"each of the inputs \['x', 'y'\] needs a shape"),
        ]:
            with self.assertRaisesRegex(error, message):
                mx.onnx.export_model(graph, {}, [(2, 4)], onnx_file_path=io.BytesIO())


if __name__ == "__main__":
    unittest.main()
