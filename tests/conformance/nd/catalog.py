"""One call of each array operator of mxnet.nd."""
import numpy as onp
from mxnet import nd


def wave(*shape, phase=0.0):
    steps = onp.arange(int(onp.prod(shape)), dtype="float64")
    return nd.array(onp.sin(0.37 * steps * steps + 1.3 * steps + 0.5 + phase).reshape(shape).tolist())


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
p, k = abs(wave(4, phase=2)) + 0.2, nd.array([3, 1, 0, 2, 3, 0], dtype="int32")
s, h = nd.dot(a, a.T) + nd.eye(3), nd.array([1.5, float("nan"), -2.0, 4.0])

UNARY = """
abs arccos arcsin arcsinh arctan arctanh cbrt ceil cos cosh degrees erf erfinv exp expm1 fix floor identity log1p
logical_not negative radians rcbrt reciprocal relu rint round sigmoid sign sin sinh softsign square tan tanh trunc
BlockGrad stop_gradient zeros_like ones_like flatten Flatten transpose squeeze shape_array size_array argmax_channel
sort argsort topk diag all_finite gamma gammaln cumsum norm
"""
REDUCTIONS = """
max max_axis mean min min_axis nanprod nansum prod sum sum_axis argmax argmin
"""
BINARY = """
add subtract multiply divide true_divide modulo maximum minimum equal not_equal greater greater_equal lesser
lesser_equal logical_and logical_or logical_xor elemwise_add elemwise_sub elemwise_mul elemwise_div add_n
ElementWiseSum stack dot broadcast_add broadcast_plus broadcast_sub broadcast_minus broadcast_mul broadcast_div
broadcast_mod broadcast_hypot broadcast_maximum broadcast_minimum broadcast_equal broadcast_not_equal
broadcast_greater broadcast_greater_equal broadcast_lesser broadcast_lesser_equal broadcast_logical_and
broadcast_logical_or broadcast_logical_xor
"""
CASES = r"""
nd.arccosh(p + 1), nd.log(p), nd.log2(p), nd.log10(p), nd.sqrt(p), nd.rsqrt(p), nd.power(p, v), nd.broadcast_power(p, a)
nd.rint(nd.array([-1.5, 0.5, 1.5, 2.5])), nd.gamma(nd.array([1, 5, 0.5])), nd.gammaln(nd.array([1, 2, 30]))
nd.cast(a * 3, "int32"), nd.Cast(k, dtype="float16"), nd.amp_cast(v, "float32"), nd.amp_multicast(v, p, num_outputs=2)
nd.clip(a, -0.5, 0.5), nd.where(a > 0, a, -a), nd.multi_all_finite(a, h, num_arrays=2), nd.multi_sum_sq(a, v, num_arrays=2)
nd.arange(1, 4, repeat=2), nd.linspace(0, 1, 3, False), nd.eye(2, k=1), nd.full(2, 3), nd.zeros(2), nd.ones(1), nd.empty(2).shape
nd.reshape(t, (0, -1)), nd.Reshape(t, shape=(-3, 0)), nd.reshape_like(t, a.T), nd.reshape_like(a, t, 1, 2, 0, 2), nd.expand_dims(v, 1)
nd.swapaxes(t, 0, 2), nd.SwapAxis(a, dim1=0, dim2=1), nd.moveaxis(t, 0, 2), nd.flip(a, 1), nd.reverse(t, (0, 2))
nd.broadcast_to(v[None], (2, 0)), nd.broadcast_axis(v[None], 0, 2), nd.broadcast_axes(v[None], axis=0, size=2), nd.broadcast_like(v[None], a)
nd.space_to_depth(a[:2].reshape(1, 1, 2, 4), 2), nd.depth_to_space(a.reshape(1, 4, 1, 3), 2), nd.diag(v, 1), nd.diag(t, 0, 1, 2)
nd.concat(a, a), nd.Concat(v, p, dim=0), nd.concatenate([v, p]), nd.split(a, 2), nd.SliceChannel(a, 3, 0, True), nd.split_v2(v, (1, 3))
nd.tile(v, (2, 1)), nd.repeat(a, 2, 1), nd.pad(a[None, None], "edge", (0, 0, 0, 0, 1, 0, 0, 1)), nd.Pad(a[None, None], "constant", (0, 0, 0, 0, 0, 1, 1, 0), 2)
nd.slice(a, (1, None), (None, 3)), nd.crop(a, (0, 3), (2, 0), (1, -1)), nd.slice_axis(t, 2, 1, None), nd.slice_like(a, s)
nd.take(a, k, 1), nd.batch_take(a, k[:3]), nd.pick(a, k[:3]), nd.choose_element_0index(a, k[:3]), nd.fill_element_0index(a, p[:3], k[:3].astype("float32"))
nd.one_hot(k, 4), nd.onehot_encode(k[:2].astype("float32"), nd.zeros((2, 4))), nd.gather_nd(t, k[:4].reshape(2, 2) % 2), nd.scatter_nd(v[:2], k[None, :2], (4,))
nd.ravel_multi_index(k.reshape(2, 3), (4, 4)), nd.unravel_index(k, (2, 2)), nd.histogram(a, 3, (-1, 1))[0], nd.from_numpy(v.asnumpy())
nd.sort(a, None, False), nd.argsort(a, 0, False), nd.topk(a, None, 2, "both"), nd.norm(a, 1, 1), nd.moments(a, (0,), True), nd.cumsum(a, 0)
nd.dot(t, t, False, True), nd.dot(t, t, True), nd.batch_dot(t, t, True), nd.khatri_rao(a, a[:2])
nd.linalg.gemm(a, a, s, False, True, 2, 3), nd.linalg.gemm2(t, t, True, alpha=2), nd.linalg.syrk(a), nd.linalg.det(s), nd.linalg.slogdet(s)
nd.linalg.potrf(s), nd.linalg.potri(nd.linalg.potrf(s)), nd.linalg.inverse(s), nd.linalg.sumlogdiag(s), nd.linalg.gelqf(a), nd.linalg.syevd(s)
nd.linalg.trmm(s, a), nd.linalg.trmm(s, a.T, True, True, False, 2), nd.linalg.trsm(s, a, True), nd.linalg.trsm(s, a.T, False, True, False, 2)
nd.linalg.extractdiag(s, 1), nd.linalg.makediag(v, -1), nd.linalg.extracttrian(s), nd.linalg.extracttrian(s, 1), nd.linalg.maketrian(v[:3], 0, False)
[getattr(nd, "linalg_" + name)(s)[0] for name in "det extractdiag extracttrian gelqf inverse makediag maketrian potrf potri slogdet sumlogdiag syrk".split()]
nd.linalg_gemm(s, s, s), nd.linalg_gemm2(s, a), nd.linalg_trmm(s, a), nd.linalg_trsm(s, a)
nd.random_pdf_uniform(p[None], v[:1] - 1, p[:1] + 3), nd.random_pdf_normal(a, v[:3], p[:3]), nd.random_pdf_exponential(abs(a), p[:3], True)
nd.random_pdf_gamma(abs(a), p[:3], p[1:]), nd.random_pdf_poisson((abs(a) * 5).floor(), p[:3]), nd.random_pdf_dirichlet((p / p.sum())[None], p[None])
nd.random_pdf_negative_binomial((abs(a) * 5).floor(), p[:3] + 2, p[1:] / 2), nd.random_pdf_generalized_negative_binomial((abs(a) * 5).floor(), p[:3], p[1:])
[getattr(nd, "random_" + name)(shape=(2, 1)).shape for name in "exponential gamma generalized_negative_binomial negative_binomial normal poisson uniform".split()]
[getattr(nd, "sample_" + name)(p / 2, p / 2, shape=2).shape for name in "gamma generalized_negative_binomial normal uniform".split()]
nd.sample_exponential(p).shape, nd.sample_poisson(p, 3).shape, nd.sample_negative_binomial(p * 0 + 2, p / 2).shape, nd.sample_multinomial(nd.eye(3))
nd.uniform(2, 2, 2), nd.normal(shape=2).shape, nd.random_randint(4, 5, 2), nd.shuffle(v).sort(), nd.random.uniform_like(a).shape, nd.waitall()
nd.contrib.boolean_mask(a, k[:3] - 1), nd.contrib.index_copy(a, k[1:2], v[None]), nd.contrib.index_array(s), nd.contrib.quadratic(v, 1, 2, 3), nd.contrib.div_sqrt_dim(a)
"""

calls = [f"nd.{name}(a)" for name in UNARY.split()]
calls += [f"nd.{name}(a), nd.{name}(a, axis=1)" for name in REDUCTIONS.split()]
calls += [f"nd.{name}(v, p)" for name in BINARY.split()]
for call in calls + CASES.strip().splitlines():
    print(call, described(eval(call)))
