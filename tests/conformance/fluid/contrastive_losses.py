"""A momentum encoder with a queue of negatives, a gradient penalty, and the other losses and activations."""
import numpy as np
import paddle.fluid as fluid
from paddle.fluid import layers


def wave(*shape, rate=0.7):
    return np.sin(np.arange(1, np.prod(shape) + 1) ** 1.3 * rate).reshape(shape).astype("float32")


def show(label, value):
    value = value.numpy() if hasattr(value, "numpy") else np.array(value)
    print(label, list(value.shape), str(value.dtype), value.ravel().tolist())


def fix(layer):
    for at, parameter in enumerate(p for p in layer.parameters() if p.trainable):
        parameter.set_value(wave(*parameter.shape, rate=0.3 + at) * np.float32(0.5))
    return layer


with fluid.dygraph.guard(fluid.CPUPlace()):
    make = fluid.dygraph.to_variable
    query, key = fix(fluid.dygraph.Linear(4, 3, act="tanh")), fix(fluid.dygraph.Linear(4, 3, act="tanh"))
    queue = layers.l2_normalize(make(wave(3, 4)), 0)
    optimizer = fluid.optimizer.Momentum(0.2, 0.9, parameter_list=query.parameters())
    for step in range(3):
        q = layers.l2_normalize(query(make(wave(2, 4, rate=step + 1))), 1)
        with fluid.dygraph.no_grad():
            for fast, slow in zip(query.parameters(), key.parameters()):
                slow.set_value(slow * 0.5 + fast * 0.5)
            k = layers.l2_normalize(key(make(wave(2, 4, rate=step + 1.1))), 1)
        logits = layers.concat([layers.reduce_sum(q * k, 1, keep_dim=True), layers.matmul(q, queue)], -1) / 0.2
        loss = layers.reduce_mean(layers.softmax_with_cross_entropy(logits, layers.zeros([2, 1], "int64")))
        loss.backward()
        optimizer.minimize(loss)
        query.clear_gradients()
        queue = layers.concat([queue[:, 2:], layers.t(k)], 1)
        show("contrastive", loss)
    x = make(wave(3, 4))
    x.stop_gradient = False
    slope, = fluid.dygraph.grad(layers.square(x) * x, x, create_graph=True)
    show("second order", fluid.dygraph.grad(slope * slope, x)[0])
    y, labels = make(wave(3, 4, rate=0.3)), make(np.array([[1], [3], [1]]))
    share = layers.softmax(y)
    cases = {
        "cross entropy": lambda x: layers.cross_entropy(layers.softmax(x), labels, ignore_index=3),
        "soft cross entropy": lambda x: layers.cross_entropy(layers.softmax(x), share, True),
        "ignored logits": lambda x: layers.softmax_with_cross_entropy(y, labels, ignore_index=3) * x,
        "sigmoid": lambda x: layers.sigmoid_cross_entropy_with_logits(x, share, normalize=True),
        "smooth l1": lambda x: layers.smooth_l1(x, y, share, share, 3.0),
        "huber": lambda x: layers.huber_loss(x[:, :1], y[:, :1], 0.1),
        "log": lambda x: layers.log_loss(layers.sigmoid(x[:, :1]), share[:, :1]),
        "kl": lambda x: layers.kldiv_loss(x, share, "batchmean"),
        "rank": lambda x: layers.rank_loss(share[:, :1], x[:, :1], y[:, :1]),
        "margin": lambda x: layers.margin_rank_loss(layers.sign(y[:, 1:2]), x[:, :1], x[:, 2:3], 0.5),
        "npair": lambda x: layers.npair_loss(x, y, layers.cast(labels[:, 0], "float32")),
        "dice": lambda x: layers.dice_loss(layers.softmax(x), labels),
        "cosine": lambda x: layers.cos_sim(x, y),
        "focal": lambda x: layers.sigmoid_focal_loss(x, layers.cast(labels, "int32"), make(np.array([2], "int32"))),
        "nll": lambda x: fluid.dygraph.NLLLoss(share[0])(x, labels[:, 0]),
        "bce": lambda x: fluid.dygraph.BCELoss()(layers.sigmoid(x), share),
        "l1": lambda x: fluid.dygraph.L1Loss("sum")(x, y),
        "clip by norm": lambda x: layers.clip_by_norm(y, 1.0) * x,
    }
    for name in """logsigmoid tanh_shrink softshrink hard_shrink thresholded_relu elu selu leaky_relu relu6 brelu soft_relu
                   stanh hard_sigmoid swish hard_swish mish softsign softplus erf atan log_softmax""".split():
        cases[name] = lambda x, name=name: getattr(layers, name)(x * 7)
    for label, function in cases.items():
        x = make(wave(3, 4))
        x.stop_gradient = False
        out = function(x)
        layers.reduce_sum(out).backward()
        print(label, out.shape, float(out.numpy().sum()), float((x.gradient() * y.numpy()).sum()))
