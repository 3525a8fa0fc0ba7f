"""Anchors, matching and SSD's loss, a hierarchical softmax, noise contrast, distributions and remainders."""
import contextlib

import numpy as np
import paddle.fluid as fluid
from paddle.fluid import layers


def wave(*shape, rate=0.7):
    return np.sin(np.arange(1, np.prod(shape) + 1) ** 1.3 * rate).reshape(shape).astype("float32")


def show(label, value):
    value = value.numpy() if hasattr(value, "numpy") else np.array(value)
    print(label, list(value.shape), str(value.dtype), value.ravel().tolist())


def started():
    exe = fluid.Executor(fluid.CPUPlace())
    exe.run(fluid.default_startup_program())
    for at, parameter in enumerate(sorted(fluid.default_main_program().all_parameters(), key=lambda p: p.name)):
        print(parameter.name, list(parameter.shape))
        if parameter.trainable:
            values = wave(*parameter.shape, rate=0.3 + at) * np.float32(0.5)
            fluid.global_scope().find_var(parameter.name).get_tensor().set(values, fluid.CPUPlace())
    return exe


maps, image = fluid.data("maps", [None, 2, 2, 2]), fluid.data("image", [None, 3, 16, 16])
boxes, kinds = fluid.data("boxes", [None, 4], lod_level=1), fluid.data("kinds", [None, 1], "int32", lod_level=1)
priors, variances = (layers.reshape(each, [-1, 4]) for each in layers.prior_box(maps, image, [8.0], [12.0], [2.0], flip=True))
offsets, logits = (layers.reshape(layers.fc(maps, 16 * width), [-1, 16, width]) for width in (4, 3))
ssd = layers.ssd_loss(offsets, logits, boxes, kinds, priors, variances, neg_pos_ratio=2.0)
features, words = layers.fc(maps, 3), layers.assign(np.array([[6], [7]], "int32")).astype("int64")
# Paddle prints advice while it builds these.
with contextlib.redirect_stdout(None):
    tree = layers.hsigmoid(features, words, 8)
    noise = layers.nce(features, words * 0, 2, num_neg_samples=3,
                       param_attr=fluid.ParamAttr(initializer=fluid.initializer.Constant(0.3), trainable=False), bias_attr=False)
normal, other = layers.Normal(features, layers.exp(features)), layers.Normal([0.5], [2.0])
fetches = [ssd, tree, noise, layers.anchor_generator(maps, [32.0], [0.5, 2.0], stride=[16.0, 16.0])[0],
           layers.box_clip(boxes * 40 - 5, layers.assign(np.array([[20, 30, 1], [30, 20, 2]], "float32"))),
           *layers.bipartite_match(layers.iou_similarity(boxes, priors), "per_prediction", 0.4),
           normal.entropy(), normal.log_prob(features * 2), normal.kl_divergence(other), layers.Uniform([-9.0], [9.0]).log_prob(features[0]),
           layers.Categorical(features).kl_divergence(layers.Categorical(features * 2)), features % 0.3, (words - 13) % 4]
fluid.optimizer.SGD(0.1).minimize(layers.reduce_sum(ssd) + layers.mean(tree))
exe, place = started(), fluid.CPUPlace()
corners = np.array([[0.05, 0.1, 0.5, 0.55], [0.4, 0.45, 0.95, 0.9], [0.5, 0.02, 0.9, 0.6]], "float32")
feed = {"maps": wave(2, 2, 2, 2), "image": wave(2, 3, 16, 16), "boxes": fluid.create_lod_tensor(corners, [[2, 1]], place),
        "kinds": fluid.create_lod_tensor(np.array([[1], [2], [1]], "int32"), [[2, 1]], place)}
exe.run(feed=feed)
for at, tensor in enumerate(exe.run(feed=feed, fetch_list=fetches, return_numpy=False)):
    show(at, tensor)
