"""Operators that pick, sort and count by indices, in ONNX's."""

from __future__ import annotations

from _gradbook_unsupported import choice
from mxnet.onnx._builder import Value, translates


def _in_range(indices: Value, size: int, mode: str) -> Value:
    whole = indices.cast("int64")
    return whole.op("Mod", size) if mode == "wrap" else whole.op("Clip", 0, size - 1)


translates("Embedding")(lambda x, weight: weight.op("Gather", _in_range(x, weight.shape[0], "clip")))
translates("take")(lambda x, indices, *, axis, mode: x.op("Gather", _in_range(indices, x.shape[axis], mode), axis=axis))


@translates("pick batch_take")
def _pick(x: Value, index: Value, *, axis: int = -1, keepdims: bool = False, mode: str = "clip") -> Value:
    axis %= x.ndim
    kept = _in_range(index, x.shape[axis], mode).reshape([*x.shape[:axis], 1, *x.shape[axis + 1 :]])
    picked = x.op("GatherElements", kept, axis=axis)
    return picked if keepdims else picked.squeeze(axis).with_rank(x.ndim - 1)


@translates("one_hot")
def _one_hot(indices: Value, *, depth: int, on_value: float, off_value: float) -> Value:
    hits = indices.cast("int64").unsqueeze(indices.ndim).test("Equal", indices.counting(depth))
    return indices.graph.constant(on_value, indices.graph.dtype).or_else(hits, off_value)


@translates("gather_nd")
def _gather_nd(x: Value, indices: Value) -> Value:
    tuples = indices.cast("int64").transpose([*range(1, indices.ndim), 0])
    return x.op("GatherND", tuples).with_rank(indices.ndim - 1 + x.ndim - int(indices.shape[0]))


def _sorted(x: Value, axis: int | None, count: int, is_ascend: bool) -> list[Value]:
    """The first `count` values of each line, or all if that is not positive, and their positions."""
    lines, axis = (x.reshape([-1]), 0) if axis is None else (x, axis)
    size = x.graph.ints([count]) if count > 0 else lines.op("Shape", dtype="int64").op("Gather", [axis])
    return x.graph.several("TopK", [lines, size], [x.dtype, "int64"], axis=axis, largest=not is_ascend)


translates("sort")(lambda x, *, axis=None, is_ascend: _sorted(x, axis, 0, is_ascend)[0])
translates("argsort")(lambda x, *, axis=None, is_ascend: _sorted(x, axis, 0, is_ascend)[1])


@translates("topk")
def _topk(x: Value, *, axis: int | None = None, k: int, ret_typ: str, is_ascend: bool) -> list[Value]:
    choice("ret_typ", ret_typ, ("indices", "value", "both"), NotImplementedError)
    return _sorted(x, axis, k, is_ascend)[ret_typ == "indices" :]
