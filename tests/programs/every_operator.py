"""Every operator of the registry, from one table.

On the device in use, in float32, its results and gradients must be those of the CPU in float64, for dense, strided,
broadcast, empty and odd-sized inputs. The float64 gradients must agree with finite differences.
"""

import sys

import _gradbook
import numpy
from mxnet import autograd, cpu

NP = 1
HOST = numpy.zeros(())
OPERATORS = _gradbook.operators()

# Operators, then their arguments. X makes floats in (-1, 1), P positive floats, and K integers below its first
# argument. N is the size that is varied, S is a stack of positive definite matrices, and D is the device.
TABLE = """
relu gelu softplus softsign copy negative abs sign floor ceil trunc rint square exp expm1 sin cos tan: X(N, 3)
tanh sigmoid erf isnan isinf isfinite logical_not exp2 signbit round_away arctan arcsin arccos sinh cosh: X(N, 3)
arcsinh arctanh erfinv log1p nonzero: X(N, 3)
reciprocal sqrt log log2 log10 cbrt gamma gammaln digamma arccosh: P(N, 3)
add subtract multiply maximum minimum fmax fmin leaky_relu copysign hypot logaddexp arctan2: X(N, 3), X(3)
equal not_equal less less_equal greater greater_equal logical_and logical_or logical_xor: X(N, 3), X(N, 1)
divide remainder floor_divide fmod: X(N, 3), P(3)
power: P(N, 3), X(3)
bitwise_and bitwise_or bitwise_xor left_shift right_shift gcd lcm: K(90, N, 3), K(7, 3)
invert: K(90, N)
select: K(2, N, 1), X(N, 3), X(3)
cast: X(N, 3), "int8"
to_device: X(N, 3), D
stop_gradient: K(9, N)
elu: X(N, 3), 0.7
softmax log_softmax: X(N, 3), 0
dropout: X(N, 3), 0.4, [1]
reshape: X(N, 2, 3), [3, N * 2]
transpose: X(N, 2, 3), [2, 0, 1]
broadcast_to: X(N, 1), [2, N, 3]
concatenate stack: [X(N, 3), X(N, 3)], 1
tile: X(N, 3), [2, 1, 2]
repeat: X(N, 3), 2, 1
pad: X(N, 3), [1, 0, 2, 1], 5
extend: X(N, 3), [0, 0, 4, 1], "reflect"
full: [N, 2], 1.5, "float32", D
sequence: 1, 0.5, N, "float32", D
eye: N, 4, 1, "float32", D
one_hot: K(5, N), 4, 1, 0, "float32"
uniform normal: 1.0, 2.0, [N, 3], "float32"
randint: -3, 900, [N], "int32", D
permutation: N, D
diagonal: X(N, 2, 4), 1, 0, 2
diagonal_matrix: X(N, 2), -1
triangle: X(N, 4), 1, True
einsum: "nij,jk,n->ki", [X(N, 2, 3), X(3, 2), X(N)]
take: X(N, 4), K(9, 2, 3), 1, "wrap"
pick: X(N, 4), K(4, N), 1, False, "clip"
take_along_axis: X(N, 4), K(4, N, 2), 1
put: X(4, 3), K(4, N), X(N, 3), 0, True
matmul dot: X(N, 2, 5), X(5, 3)
dense: X(N, 2, 3), X(4, 6), X(4), True
sum mean prod max min any all_true l2_norm: X(N, 2, 3), [0, 2], False
argmax argmin: X(N, 3), 0, True
variance: X(3, N), [0], 1, False
cumulative: X(N, 3), "sum", 0
cumulative: X(N, 3), "prod", 1
argsort: X(N, 2), 0, True, None
sort: X(N, 2), 0, False
searchsorted: CALL("sort", X(6), 0, False), X(N), True
cholesky inverse determinant slogdet: S()
solve: S(), X(3, 2)
solve_triangular: S(), X(N, 3, 2), True
eigh: S()
eig: CALL("cast", K(9, N, 1, 1), "float32")
qr svd: S(), False
fourier: X(N, 5), X(5), False
convolution: X(N, 4, 5, 6), X(2, 2, 3, 2), X(2), [2, 1], [1, 0], [1, 2], 2
convolution: X(N, 2, 3, 4, 3), X(2, 2, 2, 2, 2), None, [1, 2, 1], [1, 0, 0], [1, 1, 1], 1
transposed_convolution: X(N, 2, 3, 4), X(2, 3, 3, 2), X(3), [2, 1], [1, 0], [1, 1], 1, [1, 0]
pooling: X(N, 2, 5, 6), "max", [2, 3], [2, 2], [1, 0], True
pooling: X(N, 2, 5), "average", [3], [2], [1], False
layer_norm: X(N, 5), X(5), X(5), -1, 1e-5
batch_norm: X(N, 3, 4), X(3), X(3), CONSTANT(3), CONSTANT(3), 1, 1e-2, 1.0
batch_norm_inference: X(N, 3, 4), X(3), X(3), X(3), P(3), 1, 1e-5
group_norm: X(N, 4, 3), X(2), X(2), 2, 1e-5
local_response_norm: X(N, 4, 2, 2), 3, 0.5, 0.75, 2.0
softmax_cross_entropy: X(N, 4), K(4, N), -1
sigmoid_cross_entropy: X(N, 3), X(N, 3), P(3)
binary_cross_entropy: CALL("sigmoid", X(N, 3)), X(N, 3), None, 1e-9
huber hinge: X(N, 3), X(N, 3), 0.6
kl_divergence: X(N, 3), P(N, 3), 1e-9
poisson_nll: X(N, 3), P(N, 3), True, False, 1e-8
cosine_similarity: X(N, 3), X(N, 3), -1, 1e-9
with_gradient: CONSTANT(N), CONSTANT(N), CONSTANT(N), True
ctc_loss: X(5, N, 4), CALL("add", K(3, N, 2), K(1, 1)), None, CALL("full", [N], 2, "int32", D), 3
lstm_cell: X(N, 8), X(N, 2)
gru_cell: X(N, 6), X(N, 6), X(N, 2)
recurrent: X(3, N, 2), "gru", [X(6, 2), X(6, 2), X(6), X(6)], [X(N, 2)], True, K(4, N), None, None
sequence_mask: X(4, N, 2), K(5, N), -1.0, 0
sequence_reverse sequence_last: X(4, N, 2), CALL("add", K(3, N), CALL("full", [1], 1, "int32", D))
resize: X(N, 3, 4), [1, 2], [5, 3], "linear"
grid_sample: X(N, 2, 3, 4), X(N, 2, 2, 3)
resize_pictures: X(N, 4, 5, 3), 3, 7, "linear", None
adjust_colour: P(N, 2, 3, 3), "saturation", P(N)
shift_levels: P(N, 2, 3, 3), X(3)
encode_png: CALL("cast", K(200, N, 2, 3), "uint8")
decode_image: CALL("encode_png", CALL("cast", K(200, N, 2, 3), "uint8")), 1
roi_pooling: X(2, 2, 6, 6), REGIONS(), [2, 2], 1.0
roi_align: X(2, 2, 6, 6), REGIONS(), [2, 2], 1.0, 2, True
suppress_overlaps: CALL("cumulative", CONSTANT(1, N, 4), "sum", 2), CALL("cast", K(3, 1, N), "bool"), K(2, 1, N), 0.3
match_greedily: CONSTANT(N, 3, 4), 0.1, None
csr_dot: X(4, N), X(3), INTEGERS(3, 0, 2), INTEGERS(0, 1, 1, 3), None
csr_rows: INTEGERS(0, 1, 1, 3), 3
csr_order: INTEGERS(2, 0, 2), INTEGERS(1, 3, 0), 3
"""
# An optimizer's update is given positive states, and a small value for each setting.
UPDATES = [name for name in OPERATORS if name.endswith("_update") or name == "lars_gradient"]
SETTINGS = {"clip": 0.6, "count": 3, "nesterov": True, "unbias": True, "least": None, "most": None, "l1": 0.01}
# A sign of each vector is arbitrary, so their squares are compared.
UP_TO_SIGNS = ("eigh", "svd", "qr")


class Trial:
    """One evaluation of a call, with its inputs in one layout, dtype and place."""

    def __init__(self, layout, size, dtype, place, shift=0.0):
        self.layout, self.size, self.dtype, self.place, self.shift = layout, size, dtype, place, shift
        self.variables, self.directions, self.count = [], [], 0

    def call(self, name, *arguments):
        return OPERATORS[name](*arguments, dialect=NP, ctx=self.place)

    def placed(self, host, dtype):
        return numpy.asarray(host)._converted(NP, dtype, self.place)

    def wave(self, shape):
        self.count += 1
        steps = numpy.arange(numpy.prod(shape, dtype=int)).reshape(shape)
        # Multiples of 2**-12, which are exact in float32, and never 0.
        return (numpy.floor(numpy.sin(0.37 * steps * steps + 1.3 * steps + self.count) * 1900) * 2 + 1) / 4096

    def floats(self, *shape):
        is_repeated = self.layout == "broadcast" and shape[0] == self.size
        stored = (1, *shape[1:]) if is_repeated else shape[::-1] if self.layout == "strided" else shape
        values, direction = self.wave(stored), self.wave(stored)
        variable = self.placed(values + self.shift * direction, self.dtype)
        variable._attach_grad(self.placed(values * 0, self.dtype), "write")
        self.variables.append(variable)
        self.directions.append(direction)
        view = self.call("transpose", variable, None)[::-1] if self.layout == "strided" else variable
        view = self.call("broadcast_to", view, shape)
        # The reference works on dense copies, so it shares no fault with the handling of strides.
        return self.call("multiply", view, 1.0) if self.place is HOST else view

    def definite(self):
        x = self.floats(self.size, 3, 3)
        return self.call(
            "add", self.call("matmul", x, x.swapaxes(1, 2)), self.placed(numpy.diag([1, 3, 6]), self.dtype)
        )

    def run(self, name, arguments):
        """The results, a weighted sum of those that are floats, and its gradients, all on the host."""
        scope = {
            **{"N": self.size, "D": self.place, "X": self.floats, "S": self.definite, "CALL": self.call},
            "P": lambda *shape: self.call("add", self.floats(*shape), 2.0),
            "K": lambda bound, *shape: self.placed((self.wave(shape) + 1) / 2 * bound, "int32"),
            "CONSTANT": lambda *shape: self.placed(self.wave(shape) + 1, self.dtype),
            "INTEGERS": lambda *numbers: self.placed(numbers, "int64"),
            "REGIONS": lambda: self.placed(numpy.tile([1, 0.75, 1, 4.25, 5], (self.size, 1)), self.dtype),
        }
        _gradbook.seed(1)
        with autograd.record():
            results = self.call(name, *eval(f"[{arguments}]", scope))
            results = list(results) if isinstance(results, tuple) else [results]
            results = [self.call("square", each) for each in results] if name in UP_TO_SIGNS else results
            floats = [each for each in results if each.dtype.kind == "f"]
            weights = [self.placed(self.wave(each.shape), each.dtype) for each in floats]
            # The variables join the total with weight 0, so that it is on the tape whatever the operator.
            pairs = [*zip(floats, weights, strict=True), *((variable, 0.0) for variable in self.variables)]
            terms = [self.call("cast", self.call("multiply", *pair), self.dtype)._reshape(-1) for pair in pairs]
            total = self.call("sum", self.call("concatenate", [self.placed([0], self.dtype), *terms], 0), None, False)
        if self.variables:
            total.backward()
        return [each.asnumpy() for each in (*results, *(variable.grad for variable in self.variables))], total._item()


def outcome(trial, name, arguments):
    """The arrays, or for an empty input, the complaint."""
    try:
        return trial.run(name, arguments)[0]
    except (ValueError, IndexError) as error:
        if trial.size:
            raise
        return str(error)


def check(name, arguments):
    # Its noise is drawn in the dtype of the weight, and float64 draws are other numbers.
    reference = "float32" if name == "langevin_update" else "float64"
    for layout, size in (("dense", 2), ("strided", 3), ("broadcast", 3), ("dense", 0), ("dense", 37)):
        wanted = outcome(Trial(layout, size, reference, HOST), name, arguments)
        found = outcome(Trial(layout, size, "float32", cpu()), name, arguments)
        if isinstance(wanted, str) or isinstance(found, str):
            assert isinstance(found, str) and found == wanted, f"{found} against {wanted}"
            continue
        for number, (a, b) in enumerate(zip(found, wanted, strict=True)):
            assert a.shape == b.shape, f"{layout} {size}: array {number} has shape {a.shape}, not {b.shape}"
            tolerance = 2e-4 * max(float(numpy.max(abs(numpy.nan_to_num(b * 1.0)), initial=0)), 1)
            numpy.testing.assert_allclose(a, b, 0, tolerance, err_msg=f"{layout} {size}: array {number}")
    middle = Trial("dense", 2, "float64", HOST)
    arrays, _ = middle.run(name, arguments)
    grads = arrays[len(arrays) - len(middle.variables) :]
    slope = sum(float((grad * direction).sum()) for grad, direction in zip(grads, middle.directions, strict=True))
    after, before = (Trial("dense", 2, "float64", HOST, shift).run(name, arguments)[1] for shift in (1e-6, -1e-6))
    assert abs((after - before) / 2e-6 - slope) <= 1e-5 * (1 + abs(slope)), (
        f"the slope {slope} is not {(after - before) / 2e-6}"
    )


def update_arguments(name):
    parameters = OPERATORS[name].parameters
    arrays = ["X(N, 3)", "X(N, 3)", *("P(N, 3)" for _, kind in parameters[2:] if kind == "Tensor")]
    return ", ".join(arrays + [repr(SETTINGS.get(each, 0.25)) for each, kind in parameters if kind != "Tensor"])


def main(chosen):
    rows = [row.split(": ", 1) for row in TABLE.strip().splitlines()]
    cases = [(name, arguments) for names, arguments in rows for name in names.split()]
    cases += [(name, update_arguments(name)) for name in UPDATES]
    failures = [f"{name}: is not in the table" for name in OPERATORS.keys() - {name for name, _ in cases}]
    for name, arguments in cases:
        try:
            if name in chosen or not chosen:
                check(name, arguments)
        except Exception as error:
            failures.append(f"{name}: {type(error).__name__}: {' '.join(str(error).split())[:300]}")
    if not failures:
        print(len(chosen or OPERATORS), "operators agree")
    return "\n".join(failures) or 0


sys.exit(main(sys.argv[1:]))
