"""`nd.sparse`: CSR and row-sparse arrays, and the operators that take them."""

from __future__ import annotations

from _arrays.engine import Any
from _gradbook_unsupported import missing_from as _missing_from

from ..._operators.registry import CLASSIC as _CLASSIC
from ..._operators.registry import published as _published
from ..ndarray import NDArray
from .arithmetic import keeping_storage as _keeping_storage
from .arrays import BaseSparseNDArray, CSRNDArray, RowSparseNDArray
from .creation import array, csr_matrix, from_parts, row_sparse_array, zeros

_SHARED = """
    ElementWiseSum Embedding FullyConnected LinearRegressionOutput LogisticRegressionOutput MAERegressionOutput abs
    adam_update add_n arccos arccosh arcsin arcsinh arctan arctanh broadcast_add broadcast_div broadcast_minus
    broadcast_mul broadcast_plus broadcast_sub cast_storage cbrt ceil clip concat cos cosh degrees dot elemwise_add
    elemwise_div elemwise_mul elemwise_sub exp expm1 fix floor ftrl_update gamma gammaln log log10 log1p log2 make_loss
    mean negative norm radians relu rint round rsqrt sgd_mom_update sgd_update sigmoid sign sin sinh slice sqrt square
    stop_gradient sum tan tanh trunc where zeros_like
"""
_operators = _published(_CLASSIC, "sparse")
_operators |= {name: NDArray._functions[name] for name in _SHARED.split() if name in NDArray._functions}
globals().update(_operators)

__all__ = ["BaseSparseNDArray", "CSRNDArray", "RowSparseNDArray", "array", "csr_matrix", "from_parts"]
__all__ += ["row_sparse_array", "zeros"]
__all__ += [*_operators, "add", "divide", "empty", "multiply", "subtract"]
__getattr__ = _missing_from(__name__)

empty = zeros


def _arithmetic(name: str) -> Any:
    def function(lhs: Any, rhs: Any) -> Any:
        result = _keeping_storage(name, lhs, rhs)
        if result is NotImplemented:
            raise TypeError(f"{name}: needs two NDArrays or numbers, not {type(lhs).__name__}, {type(rhs).__name__}")
        return result

    function.__name__ = name
    return function


add, subtract, multiply, divide = map(_arithmetic, ("add", "subtract", "multiply", "divide"))
