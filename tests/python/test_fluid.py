"""What recordings from Paddle cannot show: values where it is wrong, refusals, damaged files, and the engine's work."""

import os
import pickle
import random
import sys
import tempfile
import unittest

import gradbook
import numpy as np
import paddle.fluid as fluid
from paddle.fluid import layers

FILES = os.path.join(os.path.dirname(os.path.abspath(__file__)), "..", "conformance", "files", "fluid")


def floats(*values):
    return np.array(values, "float32")


class Fresh(unittest.TestCase):
    def setUp(self):
        self.enterContext(fluid.program_guard(fluid.Program(), fluid.Program()))
        self.enterContext(fluid.scope_guard(fluid.Scope()))
        self.enterContext(fluid.unique_name.guard())
        self.exe = fluid.Executor(fluid.CPUPlace())

    def start(self):
        self.exe.run(fluid.default_startup_program())

    def stored(self, name):
        return np.array(fluid.global_scope().find_var(name).get_tensor()).tolist()


class Programs(Fresh):
    def test_the_face_stands_alone(self):
        self.assertNotIn("mxnet", sys.modules)

    def test_a_counted_loop_and_its_gradient_are_one_flush(self):
        x = fluid.data("x", [2])
        x.stop_gradient = False
        start = [layers.zeros([1], "int64"), layers.ones([2], "float32")]
        _, power = layers.while_loop(lambda i, y: i < 5, lambda i, y: [i + 1, y * x], start)
        fetches = [power, *fluid.gradients(power, x)]
        before = gradbook.stats()["flushes"]
        got = self.exe.run(feed={"x": floats(2, -1)}, fetch_list=fetches)
        self.assertEqual([each.tolist() for each in got], [[32, -1], [80, 5]])
        self.assertEqual(gradbook.stats()["flushes"] - before, 1)

    def test_loop_variables_can_trade_places(self):
        start = [layers.fill_constant([1], "int64", value) for value in (0, 1, 2)]
        _, a, b = layers.while_loop(lambda i, a, b: i < 3, lambda i, a, b: [i + 1, b, a], start)
        self.assertEqual([each.item() for each in self.exe.run(fetch_list=[a, b])], [2, 1])

    def test_a_bad_index_fails_the_run_and_leaves_the_scope(self):
        ids = fluid.data("ids", [None, 1], "int64")
        fluid.optimizer.SGD(1.0).minimize(layers.mean(layers.embedding(ids, [3, 2], param_attr="table")))
        self.start()
        before = self.stored("table")
        for bad in (np.array([[1], [3]]), np.full((5000, 1), -1)):
            with self.assertRaisesRegex(fluid.core.EnforceNotMet, "embedding: the index .* is outside 0..2"):
                self.exe.run(feed={"ids": bad})
        self.assertEqual(self.stored("table"), before)

    def test_missing_values_are_named(self):
        out = layers.fc(fluid.data("x", [None, 2]), 1)
        with self.assertRaisesRegex(ValueError, "'fc_0.w_0' has no value"):
            self.exe.run(feed={"x": floats([1, 2])}, fetch_list=[out])
        self.start()
        with self.assertRaisesRegex(ValueError, "'x' has no value"):
            self.exe.run(fetch_list=[out])

    def test_pruning_runs_the_updates_only_if_they_are_fetched(self):
        weight = layers.create_parameter([1], "float32", "w", default_initializer=fluid.initializer.Constant(1))
        loss = layers.mean(weight * weight)
        updates = fluid.optimizer.SGD(0.25).minimize(loss)
        self.start()
        self.exe.run(fetch_list=[loss], use_prune=True)
        self.assertEqual(self.stored("w"), [1])
        self.exe.run(fetch_list=[loss, updates], use_prune=True)
        self.assertEqual(self.stored("w"), [0.5])

    def test_initializers_and_dropout_have_their_distributions(self):
        init = fluid.initializer
        deviations = {init.Xavier(): 0.1, init.MSRA(False): 0.02**0.5, init.TruncatedNormal(): 0.88}
        weights = [layers.create_parameter([100, 100], "float32", default_initializer=each) for each in deviations]
        dropped = layers.dropout(layers.ones([100, 100], "float32"), 0.2, dropout_implementation="upscale_in_train")
        fluid.default_startup_program().random_seed = 3
        self.start()
        *first, dropped = self.exe.run(fetch_list=[*weights, dropped])
        np.testing.assert_allclose([each.std() for each in first], list(deviations.values()), rtol=0.05)
        np.testing.assert_allclose([dropped.mean(), dropped.max()], [1, 1.25], rtol=0.05)
        self.start()
        self.assertEqual(self.stored(weights[0].name), first[0].tolist())

    def test_a_persistable_result_passes_gradients_on(self):
        x = fluid.data("x", [1])
        x.stop_gradient = False
        middle = x * 3
        middle.persistable = True
        got = self.exe.run(feed={"x": floats(1)}, fetch_list=iter(fluid.gradients(middle * 2, [middle, x])))
        self.assertEqual([each.item() for each in got], [2, 6])

    def test_a_python_function_runs_without_outputs(self):
        seen = []
        layers.py_func(lambda tensor: seen.append(np.array(tensor).tolist()), layers.ones([2], "int32"), None)
        self.exe.run()
        self.assertEqual(seen, [[1, 1]])

    def test_what_is_absent_says_so(self):
        with self.assertRaisesRegex(AttributeError, "layers.yolov3_loss is not supported"):
            layers.yolov3_loss  # noqa: B018
        with self.assertRaisesRegex(NotImplementedError, "'nce' is not supported"):
            fluid.default_main_program().global_block().append_op("nce")


class Dygraph(unittest.TestCase):
    def setUp(self):
        self.enterContext(fluid.dygraph.guard(fluid.CPUPlace()))

    def leaf(self, *values):
        x = fluid.dygraph.to_variable(floats(*values))
        x.stop_gradient = False
        return x

    def test_repeated_rows_add_their_gradients(self):
        x = self.leaf(1, 2)
        layers.gather(x, layers.assign(np.array([1, 1]))).backward()
        self.assertEqual(x.gradient().tolist(), [0, 2])

    def test_an_ignored_label_has_no_gradient(self):
        x = self.leaf([0, 0], [0, 0])
        layers.softmax_with_cross_entropy(x, layers.assign(np.array([[0], [1]])), ignore_index=1).backward()
        self.assertEqual(x.gradient().tolist(), [[-0.5, 0.5], [0, 0]])

    def test_writes_change_no_earlier_result(self):
        x = self.leaf([1, 2], [3, 4])
        row, copy, doubled = x[0], x.detach(), x * 2
        doubled[1, :] = 0
        x.set_value(floats([0, 0], [0, 0]))
        self.assertEqual([each.numpy().tolist() for each in (row, copy)], [[1, 2], [[1, 2], [3, 4]]])
        doubled.backward()
        self.assertEqual(x.gradient().tolist(), [[2, 2], [0, 0]])

    def test_a_trace_takes_sizes_and_refuses_branches_on_values(self):
        x = self.leaf([[1, 2]])
        _, traced = fluid.dygraph.TracedLayer.trace(lambda x: layers.reshape(x, [x.shape[0], -1]), [x])
        self.assertEqual(traced([x])[0].tolist(), [[1, 2]])
        with self.assertRaisesRegex(NotImplementedError, "branches on values"):
            fluid.dygraph.TracedLayer.trace(lambda x: x if layers.mean(x) < 0 else -x, [x])

    def test_edit_distance_agrees_with_the_table(self):
        draw = random.Random(0)
        for _ in range(30):
            a, b = ([draw.randrange(3) for _ in range(draw.randint(1, 9))] for _ in range(2))
            row = list(range(len(b) + 1))
            for at, token in enumerate(a):
                above, row = row, [at + 1]
                for place, other in enumerate(b):
                    row.append(min(row[-1] + 1, above[place + 1] + 1, above[place] + (token != other)))
            pair = (fluid.dygraph.to_variable(fluid.create_lod_tensor([x], [[len(x)]], None)) for x in (a, b))
            self.assertEqual(float(layers.edit_distance(*pair, False)[0]), row[-1], (a, b))


class Files(Fresh):
    def setUp(self):
        super().setUp()
        self.folder = self.enterContext(tempfile.TemporaryDirectory())

    def write(self, name, data):
        with open(os.path.join(self.folder, name), "wb") as file:
            file.write(data)

    def read(self, *path):
        with open(os.path.join(*path), "rb") as file:
            return file.read()

    def test_a_cut_file_is_named_and_loads_nothing(self):
        layers.fc(fluid.data("x", [None, 2]), 1)
        self.start()
        fluid.io.save_params(self.exe, self.folder)
        self.start()
        whole, before = self.read(self.folder, "fc_0.w_0"), self.stored("fc_0.w_0")
        for size in range(len(whole)):
            self.write("fc_0.w_0", whole[:size])
            with self.assertRaisesRegex(ValueError, "cannot load .*fc_0.w_0"):
                fluid.io.load_params(self.exe, self.folder)
        self.assertEqual(self.stored("fc_0.w_0"), before)
        for name, load in (("__model__", fluid.io.load_inference_model), ("linear.pdparams", None)):
            self.write(name, self.read(FILES, "inference" if load else "", name)[:300])
            with self.assertRaisesRegex(ValueError, f"cannot load .*{name}: it"):
                load(self.folder, self.exe) if load else fluid.load_dygraph(os.path.join(self.folder, name))

    def test_a_pickle_of_anything_but_arrays_is_refused(self):
        self.write("net.pdparams", pickle.dumps({"weight": range(3)}, 2))
        with self.assertRaisesRegex(ValueError, "net.pdparams.*only arrays are allowed"):
            fluid.load_dygraph(os.path.join(self.folder, "net"))

    def test_paddles_tensors_are_written_back_byte_for_byte(self):
        source = os.path.join(FILES, "inference")
        program, feeds, fetches = fluid.io.load_inference_model(source, self.exe, params_filename="weights")
        fluid.io.save_inference_model(self.folder, feeds, fetches, self.exe, program, params_filename="weights")
        self.assertEqual(self.read(self.folder, "weights"), self.read(source, "weights"))

    def test_version_1_of_the_saved_program_gives_what_paddles_does(self):
        words = fluid.create_lod_tensor([[1, 4], [3]], [[2, 1]], fluid.CPUPlace())
        feed, results = {"image": np.ones((2, 2, 6, 6), "float32"), "words": words}, []
        for model in ("__model__", "version_1.json"):
            program, _, fetches = fluid.io.load_inference_model(FILES + "/inference", self.exe, model, "weights")
            results.append(self.exe.run(program, feed, fetches)[0].tolist())
        self.assertEqual(*results)


if __name__ == "__main__":
    unittest.main()
