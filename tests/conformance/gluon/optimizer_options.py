"""Every optimizer with decay, rescaling and clipping together, through an Updater."""
import mxnet as mx
import numpy as np
from mxnet import nd


def wave(*shape, phase=0.0):
    i = np.arange(int(np.prod(shape)), dtype="float64")
    return nd.array(np.sin(0.37 * i * i + 1.3 * i + 0.5 + phase).reshape(shape), dtype="float32")


def show(label, a):
    print(label, a.shape, np.dtype(a.dtype).name, a.asnumpy().ravel().tolist())


settings = [(name, {}) for name in "sgd nag adam adamax nadam adagrad adadelta rmsprop ftrl ftml signum lamb lars dcasgd".split()]
settings += [
    ("sgd", {"momentum": 0.5}), ("nag", {"momentum": 0.5}), ("lars", {"momentum": 0.5, "eta": 0.1}), ("dcasgd", {"lamda": 2.0}),
    ("signum", {"momentum": 0.0}), ("signum", {"wd_lh": 0.5}), ("rmsprop", {"centered": True, "clip_weights": 0.6}),
    ("lamb", {"lower_bound": 3.0, "bias_correction": False}), ("lamb", {"upper_bound": 0.5}), ("adam", {"begin_num_update": 5}),
]
for name, extra in settings:
    optimizer = mx.optimizer.create(name, learning_rate=0.1, wd=0.3, rescale_grad=0.8, clip_gradient=0.6, param_idx2name={0: "a_weight", 1: "a_bias"}, **extra)
    optimizer.set_lr_mult({"a_bias": 0.5})
    update, weights = mx.optimizer.get_updater(optimizer), [wave(4), wave(2, phase=1)]
    for step in range(3):
        for index, weight in enumerate(weights):
            update(index, wave(*weight.shape, phase=2 + step), weight)
    show(name + " " + ",".join(extra), nd.concat(*weights, dim=0))
for name in ["sgd", "adam"]:
    update, weight = mx.optimizer.get_updater(mx.optimizer.create(name, learning_rate=1e-4, multi_precision=True)), nd.ones(2, dtype="float16")
    for step in range(20):
        update(0, nd.ones(2, dtype="float16"), weight)
    show("small steps add up in " + name, weight)
