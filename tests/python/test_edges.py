"""At a device's limits, and after a failure, an array is right or says that it is not."""

import math
import unittest

from mxnet import autograd, nd, np, npx

NAN, INF = math.nan, math.inf


class Limits(unittest.TestCase):
    def assert_same(self, array, expected):
        self.assertEqual(repr(array.tolist()), repr(expected))

    def test_a_sum_goes_past_what_float32_can_count(self):
        ones = np.broadcast_to(np.array([1.0, 1.0]), (1 << 24, 2))
        self.assertEqual(float(ones.sum()), 1 << 25)

    def test_an_array_past_the_default_binding_is_whole_or_refused(self):
        count = (1 << 25) + 3
        try:
            large = np.ones(count) * np.array([2.0])
            self.assertEqual(large[count - 2 :].tolist(), [2, 2])
        except MemoryError as error:
            self.assertIn("holds at most", str(error))

    def test_a_kernel_takes_more_inputs_than_a_shader_can_bind(self):
        terms = [np.array([float(number), 1.0]) for number in range(40)]
        self.assertEqual(sum(terms).tolist(), [780, 40])

    def test_nan_and_infinity_go_through_extremes_sorts_and_comparisons(self):
        x = np.array([1, INF, NAN, -INF])
        self.assert_same(np.sort(x), [-INF, 1.0, INF, NAN])
        self.assert_same(np.maximum(x, 2), [2.0, INF, NAN, 2.0])
        self.assert_same(np.stack([x.max(), x.min(), x[:2].max()]), [NAN, NAN, INF])
        self.assert_same(np.stack([x == x, x < INF]), [[True, True, False, True], [True, False, False, True]])
        self.assert_same(np.tanh(np.array([200, -INF, NAN])), [1.0, -1.0, NAN])

    def test_integer_division_by_zero_gives_zero(self):
        for dtype in ("int32", "int64"):
            x, zero = nd.array([7, -7], dtype=dtype), nd.array([0, 0], dtype=dtype)
            self.assertEqual(((x / zero).asnumpy().tolist(), (x % zero).asnumpy().tolist()), ([0, 0], [0, 0]))

    def test_an_index_out_of_range_raises(self):
        x = np.arange(4)
        for key in (4, -5, np.array([0, 4], dtype="int32"), np.array([1, 2], dtype="int64") * 2):
            self.assertRaises(IndexError, lambda key=key: x[key].asnumpy())


class Recovery(unittest.TestCase):
    def test_a_long_chain_is_differentiated_and_freed(self):
        x = np.ones(2)
        x.attach_grad()
        with autograd.record():
            y = x
            for _ in range(50_000):
                y = y + 1
        y.backward()
        self.assertEqual((y.tolist(), x.grad.tolist()), ([50_001] * 2, [1, 1]))

    def test_arrays_outlive_a_refusal_of_memory(self):
        waiting = np.array([1, 2]) * 3
        self.assertRaises(MemoryError, np.zeros, (10**6, 10**6))
        self.assertRaises(MemoryError, lambda: np.ones((10**6, 1)) + np.ones(10**6))
        self.assertEqual(waiting.tolist(), [3, 6])

    def test_an_interrupted_backward_pass_changes_no_gradient(self):
        class Interrupting(autograd.Function):
            def forward(self, x):
                return x * 2

            def backward(self, grad):
                raise KeyboardInterrupt

        early, late = nd.ones(2), nd.ones(2)
        for variable in (early, late):
            variable.attach_grad()
        with autograd.record():
            loss = Interrupting()(early * 3) * late
        self.assertRaises(KeyboardInterrupt, loss.backward)
        self.assertEqual((early.grad.sum().asscalar(), late.grad.sum().asscalar()), (0, 0))
        self.assertFalse(autograd.is_recording() or autograd.is_training())
        with autograd.record():
            loss = early * 3 * late
        loss.backward()
        npx.waitall()
        self.assertEqual(early.grad.asnumpy().tolist(), [3, 3])


if __name__ == "__main__":
    unittest.main()
