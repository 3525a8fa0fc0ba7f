"""Causal, dilated, grouped and transposed convolutions, pooling, the norms and resizing, with gradients."""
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
    dg = fluid.dygraph
    signal = dg.to_variable(wave(2, 2, 1, 6))
    conv = fix(dg.Conv2D(2, 4, (1, 2), dilation=(1, 2)))
    whole = fluid.nets.glu(conv(layers.pad2d(signal, [0, 0, 2, 0])), 1)
    show("causal", whole)
    window = layers.strided_slice(signal[:, :, 0, 3:], [2], [0], [3], [2])
    last = layers.matmul(layers.reshape(window, [2, -1]), layers.reshape(conv.weight, [4, -1]), transpose_y=True) + conv.bias
    show("one step", fluid.nets.glu(last))
    cases = {
        "grouped": fix(dg.Conv2D(4, 2, 3, 2, 1, groups=2, act="relu")),
        "transposed": fix(dg.Conv2DTranspose(4, 1, 3, output_size=[8, 10], padding=1, stride=2)),
        "batch norm": fix(dg.BatchNorm(4, act="tanh")),
        "instance norm": fix(dg.InstanceNorm(4)),
        "group norm": fix(dg.GroupNorm(4, 2, param_attr=True, bias_attr=True)),
        "prelu": fix(dg.PRelu("all")),
        "max pool": dg.Pool2D(2, "max", 2, ceil_mode=True),
        "average pool": dg.Pool2D(3, "avg", 2, 1),
        "inclusive pool": dg.Pool2D(3, "avg", 2, 1, exclusive=False),
        "same pool": lambda x: layers.pool2d(x, 2, "avg", 2, "SAME"),
        "global pool": lambda x: layers.pool2d(x, global_pooling=True),
        "adaptive average": lambda x: layers.adaptive_pool2d(x, [3, 2], "avg"),
        "adaptive max": lambda x: layers.adaptive_pool2d(x, [3, 2]),
        "aligned": lambda x: layers.resize_bilinear(x, [5, 7]),
        "unaligned": lambda x: layers.resize_bilinear(x, [5, 7], align_corners=False),
        "centred": lambda x: layers.resize_bilinear(x, scale=1.5, align_corners=False, align_mode=0),
        "nearest": lambda x: layers.resize_nearest(x, [6, 8]),
        "nearest unaligned": lambda x: layers.resize_nearest(x, [6, 8], align_corners=False),
        "reflect": lambda x: layers.pad2d(x, [1, 0, 2, 1], "reflect"),
        "pixel shuffle": lambda x: layers.pixel_shuffle(x, 2),
        "space to depth": lambda x: layers.space_to_depth(x[:, :, :, :4], 2),
        "shuffle": lambda x: layers.shuffle_channel(x, 2),
        "shift": lambda x: layers.temporal_shift(x, 2),
        "maxout": lambda x: layers.maxout(x, 2),
        "lrn": lambda x: layers.lrn(x, 3, alpha=0.5),
        "unfold": lambda x: layers.unfold(x, [2, 3], 2, 1),
        "sampler": lambda x: layers.grid_sampler(x, layers.affine_grid(x[:, 0, :2, :3], [2, 4, 4, 5])),
    }
    for label, function in cases.items():
        x = dg.to_variable(wave(2, 4, 4, 5))
        x.stop_gradient = False
        y = function(x)
        total = layers.reduce_sum(y * dg.to_variable(wave(*y.shape, rate=0.2)))
        total.backward()
        print(label, y.shape, total.numpy().tolist(), float((x.gradient() * wave(2, 4, 4, 5, rate=0.4)).sum()))
    show("running variance", cases["batch norm"]._variance)
