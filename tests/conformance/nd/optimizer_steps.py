"""The operators that make one step of an optimizer."""
import numpy as np
from mxnet import autograd, nd


def wave(*shape, phase=0.0):
    i = np.arange(int(np.prod(shape)), dtype="float64")
    return nd.array(np.sin(0.37 * i * i + 1.3 * i + 0.5 + phase).reshape(shape), dtype="float32")


def show(label, a):
    print(label, a.stype, a.shape, np.dtype(a.dtype).name, (a.asnumpy().astype("float64").round(5) + 0).ravel().tolist())


for name, count, options in [
    ("sgd_update", 0, {}), ("sgd_mom_update", 1, {"momentum": 0.9}), ("nag_mom_update", 1, {"momentum": 0.9}),
    ("mp_sgd_update", 1, {}), ("mp_sgd_mom_update", 2, {"momentum": 0.9}), ("mp_nag_mom_update", 2, {"momentum": 0.9}),
    ("adam_update", 2, {"clip_gradient": 0.3}), ("ftrl_update", 2, {}), ("rmsprop_update", 1, {"clip_weights": 0.6}),
    ("rmspropalex_update", 3, {}), ("ftml_update", 3, {"t": 2}), ("signsgd_update", 0, {}), ("signum_update", 1, {"momentum": 0.9, "wd_lh": 0.1}),
]:
    weight, states = wave(3), [abs(wave(3, phase=2)) / (k + 1) for k in range(count)]
    # Written in place, MXNet's Nesterov step decays the velocity by the new weight and not the old.
    getattr(nd, name)(weight, wave(3, phase=1), *states, lr=0.1, wd=0 if "nag" in name else 0.2, rescale_grad=0.5, out=weight, **options)
    for each in [weight] + states:
        show(name, each)
