"""The values and storage types that operators give for sparse arguments."""
import numpy as np
from mxnet import autograd, nd


def wave(*shape, phase=0.0):
    i = np.arange(int(np.prod(shape)), dtype="float64")
    return nd.array(np.sin(0.37 * i * i + 1.3 * i + 0.5 + phase).reshape(shape), dtype="float32")


def show(label, a):
    print(label, a.stype, a.shape, np.dtype(a.dtype).name, (a.asnumpy().astype("float64").round(5) + 0).ravel().tolist())


d = nd.array([[0, 2, 0], [0, 0, 0], [1, 0, -3]])
e = nd.array([[0, 4, 5], [6, 0, 0], [0, 0, 0]])
UNARY = """a + 0; a + 1; 0 - a; a * 2; a / 2; a ** 2; -a; abs(a); a > 0; a == 0; a.T; a.clip(-1, 1); a.square(); a.exp()
nd.multiply(a, 2); a * (d[0] + 1); a * (d[:, 0:1] + 2); a / (d[0] + 1); a.sum(0); a.sum(1, True); a.sum(); a.mean(1); a.norm()
a.norm(ord=1, axis=0); nd.take(a, nd.array([2, 0, 2])); nd.slice(a, (1, 1), (3, 3)); nd.stop_gradient(a); a.zeros_like()
nd.reshape(a, (9,)); a.tostype("csr"); a.tostype("row_sparse"); a.astype("int32")"""
BINARY = """a + b; a - b; a * b; a >= b; nd.elemwise_mul(a, b); nd.add(a, b); nd.sparse.multiply(a, b); nd.add_n(a, b, a)
nd.dot(a, b); nd.dot(a, b, True); nd.dot(a, b, False, True); nd.dot(a, b, forward_stype="csr"); nd.concat(a, b, dim=0)"""
for stype in ["csr", "row_sparse"]:
    for source in UNARY.replace("\n", "; ").split("; "):
        # MXNet cannot convert between the two sparse types directly.
        a = d if "tostype" in source else d.tostype(stype)
        show(stype + ": " + source, eval(source))
for left, right in [("csr", "csr"), ("row_sparse", "row_sparse"), ("csr", "default"), ("default", "csr"), ("row_sparse", "default"), ("csr", "row_sparse")]:
    for source in BINARY.replace("\n", "; ").split("; "):
        a, b = d.tostype(left), e.tostype(right)
        show(left + " " + right + ": " + source, eval(source))
rows = d.tostype("row_sparse")
target = alias = nd.ones((3, 3))
target -= rows
show("in place on dense", alias)
rows *= 3
rows += e.tostype("row_sparse")
show("in place on sparse", rows)
show("its rows", rows.indices)
nd.broadcast_add(d, e, out=rows)
show("as out", rows)
show("retain", nd.sparse.retain(rows, nd.array([0, 2])))
show("counts", nd.contrib.getnnz(d.tostype("csr"), axis=1))
show("repeated coordinates", nd.sparse.csr_matrix(([1, 2, 4, 8], ([1, 0, 1, 1], [2, 1, 0, 2])), shape=(3, 3), dtype="float32").data)
