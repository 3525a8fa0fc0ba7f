"""Times a segment sum over a 10^6 x 10^6 CSR matrix with 10^7 values.

Run it with `gradbook run`, or with a Python that has SciPy and the argument `scipy`.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

SIZE, COUNT = 10**6, 10**7


def timed(label: str, work: Callable[[], Any], repeats: int) -> Any:
    best = float("inf")
    for _ in range(repeats):
        result, start = None, time.perf_counter()
        result = work()
        getattr(result, "wait_to_read", int)()
        best = min(best, time.perf_counter() - start)
    print(f"{label}: {best * 1e3:.0f} ms")
    return result


np.random.seed(0)
rows, columns = (np.random.randint(0, SIZE, COUNT).astype("int32") for _ in range(2))
values = np.ones(COUNT, "float32")
if sys.argv[1:] == ["scipy"]:
    from scipy.sparse import csr_matrix

    array, dot = np.asarray, lambda a, b: a @ b
else:
    from mxnet.ndarray import array, dot
    from mxnet.ndarray.sparse import csr_matrix

matrix = timed("from coordinates", lambda: csr_matrix((values, (rows, columns)), shape=(SIZE, SIZE)), 2)
for width in (1, 16):
    dense = array(np.ones((SIZE, width), "float32"))
    sums = timed(f"times {width} columns", lambda dense=dense: dot(matrix, dense), 5)
    assert float(sums[:1000, 0].sum()) == (rows < 1000).sum()
