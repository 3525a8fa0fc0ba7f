"""Checks `dist_sync` from inside. Run it under `mpirun -n 2`."""

import unittest

import mxnet as mx
from mxnet import autograd, gluon, nd


class TwoWorkers(unittest.TestCase):
    def setUp(self):
        self.store = mx.kv.create("dist_sync")
        self.rank = self.store.rank
        self.assertEqual(self.store.num_workers, 2)

    def test_every_dtype_starts_from_worker_0_and_is_summed(self):
        dtypes = ["float16", "float32", "float64", "uint8", "int32", "int64"]
        arrays = [nd.array([self.rank + 1, 7], dtype=dtype) for dtype in dtypes]
        outs = [nd.zeros_like(array) for array in arrays]
        self.store.broadcast(dtypes, arrays, outs)
        self.assertEqual([out.asnumpy().tolist() for out in outs], [[1, 7]] * 6)
        self.store.pushpull(dtypes, [[array, array] for array in arrays], outs)
        self.assertEqual([out.asnumpy().tolist() for out in outs], [[6, 28]] * 6)

    def test_the_optimizer_gets_every_worker_s_rows(self):
        self.store.init(0, nd.ones((4, 1)).tostype("row_sparse"))
        self.store.set_optimizer(mx.optimizer.SGD(learning_rate=0.5))
        self.store.push(0, nd.sparse.row_sparse_array(([[1], [2]], [self.rank, 3]), shape=(4, 1)))
        rows = nd.sparse.zeros("row_sparse", (4, 1))
        self.store.row_sparse_pull(0, out=rows, row_ids=nd.arange(4))
        self.assertEqual(rows.asnumpy().ravel().tolist(), [0.5, 0.5, 1, -1])

    def test_workers_that_disagree_are_told_and_can_go_on(self):
        self.store.init([0, 1], [nd.ones(2), nd.ones(2)])
        with self.assertRaisesRegex(mx.MXNetError, "disagree"):
            self.store.push(self.rank, nd.ones(2))
        with self.assertRaisesRegex(mx.MXNetError, "disagree"):
            self.store.init(2, nd.ones((2, 3) if self.rank else (3, 2)))
        self.store._barrier()

    def test_a_parameter_that_one_worker_leaves_out_stays_equal(self):
        layers = [gluon.nn.Dense(1, use_bias=False) for _ in range(2)]
        for layer in layers:
            layer.initialize(mx.init.Constant(self.rank + 1))
        trainer = gluon.Trainer([layer.weight for layer in layers], "sgd", {"learning_rate": 1}, kvstore=self.store)
        for used in (layers, layers[: 1 + self.rank]):
            with autograd.record():
                outputs = [layer(nd.ones((1, 1))) for layer in used]
            autograd.backward(outputs)
            trainer.step(1, ignore_stale_grad=True)
        self.assertEqual([layer.weight.data().asscalar() for layer in layers], [-3, -2])


unittest.main()
