"""What recorded programs cannot show of sparse arrays: their cost, their errors, and where MXNet has no answer."""

import copy
import os
import pickle
import tempfile
import unittest
from typing import Any

import gradbook
import mxnet as mx
import numpy as np
from mxnet import autograd, gluon, nd
from mxnet.ndarray import sparse
from mxnet.test_utils import assert_almost_equal, rand_ndarray

DENSE = [[0, 2, 0], [0, 0, 0], [1, 0, -3]]


def listed(array: Any) -> Any:
    return array.asnumpy().tolist()


class Cost(unittest.TestCase):
    def test_csr_operators_read_only_stored_values(self) -> None:
        # The dense form would take 25 terabytes.
        rows, width = 3000, 2**31 - 1
        a = sparse.csr_matrix(([1, 2, 3], ([0, 5, 5], [width - 1, 7, width - 1])), shape=(rows, width))
        self.assertEqual(listed((abs(-a) * 2 + a)[5].data), [6, 9])
        self.assertEqual(listed(nd.concat(a, a, dim=0).sum(axis=1)[rows + 5]), [5])
        product = nd.dot(a, nd.ones((rows, 2)), transpose_a=True)
        self.assertEqual((listed(product.indices), listed(product.data)), ([7, width - 1], [[2, 2], [4, 4]]))

    def test_a_row_sparse_weight_trains(self) -> None:
        size = 2**20
        weight = sparse.row_sparse_array(([[1, 2]], [size - 1]), shape=(size, 2))
        weight.attach_grad()
        x = sparse.csr_matrix(([3, 4], [5, size - 1], [0, 2]), shape=(1, size))
        nd.waitall()
        before = gradbook.stats()
        with autograd.record():
            y = nd.dot(x, weight)
        y.backward()
        mx.optimizer.SGD(learning_rate=0.5).update(0, weight, weight.grad, None)
        self.assertEqual(listed(y), [[4, 8]])
        self.assertEqual((listed(weight.indices), listed(weight.data)), ([5, size - 1], [[-1.5, -1.5], [-1, 0]]))
        held = [stats["bytes_in_use"] + stats["bytes_pooled"] for stats in (before, gradbook.stats())]
        self.assertLess(held[1] - held[0], size)

    def test_a_few_rows_of_a_large_array_change(self) -> None:
        table = nd.ones((2**17, 2))
        table -= sparse.row_sparse_array(([[2, 3], [4, 5]], [9, 7]), shape=table.shape)
        self.assertEqual(listed(table[6:11]), [[1, 1], [-3, -4], [1, 1], [-1, -2], [1, 1]])


class Gradients(unittest.TestCase):
    def test_lookups_and_dense_uses_add_up(self) -> None:
        table = nd.ones((4, 2))
        table.attach_grad("add", "row_sparse")
        for ids in ([3, 3], [0]):
            with autograd.record():
                loss = nd.take(table, nd.array(ids)).sum() + (table * nd.array([[0], [5], [0], [0]])).sum()
            loss.backward()
        self.assertEqual((listed(table.grad.indices), listed(table.grad.data)), ([0, 1, 3], [[1, 1], [10, 10], [2, 2]]))
        table.grad[:] = 0
        self.assertEqual(table.grad.data.shape, (0, 2))

    def test_an_update_leaves_earlier_copies_alone(self) -> None:
        weight = nd.array(DENSE)
        kept, doubled, view = weight.copy(), weight * 2, weight[2]
        for _ in range(2):
            weight += sparse.row_sparse_array(([[1, 1, 1]], [2]), shape=(3, 3))
        self.assertEqual((listed(kept), listed(doubled / 2), listed(view)), (DENSE, DENSE, [3, 2, -1]))

    def test_contexts_share_sparse_gradients(self) -> None:
        contexts = [mx.cpu(0), mx.cpu(1)]
        table = gluon.contrib.nn.SparseEmbedding(3, 1)
        table.initialize(mx.init.One(), contexts)
        with autograd.record():
            losses = [table(nd.array([row], ctx)) for row, ctx in enumerate(contexts)]
        autograd.backward(losses)
        gluon.Trainer(table.collect_params(), "sgd", {"learning_rate": 0.25, "wd": 1}).step(1)
        for rows in table.weight.list_row_sparse_data(nd.array([2, 1])):
            self.assertEqual(listed(rows), [[0], [0.5], [1]])


class Storage(unittest.TestCase):
    def test_conversions_and_copies_keep_the_elements(self) -> None:
        for stype, other in [("csr", "row_sparse"), ("row_sparse", "csr")]:
            for values in (DENSE, [[0, 0]]):
                a = nd.array(values, dtype="int32").tostype(stype)
                self.assertIsInstance(a, nd.NDArray)
                for twin in (pickle.loads(pickle.dumps(a)), copy.deepcopy(a), nd.array(a), a.tostype(other)):
                    self.assertEqual((twin.dtype, listed(twin)), (np.int32, values))

    def test_unordered_indices_work_but_fail_the_check(self) -> None:
        a = sparse.csr_matrix(([1, 2, 3], [1, 0, 1], [0, 3]), shape=(1, 2))
        self.assertEqual((listed(a), listed(a.square()), listed(a.indices)), ([[2, 4]], [[4, 16]], [1, 0, 1]))
        self.assertRaisesRegex(mx.MXNetError, "must rise", a.check_format)

    def test_a_malformed_array_is_never_read(self) -> None:
        for columns, starts in [
            ([0, 2], [0, 1, 2]),
            ([0, -1], [0, 1, 2]),
            ([0, 2**32], [0, 1, 2]),
            ([0, 1], [0, 3, 2]),
        ]:
            a = sparse.csr_matrix(([1, 2], columns, starts), shape=(2, 2))
            for use in (a.asnumpy, a.check_format, a.sum, lambda a=a: nd.dot(a, nd.ones((2, 2)))):
                self.assertRaisesRegex(mx.MXNetError, "malformed", use)
        self.assertRaises(ValueError, sparse.csr_matrix, ([1], ([2], [0])), (2, 2))
        self.assertRaises(ValueError, sparse.row_sparse_array, ([[1, 2]], [0, 1]), (2, 2))
        self.assertRaises(ValueError, nd.dot, sparse.zeros("csr", (2, 3)), nd.ones((2, 2)))

    def test_products_match_dense_ones(self) -> None:
        np.random.seed(1)
        for dtype, width in [("float32", 1), ("float64", 3)]:
            a, b = rand_ndarray((300, 7), "csr", 0.3, dtype), rand_ndarray((7, width), dtype=dtype)
            assert_almost_equal(nd.dot(a, b), a.asnumpy() @ b.asnumpy())
        self.assertRaisesRegex(AssertionError, r"at \(1,\)", assert_almost_equal, nd.array([1, 2]), nd.array([1, 2.1]))

    def test_dlpack_shares_dense_arrays_only(self) -> None:
        a = nd.array(DENSE)
        capsule = a.to_dlpack_for_write()
        nd.from_dlpack(capsule)[1] = 7
        self.assertEqual(listed(a[1]), [7, 7, 7])
        self.assertRaises(ValueError, nd.from_dlpack, capsule)
        self.assertRaises(TypeError, a.tostype("csr").to_dlpack_for_read)

    def test_libsvm_files(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "rows")
            with open(path, "wb") as file:
                file.write(b"\xef\xbb\xbf1 1:2\r\n-2\r\n\r\n3 0:1 2:-3 # the last\r\n")
            batch = next(mx.io.LibSVMIter(data_libsvm=path, data_shape=(3,), batch_size=3))
            self.assertEqual(
                (batch.data[0].stype, listed(batch.data[0]), listed(batch.label[0])), ("csr", DENSE, [1, -2, 3])
            )
            with self.assertRaisesRegex(mx.MXNetError, "line 4: column 2"):
                mx.io.LibSVMIter(data_libsvm=path, data_shape=(2,), batch_size=3)


if __name__ == "__main__":
    unittest.main()
