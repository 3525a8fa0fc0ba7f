"""Optimizer steps on several weights, LAMB's phases, and the convolution operators called directly."""
import numpy as np
from mxnet import nd, npx


def wave(*shape, phase=0.0):
    steps = np.arange(int(np.prod(shape)), dtype="float64")
    return nd.array(np.sin(0.37 * steps * steps + 1.3 * steps + 0.5 + phase).reshape(shape))


def show(label, arrays):
    print(label, [(a.shape, np.dtype(a.dtype).name, a.asnumpy().tolist()) for a in arrays])


for name, states in [("sgd_update", 0), ("sgd_mom_update", 1), ("mp_sgd_update", 1), ("mp_sgd_mom_update", 2)]:
    for prefix in ["multi_", "preloaded_multi_"]:
        dtype = "float16" if "mp" in name else "float32"
        groups = [[wave(n).astype(dtype), wave(n, phase=1).astype(dtype)] + [wave(n, phase=2 + k) for k in range(states)] for n in (2, 3)]
        arrays = groups[0] + groups[1]
        settings = dict(num_weights=2, rescale_grad=0.5, out=[groups[0][0], groups[1][0]], **({"momentum": 0.5} if "mom" in name else {}))
        if prefix == "multi_":
            getattr(nd, prefix + name)(*arrays, lrs=(0.5, 0.25), wds=(0.125, 0), **settings)
        else:
            getattr(nd, prefix + name)(*arrays, nd.array([0.5, 0.25]), nd.array([0.125, 0]), **settings)
        show(prefix + name, arrays)
w, g, mean, var = wave(3), wave(3, phase=1), wave(3, phase=2), wave(3, phase=3) ** 2
direction = nd.lamb_update_phase1(w, g, mean, var, t=2, wd=0.1, clip_gradient=0.5)
show("lamb", [direction, mean, var, nd.lamb_update_phase2(w, direction, w.norm(), direction.norm(), lr=0.1, upper_bound=1)])
half = w.astype("float16")
direction = nd.mp_lamb_update_phase1(half, g.astype("float16"), mean, var, w, t=1, wd=0, bias_correction=False)
show("mixed lamb", [direction, nd.mp_lamb_update_phase2(half, direction, w.norm(), nd.zeros(1), w, lr=0.5), w])
show("lars", [nd.multi_lars(nd.array([1, 2]), nd.array([4, 0]), nd.array([9, 1]), nd.array([0.1, 0.1]), eta=0.5, eps=1e-8)])
nd.reset_arrays(w, g, num_arrays=2)
show("reset", [w, g])
x, kernel = wave(1, 2, 3, 3), wave(2, 2, 2, 2, phase=1)
show("Deconvolution", [nd.Deconvolution(x, kernel, kernel=(2, 2), num_filter=2, pad=(1, 1))])
npx.set_np()
for layer in (npx.convolution, npx.deconvolution):
    show("npx", [layer(x.as_np_ndarray(), kernel.as_np_ndarray(), kernel=(2, 2), num_filter=2, no_bias=True)])
