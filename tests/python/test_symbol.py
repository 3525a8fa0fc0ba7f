"""What symbols and modules do beyond MXNet: exact resumption, and clear errors for damaged files."""

import json
import os
import tempfile
import unittest

import mxnet as mx
from mxnet import nd, sym


def network():
    return sym.SoftmaxOutput(sym.FullyConnected(sym.var("data"), num_hidden=2, name="fc"), name="softmax")


class Files(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.prefix = os.path.join(folder.name, "net")

    def write(self, suffix, data):
        with open(self.prefix + suffix, "wb") as file:
            file.write(data)
        return self.prefix + suffix

    def fit(self, module, begin, end):
        batches = mx.io.NDArrayIter(nd.arange(8).reshape(4, 2).sin(), nd.array([0, 1, 1, 0]), batch_size=2)
        options = {"lr_scheduler": mx.lr_scheduler.FactorScheduler(2, 0.5, base_lr=0.1)}
        module.fit(batches, None, "acc", None, None, "local", "adam", options, begin_epoch=begin, num_epoch=end,
                   initializer=mx.init.Constant(0.1))  # fmt: skip
        return module.get_params()[0]["fc_weight"].asnumpy().tolist()

    def test_resumed_training_equals_training_that_never_stopped(self):
        for contexts in (mx.cpu(), [mx.cpu(0), mx.cpu(1)]):
            first = mx.mod.Module(network(), context=contexts)
            self.fit(first, 0, 1)
            first.save_checkpoint(self.prefix, 1, save_optimizer_states=True)
            with self.assertWarnsRegex(UserWarning, "already initialized"):
                resumed = self.fit(mx.mod.Module.load(self.prefix, 1, True, context=contexts), 1, 3)
            self.assertEqual(resumed, self.fit(mx.mod.Module(network(), context=contexts), 0, 3))

    def test_a_damaged_graph_is_named_with_the_cause(self):
        text = network().tojson()
        graph = json.loads(text)
        cases = {
            "not a symbol's JSON": text[:100],
            "lacks 'heads'": json.dumps({"nodes": []}),
            "node 9": json.dumps(graph | {"heads": [[9, 0, 0]]}),
            "operator Unheard is not supported": text.replace("FullyConnected", "Unheard"),
            "no option 'hidden'": text.replace("num_hidden", "hidden"),
            "needs 3 inputs": text.replace(", [2, 0, 0]]", "]"),
        }
        for cause, damaged in cases.items():
            with self.subTest(cause), self.assertRaisesRegex(mx.MXNetError, f"net.json.*{cause}"):
                sym.load(self.write(".json", damaged.encode()))

    def test_a_graph_saved_by_an_editor_loads(self):
        path = self.write(".json", b"\xef\xbb\xbf" + network().tojson().replace("\n", "\r\n").encode())
        self.assertEqual(sym.load(path).tojson(), network().tojson())

    def test_open_sizes_of_a_classic_graph_stay_open_in_numpy_mode(self):
        text = (sym.var("a") + sym.zeros((0, 2)) + sym.var("b", shape=(3, 0))).tojson()
        with mx.np_shape():
            self.assertEqual(sym.load_json(text).infer_shape(a=(3, 2))[0], [(3, 2), (3, 2)])

    def test_damaged_optimizer_states_are_named(self):
        module = mx.mod.Module(network())
        self.fit(module, 0, 1)
        with self.assertRaisesRegex(mx.MXNetError, "net.states.*not complete"):
            module.load_optimizer_states(self.write(".states", b"\x80\x04}"))


class Parameters(unittest.TestCase):
    def test_values_that_do_not_fit_change_nothing(self):
        module = mx.mod.Module(network())
        module.bind([("data", (1, 3))], for_training=False)
        module.init_params(mx.init.One())
        with self.assertRaisesRegex(mx.MXNetError, r"fc_weight.*\(2, 3\)"):
            module.set_params({"fc_bias": nd.ones(2), "fc_weight": nd.zeros((2, 4))}, {})
        with self.assertRaisesRegex(mx.MXNetError, "FullyConnected 'fc'"):
            module.forward(mx.io.DataBatch([nd.ones((1, 4))]))
        self.assertEqual([value.sum().asscalar() for value in module.get_params()[0].values()], [6, 0])

    def test_a_cached_operator_is_differentiable(self):
        product, a, b = nd.CachedOp(sym.var("a") * sym.var("b")), nd.array([2, 3]), nd.array([5, 7])
        a.attach_grad()
        with mx.autograd.record():
            result = product(a, b)
        result.backward()
        self.assertEqual((result.tolist(), a.grad.tolist()), ([10, 21], [5, 7]))
        self.assertRaisesRegex(ValueError, "a, b", product, a)

    def test_a_while_loop_adds_up_the_gradients_of_its_steps(self):
        x, factor = mx.sym.var("x"), mx.sym.var("factor")
        steps, _ = mx.sym.contrib.while_loop(lambda x: x < 8, lambda x: (x * factor, [x * factor]), [x], 4)
        executor = mx.sym.load_json(steps.tojson()).simple_bind(mx.cpu(), x=(1,), factor=(1,))
        for start, outputs, gradient in [(1, [2, 4, 8, 0], 1 + 4 + 12), (9, [0, 0, 0, 0], 0)]:
            (result,) = executor.forward(True, x=mx.nd.array([start]), factor=mx.nd.array([2]))
            executor.backward()
            self.assertEqual(result.asnumpy().ravel().tolist(), outputs)
            self.assertEqual(executor.grad_dict["factor"].asscalar(), gradient)

    def test_the_full_poisson_loss_is_the_same_as_a_graph(self):
        loss, rate, target = mx.gluon.loss.PoissonNLLLoss(compute_full=True), mx.nd.ones(3), mx.nd.array([0, 1, 4])
        (result,) = loss(mx.sym.var("rate"), mx.sym.var("target")).eval(rate=rate, target=target)
        self.assertAlmostEqual(result.asscalar(), loss(rate, target).asscalar(), 4)

    def test_inferring_shapes_runs_no_kernel(self):
        import gradbook

        nd.waitall()
        before = gradbook.stats()["kernels_run"]
        self.assertEqual(network().infer_shape(data=(1000, 1000))[0][1], (2, 1000))
        nd.waitall()
        self.assertEqual(gradbook.stats()["kernels_run"], before)


if __name__ == "__main__":
    unittest.main()
