"""What translations write ONNX with: values that add nodes as they are computed with, and sizes that may be open."""

from __future__ import annotations

from _arrays.engine import NUMPY, Any
from _gradbook import OnnxWriter, from_nested

# From these operator sets on, `axes` is an input and no attribute.
_AXES_AS_INPUT = dict.fromkeys(("Squeeze", "Unsqueeze", "ReduceSum"), 13)
_AXES_AS_INPUT |= {f"Reduce{kind}": 18 for kind in ("Max", "Min", "Mean", "Prod", "L1", "L2", "SumSquare")}
# An imported model keeps its operator set. Before 13, only these are written as they are here.
_IN_EARLY_SETS = """
    Abs Add AveragePool BatchNormalization Cast Concat Constant Conv ConvTranspose Div Dropout Elu Exp Flatten Gemm
    GlobalAveragePool GlobalMaxPool Identity LeakyRelu Log LogSoftmax MatMul MaxPool Mul Neg Pow PRelu ReduceMax
    ReduceMean ReduceMin ReduceSum Relu Reshape Selu Shape Sigmoid Softmax Softplus Softsign Sqrt Squeeze Sub Tanh
    Transpose Unsqueeze
""".split()

TRANSLATIONS: dict[str, Any] = {}


def translates(names: str) -> Any:
    """The function takes an operator's arrays as values, and by keyword those of its options that it can write."""

    def register(function: Any) -> Any:
        TRANSLATIONS.update(dict.fromkeys(names.split(), function))
        return function

    return register


class Graph:
    def __init__(self, opset: int, taken: set[str]) -> None:
        self.writer, self.opset, self._taken = OnnxWriter(opset), opset, dict.fromkeys(taken, 0)
        # The name of the node that is being translated, and the rank and dtype of its first result.
        self.node, self.rank, self.dtype = "", 0, "float32"

    def unique(self, wanted: str) -> str:
        name = wanted
        while name in self._taken:
            self._taken[wanted] += 1
            name = f"{wanted}_{self._taken[wanted]}"
        self._taken[name] = 0
        return name

    def several(self, op: str, inputs: Any, dtypes: list[str], **attributes: Any) -> list[Value]:
        """An input of None is left out, and so is an attribute of None."""
        if self.opset < 13 and op not in _IN_EARLY_SETS:
            raise NotImplementedError(f"{op} cannot be added to an imported model of operator set {self.opset}")
        attributes = {key: value for key, value in attributes.items() if value is not None}
        if "axes" in attributes and self.opset >= _AXES_AS_INPUT.get(op, self.opset + 1):
            inputs = [*inputs, self.ints(attributes.pop("axes"))]
        names, name = [each.name if each else "" for each in inputs], self.unique(self.node)
        while names and not names[-1]:
            names.pop()
        results = [Value(self, self.unique(f"{name}_output"), dtype) for dtype in dtypes]
        self.writer.node(op, name, names, [result.name for result in results], attributes)
        return results

    def constant(self, data: Any, dtype: str) -> Value:
        # Constants take no node's name, so that the node that does the work has it.
        node, self.node = self.node, f"{self.node}_constant"
        (value,) = self.several("Constant", [], [dtype], value=from_nested(NUMPY, data, dtype, None))
        self.node = node
        return value

    def ints(self, sizes: Any) -> Value:
        """A list of int64."""
        if not any(isinstance(size, Size) for size in sizes):
            return self.constant(list(sizes), "int64")
        first, *rest = (size.value() if isinstance(size, Size) else self.ints([size]) for size in sizes)
        return first.op("Concat", *rest, axis=0) if rest else first

    def full(self, sizes: Any, value: float, dtype: str) -> Value:
        return self.constant(value, dtype).op("Expand", sizes)


def _infix(op: str, is_reversed: bool = False) -> Any:
    return lambda self, other: self.beside(other).op(op, self) if is_reversed else self.op(op, other)


class Value:
    """A tensor of the ONNX graph. Only the inputs of a translation have a shape."""

    def __init__(self, graph: Graph, name: str, dtype: str) -> None:
        self.graph, self.name, self.dtype = graph, name, dtype
        self.shape: tuple[int, ...] = ()

    def with_shape(self, sizes: Any, is_open: bool) -> Value:
        value = Value(self.graph, self.name, self.dtype)
        value.shape = tuple(self._open_size(*pair) if is_open else pair[1] for pair in enumerate(sizes))
        return value

    def _open_size(self, axis: int, example: int) -> Size:
        return Size(example, self.graph, lambda: self.op("Shape", dtype="int64").op("Gather", [axis]))

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def beside(self, other: Any) -> Any:
        """A number as a constant of this dtype, and a list as one of int64."""
        if isinstance(other, Size):
            return other.value().op("Squeeze", axes=[0]).cast(self.dtype)
        if isinstance(other, (list, tuple)):
            return self.graph.ints(other)
        return other if other is None or isinstance(other, Value) else self.graph.constant(other, self.dtype)

    def op(self, op: str, *others: Any, dtype: str | None = None, **attributes: Any) -> Value:
        return self.graph.several(op, [self, *map(self.beside, others)], [dtype or self.dtype], **attributes)[0]

    __add__, __sub__, __mul__, __truediv__ = _infix("Add"), _infix("Sub"), _infix("Mul"), _infix("Div")
    __rsub__, __rtruediv__ = _infix("Sub", True), _infix("Div", True)

    def test(self, op: str, *others: Any) -> Value:
        return self.op(op, *others, dtype="bool")

    def cast(self, dtype: str) -> Value:
        return self if dtype == self.dtype else self.op("Cast", dtype=dtype, to=OnnxWriter.dtype_code(dtype))

    def or_else(self, condition: Value, other: Any) -> Value:
        return condition.cast("bool").op("Where", self, self.beside(other), dtype=self.dtype)

    def reshape(self, sizes: Any) -> Value:
        return self.op("Reshape", sizes)

    def transpose(self, order: Any) -> Value:
        return self.op("Transpose", perm=list(order))

    def unsqueeze(self, *axes: int) -> Value:
        return self.op("Unsqueeze", axes=list(axes)) if axes else self

    def squeeze(self, *axes: int) -> Value:
        return self.op("Squeeze", axes=list(axes)) if axes else self

    def cut(self, axis: int, start: int | None, end: int | None, step: int = 1) -> Value:
        """As Python slices."""
        first, last = (0, 2**63 - 1) if step > 0 else (-1, -(2**63))
        return self.op("Slice", [first if start is None else start], [last if end is None else end], [axis], [step])

    def counting(self, size: int, trailing: int = 0) -> Value:
        """The int64 numbers below `size`, followed by axes of size 1."""
        return self.graph.constant(0, "int64").op("Range", size, 1).unsqueeze(*range(1, 1 + trailing))

    def with_rank(self, rank: int) -> Value:
        """A result of this rank, which outside NumPy mode has one axis where it would have none."""
        return self.unsqueeze(0) if rank < self.graph.rank else self


def _size_infix(op: str, compute: Any, is_reversed: bool = False) -> Any:
    def method(self: Size, other: int) -> Size:
        a, b = (other, self) if is_reversed else (self, other)
        return Size(compute(int(a), int(b)), self.graph, lambda: self.graph.ints([a]).op(op, [b]))

    return method


class Size(int):
    """A size that the exported model works out as it runs. As a number, it is the size in the example."""

    graph: Graph
    value: Any

    def __new__(cls, example: int, graph: Graph, value: Any) -> Size:
        size = super().__new__(cls, example)
        size.graph, size.value = graph, value
        return size

    __add__, __radd__ = _size_infix("Add", int.__add__), _size_infix("Add", int.__add__, True)
    __sub__, __rsub__ = _size_infix("Sub", int.__sub__), _size_infix("Sub", int.__sub__, True)
    __mul__, __rmul__ = _size_infix("Mul", int.__mul__), _size_infix("Mul", int.__mul__, True)
    __floordiv__, __rfloordiv__ = _size_infix("Div", int.__floordiv__), _size_infix("Div", int.__floordiv__, True)


def product(sizes: Any) -> int:
    total, *rest = sizes or (1,)
    for size in rest:
        total = total * size
    return total
