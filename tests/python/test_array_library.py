"""Array functions against plain Python, on the device in use and on the host."""

import io
import math
import os
import pickle
import random
import tempfile
import unittest
from itertools import accumulate

import numpy
from gradbook import safetensors
from mxnet import autograd, nd, np, npx


class AgainstPython(unittest.TestCase):
    def test_a_single_number_is_formatted_as_a_python_number(self):
        for number in (np.array(0.1), numpy.array(0.1, "float32"), numpy.float32(0.1)):
            self.assertEqual(f"{number} {number:.2f} {number!s}", "0.10000000149011612 0.10 0.1")

    def test_scalars_compare_as_their_arrays_do(self):
        floats = numpy.array([0.1, 2**24, -0.0, math.nan], "float32")
        for array in (floats, numpy.array([0, -3, 100], "int8")):
            for other in (*floats, 0.1, 0, 2**24 + 1, 100, 300, numpy.float64(0.1), numpy.int64(2**24 + 1)):
                for name in ("__lt__", "__eq__", "__ge__"):
                    each = [getattr(element, name)(other) for element in array]
                    self.assertEqual(each, getattr(array, name)(other).tolist(), (array, name, other))
                    self.assertIsInstance(each[0], numpy.bool_)

    def test_sorting_is_stable_with_nan_last(self):
        draw = random.Random(1)
        for length in (1, 2, 3, 8, 21):
            lines = [[draw.choice([-1.5, 0.0, -0.0, 2.0, math.inf, math.nan]) for _ in range(length)] for _ in range(2)]
            orders = [sorted(range(length), key=lambda at: (math.isnan(x[at]), numpy.nan_to_num(x[at]))) for x in lines]  # noqa: B023
            self.assertEqual(np.argsort(np.array(lines).T, 0).T.tolist(), orders)
        integers = [3, -(2**62), 2**62, 3, 0]
        self.assertEqual(nd.sort(nd.array(integers, dtype="int64"), is_ascend=False).tolist(), sorted(integers)[::-1])

    def test_running_totals(self):
        for length in (1, 2, 7, 33):
            values = [(7 * at) % 5 - 2 for at in range(length)]
            self.assertEqual(np.cumsum(np.array(values, dtype="int32")).tolist(), list(accumulate(values)))
            self.assertEqual(np.maximum.accumulate(np.array(values)).tolist(), list(accumulate(values, max)))

    def test_special_functions(self):
        unit = [-0.999, -0.7, -0.41, -1e-8, 0.0, 0.2, 0.42, 0.9]
        wide = [*unit, -30.0, -2.5, 1.0, 3.0, 60.0]
        for function, reference, points in [
            *((getattr(nd, "arc" + name), getattr(math, "a" + name), unit) for name in ("sin", "cos", "tanh")),
            *((getattr(nd, "arc" + name), getattr(math, "a" + name), [*wide, -1e30]) for name in ("tan", "sinh")),
            *((getattr(nd, name), getattr(math, name), wide) for name in ("sinh", "cosh", "cbrt")),
            (nd.arccosh, math.acosh, [1.0, 1.25, 7.0, 1e30]),
            (nd.gamma, math.gamma, [-2.5, -0.5, 0.001, 0.5, 1.0, 4.0, 9.25]),
            (nd.gammaln, math.lgamma, [-2.25, 0.001, 0.5, 1.0, 2.0, 3.5, 1000.0]),
            (lambda x: nd.erf(nd.erfinv(x)), lambda x: x, unit),
        ]:
            for dtype, tolerance in (("float32", 2e-5), ("float64", 1e-13)):
                x = nd.array(points, dtype=dtype)
                for point, result in zip(x.tolist(), function(x).tolist(), strict=True):
                    self.assertTrue(
                        math.isclose(result, reference(point), rel_tol=tolerance), (function, dtype, point, result)
                    )

    def test_logarithms_of_whole_powers_are_exact(self):
        self.assertEqual(numpy.log10([10.0**power for power in range(23)]).tolist(), list(range(23)))
        self.assertEqual(numpy.log2([2.0**power for power in range(-60, 60)]).tolist(), list(range(-60, 60)))

    def test_a_float_scales_integers_without_being_truncated(self):
        self.assertEqual((np.array([1, 2], dtype="int32") * 1.5).tolist(), [1.5, 3.0])

    def test_padding_uses_the_constant(self):
        self.assertEqual(np.pad(np.ones(1), (1, 2), constant_values=3).tolist(), [3, 1, 3, 3])

    def test_numpy_scalars_are_numbers_to_mxnet(self):
        for scalar in (numpy.float64(2), numpy.float32(2), numpy.int64(2)):
            for result in (nd.ones(1) * scalar, scalar * nd.ones(1), scalar * np.ones(1)):
                self.assertEqual((result.tolist(), result.dtype), ([2], numpy.float32))

    def test_scalars_behave_as_numpys_do(self):
        self.assertEqual([0] * numpy.int64(2) + numpy.int32(1) * [1], [0, 0, 1])
        self.assertFalse(~(numpy.float64(1) < 2))
        self.assertEqual(sorted({numpy.float64(2), 2.0, numpy.float32(1)}), [1, 2])
        self.assertEqual(numpy.float64(2) * 1j, 2j)
        self.assertEqual(np.sin(0.5), math.sin(0.5))

    def test_integers_are_not_silently_wrapped_or_truncated(self):
        for library in (numpy, np):
            self.assertEqual((library.array([44], dtype="uint8") == 300).tolist(), [False])
            self.assertEqual((library.array([44], dtype="uint8") > -1).tolist(), [True])
        self.assertRaises(ValueError, lambda: numpy.arange(3) ** -1)

    def test_a_scalar_is_not_changed_in_place(self):
        first = second = numpy.int32(1)
        second += 1
        self.assertEqual((first, second), (1, 2))

    def test_an_error_in_a_gradient_function_reaches_the_caller(self):
        class Failing(autograd.Function):
            def forward(self, x):
                return x

            def backward(self, grad):
                raise KeyError("mine")

        x = nd.ones(2)
        x.attach_grad()
        with autograd.record():
            y = Failing()(x)
        self.assertRaises(KeyError, y.backward)
        self.assertRaises(ValueError, x.reshape, 3)


class Files(unittest.TestCase):
    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())

    def path(self, name, contents=None):
        path = os.path.join(self.folder, name)
        if contents is not None:
            with open(path, "wb") as file:
                file.write(contents)
        return path

    def test_every_format_keeps_every_dtype(self):
        names = "bool uint8 int8 uint16 int16 uint32 int32 uint64 int64 float16 float32 float64".split()
        arrays = {name: numpy.arange(6).reshape(2, 3).T.astype(name) for name in names}
        numpy.savez_compressed(self.path("a"), **arrays)
        safetensors.save(self.path("b"), arrays)
        for loaded in (
            numpy.load(self.path("a.npz")),
            safetensors.load(self.path("b")),
            pickle.loads(pickle.dumps(arrays)),
        ):
            self.assertEqual(
                {name: repr(array) for name, array in loaded.items()},
                {name: repr(array) for name, array in arrays.items()},
            )
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.npz", "b"])

    def test_a_fortran_ordered_big_endian_npy(self):
        header = b"{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2), }\n"
        file = b"\x93NUMPY\1\0" + bytes([len(header), 0]) + header + b"\0\1\0\2\0\3\1\0"
        self.assertEqual(numpy.load(io.BytesIO(file)).tolist(), [[1, 3], [2, 256]])

    def test_a_cut_file_is_named(self):
        for name, save, load in [
            ("a.npy", lambda path: numpy.save(path, numpy.ones(9)), numpy.load),
            ("a.npz", lambda path: numpy.savez(path, numpy.ones(9)), numpy.load),
            ("a.params", lambda path: npx.save(path, np.ones(9)), npx.load),
            ("a.safetensors", lambda path: safetensors.save(path, {"a": numpy.ones(9)}), safetensors.load),
        ]:
            save(self.path(name))
            with open(self.path(name), "rb") as file:
                whole = file.read()
            for length in (0, 9, len(whole) // 2, len(whole) - 1):
                self.assertRaisesRegex(ValueError, f"cannot load .*{name}: ", load, self.path(name, whole[:length]))

    def test_a_table_as_a_spreadsheet_saves_it(self):
        path = self.path("table.csv", b"\xef\xbb\xbf1,2.5\r\n\r\n3, 4\r\n")
        for read in (numpy.loadtxt, numpy.genfromtxt):
            self.assertEqual(read(path, delimiter=",").tolist(), [[1, 2.5], [3, 4]])
        self.assertRaisesRegex(ValueError, "line 2", numpy.loadtxt, ["1 2", "3 x"])

    def test_pickles_of_the_first_release_load(self):
        host = b"c_arrays.host_array\nrestore\n(C\x02\x01\x02Vuint8\n(I2\nttR."
        device = (
            b"cmxnet.ndarray.ndarray\nrestore\n(I2\nC\x01\x07Vint8\n(I1\ntcmxnet.context\nContext\n(Vcpu\nI0\ntRtR."
        )
        self.assertEqual((pickle.loads(host).tolist(), pickle.loads(device).asscalar()), ([1, 2], 7))

    def test_the_buffer_is_a_read_only_snapshot(self):
        array = numpy.arange(4, dtype="int32").reshape(2, 2)
        view = memoryview(array.T)
        array[0, 0] = 9
        self.assertEqual((view.readonly, view.tolist()), (True, [[0, 2], [1, 3]]))

    def test_the_median_keeps_its_dtype_and_nan(self):
        for dtype in ("float16", "float32", "float64"):
            medians = numpy.median(numpy.array([[4, 1, 2], [1, math.nan, 3]], dtype), axis=1)
            self.assertEqual((medians.dtype, medians[0], math.isnan(medians[1])), (dtype, 2, True))

    def test_writing_one_element_reaches_views_and_nothing_else(self):
        array = numpy.array([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
        view, copy, pending = array[::-1, 1:], array.copy(), array * 2
        for value in (7, 8):
            view[0, -1] = value
            self.assertEqual((array[1, 2], view[0, 1]), (value, value))
        self.assertEqual((copy[1, 2], pending[1, 2]), (6, 12))
        for key in ((2, 0), (0, -4)):
            self.assertRaises(IndexError, array.__getitem__, key)
            self.assertRaises(IndexError, array.__setitem__, key, 0)
        array.flags.writeable = False
        self.assertRaises(ValueError, array.__setitem__, (0, 0), 0)


if __name__ == "__main__":
    unittest.main()
