"""One call of each function of NumPy 2 that gradbook has."""
import numpy as onp
import numpy as np


def wave(*shape, phase=0.0):
    steps = onp.arange(int(onp.prod(shape)), dtype="float64")
    return np.array(onp.sin(0.37 * steps * steps + 1.3 * steps + 0.5 + phase).reshape(shape).tolist())


def described(value):
    if isinstance(value, (list, tuple)):
        return [described(item) for item in value]
    if isinstance(value, complex):
        return [float(value.real) + 10, float(value.imag) + 10]
    if not hasattr(value, "shape") or isinstance(value, (onp.dtype, str)):
        return str(value)
    host = value.asnumpy() if hasattr(value, "asnumpy") else value
    # Adding zero hides the sign of a zero.
    return [host.shape, host.dtype.name, described(host.tolist()) if host.dtype.kind == "c" else (host * 1 + 0).tolist()]


a, t, v = wave(3, 4), wave(2, 2, 3), wave(4, phase=1)
p, k = abs(wave(4, phase=2)) + 0.2, np.array([3, 1, 0, 2, 3, 0], dtype="int32")
s, h = np.dot(a, a.T) + np.eye(3), np.array([1.5, float("nan"), -2.0, 4.0])

UNARY = """
abs absolute arccos arcsin arcsinh arctan arctanh cbrt ceil cos cosh deg2rad degrees exp expm1 fabs fix floor isfinite
isinf isnan isneginf isposinf log1p logical_not negative positive rad2deg radians reciprocal rint sign signbit sin
sinh square tan tanh trunc real modf frexp i0 nan_to_num copy ravel shape ndim size transpose flip fliplr flipud rot90
tril triu diag diagonal trace squeeze atleast_1d atleast_2d atleast_3d zeros_like ones_like sort argsort nonzero
flatnonzero argwhere count_nonzero cumsum diff ediff1d unique corrcoef cov ptp exp2 sinc imag conj angle cumprod
median nanmean nanstd nanvar nansum gradient ascontiguousarray
"""
REDUCTIONS = """
all amax amin any argmax argmin average max mean min nanargmax nanargmin nancumprod nancumsum nanmax nanmedian nanmin
nanprod prod std sum var cumsum
"""
BINARY = """
add arctan2 copysign divide divmod equal greater greater_equal heaviside hypot less less_equal maximum minimum mod
multiply not_equal remainder subtract true_divide inner outer isclose allclose array_equal array_equiv append dot
matmul isin union1d intersect1d setdiff1d setxor1d broadcast_arrays fmax fmin fmod floor_divide logaddexp logical_and
logical_or logical_xor kron
"""
CASES = r"""
np.arccosh(p + 1), np.log(p), np.log2(p), np.log10(p), np.sqrt(p), np.power(p, v), np.float_power(p, 2)
np.log10(np.array([1e3, 1e-2])), np.log2(np.array([8, 0.5])), np.cbrt(np.array([27, -8, 0]))
np.arctan2(np.array([0, 0, -1, 1, 0]), np.array([0, -1, 0, 1, 1]))
np.sinh(np.array([1e-5, 50])), np.cosh(np.array([50, -2])), np.arcsinh(np.array([1e-5, -1e20]))
np.bitwise_and(k, 2), np.bitwise_or(k, 4), np.bitwise_xor(k, k[::-1]), np.bitwise_not(k), np.invert(k), np.lcm(k, 6)
np.around(a * 100, 1), np.round(a * 100, -1), np.round(a * 3), np.ldexp(v, 2), np.spacing(v) * 1e6
np.clip(a, -0.5, 0.5), np.clip(a, None, 0), a.clip(0, 1)
np.arange(3), np.arange(1, 2, 0.3), np.arange(5, 0, -2, dtype="int32"), np.arange(0)
np.linspace(0, 1, 4), np.linspace(0, 1, 3, endpoint=False), np.linspace(2, 3, 1), np.logspace(0, 2, 3)
np.eye(2, 3, 1), np.identity(2), np.full((2,), 2.5), np.full_like(k, 7), np.zeros((1, 2)), np.ones(2, dtype="int8")
np.empty((2, 1)).shape, np.empty_like(k).shape, np.array([[1, 2]]), np.indices((2, 2))
np.hanning(4), np.hamming(4), np.blackman(5) + 1, np.hanning(1)
np.reshape(a, (4, -1)), np.resize(v, (2, 3)), np.expand_dims(v, -1), np.swapaxes(t, 0, 2), np.moveaxis(t, 0, -1)
np.rollaxis(t, 2), np.roll(a, 1), np.roll(a, (1, -1), (0, 1)), np.rot90(a, 3), np.flip(t, (0, 2))
np.broadcast_to(v, (2, 4)), np.diagflat(v, 1), np.diag(v, -1), np.diagonal(t, 1, 1, 2), np.tril(a, 1), np.triu(v)
np.concatenate([a, a], 1), np.concatenate([v, p], None), np.stack([v, p], -1), np.column_stack([v, p])
np.vstack([a, v]), np.vstack([v, p]), np.hstack([v, p]), np.dstack([v, p])
np.split(v, 2), np.array_split(v, 3), np.split(v, [1, 3]), np.hsplit(a, 2), np.vsplit(a, 3), np.dsplit(t, 3)
np.tile(v, (2, 1)), np.repeat(a, 2, 0), np.repeat(v, 2), np.meshgrid(v[:2], p[:3], indexing="ij")
np.insert(v, 1, 9), np.insert(a, 1, 9, axis=1), np.insert(v, np.array([3, 0], dtype="int64"), p[:2])
np.delete(v, 1), np.delete(a, slice(0, 3, 2), 0), np.trim_zeros(k)
np.pad(a, ((1, 0), (0, 2)), "constant", constant_values=3), np.pad(v, ((2, 2),), "edge")
np.pad(v, ((2, 1),), "reflect"), np.pad(v, ((2, 1),), "symmetric"), np.pad(v, ((1, 1),), "maximum")
np.take(a, k), np.take(a, k, axis=1), np.take(v, k * 3, mode="wrap"), np.take(v, k * 3, mode="clip")
np.take_along_axis(a, np.argsort(a, 0), 0), np.compress(v > 0, a, 1), np.extract(a > 0, a)
np.where(a > 0, a, 0), np.where(v > 0), np.select([v > 0.5, v > 0], [v, p]), np.choose(k[:4] % 2, [v, p])
np.piecewise(v, [v < 0, v >= 0], [-1, 1]), np.ix_(k[:2], k[1:3])
np.unravel_index(k, (2, 2)), np.diag_indices_from(s), np.tril_indices_from(s), np.triu_indices_from(s, 1)
np.apply_along_axis(lambda line: line[:2] * 2, 0, a), np.apply_over_axes(lambda x, axis: x.sum(axis), t, [0, 2])
np.sort(a, 0), np.sort(a, None), np.argsort(a, 0), np.lexsort((k, k % 2))
np.partition(v, 1)[1], np.argpartition(v, 2)[2], np.searchsorted(np.sort(v), p), np.digitize(v, np.sort(v), True)
np.unique(k, True, True, True), np.unique(np.stack([k, k % 2, k]), axis=0)
np.percentile(a, np.array([10, 75])), np.quantile(a, np.array([0.3]), axis=1, keepdims=True)
np.nanpercentile(h, 40), np.nanquantile(h, 0.5), np.nanmedian(h), np.nanmax(h), np.nanargmin(h), np.nancumsum(h)
np.average(a, 1, p), np.average(a, weights=abs(a), returned=True), np.std(a, 0, ddof=1), np.var(t, (0, 2))
np.bincount(k), np.bincount(k, minlength=6), np.bincount(k[:4], weights=p)
np.histogram(a, 3, (-1, 1)), np.histogram(a, np.array([-1, 0, 0.5]))
np.histogram_bin_edges(a, 3), np.histogram2d(v, p, 2), np.histogramdd(a.T, 2)[0]
np.diff(a, 2), np.diff(a, axis=0), np.ediff1d(v, 9, 8), np.unwrap(p * 9), np.interp(v, np.sort(v)[1:], p[1:])
np.dot(t, s), np.tensordot(t, t, ([0, 1], [1, 0])), np.tensordot(a, a.T, 1), np.vdot(a, a), np.trace(t, 0, 1, 2)
np.einsum("ij,kj->ik", a, a), np.einsum("ii", s), np.einsum("...j->...", t), np.einsum("i,j->ij", v, p)
np.correlate(v, p[:2]), np.correlate(v, p[:3], "full"), np.correlate(p[:2], v, "same"), np.vander(v, 3)
np.polyval(v, p), np.polyadd(v, p[:2]), np.polysub(v[:2], p), np.polymul(v, p), np.polydiv(v, p[:2]), np.polyint(v)
np.polyfit(v, p, 2), np.poly(v), np.sort(np.roots(np.array([1, -6, 11, -6])))
np.packbits(k), np.unpackbits(k.astype("uint8")), np.nan_to_num(h, nan=2.0)
np.may_share_memory(a, a[1]), np.shares_memory(a, a[1]), np.shares_memory(a, v)
np.result_type(a, k), np.promote_types("int32", "float32"), np.min_scalar_type(300.5), float(np.finfo("float32").tiny) > 0
np.linalg.norm(a), np.linalg.norm(a, axis=0), np.linalg.norm(v, 1), np.linalg.norm(a, 1), np.linalg.norm(a, "nuc")
np.linalg.cholesky(s), np.linalg.inv(s), np.linalg.det(s), np.linalg.slogdet(-s), np.linalg.solve(s, v[:3])
np.linalg.pinv(a), np.linalg.matrix_rank(a), np.linalg.matrix_power(s, 3), np.linalg.cond(s)
np.linalg.eigvalsh(s), abs(np.linalg.eigh(s)[1]), np.sort(np.linalg.eigvals(s)), np.sort(np.linalg.eig(s)[0])
np.linalg.svd(a)[1], np.linalg.qr(a.T)[0], np.linalg.lstsq(a.T, v, None)[0], np.linalg.multi_dot([s, a, v])
np.linalg.tensorinv(s, 1), np.linalg.tensorsolve(s, v[:3])
a.T.flatten(), a.reshape(2, 6).mean(0), a.astype("int32"), a.cumsum(), a.argmin(1), a.item(5), v.tolist(), t.transpose(1, 0, 2)
a[[0, 2], 1:], a[a > 0], a[None, ..., 1], -a // 0.3, a % 0.3, 2 ** a, k / 2, k * 1.5
np.gcd(k, 6), k << 2, -k >> 1, np.left_shift(1, k), np.cross(v[:3], p[:3]), np.convolve(k, [1, 2], "same"), np.convolve(v, p)
np.block([[s, a], [a.T, np.eye(4)]]), np.geomspace(1, 1000, 4), np.tri(2, 3), np.triu_indices(3, 1), np.diag_indices(2)
np.fromfunction(lambda i, j: i * 2 + j, (2, 2)), np.fromiter(range(3), "int32"), np.frombuffer(b"\1\2\3\4", ">i2")
np.r_[1:4, 0, v], np.c_[v, p], np.mgrid[0:2, 0:1:3j], np.ogrid[0:2, 1:3], np.vectorize(max)(v, 0.0)
np.repeat(v, [2, 0, 1, 1]), np.pad(v, 2, "linear_ramp"), np.pad(k, 1, "mean"), np.pad(v, 9, "reflect"), np.pad(v, 5, "wrap")
np.sum(a, 1, where=a > 0), np.max(a, 0, initial=0.5), np.mean(a, where=a > 0), np.sum([]), np.sum([True, True])
np.add.reduce(a), np.subtract.reduce(v), np.multiply.accumulate(v), np.subtract.outer(v, p), np.add(v, p, dtype="float32")
np.percentile(k, [25, 50], method="lower"), np.median(t, (0, 2), keepdims=True), np.median(h), np.cov(v, p, aweights=p)
np.histogram(a, "sturges"), np.histogram(a, 3, density=True), np.gradient(v, np.cumsum(p)), np.interp([0, 7], k[3:5], [1, 2], period=5)
np.ravel_multi_index((k[:2], k[1:3]), (4, 4)), list(np.ndindex(2, 1)), a.ravel("F"), a.reshape(2, 6, order="F"), np.polyder(v)
np.array([1, 2], "uint16") - 3, np.array([2**63 + 5], "uint64") // 2, np.array([2**64 - 1, 3], "uint64").max()
np.sort(np.array([2**63, 1], "uint64")), np.int16(300) * np.uint16(300), np.uint32(7) + k, np.uint64(1) + np.int64(1)
np.float32(0.1) + 1, np.float64(1) / 0, np.int64(7) / 2, np.int32(7) // 2, round(np.float32(2.5)), np.float32(1) * np.float64(2)
a.astype("float32") * np.float64(2), a.astype("float32") * 2.0, np.float64(2) ** -1, -np.float64(2), np.float32("1.5"), np.int8(v)
repr(np.int32(3)), repr(np.bool_(1)), repr(np.float64(0.1)), str(np.float32(1e20)), [0, 5][np.int64(1)], {1: 2}[np.int64(1)]
repr(np.arange(2000)), repr(np.zeros((0, 2), "int32")), repr(k.astype("uint16")), repr(np.array([1 + 2j, -0.5j]))
np.fft.fft(v), np.fft.ifft(np.fft.fft(v, 6)).real + 1, np.fft.rfft(p), np.fft.irfft(np.fft.rfft(p)), np.fft.fft2(a, norm="ortho")
np.fft.fftfreq(5, 0.1), np.fft.rfftfreq(4), np.fft.fftshift(k), np.fft.ifftshift(k[:5]), np.fft.irfft2(np.fft.rfft2(a))
np.exp(1j * v), np.sqrt(v + 0.5j), (v + 1j) / (p - 2j), (v + 1j) ** 2, abs(v + 1j), np.angle(v + 1j), complex(np.sum(v * 1j + 1))
np.array([[1j, 2]]) @ np.array([3, 4j]), np.zeros(2, complex) + 1, v.astype("complex64") + 1j, np.concatenate([v * 1j + 1, p])
np.sort(np.linalg.eigvals([[0, -2], [2, 0]]).imag), np.allclose(v * 1j, v * 1j + 1e-12), np.iscomplexobj(v * 1j)
np.random.seed(3), np.random.rand(2), np.random.randn(3), np.random.normal(1, 2, 2), np.random.uniform(v, 3), np.random.rand()
np.random.randint(10, size=5), np.random.randint(-2**40, 2**40, 2), np.random.permutation(6), np.random.permutation(v)
np.random.choice(5, 3), np.random.choice(v, 2, replace=False), np.random.choice(4, 3, p=p / p.sum()), np.random.choice(["a", "b"])
np.random.choice(4, 3, False, p / p.sum()), np.random.exponential(2, 2), np.random.gamma([0.5, 3]), np.random.beta([0.5, 2], 0.7)
np.random.poisson([3, 40]), np.random.binomial(10, [0.3, 0.8]), np.random.multinomial(9, [0.2, 0.3, 0.5]), np.random.laplace(size=2)
np.random.RandomState([1, 2]).rand(2), np.random.RandomState(7).dirichlet([1, 2]), np.random.RandomState(7).lognormal()
np.random.default_rng(5).random(2), np.random.default_rng(5).normal(size=3000)[-3:], np.random.default_rng([1, 2**40]).uniform(1, 2)
np.random.default_rng(5).integers(0, 100, 5), np.random.default_rng(5).permutation(6), np.random.default_rng(5).choice(9, 3)
np.random.default_rng(5).choice(50, 4, replace=False), np.random.default_rng(5).choice(20000, 500, replace=False)[:3]
np.loadtxt(["# note", "1, 2", "", "3, 4.5"], delimiter=","), np.genfromtxt(["a,b", "1,", "3,4"], delimiter=",", skip_header=1)
"""

calls = [f"np.{name}(a)" for name in UNARY.split()]
calls += [f"np.{name}(a), np.{name}(a, axis=1)" for name in REDUCTIONS.split()]
calls += [f"np.{name}(v, p)" for name in BINARY.split()]
for call in calls + CASES.strip().splitlines():
    print(call, described(eval(call)))
