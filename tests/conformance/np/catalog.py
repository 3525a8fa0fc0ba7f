"""One call of each function of mxnet.np and of the array functions of npx."""
import numpy as onp
from mxnet import np, npx

npx.set_np()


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
abs absolute arccos arcsin arcsinh arctan arctanh cbrt ceil cos cosh degrees exp expm1 fabs fix floor isfinite isinf
isnan isneginf isposinf log1p logical_not negative positive radians reciprocal rint sign signbit sin sinh square tan
tanh trunc real modf frexp i0 nan_to_num copy ravel shape ndim size transpose flip fliplr flipud rot90 tril diag
diagonal trace squeeze atleast_1d atleast_2d atleast_3d zeros_like ones_like sort argsort msort nonzero flatnonzero
argwhere count_nonzero cumsum diff ediff1d unique corrcoef cov ptp
"""
REDUCTIONS = """
all alltrue amax amin any argmax argmin average max mean min nanargmax nanargmin nancumprod nancumsum nanmax nanmedian
nanmin nanprod prod product sometrue std sum var cumsum trapz
"""
BINARY = """
add arctan2 copysign divide divmod equal greater greater_equal heaviside hypot less less_equal maximum minimum mod
multiply not_equal remainder subtract true_divide inner outer isclose allclose array_equal array_equiv append dot
matmul isin in1d union1d intersect1d setdiff1d setxor1d broadcast_arrays
"""
CASES = r"""
np.arccosh(p + 1), np.log(p), np.log2(p), np.log10(p), np.sqrt(p), np.power(p, v), np.float_power(p, 2)
np.log10(np.array([1e3, 1e-2])), np.log2(np.array([8, 0.5])), np.cbrt(np.array([27, -8, 0]))
np.arctan2(np.array([0, 0, -1, 1, 0]), np.array([0, -1, 0, 1, 1]))
np.sinh(np.array([1e-5, 50])), np.cosh(np.array([50, -2])), np.arcsinh(np.array([1e-5, -1e20]))
np.bitwise_and(k, 2), np.bitwise_or(k, 4), np.bitwise_xor(k, k[::-1]), np.bitwise_not(k), np.invert(k), np.lcm(k, 6)
np.around(a * 100, 1), np.round(a * 100, -1), np.round_(a * 3), np.ldexp(v, 2), np.spacing(v) * 1e6
np.clip(a, -0.5, 0.5), np.clip(a, None, 0), a.clip(0, 1)
np.arange(3), np.arange(1, 2, 0.3), np.arange(5, 0, -2, dtype="int32"), np.arange(0)
np.linspace(0, 1, 4), np.linspace(0, 1, 3, endpoint=False), np.linspace(2, 3, 1), np.logspace(0, 2, 3)
np.eye(2, 3, 1), np.identity(2), np.full((2,), 2.5), np.full_like(k, 7), np.zeros((1, 2)), np.ones(2, dtype="int8")
np.empty((2, 1)).shape, np.empty_like(k).shape, np.array([[1, 2]]), np.indices((2, 2))
np.hanning(4), np.hamming(4), np.blackman(5) + 1, np.hanning(1)
np.reshape(a, (4, -1)), np.resize(v, (2, 3)), np.expand_dims(v, -1), np.swapaxes(t, 0, 2), np.moveaxis(t, 0, -1)
np.rollaxis(t, 2), np.roll(a, 1), np.roll(a, (1, -1), (0, 1)), np.rot90(a, 3), np.flip(t, (0, 2))
np.broadcast_to(v, (2, 4)), np.diagflat(v, 1), np.diag(v, -1), np.diagonal(t, 1, 1, 2), np.tril(a, 1)
np.concatenate([a, a], 1), np.concatenate([v, p], None), np.stack([v, p], -1), np.column_stack([v, p])
np.vstack([a, v]), np.row_stack([v, p]), np.hstack([v, p]), np.dstack([v, p])
np.split(v, 2), np.array_split(v, 3), np.split(v, [1, 3]), np.hsplit(a, 2), np.vsplit(a, 3), np.dsplit(t, 3)
np.tile(v, (2, 1)), np.repeat(a, 2, 0), np.repeat(v, 2), np.meshgrid(v[:2], p[:3], indexing="ij")
np.insert(v, 1, 9), np.insert(v, np.array([3, 0], dtype="int64"), p[:2])
np.delete(v, 1), np.delete(a, slice(0, 3, 2), 0), np.trim_zeros(k)
np.pad(a, ((1, 0), (0, 2)), "constant"), np.pad(a, ((0, 0), (2, 2)), "edge")
np.pad(a, ((0, 0), (2, 1)), "reflect"), np.pad(a, ((0, 0), (2, 1)), "symmetric"), np.pad(a, ((0, 0), (1, 1)), "maximum")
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
np.promote_types("int32", "float32"), np.min_scalar_type(300.5), float(np.finfo("float32").tiny) > 0
np.linalg.norm(a), np.linalg.norm(a, axis=0), np.linalg.norm(v, 1), np.linalg.norm(a, 1), np.linalg.norm(a, "nuc")
np.linalg.cholesky(s), np.linalg.inv(s), np.linalg.det(s), np.linalg.slogdet(-s), np.linalg.solve(s, v[:3])
np.linalg.pinv(a), np.linalg.matrix_rank(a), np.linalg.matrix_power(s, 3), np.linalg.cond(s)
np.linalg.eigvalsh(s), abs(np.linalg.eigh(s)[1]), np.sort(np.linalg.eigvals(s)), np.sort(np.linalg.eig(s)[0])
np.linalg.svd(a)[1], np.linalg.qr(a.T)[0], np.linalg.lstsq(a.T, v, None)[0], np.linalg.multi_dot([s, a, v])
np.linalg.tensorinv(s, 1), np.linalg.tensorsolve(s, v[:3])
a.T.flatten(), a.reshape(2, 6).mean(0), a.astype("int32"), a.cumsum(), a.argmin(1), a.item(5), v.tolist(), t.transpose(1, 0, 2)
a[[0, 2], 1:], a[a > 0], a[None, ..., 1], a % 0.3, 2 ** a, k / 2
npx.erf(a), npx.erfinv(a * 0.99), npx.gamma(p * 4), npx.gammaln(p * 9), npx.relu(a), npx.sigmoid(a), npx.cast(a * 3, "int32")
npx.reshape(t, (-5, -6, 3, -1)), npx.reshape(t[:1], (-3, -4)), npx.reshape(t, (-2, -1)), npx.batch_flatten(t), npx.shape_array(t)
npx.arange_like(a, axis=1), npx.arange_like(a, 2, 0.5), npx.slice(a, (0, 1), (2, 3)), npx.nonzero(a > 0.5), npx.reshape_like(a, t)
npx.gather_nd(a, k[:4].reshape(2, 2) % 3), npx.one_hot(k, 4), npx.pick(a, k[:3]), npx.topk(a, k=2, ret_typ="value"), npx.batch_dot(t, t, False, True)
npx.constraint_check(p > 0), np.genfromtxt(["1 2"]), a.reshape_view(4, 3)
[getattr(np.random, name)(2.0, size=(2, 1)).shape for name in "chisquare exponential gamma gumbel logistic lognormal normal pareto power rayleigh uniform weibull".split()]
np.random.beta(p, 1).shape, np.random.rand(2).shape, np.random.randn(2, 1).shape, np.random.randint(3, 4, 2), np.random.choice(1, 2)
np.random.multinomial(4, [0.0, 1.0]), np.random.multivariate_normal(v[:3], s, 2).shape, np.random.shuffle(v.copy())
npx.random.bernoulli(np.array([0, 1])), npx.random.normal_n(v, 1, 2).shape, npx.random.uniform_n(0, p, (2,)).shape
"""

calls = [f"np.{name}(a)" for name in UNARY.split()]
calls += [f"np.{name}(a), np.{name}(a, axis=1)" for name in REDUCTIONS.split()]
calls += [f"np.{name}(v, p)" for name in BINARY.split()]
for call in calls + CASES.strip().splitlines():
    print(call, described(eval(call)))
