"""Turns of phrase from published MXNet programs: batching, sparse sums, anchors, label smoothing and samplers."""
import mxnet as mx
import numpy as np
from mxnet import context, nd


def show(label, a):
    print(label, a.shape, np.dtype(a.dtype).name, a.context, a.asnumpy().tolist())


shared = context.Context("cpu_shared", 0)
rows = [nd.arange(3), nd.ones(3)]
show("stacked", nd.stack(*rows, out=nd.empty((2, 3), dtype=rows[0].dtype, ctx=shared)))
show("shared", nd.array(np.full((1, 2), -1, dtype="int32"), dtype="int32", ctx=shared).as_in_context(mx.cpu()))
show("empty", nd.array([], dtype=np.int64))
print(mx.Context("gpu") == mx.gpu(), isinstance(rows[0], mx.nd.NDArray))

segments, places = nd.array([1, 0, 1], dtype="int64"), nd.arange(3, dtype="int64")
picker = nd.sparse.csr_matrix((nd.ones(3), (segments, places)), (2, 3))
show("sums", nd.reshape(nd.dot(picker.as_in_context(mx.cpu()), nd.arange(6).reshape(3, -1)), (2, 2)))
numbered = nd.sparse.csr_matrix((nd.arange(3), (segments, places)), (2, 3), ctx=mx.cpu())
moved = nd.array([7, 8, 9])[nd.cast(numbered.data, dtype="int64")]
show("reordered", nd.sparse.csr_matrix((moved, numbered.indices, numbered.indptr), (2, 3), ctx=mx.cpu()))

anchors = nd.concatenate([2 ** nd.arange(3, 5), nd.ones(2)]).reshape((1, -1, 1, 1)).broadcast_to((1, 4, 1, 2))
anchors[0, 1] += (nd.arange(2).reshape((1, 2)) / 2).broadcast_to((1, 2))
show("anchors", anchors)
grid = nd.tile(nd.arange(-1, 1.5, 0.5, ctx=mx.cpu(), dtype=np.float64).reshape(-1, 1), reps=(1, 1, 1))
show("waves", nd.sin(grid.squeeze(axis=2)) * nd.ones_like(grid[:, :, 0]))
show("smoothed", nd.array([0, 2])[::-1].one_hot(3, on_value=0.8, off_value=0.1))
picture = nd.arange(12).reshape(2, 2, 3)
show("cropped", nd.crop(picture, begin=(0, 1, 0), end=(2, 2, 3)))
show("skipped", nd.concat(picture.transpose((0, 2, 1))[:, :, -(2 // 2) * 2:][-1], nd.zeros((3, 1))))

mx.random.seed(1, ctx="all")
pair = nd.array([1, 2])
for name, arguments in [("uniform", (pair, pair + 1)), ("normal", (pair, pair)), ("exponential", (pair,)), ("gamma", (pair, pair))]:
    print(name, getattr(nd.random, name)(*arguments, shape=(3,)).shape, getattr(nd.random, name)(shape=2, dtype="float64").dtype)
print(nd.random.randn(2, 3, loc=1, scale=2).shape, nd.random.negative_binomial(3, 0.5, shape=(2,)).shape)
print(nd.random.randint(3, 4, shape=(2,)).asnumpy(), nd.random.multinomial(nd.array([0, 1]), get_prob=True)[0].asnumpy())
print(mx.metric.check_label_shapes([pair], [pair]) is not None, callable(mx.callback.module_checkpoint(None, "unused")))
