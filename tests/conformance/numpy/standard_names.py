"""The array API standard's names, poly1d, and the rarer distributions."""

from collections.abc import Iterable, Sized
import numpy as np

a = np.arange(6.0).reshape(2, 3)
k = np.array([3, 1, 3, 0])
print(
    np.astype(a, int),
    np.permute_dims(a, (1, 0)).shape,
    np.matrix_transpose(a),
    np.unstack(a, axis=1),
    np.asfortranarray(a).flags.f_contiguous,
)
print(
    np.vecdot(a, a),
    np.vecdot(a, a, axis=0),
    np.matvec(a, a[1]),
    np.vecmat(a[:, 1], a),
    np.cumulative_sum(a, axis=1, include_initial=True),
    np.cumulative_prod(k),
)
print(
    tuple(np.unique_all(k)),
    np.unique_counts(k).counts,
    np.unique_inverse(k).inverse_indices,
    np.sort(np.unique_values(k)),
)
print(
    np.isdtype(a.dtype, "real floating"),
    np.isdtype(k.dtype, ("bool", np.int32)),
    np.bitwise_left_shift(k, 1),
    np.logaddexp2(a[0], 1),
    np.bartlett(5),
    np.mask_indices(3, np.triu, 1),
)
print(
    np.binary_repr(5),
    np.binary_repr(-3, 4),
    np.binary_repr(2, 5),
    np.base_repr(-255, 16),
    np.base_repr(0),
    np.asarray_chkfinite([1, 2]),
)
print(
    np.iscomplex(np.array([1 + 0j, 2j])),
    np.isreal(k),
    np.real_if_close(np.array([2 + 1e-15j])),
    np.frompyfunc(hex, 1, 1)(k),
    np.vectorize(len)(["ab", "c"]),
    np.vectorize({3: "x", 1: "long", 0: ""}.get)(k),
)
print(
    np.linalg.vector_norm(a),
    np.linalg.vector_norm(a, axis=1, ord=1, keepdims=True),
    np.linalg.matrix_norm(a),
    np.linalg.trace(a),
    np.linalg.diagonal(a, offset=1),
)
p = np.poly1d(np.polyfit([0, 1, 2], [2, 0, 0], 2).round(6))
print(
    repr(p),
    p(3),
    p(np.arange(2)),
    p.order,
    np.sort(p.roots),
    p[0],
    repr(p.deriv()),
    repr(2 * p - 1),
    repr(p**2),
    repr(p.integ()),
    repr(np.poly1d([1, 2], True)),
)
np.random.seed(1)
print(
    np.random.bytes(6),
    np.random.triangular(0, 1, 4, 3),
    np.random.randint(7),
    np.random.uniform(2, 3),
    np.random.normal(1, 2),
    np.random.randint(3, 9, 2),
)
for draws, mean, variance in (
    (np.random.wald(2, 8, 20000), 2, 1),
    (np.random.noncentral_chisquare(3, 2, 20000), 5, 14),
):
    print(abs(draws.mean() / mean - 1) < 0.03, abs(draws.var() / variance - 1) < 0.1)
one = k[0]
print(
    hasattr(one, "__len__"),
    hasattr(one, "__iter__"),
    isinstance(one, (Iterable, Sized)),
    np.iterable(one),
    bool(one),
    one.dtype,
)
print(
    np.lib.stride_tricks.sliding_window_view(k, 2),
    np.lib.stride_tricks.sliding_window_view(a, (2, 2))[0, 1],
    np.lib.stride_tricks.sliding_window_view(a, 2, axis=0).shape,
)
