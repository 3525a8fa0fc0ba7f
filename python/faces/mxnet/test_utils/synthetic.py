"""Made-up shapes and arrays. The random ones draw from `numpy.random`."""

from __future__ import annotations

import random

import numpy as np
from _arrays.engine import Any
from _gradbook_unsupported import choice

from .. import ndarray as nd
from ..ndarray import sparse

__all__ = """
    assign_each assign_each2 create_2d_tensor create_sparse_array create_sparse_array_zd create_vector rand_coord_2d
    rand_ndarray rand_shape_2d rand_shape_3d rand_shape_nd rand_sparse_ndarray random_arrays random_sample
    random_uniform_arrays
""".split()


def _rand_shape(limits: Any, allow_zero_size: bool) -> tuple[int, ...]:
    return tuple(int(np.random.randint(0 if allow_zero_size else 1, limit + 1)) for limit in limits)


def rand_shape_2d(dim0: int = 10, dim1: int = 10, allow_zero_size: bool = False) -> tuple[int, ...]:
    return _rand_shape((dim0, dim1), allow_zero_size)


def rand_shape_3d(dim0: int = 10, dim1: int = 10, dim2: int = 10, allow_zero_size: bool = False) -> tuple[int, ...]:
    return _rand_shape((dim0, dim1, dim2), allow_zero_size)


def rand_shape_nd(num_dim: int, dim: int = 10, allow_zero_size: bool = False) -> tuple[int, ...]:
    return _rand_shape([dim] * num_dim, allow_zero_size)


def rand_coord_2d(x_low: int, x_high: int, y_low: int, y_high: int) -> tuple[int, int]:
    return int(np.random.randint(x_low, x_high)), int(np.random.randint(y_low, y_high))


def random_arrays(*shapes: Any) -> Any:
    """Normal float32 `numpy` arrays: one for one shape, and otherwise a list."""
    arrays = [np.array(np.random.randn(*shape), dtype=np.float32) for shape in shapes]
    return arrays[0] if len(arrays) == 1 else arrays


def random_uniform_arrays(*shapes: Any, low: float = 0.0, high: float = 1.0, dtype: Any = "float32") -> list[Any]:
    return [np.array(np.random.uniform(low, high, shape), dtype=dtype) for shape in shapes]


def random_sample(population: Any, k: int) -> list[Any]:
    return random.sample(list(population), k)


def create_vector(size: int, dtype: Any = "int64") -> Any:
    return nd.arange(size, dtype=dtype)


def create_2d_tensor(rows: int, columns: int, dtype: Any = "int64") -> Any:
    """Each element is its row's number."""
    return create_vector(rows, dtype).reshape(rows, 1).broadcast_to((rows, columns))


def assign_each(the_input: Any, function: Any) -> Any:
    """The function of each element, as a new array. With no function, a copy."""
    values = np.array(the_input)
    return (
        values
        if function is None
        else np.array([*map(function, values.reshape(-1))], dtype=float).reshape(values.shape)
    )


def assign_each2(input1: Any, input2: Any, function: Any) -> Any:
    if function is None:
        return np.array(input1)
    pairs = zip(input1.reshape(-1), input2.reshape(-1), strict=True)
    return np.array([function(*pair) for pair in pairs], dtype=float).reshape(input1.shape)


def _uniform_pattern(height: int, width: int, count: int) -> tuple[Any, Any]:
    """The row lengths and columns of `count` distinct elements."""
    if 2 * count > height * width:
        keys = np.sort(np.random.permutation(height * width)[:count])
    else:
        keys = np.zeros(0, "int64")
        while len(keys) < count:
            keys = np.union1d(keys, np.random.randint(0, height * width, count - len(keys)))
    return np.bincount(keys // max(width, 1), minlength=height), keys % max(width, 1)


def _power_law_pattern(height: int, width: int, count: int) -> tuple[Any, Any]:
    """Every row has one element, and then each in turn has twice as many as the last, while they last."""
    if count < 2 * height:
        raise ValueError(f"a power law over {height} rows needs at least {2 * height} values, not {count}")
    lengths, left = [], count - height
    for row in range(height):
        lengths.append(min(2 ** min(row, 62), width, left + 1))
        left -= lengths[-1] - 1
    if left:
        raise ValueError(f"a power law over shape {(height, width)} cannot hold {count} values")
    return np.array(lengths), np.concatenate([np.arange(length, dtype="int32") for length in lengths])


def rand_sparse_ndarray(
    shape: Any,
    stype: str,
    density: float | None = None,
    dtype: Any = None,
    distribution: str | None = None,
    data_init: float | None = None,
    rsp_indices: Any = None,
    modifier_func: Any = None,
    shuffle_csr_indices: bool = False,
    ctx: Any = None,
) -> tuple[Any, tuple[Any, ...]]:
    """A random sparse array, and its parts: data and indices, or for CSR indptr, indices and data."""
    density = np.random.rand() if density is None else density

    def values(sizes: Any) -> Any:
        drawn = np.random.random(sizes) if data_init is None else np.full(sizes, data_init)
        return (drawn if modifier_func is None else assign_each(drawn, modifier_func)).astype(dtype or "float32")

    if choice("stype", stype, ("csr", "row_sparse")) == "row_sparse":
        choice("distribution", distribution, (None, "uniform"))
        rows = (
            np.flatnonzero(np.random.rand(shape[0]) < density)
            if rsp_indices is None
            else np.array(rsp_indices, "int64")
        )
        data = values((len(rows), *shape[1:]))
        return sparse.row_sparse_array((data, rows), shape, ctx), (data, rows)
    pattern = (
        _power_law_pattern
        if choice("distribution", distribution, (None, "uniform", "powerlaw")) == "powerlaw"
        else _uniform_pattern
    )
    lengths, columns = pattern(shape[0], shape[1], int(shape[0] * shape[1] * density))
    starts = np.concatenate([[0], np.cumsum(lengths)])
    if shuffle_csr_indices:
        for start, stop in zip(starts[:-1], starts[1:], strict=True):
            np.random.shuffle(columns[start:stop])
    matrix = sparse.csr_matrix((values(len(columns)), columns, starts), shape, ctx)
    return matrix, (matrix.indptr, matrix.indices, matrix.data)


def rand_ndarray(
    shape: Any,
    stype: str = "default",
    density: float | None = None,
    dtype: Any = None,
    modifier_func: Any = None,
    shuffle_csr_indices: bool = False,
    distribution: str | None = None,
    ctx: Any = None,
) -> Any:
    """The arguments that describe a pattern concern only the sparse storage types."""
    if stype == "default":
        return nd.array(random_arrays(shape), ctx, dtype)
    return rand_sparse_ndarray(
        shape, stype, density, dtype, distribution, None, None, modifier_func, shuffle_csr_indices, ctx
    )[0]


def create_sparse_array(
    shape: Any,
    stype: str,
    data_init: float | None = None,
    rsp_indices: Any = None,
    dtype: Any = None,
    modifier_func: Any = None,
    density: float = 0.5,
    shuffle_csr_indices: bool = False,
) -> Any:
    rows = None if rsp_indices is None else sorted(rsp_indices)
    return rand_sparse_ndarray(shape, stype, density, dtype, None, data_init, rows, modifier_func, shuffle_csr_indices)[
        0
    ]


def create_sparse_array_zd(
    shape: Any,
    stype: str,
    density: float,
    data_init: float | None = None,
    rsp_indices: Any = None,
    dtype: Any = None,
    modifier_func: Any = None,
    shuffle_csr_indices: bool = False,
) -> Any:
    """As `create_sparse_array`, but a row-sparse array has only the rows in `rsp_indices`."""
    density = 0 if stype == "row_sparse" else density
    return create_sparse_array(shape, stype, data_init, rsp_indices, dtype, modifier_func, density, shuffle_csr_indices)
