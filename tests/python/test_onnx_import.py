"""Imported models train, split, save and fail as MXNet's own graphs do."""

import copy
import io
import os
import tempfile
import unittest

import gradbook
import mxnet as mx
import numpy
from _gradbook import OnnxWriter
from gradbook import safetensors
from mxnet import autograd, gluon, nd, sym
from mxnet.gluon import nn, rnn


def written(inputs, stored, lines, outputs, opset=13):
    """A file of nodes like `Add a b > c`, each named after its output, or paired with its attributes."""
    writer = OnnxWriter(opset)
    for port in inputs:
        writer.input(*port)
    for name, array in stored.items():
        writer.initializer(name, array)
    for line, attributes in ((each, {}) if isinstance(each, str) else each for each in lines):
        operator, *reads, _, result = line.split()
        writer.node(operator, result, reads, [result], attributes)
    for name in outputs:
        writer.output(name, "float32", None)
    return io.BytesIO(writer.finish())


def classifier():
    """Embeds any number of tokens, and averages them by a count that it takes from their shape."""
    random = numpy.random.RandomState(0)
    shapes = {"table": (6, 4), "gamma": (4,), "beta": (4,), "mean": (4,), "variance": (4,), "weight": (2, 4)}
    stored = {name: random.uniform(0.5, 1, shape).astype("float32") for name, shape in shapes.items()}
    lines = [
        "Gather table tokens > vectors",
        "Shape tokens > sizes",
        "Gather sizes one > count",
        ("Cast count > divisor", {"to": 1}),
        ("ReduceSum vectors one > total", {"keepdims": 0}),
        "Div total divisor > average",
        "BatchNormalization average gamma beta mean variance > features",
        ("Gemm features weight > scores", {"transB": 1}),
    ]
    return written(
        [("tokens", "int64", ["batch", "time"])], stored | {"one": numpy.array([1])}, lines, ["scores"]
    ), stored


def expected(stored, tokens):
    average = stored["table"][tokens.asnumpy().astype(int)].mean(1)
    features = (average - stored["mean"]) / numpy.sqrt(stored["variance"] + 1e-5) * stored["gamma"] + stored["beta"]
    return features @ stored["weight"].T


TOKENS, LABELS = nd.array([[0, 1, 2], [3, 4, 5], [2, 1, 1], [5, 5, 3]]), nd.array([0, 1, 0, 1])


class Import(unittest.TestCase):
    def assert_close(self, found, wanted):
        numpy.testing.assert_allclose(found.asnumpy(), wanted, rtol=1e-4, atol=1e-5)

    def test_any_sizes_run_without_a_read(self):
        file, stored = classifier()
        block = mx.onnx.import_to_gluon(file, mx.cpu())
        for tokens in (TOKENS, TOKENS[:1, :2].astype("int32")):
            before = gradbook.stats()
            scores = block(tokens)
            self.assertEqual(gradbook.stats()["flushes"], before["flushes"])
            self.assert_close(scores, expected(stored, tokens))
        self.assert_close(copy.deepcopy(block)(TOKENS), expected(stored, TOKENS))

    def test_a_block_trains_and_its_files_load_again(self):
        file, stored = classifier()
        block, loss = mx.onnx.import_to_gluon(file, mx.cpu()), gluon.loss.SoftmaxCrossEntropyLoss()
        trainer = gluon.Trainer(block.collect_params(), "adam", {"learning_rate": 0.1})
        for step in range(15):
            with autograd.record():
                losses = loss(block(TOKENS), LABELS)
            losses.backward()
            trainer.step(4)
            if step == 0:
                moved = 0.9 * stored["mean"] + 0.1 * stored["table"][TOKENS.asnumpy().astype(int)].mean((0, 1))
                self.assert_close(block.params["mean"].data(), moved)
        self.assertLess(losses.mean().asscalar(), 0.05)
        with tempfile.TemporaryDirectory() as folder:
            files = [os.path.join(folder, name) for name in ("net-symbol.json", "net-0000.params", "net.onnx")]
            block.export(os.path.join(folder, "net"))
            mx.onnx.export_model(*files[:2], [(4, 3)], "int64", files[2], dynamic=True)
            for again in (gluon.SymbolBlock.imports(files[0], "tokens", files[1]), mx.onnx.import_to_gluon(files[2])):
                self.assert_close(again(TOKENS[1:]), block(TOKENS[1:]).asnumpy())

    def test_a_module_trains_a_new_head_on_an_inner_output(self):
        file, stored = classifier()
        graph, arguments, states = mx.contrib.onnx.import_model(file)
        self.assertEqual(
            (sorted(arguments), sorted(states)), (["beta", "gamma", "table", "weight"], ["mean", "variance"])
        )
        self.assertEqual(graph.infer_shape(tokens=(5, 7))[1], [(5, 2)])
        features = graph.get_internals()["features_output"]
        self.assertNotIn("weight", features.list_arguments())
        module = mx.mod.Module(
            sym.SoftmaxOutput(sym.FullyConnected(features, num_hidden=2), name="softmax"), ["tokens"]
        )
        batches = mx.io.NDArrayIter({"tokens": TOKENS}, LABELS, 4)
        del arguments["weight"]
        options = {"optimizer_params": {"learning_rate": 0.5}, "allow_missing": True}
        module.fit(batches, arg_params=arguments, aux_params=states, num_epoch=30, **options)
        self.assertEqual(module.score(batches, "acc"), [("accuracy", 1.0)])
        self.assertFalse(numpy.allclose(module.get_params()[0]["table"].asnumpy(), stored["table"]))

    def test_a_scalar_input(self):
        file = written([("x", "float32", [3]), ("at", "int64", [])], {}, ["Gather x at > y"], ["y"])
        self.assertEqual(mx.onnx.import_to_gluon(file)(nd.array([5, 6, 7]), nd.array([2])).tolist(), [7])

    def test_export_keeps_the_names_and_order_of_inputs_and_outputs(self):
        file, again = written([("a", "float32", [3]), ("b", "float32", [1])], {}, ["Sub b a > y"], ["y"]), io.BytesIO()
        mx.onnx.export_model(mx.onnx.import_model(file)[0], {}, [(3,), (1,)], onnx_file_path=again)
        wanted = {"input_tensor_data": [("a", (3,), 1), ("b", (1,), 1)], "output_tensor_data": [("y", (3,))]}
        self.assertEqual(mx.onnx.get_model_metadata(io.BytesIO(again.getvalue())), wanted)

    def test_errors_name_the_file_and_the_cause(self):
        unknown = written([("x", "float32", None)], {}, ["RegexFullMatch x > y"], ["y"]).getvalue()
        # The raw bytes of the weight give way to as many that say in which file it lies.
        inside = written([("x", "float32", None)], {"w": nd.zeros(6)}, ["Mul x w > y"], ["y"]).getvalue()
        outside = inside.replace(b"\x4a\x18" + bytes(24), b"\x6a\x16\x0a\x08location\x12\x0aweight.bin\x70\x01")
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "model.onnx")
            for contents, error, cause in [
                (classifier()[0].getvalue()[:200], ValueError, "it is cut short"),
                (b"<!DOCTYPE html>", ValueError, "it is damaged, or is not an ONNX model"),
                (unknown, NotImplementedError, "it has ONNX operators that are not supported: RegexFullMatch"),
                (outside, ValueError, "its data file 'weight.bin' is missing"),
            ]:
                with open(path, "wb") as file:
                    file.write(contents)
                with self.assertRaisesRegex(error, f"model.onnx: {cause}"):
                    mx.onnx.import_model(path)
            with open(os.path.join(folder, "weight.bin"), "wb") as file:
                file.write(numpy.arange(6, dtype="float32").tobytes())
            self.assertEqual(mx.onnx.import_model(path)[1]["w"].tolist(), [0, 1, 2, 3, 4, 5])


class PyTorchWeights(unittest.TestCase):
    def test_names_are_translated(self):
        net, file = nn.Sequential(), io.BytesIO()
        net.add(nn.Dense(2), nn.BatchNorm(), rnn.RNN(1))
        shapes = {"fc.weight": (2, 3), "fc.bias": (2,), "1.num_batches_tracked": ()}
        shapes |= {f"1.{name}": (2,) for name in ("weight", "bias", "running_mean", "running_var")}
        shapes |= {"2.weight_ih_l0": (1, 2), "2.weight_hh_l0": (1, 1), "2.bias_ih_l0": (1,), "2.bias_hh_l0": (1,)}
        safetensors.save(
            file, {name: numpy.full(shape, at, "float16") for at, (name, shape) in enumerate(shapes.items())}
        )
        with self.assertRaisesRegex(AssertionError, "lacks '0.weight', '0.bias'"):
            safetensors.load_into(net, io.BytesIO(file.getvalue()))
        safetensors.load_into(net, io.BytesIO(file.getvalue()), {"^fc": "0"})
        loaded = [net[0].bias, net[1].gamma, net[1].beta, net[2].l0_h2h_weight, net[2].l0_i2h_bias]
        self.assertEqual([each.data().max().asscalar() for each in loaded], [1, 3, 4, 8, 9])
        self.assertEqual(net[0].weight.data().dtype, numpy.float32)


if __name__ == "__main__":
    unittest.main()
